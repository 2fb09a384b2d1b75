"""Class means and moderated variances, gene by gene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fewgenes.kernels.forward import class_moments, merged_moments

VARIANCE_PRIOR = 10
"""How many samples a prior variance counts as."""


@dataclass(frozen=True)
class Moments:
    """Of some rows of a matrix, over the classes that occur among them. Genes run along the last axis."""

    rows: np.ndarray
    classes: np.ndarray
    y: np.ndarray
    """Each row's place in `classes`."""
    weights: np.ndarray
    """Of each row's squared residual in the pooled variance, to which every class gives alike."""
    means: np.ndarray
    ridge: float
    """The median gene's pooled variance, times VARIANCE_PRIOR over the degrees of freedom."""
    variances: np.ndarray
    """Pooled, plus the ridge: a small change in a quiet gene is less to be trusted than its t suggests."""
    class_variances: np.ndarray
    """Each class's own, shrunk towards the pooled variance, plus the ridge."""
    varies: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> Self:
        """`x` is as `as_matrix` gives it, and `y` holds a class code for each of its rows."""
        classes, codes, counts = np.unique(y[rows], return_inverse=True, return_counts=True)
        return cls._moderated(rows, classes, codes, *class_moments(x, rows, codes, counts))

    @classmethod
    def of_each(cls, x: np.ndarray, y: np.ndarray, row_sets: Sequence[np.ndarray]) -> Iterator[Self]:
        """`x` is read once, in parts whose rows have one class and are in the same sets."""
        times = np.array([np.bincount(rows, minlength=len(y)) for rows in row_sets])
        _, first, part, sizes = np.unique(
            np.r_[y[None], times], axis=1, return_index=True, return_inverse=True, return_counts=True
        )
        by_part = class_moments(x, np.arange(len(y)), part, sizes)
        for rows, repeats in zip(row_sets, times[:, first], strict=True):
            classes, codes, counts = np.unique(y[rows], return_inverse=True, return_counts=True)
            parts = np.repeat(np.arange(len(first)), repeats)
            merged = merged_moments(by_part, sizes, parts, np.searchsorted(classes, y[first[parts]]), counts)
            yield cls._moderated(rows, classes, codes, *merged)

    @classmethod
    def _moderated(
        cls, rows: np.ndarray, classes: np.ndarray, codes: np.ndarray, means: np.ndarray, squares: np.ndarray
    ) -> Self:
        counts = np.bincount(codes)
        weights = 1 / counts / max((1 - 1 / counts).sum(), 0.5)
        pooled = weights @ squares
        varies = (pooled > 0) | (means != means[0]).any(0)
        noisy = pooled[pooled > 0]
        typical = np.partition(noisy, len(noisy) // 2)[len(noisy) // 2] if len(noisy) else 1.0
        ridge = typical * VARIANCE_PRIOR / max(len(rows) - len(classes), 1)
        own = (squares + VARIANCE_PRIOR * pooled) / (counts - 1 + VARIANCE_PRIOR)[:, None]
        return cls(rows, classes, codes, weights[codes], means, ridge, pooled + ridge, own + ridge, varies)

    def take(self, genes: np.ndarray) -> Self:
        by_gene = ("means", "variances", "class_variances", "varies")
        return replace(self, **{name: getattr(self, name).take(genes, axis=-1) for name in by_gene})

    def residuals(self, x: np.ndarray, genes: np.ndarray) -> np.ndarray:
        """Values less their class's mean, weighted so that their products sum to the pooled covariance."""
        centred = x.take(genes, axis=1)[self.rows] - self.means.take(genes, axis=1).astype(np.float32)[self.y]
        return centred * np.sqrt(self.weights, dtype=np.float32)[:, None]


def as_matrix(x: np.ndarray) -> np.ndarray:
    """The one array type for which the kernels are compiled."""
    return np.require(x, np.float32, ["C", "W", "E"])
