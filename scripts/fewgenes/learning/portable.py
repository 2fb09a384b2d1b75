"""Forward selection for a panel that must work in another lab, from its own values alone."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from fewgenes.kernels.forward import add_distances
from fewgenes.learning.discriminant import POOL, Discriminant, among_largest
from fewgenes.learning.moments import VARIANCE_PRIOR, Moments, as_matrix
from fewgenes.model.portable_rule import PortableRule

OFFSET = 1 / 2
"""The standard deviation of a platform's offset for a gene, over that of all genes' levels."""
STRETCH = 1 / 3
"""The standard deviation of a platform's stretch of the range."""
USUAL_SPREAD = 2
"""The standard deviation of genes' levels in log2 units, for a table with too few genes to show its own."""
FAINT = 2
"""A gene is faint if its level is this many log2 units below the median gene's."""
CORRELATION_PRIOR = 200
"""How many samples of one site the prior of no correlation counts as. Some correlations are the site's own."""


def without_loading(x: np.ndarray) -> np.ndarray:
    """Each sample less its mean, so that loading does not pass for each gene's own noise."""
    return as_matrix(x - x.mean(1, keepdims=True, dtype=float).astype(x.dtype))


class Platform(NamedTuple):
    noise: np.ndarray
    """Each gene's offset variance."""
    stretch: np.ndarray
    """Its move under one standard deviation of stretch."""
    sites: int


def platform_noise(moments: Moments, offsets: np.ndarray | None = None) -> Platform:
    """What another platform may add. The `offsets` of several training sites show which genes vary most."""
    offsets = np.zeros((1, moments.means.shape[1])) if offsets is None else offsets
    levels = moments.means.mean(0)
    levels -= levels.mean()
    squares = levels @ levels
    spread = (squares + VARIANCE_PRIOR * USUAL_SPREAD**2) / (len(levels) - 1 + VARIANCE_PRIOR)
    prior = OFFSET**2 * spread + np.maximum(np.median(levels) - FAINT - levels, 0) ** 2
    seen = offsets - np.outer(offsets @ levels / (squares or 1), levels)
    noise = (VARIANCE_PRIOR * prior + (seen**2).sum(0)) / (VARIANCE_PRIOR + len(seen) - 1)
    return Platform(noise, STRETCH * levels, len(offsets))


def screen_both_ways(means: np.ndarray, variances: np.ndarray, size: int) -> np.ndarray:
    """For each pair of classes, the genes that rise most and those that rise least or fall. At least `size` in all."""
    z, k = ((means - means.mean(0)) / np.sqrt(variances)).astype(np.float32), len(means)
    passed = among_largest(z.var(0)[None], size)
    quota = max(POOL // (k * (k - 1)), 5)
    for a in range(k - 1):
        rise = z[a + 1 :] - z[a]
        passed |= among_largest(rise, quota) | among_largest(-rise, quota)
    return np.flatnonzero(passed)


class PortableDiscriminant(Discriminant):
    """The first gene is subtracted from the rest. Later ones are regressed out, with the platform's noise added."""

    def __init__(self, x: np.ndarray, moments: Moments, pool: np.ndarray, platform: Platform | None = None) -> None:
        super().__init__(x, moments, pool)
        noise, stretch, sites = platform or platform_noise(moments)
        dof = max(len(moments.rows) - len(self.classes), 1)
        self._keep = dof / (dof + CORRELATION_PRIOR / sites)
        self._residuals = self._residuals.astype(float)
        self._noise, self._stretch = noise[self.pool], stretch[self.pool]
        self._variances += self._noise
        self._ratios = 1 + (self._ratios - 1) * self._moments.variances / self._variances

    def add(self, place: int) -> None:
        self._free[place] = False
        covariances = self._keep * self._residuals[:, place] @ self._residuals + self._stretch[place] * self._stretch
        if self.chosen:
            add_distances(place, self._distances, self._means, self._variances, self._ratios)
            earlier = np.reshape(self._slopes[1:], (-1, len(self.pool)))
            explained = earlier[:, place] * self._variances[self.chosen[1:]] @ earlier
            covariances -= self._with_first + self._with_first[place] + explained
            slopes = self._free * covariances / self._variances[place]
            self._variances -= slopes * covariances
        else:
            self._variances += self._stretch**2  # Alone, a gene's stretch is no more than loading.
            self._with_first: np.ndarray = covariances - self._variances[place] / 2
            slopes = self._free.astype(float)
            self._variances -= 2 * self._with_first
            self._variances[place] = np.inf
        self._means -= np.outer(self._means[:, place], slopes)
        self._slopes.append(slopes)
        self.chosen.append(place)

    def chances_elsewhere(self, values: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Sizes x samples: the chance that a sample would still beat its closest rival class in another lab.

        `values` holds the chosen genes, and `y` places in `classes`.
        """
        scores, rows = self.scores_by_size(values), np.arange(len(y))
        unmixing, pulls = self._unmixing(), self._means[:, self.chosen] / self._variances[self.chosen]
        noise = np.c_[np.diag(self._noise[self.chosen] ** 0.5), self._stretch[self.chosen]]
        moves, loads = unmixing.T @ noise, np.zeros((len(self.classes), noise.shape[1]))
        margins = scores[:, rows, y, None] - scores
        for size, move in enumerate(moves):
            loads += np.outer(pulls[:, size], move)
            products = loads @ loads.T
            margins[size] /= np.sqrt(products.diagonal()[:, None] + products.diagonal() - 2 * products + 1e-12)[y]
        margins[:, rows, y] = np.inf
        return ndtr(margins.min(2))

    def rule(self, size: int, factor: float = 1.0) -> tuple[np.ndarray, PortableRule]:
        places = self.chosen[:size]
        patient = self._keep * self._residuals[:, places].T @ self._residuals[:, places]
        means, variances = self.moments_of_chosen(size)
        np.fill_diagonal(patient, variances)
        platform = np.outer(self._stretch[places], self._stretch[places]) + np.diag(self._noise[places])
        return self.pool[places], PortableRule.of(means, patient, platform, factor)
