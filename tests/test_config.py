import re
import tomllib

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from fewgenes.config import load_schema, read_yaml, resolve_config
from fewgenes.errors import InputError
from fewgenes.files import format_table, read_table, replacing, write_table
from support import ROOT, default_config


def test_every_mistake_is_named_at_once():
    config = {
        "datasets": {"a b": {"expresion": "x"}},
        "ga_svm": {"generation": 5, "top": 0},
        "primary": "svm",
    }
    with pytest.raises(InputError) as refusal:
        resolve_config(config, ROOT)
    for part in (
        "`expresion` under `datasets.a b`. Did you mean `expression`?",
        "`generations`?",
        "ga_svm.top",
        "'a b' cannot name",
        "'svm' is not one of",
    ):
        assert part in str(refusal.value)


def test_defaults_fill_in_around_what_is_given():
    config = default_config(ga_svm={"runs": 3}, panel=None)
    assert (config["ga_svm"]["runs"], config["ga_svm"]["population"], config["panel"]["n_genes"]) == (
        3,
        50,
        "auto",
    )


def test_numbers_that_arrive_as_text_are_numbers():
    config = default_config(ga_svm={"gamma": "1e-3", "runs": "2"}, normalise={"log": "false"}, panel={"n_genes": "5"})
    found = config["ga_svm"]["gamma"], config["ga_svm"]["runs"], config["normalise"]["log"], config["panel"]["n_genes"]
    assert found == (0.001, 2, False, 5)


def test_class_names_that_yaml_reads_as_numbers_are_text_and_as_booleans_are_refused():
    spec = {"expression": "x", "classes": {0: "normal", 1: None}}
    assert resolve_config({"datasets": {7: spec}}, ROOT)["datasets"]["7"]["classes"] == {
        "0": "normal",
        "1": None,
    }
    with pytest.raises(InputError, match="put quotes around"):
        resolve_config({"datasets": {"d": spec | yaml.safe_load("classes: {no: absent}")}}, ROOT)


def test_the_config_guide_names_every_key():
    def keys(schema):
        for key, rule in schema.get("properties", {}).items():
            yield key
            yield from keys(rule)

    schema = load_schema(ROOT)
    guides = (ROOT / "config/README.md").read_text() + (ROOT / "docs/inputs.md").read_text()
    every = {key for part in (schema, schema["$defs"]["dataset"], schema["$defs"]["validation"]) for key in keys(part)}
    assert {key for key in every if not re.search(rf"[`.]{key}`", guides)} == set()


def test_the_conda_environment_has_the_pins_of_pyproject():
    pins = dict(
        pin.split("==") for pin in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    conda = dict(pin.replace("-base", "").split("=") for pin in read_yaml(ROOT / "envs/fewgenes.yaml")["dependencies"])
    del pins["snakemake"], conda["python"]
    assert conda == pins


def test_text_that_a_spreadsheet_would_run_is_guarded():
    table = pd.DataFrame({"gene": ["=1+1", "@x", "-2+3", "+cmd", "-1", "+", "a=b"], "=x": -1.5})
    assert format_table(table).split()[1::2] == ["'=x", *["-1.5"] * 7]
    assert format_table(table).split()[2::2] == ["'=1+1", "'@x", "'-2+3", "'+cmd", "-1", "+", "a=b"]


@given(st.lists(st.text("='+-@1e.NA \t\"", max_size=5) | st.sampled_from(["007", "nan", "None"]), min_size=1))
def test_names_come_back_from_a_table_as_they_went_in(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "table.tsv"
    write_table(pd.DataFrame({"gene": names, "score": 1}), path)
    assert read_table(path)["gene"].tolist() == names


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="No space"), replacing(tmp_path / "out") as partial:
        partial.write_text("half")
        raise OSError("No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
