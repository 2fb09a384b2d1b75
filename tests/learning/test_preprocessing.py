import numpy as np
import pandas as pd

from fewgenes.learning.z_scores import normalise
from fewgenes.model.steps import run_steps
from fewgenes.settings.analysis import Normalise
from support import as_cohort


def normalised(x, new, scale="log", steps=slice(None), **settings):
    """The training samples' z-scores, and new samples after some of the fitted steps."""
    fitted = normalise(as_cohort(x, np.arange(len(x)) % 2, scale=scale), Normalise(**settings), seed=0)
    cohort = as_cohort(new, np.zeros(len(new)), scale=scale)
    return fitted.cohort.values, run_steps(fitted.steps(cohort.genes)[steps], cohort, cohort.genes).values


def test_z_scores_use_the_training_mean_and_sd_and_a_missing_value_becomes_the_mean():
    x = np.random.default_rng(0).normal(5, 2, (30, 4)).astype(np.float32)
    x[[1, 25], 0] = np.nan
    training = pd.DataFrame(x[:20])
    expected = ((pd.DataFrame(x) - training.mean()) / training.std()).fillna(0)
    np.testing.assert_allclose(np.concatenate(normalised(x[:20], x[20:])), expected, atol=1e-5)


def test_genes_that_are_constant_or_mostly_missing_in_training_stay_zero():
    x = np.array([[0.1, 1, np.nan, 1], [0.1, 2, np.nan, 2], [0.1, np.nan, np.nan, 4]] + [[0.1, np.nan, np.nan, 5]] * 2)
    assert (normalised(x, np.full((1, 4), 9.0))[1] != 0).tolist() == [[False, False, False, True]]


def test_floor_ceiling_log_and_per_sample_scaling_apply_in_that_order():
    x = np.array([[-50, 1000, 99999], [200, 300, 400]], dtype=np.float32)
    logs = np.log2(x.clip(100, 16000) + 1)
    expected = (logs - logs.mean(1, keepdims=True)) / logs.std(1, ddof=1, keepdims=True)
    found = normalised(x, x, "linear", slice(-1), floor=100, ceiling=16000, per_sample="standardise")[1]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_logs_are_never_logged_twice():
    x = np.array([[3, 8], [5, 14]], dtype=np.float32)
    np.testing.assert_array_equal(normalised(x, x, "log", slice(-1))[1], x)


def test_a_deeper_library_of_the_same_sample_has_the_same_z_scores():
    counts = np.random.default_rng(0).poisson(50, (10, 40)).astype(np.float32)
    np.testing.assert_allclose(*normalised(counts, 7 * counts, "counts"), atol=1e-4)
