"""The two forms that a fitted classifier takes. They need NumPy alone, and can be worked by hand.

Sums run along one sample's own row, never through BLAS, whose rounding depends on the size of the batch.
"""

from dataclasses import dataclass

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """exp(score) over its sum along the last axis."""
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def _products(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    rows = np.ascontiguousarray(x, dtype=float)
    return np.stack([(rows * row).sum(1) for row in weights], axis=1)


@dataclass(frozen=True)
class LinearRule:
    """score[k] = intercepts[k] + sum over genes g of weights[k, g] x[g]. Probabilities are their softmax."""

    weights: np.ndarray
    intercepts: np.ndarray

    def scores(self, x: np.ndarray) -> np.ndarray:
        return _products(x, self.weights) + self.intercepts


@dataclass(frozen=True)
class KernelRule:
    """score[k] = intercepts[k] + sum over s of weights[k, s] exp(-gamma |x - support_vectors[s]|^2)."""

    weights: np.ndarray
    intercepts: np.ndarray
    support_vectors: np.ndarray
    gamma: float

    def scores(self, x: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(x, dtype=float)
        distances = np.stack([((rows - vector) ** 2).sum(1) for vector in self.support_vectors], axis=1)
        return _products(np.exp(-self.gamma * distances), self.weights) + self.intercepts


Rule = LinearRule | KernelRule
