import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from fewgenes.learning.calibration import inverse_temperature


def scored(seed, classes, signal, samples=90):
    rng = np.random.default_rng(seed)
    y = rng.choice(classes, samples, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    return signal * np.eye(classes)[y] + rng.standard_normal((samples, classes)), y


@given(st.integers(0, 2**31), st.integers(2, 5), st.floats(1, 8), st.sampled_from([1e-4, 1, 1e4]))
def test_minimises_the_balanced_cross_entropy(seed, classes, signal, unit):
    scores, y = scored(seed, classes, signal)
    targets = np.where(np.eye(classes)[y], len(y) + 1, 1 / (classes - 1)) / (len(y) + 2)

    def loss(factor):
        return -(targets * log_softmax(factor * scores, axis=1)).sum(1) @ (1 / np.bincount(y)[y])

    best = minimize_scalar(loss, bounds=(0, 50)).x
    assert inverse_temperature(unit * scores, y) * unit == pytest.approx(best, rel=5e-3)


def test_recovers_the_true_factor():
    # With unit normal noise, the log posterior is the signal times the scores.
    assert inverse_temperature(*scored(0, 3, 1.5, samples=20_000)) == pytest.approx(1.5, rel=0.05)


def test_faultless_calls_follow_the_rule_of_succession():
    y = np.arange(18) % 2
    scores = 40 * np.eye(2)[y]
    assert softmax(inverse_temperature(scores, y) * scores[0])[0] == pytest.approx(19 / 20, abs=1e-3)


def test_misleading_scores_give_even_odds_and_the_same_calls():
    scores, y = scored(0, 3, -1)
    probabilities = softmax(inverse_temperature(scores, y) * scores, axis=1)
    assert probabilities == pytest.approx(1 / 3, abs=0.01)
    assert np.array_equal(probabilities.argmax(1), scores.argmax(1))


def test_a_class_without_scores_is_left_out():
    scores, y = scored(0, 3, 1.5)
    scores[:, 2] = -np.inf
    assert inverse_temperature(scores, y) == pytest.approx(inverse_temperature(scores[y < 2, :2], y[y < 2]))


@pytest.mark.parametrize("score", [0.0, -np.inf])
def test_scores_that_say_nothing_are_left_as_they_are(score):
    assert inverse_temperature(np.full((4, 2), score), np.arange(4) % 2) == 1
