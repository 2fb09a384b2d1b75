import re

from fewgenes.files import read_json
from support import ROOT, run


def test_the_tutorials_commands_lead_to_an_external_validation(formats, tmp_path):
    download, *blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    for name in re.findall(r"GSE\d+_series_matrix\.txt\.gz", download):
        (tmp_path / name).symlink_to(formats / name)
    done = run("bash", "-ec", "\n".join(blocks), cwd=tmp_path)
    (summary,) = map(read_json, tmp_path.glob("results/*/summary.json"))
    validation = summary["validation"]["GSE55457"]
    assert summary["evidence"] == "clear" and validation["metrics"]["samples"] == 33
    assert validation["metrics"]["balanced_accuracy"]["estimate"] > 0.6 and "Validation on GSE55457" in done.stderr
    assert len((tmp_path / "calls.tsv").read_text().splitlines()) == 34
