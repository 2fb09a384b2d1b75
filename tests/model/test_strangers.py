"""Samples of a class, a tissue or a platform that the model never saw."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from fewgenes.evaluation.final import fit_final
from fewgenes.model.bridge.fit import bridge
from fewgenes.model.storage import load_model, save_model
from support import ROOT, as_cohort, load_dataset, panel_alone, procedure, shipped, tumours

X, Y = tumours(600, genes=600, classes=4, effect=2, markers=60)
TRAINING, KNOWN, STRANGERS = (Y < 3) & (np.arange(600) < 100), (Y < 3) & (np.arange(600) >= 100), Y == 3
OTHER_LAB = 1.2 * X + np.random.default_rng(1).normal(2, 1.3, 600)
FORMS = {"log": lambda x: x, "counts": lambda x: np.random.default_rng(0).poisson(2**x), "ct": lambda x: 36 - x}


@cache
def model_of(method="panel", scale="log"):
    return shipped(FORMS[scale](X[TRAINING]), Y[TRAINING], method, scale)


def shares(model, cohort):
    calls = model.predict(cohort)
    assert (calls.calls != "").mean() > 0.98
    return calls.flagged("unlike_training").mean(), calls.flagged("unbridged").mean()


@pytest.mark.parametrize("scale", FORMS)
@pytest.mark.parametrize("method", ["panel", "plain_panel", "top_lda"])
def test_a_class_that_training_never_saw_is_flagged_and_known_classes_seldom_are(method, scale):
    model, new = model_of(method, scale), as_cohort(FORMS[scale](X), Y, scale=scale)
    assert shares(model, new.take(STRANGERS))[0] > 0.9
    assert 0 < sum(shares(model, new.take(KNOWN))) < 0.11


def test_the_panel_alone_stops_many_strangers():
    new = panel_alone(model_of(), as_cohort(X, Y))
    assert sum(shares(model_of(), new.take(STRANGERS))) > 0.4 and sum(shares(model_of(), new.take(KNOWN))) < 0.1


@pytest.mark.parametrize("method", ["panel", "plain_panel"])
def test_other_genes_change_no_call_and_no_probability(method):
    model, new = model_of(method), as_cohort(X, Y)
    whole, alone = model.predict(new), model.predict(panel_alone(model, new))
    assert (whole.calls == alone.calls).all() and np.array_equal(whole.probabilities, alone.probabilities)


@pytest.mark.parametrize("seed", range(3))
def test_a_cohort_of_noise_does_not_make_new_samples_strange(seed):
    x, y = tumours(340, genes=3000, effect=0, seed=seed)
    assert sum(shares(shipped(x[:40], y[:40]), as_cohort(x[40:], y[40:]))) < 0.15


@pytest.mark.parametrize("share", [0.1, 0.5, 0.85])
def test_a_part_of_the_genes_does_not_make_known_samples_strange(share):
    model, new = model_of(), as_cohort(X, Y).take(KNOWN)
    columns = np.union1d(new.gene_table.find(model.genes), np.flatnonzero(np.random.default_rng(0).random(600) < share))
    assert sum(shares(model, new.take_genes(columns))) < 0.12


def test_loading_flags_nothing():
    loaded = X + np.random.default_rng(0).normal(0, 2, (600, 1))
    assert sum(shares(model_of(), as_cohort(loaded, Y).take(KNOWN))) == sum(
        shares(model_of(), as_cohort(X, Y).take(KNOWN))
    )


def test_every_sample_of_another_tissue_says_that_it_could_not_be_checked():
    blood = X[:50] - X.mean(0) + np.random.default_rng(0).permutation(X.mean(0))
    assert shares(model_of(), as_cohort(blood, Y[:50])) == (0, 1)


def test_a_first_qpcr_panel_is_unbridged():
    assert shares(model_of(), panel_alone(model_of(), as_cohort(36 - X, Y, scale="ct").take(KNOWN))) == (0, 1)


@pytest.mark.parametrize("method", ["panel", "plain_panel"])
def test_after_bridging_a_labs_samples_are_checked_as_those_at_home(method, tmp_path):
    lab = as_cohort(OTHER_LAB, Y)
    if method == "panel":
        assert shares(model_of(), lab) == (0, 1)
    save_model(bridge(model_of(method), lab.take(np.flatnonzero(KNOWN)[:9]), "", "")[0], tmp_path / "lab.json")
    model = load_model(tmp_path / "lab.json")
    assert sum(shares(model, lab.take(KNOWN))) < 0.12 and shares(model, lab.take(STRANGERS))[0] > 0.85


def test_a_bridge_from_the_panel_alone_takes_away_unbridged():
    lab = panel_alone(model_of(), as_cohort(42 - OTHER_LAB, Y, scale="ct"))
    model = bridge(model_of(), lab.take(np.flatnonzero(KNOWN)[:9]), "", "")[0]
    known, strangers = shares(model, lab.take(KNOWN)), shares(model, lab.take(STRANGERS))
    assert known[1] == 0 and known[0] < 0.12 and strangers[0] > 2 * known[0] + 0.1


def test_the_profile_holds_no_value_of_any_patient():
    profile = model_of().profile
    residuals = X[TRAINING][:, [int(gene[1:]) for gene in profile.genes]][:, None] - profile.means
    assert profile.means.shape == profile.spreads.shape == (3, 600) and residuals.std(2).min() > 0.5


def test_a_class_left_out_of_the_example_is_flagged():
    files = {"expression": "expression.tsv.gz", "samples": "samples.tsv"}
    cohort = load_dataset(
        {key: ROOT / "resources/example" / name for key, name in files.items()} | {"label": "subtype"}
    )[0]
    for k in range(4):
        rest = cohort.take(cohort.y != k)
        strangers = as_cohort(cohort.values, cohort.y).take(cohort.y == k)
        calls = shipped(rest.values, rest.y).predict(strangers)
        assert (calls.flagged("unlike_training") | calls.flagged("unbridged")).mean() > 0.85


def test_a_model_of_several_sites_knows_each_and_notices_another():
    offsets, site = np.random.default_rng(2).normal(0, 1, (4, 600)), np.arange(600) // 4 % 3
    cohort = as_cohort(X + offsets[site], Y).with_samples(site=site.astype(str), batch=site.astype(str))
    model = fit_final(replace(procedure("panel"), calibrate=True), cohort.take(TRAINING), 0)[0]
    assert sum(shares(model, cohort.take(KNOWN))) < 0.13 and shares(model, cohort.take(STRANGERS))[0] > 0.9
    assert shares(model, as_cohort(X + offsets[3], Y).take(KNOWN))[1] > 0.9
