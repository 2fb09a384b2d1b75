import pandas as pd
import pytest

import fewgenes
from fewgenes.errors import InputError
from fewgenes.files import read_json, read_table
from fewgenes.report.answers import QUESTIONS
from support import run, write_config


def test_one_config_answers_every_question_and_python_gives_the_same(formats, tmp_path):
    expression, samples = formats / "scanb_log2fpkm.tsv.gz", formats / "scanb_samples.csv"
    frame = pd.read_csv(expression, sep="\t", index_col=0).T
    (tmp_path / "assay.txt").write_text("\n".join(frame.columns[::6]))
    questions = {
        "label": "her2_status",
        "include": ["ERBB2"],
        "candidates": str(tmp_path / "assay.txt"),
        "signatures": {"amplicon": ["ERBB2", "GRB7", "MIEN1", "PGAP3", "PNMT", "STARD3"]},
        "covariates": ["age_at_diagnosis", "nhg"],
        "decision": {"positive": 1, "sensitivity": 0.8, "prevalence": 0.1, "max_error": 0.1},
        "sample_size": {"width": 0.1},
    }
    settings = {"compare": [], "permutation": {"count": 3}, "evaluation": {"repeats": 1}}
    dataset = {"expression": str(expression), "samples": str(samples), **questions}
    write_config(tmp_path, {"datasets": {"her2": dataset}, **settings})
    done, folder = run("fewgenes", "run", "--cores", 2, cwd=tmp_path), tmp_path / "results/her2"
    asked = [text.format(covariates="age_at_diagnosis and nhg") for key, text in QUESTIONS.items() if key != "narrowed"]
    first_screen = (folder / "report.html").read_text().partition("</header>")[0]
    assert all(text in done.stderr and text in first_screen for text in asked)
    assert len(done.stderr.splitlines()) <= 50
    methods = read_table(folder / "evaluation/methods.tsv")["method"].tolist()
    assert methods == ["panel", "signature:amplicon", "clinical", "panel+clinical"]
    summary = read_json(folder / "summary.json")
    assert summary["added_value"]["low"] > 0 and summary["signatures"]["amplicon"]["random_as_good"] == 0
    assert summary["decision"]["sensitivity"]["low"] < 0.8 < summary["decision"]["sensitivity"]["high"]

    analysis = fewgenes.evaluate(frame, pd.read_csv(samples, index_col=0), **questions, **settings)
    own, stored = (
        pd.json_normalize(it).iloc[0].drop("confusion").to_dict() for it in (analysis.summary.model_dump(), summary)
    )
    assert own == {key: pytest.approx(it, abs=1e-4) if isinstance(it, float) else it for key, it in stored.items()}


def test_a_frame_meets_the_checks_of_a_file():
    frame, labels = pd.DataFrame({"a": range(12), "b": 1.5}), pd.Series(list("xy") * 6)
    with pytest.raises(InputError, match="only numbers"):
        fewgenes.evaluate(frame.assign(grade="high"), labels)
    with pytest.raises(InputError, match="repeat"):
        fewgenes.evaluate(frame.rename({1: 0}), labels)
