"""A shrunk linear discriminant that grows a gene at a time."""

import math
from functools import cached_property
from typing import Self

import numpy as np

from fewgenes.kernels.conditioning import regress_out
from fewgenes.kernels.criterion import (
    add_distances,
    best_gene,
    chances_by_size,
    expected_errors,
    rough_errors,
)
from fewgenes.kernels.largest import nearest_rivals
from fewgenes.learning.moments import Moments
from fewgenes.learning.screens import MANY_CLASSES
from fewgenes.model.portable_rule import PortableRule
from fewgenes.model.rules import LinearRule

CORRELATION_PRIOR = 100
"""How many patients the prior of no correlation counts as."""
LOG_ODDS_AGAINST = 10
"""The prior log odds against a gene being tightly tied to a given other: about one gene in a genome is."""
SHORTLIST, SHORTLIST_RIVALS = 16, 2
"""With many classes, only so many genes are judged in full: the best against so many of each class's rivals."""


def shrinkage(dof: int) -> tuple[float, float]:
    """The share to keep of an ordinary correlation, and the size above which one is tight and kept whole.

    The prior on Fisher's z is a spike, N(0, 1 / CORRELATION_PRIOR), and a rare flat slab. The share is the
    spike's posterior mean, and the size is where the slab becomes the likelier.
    """
    tight = math.tanh(math.sqrt(2 * LOG_ODDS_AGAINST * (1 / dof + 1 / CORRELATION_PRIOR)))
    return dof / (dof + CORRELATION_PRIOR), tight


class Discriminant:
    """Linear discriminant analysis with equal priors, over up to `capacity` genes from the columns `pool`.

    Adding a gene regresses it out of the rest of the pool, by shrunk partial correlations. What is left of
    each gene is taken as independent of the panel, so its worth is read from its own means and variance.
    """

    def __init__(self, moments: Moments, pool: np.ndarray, capacity: int) -> None:
        self.pool, self.classes, self.size = pool, moments.classes, 0
        self._places = np.zeros(min(capacity, len(pool)), np.intp)
        self._slopes = np.zeros((len(self._places), len(pool)))
        self._residuals = moments.residuals(pool)
        self._free = np.ones(len(pool), dtype=bool)
        self._ridge, self._dof = moments.ridge, moments.dof
        self._first_means = moments.means.take(pool, axis=1).astype(float)
        self._first_variances = moments.variances[pool].astype(float)
        self._centre = self._first_means.sum(0) / len(self.classes)
        self._means, self._variances = self._first_means - self._centre, self._first_variances.copy()
        self._ratios = np.ascontiguousarray(moments.class_variances(pool)) / self._variances
        self._distances = np.zeros((len(self.classes), len(self.classes)))

    @property
    def chosen(self) -> np.ndarray:
        """Places in the pool."""
        return self._places[: self.size]

    @cached_property
    def _squares(self) -> np.ndarray:
        return self._first_variances - self._ridge

    def error(self) -> float:
        """The expected balanced error of the panel as it stands, that is, with a useless gene added."""
        flat = np.ones((len(self.classes), 1))
        return float(expected_errors(self._distances, flat, flat[0], flat)[0])

    def errors(self) -> np.ndarray:
        """The expected balanced error if each gene of the pool came next; infinite for those chosen."""
        errors = expected_errors(self._distances, self._means, self._variances, self._ratios)
        errors[self.chosen] = np.inf
        return errors

    def _best(self) -> int:
        by_gene = self._means, self._variances, self._ratios
        if len(self.classes) <= MANY_CLASSES:
            return best_gene(self._distances, *by_gene, self._free)
        rough = rough_errors(self._distances, *by_gene, nearest_rivals(self._distances, SHORTLIST_RIVALS))
        few = np.argsort(np.where(self._free, rough, np.inf))[:SHORTLIST]
        return few[best_gene(self._distances, *(it.take(few, axis=-1) for it in (*by_gene, self._free)))]

    def add(self, place: int) -> None:
        self._places[self.size], self._free[place] = place, False
        self.size += 1
        self._take_out(place)

    def _take_out(self, place: int) -> None:
        add_distances(place, self._distances, self._means, self._variances, self._ratios)
        arrays = self._residuals, self._squares, self._means, self._variances, self._free
        keep, tight = shrinkage(max(self._dof - self.size - 1, 1))
        self._slopes[self.size - 1] = regress_out(place, *arrays, self._ridge, keep, tight)

    def grow(self, included: int = 0) -> Self:
        """Add the first `included` genes of the pool, then each time the one that leaves the least expected error."""
        for step in range(len(self._places)):
            self.add(step if step < included else self._best())
        return self

    def moments_of_chosen(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The class means and the variances of the first `size` genes."""
        return self._first_means[:, self.chosen[:size]], self._first_variances[self.chosen[:size]]

    def _unmixing(self, size: int) -> np.ndarray:
        """The triangular matrix that takes the first genes' centred values to what was left of each when added."""
        return np.linalg.inv(np.eye(size) + self._slopes[:size, self.chosen[:size]])

    def _noise_elsewhere(self) -> np.ndarray:
        """The covariance of what another lab adds to the chosen genes. A plain panel is for use at home."""
        return np.zeros((self.size, self.size))

    def chances(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Sizes x samples: the chance that a sample beats its closest rival class, where the panel is to be used.

        `x` holds the chosen genes, and `y` places in `classes`.
        """
        unmixing, means = self._unmixing(self.size).T, np.ascontiguousarray(self._means[:, self.chosen].T)
        pulls, noise = means / self._variances[self.chosen, None], unmixing @ self._noise_elsewhere() @ unmixing.T
        spill = (np.tri(self.size) - np.eye(self.size) / 2) * noise @ pulls
        return chances_by_size(unmixing @ (x - self._centre[self.chosen]).T, y, means, pulls, spill)

    def _terms(self, left: np.ndarray, places: np.ndarray | slice) -> np.ndarray:
        means = self._means[:, places].T[:, None]
        return (left.T[:, :, None] - means / 2) * (means / self._variances[places, None, None])

    def scores_by_next(self, x: np.ndarray) -> np.ndarray:
        """The scores if each unchosen gene of the pool came next: pool x samples x classes. `x` holds the pool."""
        values = x - self._centre
        left = values[:, self.chosen] @ self._unmixing(self.size)
        values -= left @ self._slopes[: self.size]
        return self._terms(left, self.chosen).sum(0) + self._terms(values, slice(None))

    def rule(self, size: int, factor: float = 1.0) -> tuple[np.ndarray, LinearRule | PortableRule]:
        """The first `size` genes, and their rule with its scores multiplied by `factor`."""
        places = self.chosen[:size]
        means = self._means[:, places]
        pull = factor * means / self._variances[places]
        weights = pull @ self._unmixing(len(places)).T
        return self.pool[places], LinearRule(weights, -(pull * means).sum(1) / 2 - weights @ self._centre[places])
