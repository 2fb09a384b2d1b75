"""95% intervals for figures from repeated cross-validation."""

from dataclasses import dataclass

import numpy as np

Z = 1.959964


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


def interval(
    values: np.ndarray, y: np.ndarray, groups: np.ndarray | None, balanced: bool, folds: int | None = 5
) -> Interval:
    """Wilson's interval of the mean of `values` (repeats x samples), at an effective number of patients."""
    weights = 1 / np.bincount(y)[y] if balanced else np.ones(len(y))
    weights /= weights.sum()
    units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    p = float(np.clip(np.mean(values, axis=0) @ weights, 0, 1))
    q = Z**2 * (np.bincount(units, weights) ** 2).sum() * (1 if folds is None else 2.5)
    centre, half = (p + q / 2) / (1 + q), np.sqrt(q * p * (1 - p) + q**2 / 4) / (1 + q)
    return Interval(p, float(max(min(centre - half, p), 0)), float(min(max(centre + half, p), 1)))


def paired_difference(
    a: np.ndarray, b: np.ndarray, y: np.ndarray, groups: np.ndarray | None, folds: int | None = 5
) -> Interval:
    """The balanced accuracy of `a` less that of `b`, on the same folds."""
    weights = 1 / np.bincount(y)[y]
    weights /= weights.sum()
    units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    difference = np.asarray(a, dtype=float) - b
    estimate = float(difference.mean(0) @ weights)
    share = (np.bincount(units, weights) ** 2).sum()
    half = Z * np.sqrt(share * ((difference**2).mean(0) @ weights + share))
    return Interval(estimate, float(max(estimate - half, -1)), float(min(estimate + half, 1)))
