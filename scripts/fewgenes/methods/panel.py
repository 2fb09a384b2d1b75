"""The recommended method: forward selection for a shrunk linear discriminant, sized by cross-validation."""

from typing import Any

import numpy as np

from fewgenes.methods.base import GeneClassifier, draw_seed
from fewgenes.methods.calibration import inverse_temperature
from fewgenes.methods.folds import assign_folds, splits_of
from fewgenes.model.rules import LinearRule


def _path(x: np.ndarray, y: np.ndarray, k: int, size: int) -> list[tuple[np.ndarray, LinearRule]]:
    present, y = np.unique(y, return_inverse=True)
    means = np.stack([x[y == c].mean(0, dtype=float) for c in range(len(present))])
    within = x - means[y].astype(x.dtype)
    dof = max(len(y) - len(present), 1)
    variance = np.einsum("ij,ij->j", within, within) / dof + 0.02 * means.var(0)
    free = np.ptp(x, axis=0) > 0
    variance[~free] = 1
    a, b = np.triu_indices(len(present), 1)
    left, rest, distance = variance.copy(), means.copy(), np.zeros(len(a))
    factor = np.zeros((size, x.shape[1]))
    order: list[int] = []
    path = []
    for step in range(min(size, free.sum())):
        gain = (rest[a] - rest[b]) ** 2 / left
        bound = np.exp(-(distance[:, None] - distance.min(initial=0) + gain) / 8).sum(0)
        j = int(np.where(free, bound, np.inf).argmin())
        order.append(j)
        free[j] = False
        distance += gain[:, j]
        column = 0.3 * (within[:, j] @ within) / dof
        column[j] = variance[j]
        factor[step] = (column - factor[:step, j] @ factor[:step]) / np.sqrt(left[j])
        rest -= np.outer(rest[:, j] / np.sqrt(left[j]), factor[step])
        left = np.where(free, left - factor[step] ** 2, 1)
        root = factor[: step + 1, order]
        weights, intercepts = np.zeros((k, step + 1)), np.full(k, -np.inf)
        weights[present] = np.linalg.solve(root.T @ root, means[:, order].T).T
        intercepts[present] = -(weights[present] * means[:, order]).sum(1) / 2
        path.append((np.array(order), LinearRule(weights, intercepts)))
    return path or [(np.empty(0, dtype=np.intp), LinearRule(np.zeros((k, 0)), np.zeros(k)))]


class PanelClassifier(GeneClassifier):
    """A few genes and a linear discriminant over them."""

    def __init__(
        self, n_genes: int | str = "auto", random_state: Any = None, max_genes: int | None = None, cv: int = 5
    ) -> None:
        self.n_genes = n_genes
        self.random_state = random_state
        self.max_genes = max_genes
        self.cv = cv

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        k = y.max() + 1
        size = (self.max_genes or max(20, 3 * k)) if isinstance(self.n_genes, str) else self.n_genes
        path = _path(x, y, k, size)
        scores = np.zeros((len(path), len(y), k))
        folds = assign_folds(y, groups, self.cv, np.random.default_rng(draw_seed(self.random_state)))
        for train, held in splits_of(folds):
            if len(train):
                inner = _path(x[train], y[train], k, size)
                for i in range(len(path)):
                    genes, rule = inner[min(i, len(inner) - 1)]
                    scores[i, held] = rule.scores(x[np.ix_(held, genes)])
        factors = [inverse_temperature(s, y) for s in scores]
        self.path_ = [
            (g, LinearRule(f * r.weights, f * r.intercepts)) for (g, r), f in zip(path, factors, strict=True)
        ]
        if self.n_genes != "auto":
            return self.path_[-1]
        accuracy = (scores.argmax(2) == y) @ (1 / (k * np.bincount(y)[y]))
        best = accuracy.max()
        return self.path_[np.argmax(accuracy >= best - np.sqrt(abs(best * (1 - best)) / len(y)))]

    def path(self) -> list[tuple[np.ndarray, LinearRule]]:
        """The genes and rule of each size from 1 to the largest considered."""
        return self.path_
