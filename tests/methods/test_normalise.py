import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fewgenes.methods.folds import assign_folds, search_splits
from fewgenes.methods.normalise import fit_normaliser
from support import default_config

SETTINGS = default_config()["normalise"]


def test_z_scores_use_the_training_mean_and_sd_and_a_missing_value_becomes_the_mean():
    x = np.random.default_rng(0).normal(5, 2, (30, 4)).astype(np.float32)
    x[[1, 25], 0] = np.nan
    normaliser, z = fit_normaliser(x[:20], "log", SETTINGS)
    training = pd.DataFrame(x[:20])
    expected = ((pd.DataFrame(x) - training.mean()) / training.std()).fillna(0)
    np.testing.assert_allclose(np.r_[z, normaliser.apply(x[20:])], expected, atol=1e-5)


def test_genes_that_are_constant_or_mostly_missing_in_training_stay_zero():
    x = np.array([[0.1, 1, np.nan, 1], [0.1, 2, np.nan, 2], [0.1, np.nan, np.nan, 4]] + [[0.1, np.nan, np.nan, 5]] * 2)
    normaliser, _ = fit_normaliser(x.astype(np.float32), "log", SETTINGS)
    assert (normaliser.apply(np.full((1, 4), 9.0)) != 0).tolist() == [[False, False, False, True]]


def test_floor_ceiling_log_and_per_sample_scaling_apply_in_that_order():
    x = np.array([[-50, 1000, 99999], [200, 300, 400]], dtype=np.float32)
    settings = {"floor": 100, "ceiling": 16000, "log": True, "per_sample": "standardise"}
    logs = np.log2(x.clip(100, 16000) + 1)
    expected = (logs - logs.mean(1, keepdims=True)) / logs.std(1, ddof=1, keepdims=True)
    np.testing.assert_allclose(fit_normaliser(x, "linear", settings)[0].transform.apply(x), expected, atol=1e-5)


def test_logs_are_never_logged_twice():
    x = np.array([[3, 8], [5, 14]], dtype=np.float32)
    np.testing.assert_array_equal(fit_normaliser(x, "log", SETTINGS)[0].transform.apply(x), x)


def test_a_deeper_library_of_the_same_sample_has_the_same_z_scores():
    counts = np.random.default_rng(0).poisson(50, (10, 40)).astype(np.float32)
    normaliser, z = fit_normaliser(counts, "counts", SETTINGS)
    np.testing.assert_allclose(normaliser.apply(7 * counts), z, atol=1e-4)


@given(classes=st.integers(2, 5), copies=st.integers(1, 3), seed=st.integers(0, 999))
def test_folds_are_stratified_and_keep_groups_whole(classes, copies, seed):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes), rng.integers(5, 12, classes))
    y, groups = np.repeat(y, copies), np.repeat(np.arange(len(y)), copies)
    table = pd.DataFrame({"y": y, "group": groups, "fold": assign_folds(y, groups, 5, rng)})
    assert (table.groupby("group")["fold"].nunique() == 1).all()
    assert np.ptp(pd.crosstab(table["y"], table["fold"]).to_numpy(), axis=1).max() <= copies


def test_a_thinned_search_keeps_small_classes_whole():
    y = np.repeat([0, 1, 2], [500, 300, 8])
    held_out = np.concatenate([test for _, test in search_splits(y, None, 5, most=100, seed=0)])
    assert np.bincount(y[held_out]) == pytest.approx([46, 46, 8])
