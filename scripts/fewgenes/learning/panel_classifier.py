"""The recommended method: forward selection for a shrunk linear discriminant, sized by cross-validation."""

import warnings
from copy import copy
from dataclasses import replace
from itertools import repeat
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from fewgenes.learning.calibration import inverse_temperature
from fewgenes.learning.discriminant import Discriminant, led_by, screen
from fewgenes.learning.estimator import GeneClassifier, draw_seed
from fewgenes.learning.folds import Split, inner_splits
from fewgenes.learning.moments import Moments, as_matrix
from fewgenes.learning.portable import PortableDiscriminant, platform_noise, screen_both_ways, without_loading
from fewgenes.learning.sites import balance_sites, site_offsets
from fewgenes.logarithms import varies
from fewgenes.model.portable_rule import PortableRule, Rule
from fewgenes.model.reference import REVERSED, reversed_genes
from fewgenes.strata import balanced_weights

NO_GENES = np.arange(0)
NEGLIGIBLE_LOSS = 0.02
"""Of balanced accuracy."""


def accuracy_and_error(
    correct: np.ndarray, y: np.ndarray, groups: np.ndarray | None, sites: np.ndarray | None = None
) -> tuple[Any, float]:
    """The balanced accuracy of each row of `correct`, and the standard error of the best, over groups.

    It is never below what two wrong calls would give, or one lucky run to 100% would fix the panel's size.
    """
    counts = np.bincount(y)
    weights = balanced_weights(y, sites)
    accuracy = (correct @ weights).round(12)
    best = correct[accuracy.argmax()]
    deviations = weights * (best - (np.bincount(y, best) / counts)[y])
    if groups is not None:
        deviations = np.bincount(np.unique(groups, return_inverse=True)[1], deviations)
    return accuracy, max(float(np.linalg.norm(deviations)), 2**0.5 / len(deviations))


def select_forward(
    x: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    size: int,
    portable: bool = False,
    sites: np.ndarray | None = None,
    included: np.ndarray = NO_GENES,
    moments: Moments | None = None,
) -> Discriminant:
    """The discriminant of `size` genes, chosen on these rows, which hold two classes or more.

    Their `moments` may be given, if there are no sites.
    """
    offsets = None
    if sites is not None and len(np.unique(sites[rows])) > 1:
        x, y, sites, rows = x[rows], y[rows], np.unique(sites[rows], return_inverse=True)[1], np.arange(len(rows))
        if portable:
            x -= (offsets := site_offsets(x, y, sites))[sites]
        else:
            x = balance_sites(x, y, sites)
    moments = moments or Moments.of(x, y, rows)
    if portable:
        platform = platform_noise(moments, offsets)
        pool = screen_both_ways(moments.means, moments.variances + platform.noise, size)
        return PortableDiscriminant(x, moments, led_by(included, pool), platform).grow(size, len(included))
    return Discriminant(x, moments, led_by(included, screen(x, moments, size))).grow(size, len(included))


class PanelClassifier(GeneClassifier):
    """A few genes, chosen one at a time, and a linear discriminant over them with equal priors.

    It takes log-scale values. They may be standardised, but it chooses a little better if they are not, since
    it can then prefer a large fold change to a small one of the same significance.

    Parameters
    ----------
    n_genes : the size of the panel, or "auto" for the smallest whose balanced accuracy in cross-validation
        is within one standard error of the best. For a portable panel, it is the smallest whose expected
        accuracy in another lab is within two points of the best. A constant gene is never chosen.
    random_state : seeds the folds.
    max_genes : the largest size that "auto" considers. None is four genes a class, and at least 20.
    cv : the number of folds, or a scikit-learn splitter. Genes are chosen afresh in each fold, and the held-out
        scores calibrate the probabilities.
    portable : choose the genes and the rule for use in another lab. Adding a constant to all of a sample's values then
        changes nothing. It needs log2 values that are not standardised gene by gene, and two genes or more.
    include : column numbers or feature names of genes that the panel must have. They count towards its size.
    """

    held_out_scores_: np.ndarray
    """Samples x classes, calibrated, from the inner folds. They helped to choose the size, so are a little hopeful."""
    bridged_with_: dict[Any, int]
    """In a bridged copy, the number of samples of each class."""

    def __init__(
        self,
        n_genes: int | str = "auto",
        random_state: Any = None,
        max_genes: int | None = None,
        cv: Any = 5,
        *,
        portable: bool = False,
        include: Any = None,
    ) -> None:
        self.n_genes = n_genes
        self.random_state = random_state
        self.max_genes = max_genes
        self.cv = cv
        self.portable = portable
        self.include = include

    def _largest_size(self, classes: int, included: int) -> int:
        limit = max(20, 4 * classes) + included if self.max_genes is None else self.max_genes
        size: Any = limit if self.n_genes == "auto" else self.n_genes
        folds = self.cv if isinstance(self.cv, Real) else 2
        for name, value, least in (("max_genes", limit, 1), ("n_genes", size, max(included, 1)), ("cv", folds, 2)):
            if not isinstance(value, Integral) or value < least:
                raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
        return int(size)

    def fit(self, X: Any, y: Any, groups: Any = None, batches: Any = None) -> Self:
        """No inner fold divides a group (a patient), and classes are compared only within a batch (a site)."""
        if batches is not None and len(batches) != len(y):
            raise ValueError(f"batches has {len(batches)} values for {len(y)} samples")
        self._sites = None if batches is None else np.unique(batches, return_inverse=True)[1]
        return super().fit(X, y, groups)

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, Rule]:
        if self._sites is not None and not balanced_weights(y, self._sites).any():
            self._sites = None  # No batch holds two classes, so there is nothing to compare within one.
        included, self._columns = self._included(self.include), np.arange(x.shape[1])
        size, self._y = self._largest_size(len(self.classes_), len(included)), y
        varying = np.flatnonzero(varies(x) | np.isin(self._columns, included)) if self.portable else self._columns
        self.portable_ = self.portable and min(size, len(varying)) > 1
        if self.portable_:
            x, self._columns = without_loading(x if len(varying) == x.shape[1] else x[:, varying]), varying
        elif self.portable:
            warnings.warn("One gene cannot be a portable panel, so a plain one is fitted.", stacklevel=3)
        x, options = as_matrix(x), (self.portable_, self._sites, np.searchsorted(self._columns, included))
        splits = self._splits(x, y, groups)
        row_sets = [np.arange(len(y)), *(train for train, _ in splits)]
        moments = repeat(None) if self._sites is not None and self._sites.any() else Moments.of_each(x, y, row_sets)
        self._discriminant = select_forward(x, y, row_sets[0], size, *options, next(moments))
        size, self._folds = len(self._discriminant.chosen), []
        for train, held in splits if size else []:
            if (inner := select_forward(x, y, train, size, *options, next(moments))).chosen:
                self._folds.append((inner, held, x[held[:, None], inner.pool[inner.chosen]]))
        self._sizes = range(max(1 + self.portable_, len(included)), size + 1)
        if self.n_genes == "auto" and size:
            size = self._smallest_good_size(groups)
        scores = self._held_out_scores(size)
        self.held_out_scores_ = (factor := inverse_temperature(scores, y, self._sites)) * scores
        return self._of_size(size, factor)

    def _splits(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> list[Split]:
        if isinstance(self.cv, Integral):
            return inner_splits(y, groups, int(self.cv), draw_seed(self.random_state))
        return [(train, held) for train, held in check_cv(self.cv).split(x, y, groups) if np.ptp(y[train])]

    def _smallest_good_size(self, groups: np.ndarray | None) -> int:
        correct = np.zeros((len(self._sizes), len(self._y)))
        for inner, held, values in self._folds:
            known = np.isin(self._y[held], inner.classes)
            y, sizes = np.searchsorted(inner.classes, self._y[held][known]), np.minimum(self._sizes, len(inner.chosen))
            if isinstance(inner, PortableDiscriminant):
                correct[:, held[known]] = inner.chances_elsewhere(values[known], y)[sizes - 1]
            else:
                correct[:, held[known]] = inner.scores_by_size(values[known])[sizes - 1].argmax(2) == y
        accuracy, error = accuracy_and_error(correct, self._y, groups, self._sites)
        return self._sizes[int(np.argmax(accuracy >= accuracy.max() - (NEGLIGIBLE_LOSS if self.portable_ else error)))]

    def _held_out_scores(self, size: int) -> np.ndarray:
        scores = np.full((len(self._y), len(self.classes_)), -np.inf)  # A class that a fold lacks cannot be called.
        for inner, held, values in self._folds:
            scores[held[:, None], inner.classes] = inner.rule(size)[1].scores(values[:, :size])
        return scores

    def _calibrated(self, size: int) -> tuple[np.ndarray, Rule]:
        return self._of_size(size, inverse_temperature(self._held_out_scores(size), self._y, self._sites))

    def _of_size(self, size: int, factor: float = 1.0) -> tuple[np.ndarray, Rule]:
        genes, rule = self._discriminant.rule(size, factor)
        return self._columns[genes], rule

    def path(self, calibrated: bool = True) -> list[tuple[np.ndarray, Rule]]:
        """The genes and the rule of each size, up to the largest considered. They are nested."""
        check_is_fitted(self)
        return [self._calibrated(size) if calibrated else self._of_size(size) for size in self._sizes]

    def bridged(self, X_known: Any, y_known: Any) -> Self:
        """A fitted copy for the lab that measured these samples of known class. It reads the panel's columns alone."""
        check_is_fitted(self)
        x = validate_data(self, X_known, reset=False, ensure_all_finite=False)[:, self.genes_].astype(float)
        if np.shape(y_known) != x.shape[:1] or not np.isin(y_known, self.classes_).all() or not np.isfinite(x).all():
            raise ValueError("each sample needs one of the model's classes, and a value for each of the panel's genes")
        model, y = copy(self), np.searchsorted(self.classes_, y_known)
        if isinstance(rule := self.rule_, PortableRule):
            means, variances = rule.means, rule.patient.diagonal()
            model.rule_ = rule.bridged(x, y)
        else:
            means, variances = self._discriminant.moments_of_chosen(len(self.genes_))
            _, home = self._calibrated(len(self.genes_))
            model.rule_ = replace(home, intercepts=home.intercepts - home.weights @ (x - means[y]).mean(0))
        if (turned := self.genes_[reversed_genes(x, y, means, variances)]).size:
            names = getattr(self, "feature_names_in_", np.arange(self.n_features_in_))[turned].tolist()
            warnings.warn(f"In this lab, these genes run the wrong way: {names}. {REVERSED}", stacklevel=2)
        model.bridged_with_ = dict(zip(*(it.tolist() for it in np.unique(y_known, return_counts=True)), strict=True))
        return model
