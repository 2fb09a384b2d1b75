import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, StratifiedKFold

from fewgenes import score_panels
from fewgenes.learning.svm import PanelScorer, fit_svm
from support import classes_apart, random_panels, reference_count, reference_svm


def folds(x, y, count=3):
    return list(StratifiedKFold(count, shuffle=True, random_state=0).split(x, y))


@pytest.mark.parametrize(("n", "classes"), [(20, 2), (33, 3), (70, 4), (150, 14), (600, 2), (600, 5)])
@pytest.mark.parametrize(("C", "gamma"), [(100, 0.01), (1, 0.5), (0.01, 0.1), (1, 0.01)])
def test_decision_values_match_libsvm(n, classes, C, gamma):
    x, y = classes_apart(n + 40, 14, classes)
    train, test = np.arange(n), np.arange(n, n + 40)
    expected = reference_svm(C=C, gamma=gamma, tol=1e-6).fit(x[train], y[train]).decision_function(x[test])
    expected = np.c_[-expected, expected] if classes == 2 else expected
    held_out = PanelScorer(x, y, [(train, test)], C, gamma).decision_values(np.ones(14, bool))
    np.testing.assert_allclose(held_out, expected, atol=0.01)
    np.testing.assert_allclose(fit_svm(x[train], y[train], C, gamma).scores(x[test]), expected, atol=0.01)


@given(
    st.integers(4, 150),
    st.integers(1, 12),
    st.sampled_from([0.1, 100, 1000]),
    st.sampled_from([0.01, 1]),
    st.integers(0, 999),
)
def test_solutions_meet_the_optimality_conditions_even_with_repeated_samples(n, genes, C, gamma, seed):
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    x, signs = (rng.normal(size=(n, genes)) + y[:, None]).round(seed % 3), 2 * y - 1
    weights, intercepts = PanelScorer(x, y, [(np.arange(n), y[:0])], C, gamma).dual_solution(np.ones(genes, bool))
    alphas, margins = signs * weights[1], signs * (rbf_kernel(x, gamma=gamma) @ weights[1] + intercepts[1])
    slack = 0.002 + 2e-5 * C
    assert abs(weights[1].sum()) < slack
    assert ((alphas >= -1e-6 * C) & (alphas <= C * (1 + 1e-6))).all()
    assert (margins[alphas < 0.999 * C] > 1 - slack).all()
    assert (margins[alphas > 0.001 * C] < 1 + slack).all()


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_counts_match_scikit_learn(classes):
    x, y = classes_apart(48, 12, classes)
    panels, splits = random_panels(40, 12, 5, 12), folds(x, y)
    expected = [reference_count(x, y, panel, splits) for panel in panels]
    assert (score_panels(x, y, panels, splits) != expected).sum() <= 1


@pytest.mark.parametrize(("n", "classes", "shift"), [(64, 2, 0), (64, 8, 2), (160, 2, 0), (160, 4, 2)])
def test_stopping_early_gives_the_counts_of_full_solutions(n, classes, shift):
    x, y = classes_apart(n, 20, classes, shift)
    panels, splits = random_panels(1000, 20, 3, 20), folds(x, y)
    scorer, truth = PanelScorer(x, y, splits, 100, 0.01), y[np.concatenate([test for _, test in splits])]
    full = [(scorer.decision_values(panel).argmax(1) == truth).sum() for panel in panels]
    assert (scorer.count_correct(panels) == full).mean() >= 0.997


@given(n=st.integers(4, 40), classes=st.integers(2, 5), levels=st.integers(1, 3), seed=st.integers(0, 999))
def test_duplicates_constant_genes_and_absent_classes_neither_hang_nor_crash(n, classes, levels, seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(levels, size=(n, 3)).astype(float), np.sort(rng.integers(classes, size=n))
    x[:, 0] = 5
    counts = score_panels(x, y, np.r_[np.eye(3), np.ones((1, 3))].astype(bool), KFold(2).split(x))
    assert ((counts >= 0) & (counts <= n)).all()


@pytest.mark.parametrize("trained", [[0], [0, 1], [1, 2], [0, 2, 3]])
def test_a_class_absent_from_training_is_never_called(trained):
    x, y = classes_apart(80, 4, 4, shift=12)
    split = (np.flatnonzero(np.isin(y[:40], trained)), np.arange(40, 80))
    assert score_panels(x, y, np.ones((1, 4), bool), [split]) == [10 * len(trained)]


def test_rows_may_repeat_and_overlap_as_in_a_bootstrap():
    x, y = classes_apart(40, 6, 3)
    splits = [(np.random.default_rng(0).integers(40, size=40), np.arange(40))]
    panels = random_panels(10, 6, 4, 6)
    assert score_panels(x, y, panels, splits).tolist() == [reference_count(x, y, p, splits) for p in panels]


def test_values_are_used_as_given_and_labels_may_be_text():
    x, y = classes_apart(45, 5, 3)
    x, labels, splits = 4 * x + 1e6, np.array(["b", "None", "a"])[y], folds(x, y)
    panel = np.ones(5, bool)
    assert score_panels(x, labels, [panel], splits) == [reference_count(x, labels, panel, splits)]


def test_counts_depend_on_neither_threads_nor_the_other_panels():
    x, y = classes_apart(60, 15, 3)
    panels, splits = random_panels(200, 15, 0, 15), folds(x, y)
    counts = score_panels(x, y, panels, splits)
    assert (counts[~panels.any(1)] == 0).all()
    np.testing.assert_array_equal(score_panels(x, y, panels[::-1], splits, n_jobs=2)[::-1], counts)
    np.testing.assert_array_equal(score_panels(x, y, panels, splits, n_jobs=-1), counts)


def test_bad_arguments_are_named():
    x, y = classes_apart(20, 3, 2)
    with pytest.raises(ValueError, match="boolean mask"):
        score_panels(x, y, [[0, 1, 2]], folds(x, y))
    with pytest.raises(ValueError, match="missing or infinite"):
        score_panels(np.where(x > 1, np.nan, x), y, np.ones((1, 3), bool), folds(x, y))
    with pytest.raises(ValueError, match="at least one split"):
        score_panels(x, y, np.ones((1, 3), bool), [])
