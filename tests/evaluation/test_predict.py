import json
from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from fewgenes.errors import InputError
from fewgenes.evaluation.external import score_external
from fewgenes.evaluation.final import fit_final
from fewgenes.methods.registry import METHODS
from fewgenes.model.model import Model
from fewgenes.model.predict import predict
from support import ROOT, as_cohort, classes_apart, procedure, run, write_cohort


def cohorts(scale="log"):
    """Training and new samples. Genes 0 to 2 mark the classes, and gene 3 is nearly gene 0."""
    x, y = classes_apart(90, 300, 3, shift=4)
    x[:, 3] = x[:, 0] + 0.2 * x[:, 3]
    x = x / 2 + np.random.default_rng(1).uniform(6, 12, 300)
    cohort = as_cohort(x if scale == "log" else np.round(2**x), y, scale=scale)
    return cohort.take(np.arange(60)), cohort.take(np.arange(60, 90))


def stored(method, training, folder, **changes):
    fit_final(procedure(method, **changes), training, seed=0)[0].save(folder / "model.json")
    return Model.load(folder / "model.json")


@pytest.mark.parametrize("scale", ["log", "linear", "counts"])
@pytest.mark.parametrize("method", METHODS)
def test_a_sample_gets_the_same_result_alone_in_a_batch_and_with_genes_reordered(method, scale, tmp_path):
    training, new = cohorts(scale)
    new.values[0] *= 3  # One sample that has to be aligned.
    model = stored(method, training, tmp_path)
    batch = predict(model, new).table
    alone = pd.concat([predict(model, new.take([i])).table for i in range(5)], ignore_index=True)
    reordered = predict(model, new.take_genes(np.random.default_rng(0).permutation(300))).table
    pd.testing.assert_frame_equal(alone, batch[:5], check_exact=True)
    pd.testing.assert_frame_equal(reordered, batch, check_exact=True)
    fitted = procedure(method).fit(training, seed=0)
    in_memory = fitted.classifier.predict_proba(fitted.z_scores(new.values))
    np.testing.assert_allclose(batch.filter(like="p_")[1:], in_memory[1:], atol=1e-3)


@pytest.mark.parametrize("method", ["panel", "ga_svm"])
def test_a_call_can_be_worked_by_hand_from_the_json(method, tmp_path):
    training, new = cohorts("linear")
    model = stored(method, training, tmp_path)
    content = json.loads((tmp_path / "model.json").read_text())
    steps, rule = content["preprocessing"], content["coefficients"]
    x = np.array([dict(zip(new.genes, new.values[0].tolist(), strict=True))[gene] for gene in content["genes"]])
    z = (np.log2(x + steps["log_offset"]) - steps["means"]) / steps["sds"]
    if rule["kind"] == "rbf":
        z = np.exp(-rule["gamma"] * ((z - rule["support_vectors"]) ** 2).sum(1))
    odds = np.exp(rule["weights"] @ z + rule["intercepts"])
    np.testing.assert_allclose(predict(model, new).table.filter(like="p_").iloc[0], odds / odds.sum())


def test_the_panel_alone_is_enough_unless_the_model_scales_by_depth(tmp_path):
    training, new = cohorts()
    model = stored("panel", training, tmp_path)
    panel_only = new.take_genes(np.flatnonzero(np.isin(new.genes, model.genes)))
    assert predict(model, panel_only).table.equals(predict(model, new).table)
    training, new = cohorts("counts")
    with pytest.raises(InputError, match="needs more than its panel"):
        predict(
            stored("top_lda", training.take_genes(np.arange(20)), tmp_path, top_lda={"top": 2}),
            new.take_genes(np.arange(4)),
        )


def test_an_absent_panel_gene_is_refused_with_its_stand_in(tmp_path):
    training, new = cohorts()
    model = stored("panel", training, tmp_path, panel={"n_genes": 3})
    (used,) = {"g0", "g3"} & set(model.genes)
    (other,) = {"g0", "g3"} - {used}
    with pytest.raises(InputError, match=f"{used}. Stand-ins: {other}"):
        predict(model, new.take_genes(np.flatnonzero(new.genes != used)))


@pytest.mark.parametrize("change", [lambda x: x + 3, lambda x: 2**x, lambda x: x * np.log10(2)])
def test_samples_on_another_scale_are_aligned_and_warned_of(change, tmp_path):
    training, new = cohorts()
    model = stored("panel", training, tmp_path)
    found = predict(model, replace(new, values=change(new.values)))
    assert "scale has shifted" in found.warnings[0]
    assert (found.table["prediction"] == new.labels).mean() >= 0.9
    assert not any("scale has shifted" in warning for warning in predict(model, new).warnings)


def test_aligning_by_cohort_removes_the_shifts_of_single_genes(tmp_path):
    training, new = cohorts()
    model = stored("panel", training, tmp_path)
    new.values[:, new.genes == model.genes[0]] += 8
    right = {
        align: (predict(model, new, align).table["prediction"] == new.labels).mean() for align in ("sample", "cohort")
    }
    assert right["sample"] < 0.7 and right["cohort"] >= 0.9


def test_doubtful_samples_are_flagged(tmp_path):
    training, new = cohorts()
    model = stored("panel", training, tmp_path)
    new.values[0, :4] = 40
    new.values[1, np.isin(new.genes, model.genes)] = np.nan
    flags = predict(model, new).table["flags"]
    assert "unlike_training" in flags[0]
    assert set(flags[1].split(",")) >= {"uncertain", "missing_values"}
    assert (flags[2:] == "").mean() > 0.8


def test_training_samples_under_other_names_are_left_out_of_the_score(tmp_path):
    training, new = cohorts("linear")
    new.values[:3] = training.values[:3] * [[1], [1.001], [4]]
    table, scores = score_external(stored("panel", training, tmp_path), new)
    assert table["flags"].str.contains("duplicate").tolist() == [True] * 3 + [False] * 27
    assert scores["metrics"]["samples"] == 27


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1}', '{"format_version": 99}', "gene\ts1\n"])
def test_a_file_that_is_no_model_is_refused(text, tmp_path):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match=r"is not a model\.json"):
        Model.load(tmp_path / "model.json")


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data").glob("model-v*.json")), ids=lambda path: path.name)
def test_models_of_every_released_format_give_the_calls_that_they_gave(path):
    expected = pd.read_csv(path.with_suffix(".tsv"), sep="\t")
    done = run("fewgenes", "predict", path, "resources/example/expression.tsv.gz", cwd=ROOT)
    pd.testing.assert_frame_equal(pd.read_csv(StringIO(done.stdout), sep="\t")[expected.columns], expected, atol=1e-6)


def test_the_command_writes_calls_and_fails_without_a_traceback(tmp_path):
    training, new = cohorts()
    stored("panel", training, tmp_path)
    write_cohort(tmp_path, new.take([0]))
    header, row = run("fewgenes", "predict", "model.json", "matrix.tsv", cwd=tmp_path).stdout.splitlines()
    assert header.split("\t") == ["sample", "prediction", "p_c0", "p_c1", "p_c2", "flags"]
    assert row.split("\t")[:2] == ["s60", "c0"]
    failed = run("fewgenes", "predict", "absent.json", "matrix.tsv", cwd=tmp_path, ok=False)
    assert "absent.json" in failed.stderr and "Traceback" not in failed.stderr
