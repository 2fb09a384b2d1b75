"""The recommended method: forward selection for a shrunk linear discriminant, sized by cross-validation."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from fewgenes.learning.calibration import inverse_temperature
from fewgenes.learning.discriminant import select_forward
from fewgenes.learning.estimator import GeneClassifier, draw_seed
from fewgenes.learning.folds import Split, assign_folds, splits_of
from fewgenes.learning.moments import as_matrix
from fewgenes.model.rules import LinearRule


def inner_splits(y: np.ndarray, groups: np.ndarray | None, folds: int, seed: int) -> list[Split]:
    """The stratified splits that leave two classes or more to train on."""
    splits = splits_of(assign_folds(y, groups, folds, np.random.default_rng(seed)))
    return [(train, held) for train, held in splits if (y[train] != y[train[:1]]).any()]


def accuracy_and_error(correct: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[Any, float]:
    """The balanced accuracy of each row of `correct`, and the standard error of the best, over groups.

    It is never below what two wrong calls would give, or one lucky run to 100% would fix the panel's size.
    """
    counts = np.bincount(y)
    weights = 1 / (len(counts) * counts[y])
    accuracy = (correct @ weights).round(12)
    best = correct[accuracy.argmax()]
    deviations = weights * (best - (np.bincount(y, best) / counts)[y])
    if groups is not None:
        deviations = np.bincount(np.unique(groups, return_inverse=True)[1], deviations)
    return accuracy, max(float(np.linalg.norm(deviations)), 2**0.5 / len(deviations))


class PanelClassifier(GeneClassifier):
    """A few genes, chosen one at a time, and a linear discriminant over them with equal priors.

    It takes log-scale values. They may be standardised, but it chooses a little better if they are not, since
    it can then prefer a large fold change to a small one of the same significance.

    Parameters
    ----------
    n_genes : the size of the panel, or "auto" for the smallest whose balanced accuracy in cross-validation
        is within one standard error of the best. A constant gene is never chosen.
    random_state : seeds the folds.
    max_genes : the largest size that "auto" considers. None is four genes a class, and at least 20.
    cv : the number of folds. Genes are chosen afresh in each, and the held-out scores calibrate the
        probabilities.
    """

    def __init__(
        self, n_genes: int | str = "auto", random_state: Any = None, max_genes: int | None = None, cv: int = 5
    ) -> None:
        self.n_genes = n_genes
        self.random_state = random_state
        self.max_genes = max_genes
        self.cv = cv

    def _largest_size(self, classes: int) -> int:
        limit = max(20, 4 * classes) if self.max_genes is None else self.max_genes
        size: Any = limit if self.n_genes == "auto" else self.n_genes
        for name, value, least in (("max_genes", limit, 1), ("n_genes", size, 1), ("cv", self.cv, 2)):
            if not isinstance(value, Integral) or value < least:
                raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
        return int(size)

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        x, classes = as_matrix(x), len(self.classes_)
        self._discriminant = select_forward(x, y, np.arange(len(y)), self._largest_size(classes))
        size = len(self._discriminant.chosen)
        # By size from 0. A class that a fold's training part lacks cannot be called there.
        self._y, self._held_out = y, np.full((size + 1, len(y), classes), -np.inf)
        for train, held in inner_splits(y, groups, self.cv, draw_seed(self.random_state)) if size else []:
            inner = select_forward(x, y, train, size)
            if inner.chosen:
                scores = inner.scores_by_size(x[held])[np.arange(size).clip(max=len(inner.chosen) - 1)]
                self._held_out[1:, held[:, None], inner.classes] = scores
        if self.n_genes == "auto" and size:
            accuracy, error = accuracy_and_error(self._held_out[1:].argmax(2) == y, y, groups)
            size = 1 + int(np.argmax(accuracy >= accuracy.max() - error))
        return self._calibrated(size)

    def _calibrated(self, size: int) -> tuple[np.ndarray, LinearRule]:
        return self._discriminant.rule(size, inverse_temperature(self._held_out[size], self._y))

    def path(self) -> list[tuple[np.ndarray, LinearRule]]:
        """The genes and calibrated rule of each size, from 1 to the largest considered. They are nested."""
        check_is_fitted(self)
        return [self._calibrated(size) for size in range(1, len(self._held_out))]
