"""A shrunk linear discriminant that grows a gene at a time, and forward selection with it."""

import math
from typing import Self

import numpy as np

from fewgenes.kernels.forward import add_distances, expected_errors, regress_out, separations
from fewgenes.learning.moments import Moments
from fewgenes.model.portable_rule import PortableRule
from fewgenes.model.rules import LinearRule

CORRELATION_PRIOR = 100
"""How many samples the prior of no correlation counts as."""
LOG_ODDS_AGAINST = 10
"""The prior log odds against a gene being tightly tied to a given other: about one gene in a genome is."""
POOL = 300
"""About how many genes the screen passes."""


def shrinkage(dof: int) -> tuple[float, float]:
    """The share to keep of an ordinary correlation, and the size above which one is tight and kept whole.

    The prior on Fisher's z is a spike, N(0, 1 / CORRELATION_PRIOR), and a rare flat slab. The share is the
    spike's posterior mean, and the size is where the slab becomes the likelier.
    """
    return dof / (dof + CORRELATION_PRIOR), math.tanh(
        math.sqrt(2 * LOG_ODDS_AGAINST * (1 / dof + 1 / CORRELATION_PRIOR))
    )


class Discriminant:
    """Linear discriminant analysis with equal priors, over the genes added so far from the columns `pool`.

    Adding a gene regresses it out of the rest of the pool, by shrunk partial correlations. What is left of
    each gene is taken as independent of the panel, so its worth is read from its own means and variance.
    """

    def __init__(self, x: np.ndarray, moments: Moments, pool: np.ndarray) -> None:
        self.pool = pool
        self.classes = moments.classes
        self.chosen: list[int] = []
        """Places in the pool."""
        self._residuals = moments.residuals(x, pool)
        self._free = np.ones(len(pool), dtype=bool)
        self._ridge = moments.ridge
        self._moments = moments = moments.take(pool)
        self._centre = moments.means.mean(0)
        self._means = moments.means - self._centre
        self._variances = moments.variances.copy()
        self._ratios = moments.class_variances / moments.variances
        self._distances = np.zeros((len(self.classes), len(self.classes)))
        self._slopes: list[np.ndarray] = []

    def error(self) -> float:
        """The expected balanced error of the panel as it stands, that is, with a useless gene added."""
        flat = np.ones((len(self.classes), 1))
        return float(expected_errors(self._distances, flat, flat[0], flat)[0])

    def errors(self) -> np.ndarray:
        """The expected balanced error if each gene of the pool came next; infinite for those chosen."""
        errors = expected_errors(self._distances, self._means, self._variances, self._ratios)
        return np.where(self._free, errors, np.inf)

    def add(self, place: int) -> None:
        add_distances(place, self._distances, self._means, self._variances, self._ratios)
        dof = max(len(self._residuals) - len(self.classes) - len(self.chosen) - 2, 1)
        self.chosen.append(place)
        self._free[place] = False
        self._slopes.append(
            regress_out(place, self._residuals, self._means, self._variances, self._free, self._ridge, *shrinkage(dof))
        )

    def grow(self, size: int, included: int = 0) -> Self:
        """Add the first `included` genes of the pool, then each time the one that leaves the least expected error."""
        for place in range(included):
            self.add(place)
        for _ in range(min(size, len(self.pool)) - included):
            self.add(int(self.errors().argmin()))
        return self

    def moments_of_chosen(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The class means and the variances of the first `size` genes."""
        return self._moments.means[:, self.chosen[:size]], self._moments.variances[self.chosen[:size]]

    def _unmixing(self) -> np.ndarray:
        """The triangular matrix that takes the panel's centred values to what was left of each when added."""
        size = len(self.chosen)
        return np.linalg.inv(np.eye(size) + np.reshape(self._slopes, (size, len(self.pool)))[:, self.chosen])

    def _terms(self, left: np.ndarray, places: list[int] | slice) -> np.ndarray:
        means = self._means[:, places].T[:, None]
        return (left.T[:, :, None] - means / 2) * (means / self._variances[places, None, None])

    def scores_by_size(self, x: np.ndarray) -> np.ndarray:
        """`x` holds the chosen genes. The scores under the first 1, 2, ... of them: sizes x samples x classes."""
        left = (x - self._centre[self.chosen]) @ self._unmixing()
        return self._terms(left, self.chosen).cumsum(0)

    def scores_by_next(self, x: np.ndarray) -> np.ndarray:
        """The scores if each unchosen gene of the pool came next: pool x samples x classes."""
        values = x[:, self.pool] - self._centre
        left = values[:, self.chosen] @ self._unmixing()
        values -= left @ np.reshape(self._slopes, (len(self.chosen), len(self.pool)))
        return self._terms(left, self.chosen).sum(0) + self._terms(values, slice(None))

    def rule(self, size: int, factor: float = 1.0) -> tuple[np.ndarray, LinearRule | PortableRule]:
        """The first `size` genes, and their rule with its scores multiplied by `factor`."""
        places = self.chosen[:size]
        means = self._means[:, places]
        pull = factor * means / self._variances[places]
        weights = pull @ self._unmixing()[:size, :size].T
        return self.pool[places], LinearRule(weights, -(pull * means).sum(1) / 2 - weights @ self._centre[places])


def led_by(included: np.ndarray, pool: np.ndarray) -> np.ndarray:
    return np.r_[included, pool[~np.isin(pool, included)]] if len(included) else pool


def among_largest(values: np.ndarray, count: int) -> np.ndarray:
    """Which columns are among the `count` largest of some row, ties included."""
    values, cut = values.astype(np.float32, copy=False), max(values.shape[1] - count, 0)
    return np.logical_or.reduce(values >= np.partition(values, cut)[:, cut, None])


def screen(x: np.ndarray, moments: Moments, size: int) -> np.ndarray:
    """The genes worth a search, at least `size` if as many vary, by falling F ratio.

    They are the best for each pair of classes, and those that follow the leading genes most closely within
    classes: such a gene can cancel a marker's noise without being a marker.
    """
    means, variances, k = moments.means, moments.class_variances, len(moments.classes)
    ratio = np.where(moments.varies, means.var(0) / moments.variances, -1)
    passed = among_largest(ratio[None], size)
    quota = max(POOL // (k * (k - 1) // 2), 10)
    for a in range(k - 1):
        passed |= among_largest(separations(a, means, variances), quota)
    leaders = np.flatnonzero(among_largest(ratio[None], k + 1))[: k + 1]
    # The other rows keep a weight of zero, which spares a copy of the matrix.
    residuals = np.zeros((len(x), len(leaders)), dtype=np.float32)
    residuals[moments.rows] = moments.residuals(x, leaders) * np.sqrt(moments.weights)[:, None]
    passed |= among_largest((residuals.T @ x) ** 2 / moments.variances, 5)
    pool = np.flatnonzero(passed & moments.varies)
    return pool[np.argsort(-ratio[pool], kind="stable")]
