"""Figures of merit from held-out predictions."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fewgenes.evaluation.intervals import interval
from fewgenes.evaluation.scores import ClassMetrics, Interval, Metrics
from fewgenes.model.predictor import probability_columns


def balanced_accuracy(labels: np.ndarray, calls: np.ndarray) -> float:
    """The mean over classes of the share of that class called rightly."""
    return float(np.mean([(calls[labels == name] == name).mean() for name in np.unique(labels)]))


def permutation_p(observed: float, null: np.ndarray) -> float:
    """The share of shuffles that do as well, counting the true labels as one of them."""
    return float((1 + (null >= observed - 1e-7).sum()) / (1 + len(null)))


def area_under_roc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive sample outscores a negative one, with ties as a half."""
    negatives = np.sort(scores[~positive])
    below = np.searchsorted(negatives, scores[positive], "left") + np.searchsorted(negatives, scores[positive], "right")
    return float(below.mean() / 2 / len(negatives))


def stability_index(times_chosen: np.ndarray, fits: int, genes: int) -> float | None:
    """Nogueira's index: 1 if every fit chooses the same genes, and 0 on average if they choose at random."""
    share, density = times_chosen / fits, times_chosen.sum() / fits / genes
    if not 0 < density < 1:
        return None
    return float(1 - fits / (fits - 1) * (share * (1 - share)).sum() / genes / (density * (1 - density)))


@dataclass(frozen=True)
class HeldOut:
    """Each sample's held-out call and probabilities in each repeat. Classes are codes into `classes`."""

    classes: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    calls: np.ndarray
    """Repeats x samples. A withheld call is -1."""
    probabilities: np.ndarray
    """Repeats x samples x classes."""
    folds: int | None
    """None for one fixed model, whose training does not vary."""

    @classmethod
    def from_table(cls, predictions: pd.DataFrame, classes: np.ndarray, groups: pd.Series) -> Self:
        """`groups` is indexed by sample. A table without `repeat` and `fold` is one fixed model's."""
        table = predictions.sort_values([key for key in ("repeat", "sample") if key in predictions])
        n = table["sample"].nunique()
        code = pd.Index(classes).get_indexer
        probabilities = table[probability_columns(classes)].to_numpy(dtype=float).reshape(-1, n, len(classes))
        return cls(
            classes=classes,
            y=code(table["label"][:n]),
            groups=groups[table["sample"][:n]].to_numpy(dtype=str),
            calls=code(table["prediction"]).reshape(-1, n),
            probabilities=np.nan_to_num(probabilities, nan=1 / len(classes)),
            folds=int(table["fold"].max()) if "fold" in table else None,
        )

    @property
    def correct(self) -> np.ndarray:
        return (self.calls == self.y).astype(float)

    def _share(self, values: np.ndarray, rows: np.ndarray) -> Interval | None:
        y = np.unique(self.y[rows], return_inverse=True)[1]
        return interval(values[:, rows], y, self.groups[rows], False, self.folds) if len(y) else None

    def _count(self, marked: np.ndarray) -> float:
        count = float(marked.sum() / len(self.calls))
        return int(count) if count.is_integer() else count

    def _auc(self, k: int) -> float | None:
        if not 0 < (self.y == k).sum() < len(self.y):
            return None
        return float(np.mean([area_under_roc(repeat[:, k], self.y == k) for repeat in self.probabilities]))

    def metrics(self) -> Metrics:
        codes = range(len(self.classes))
        by_class = {
            str(self.classes[k]): ClassMetrics(
                samples=(self.y == k).sum(),
                sensitivity=self._share(self.correct, self.y == k),
                specificity=self._share(((self.calls != k) & (self.calls >= 0)).astype(float), self.y != k),
                auc=self._auc(k),
            )
            for k in codes
        }
        aucs = [entry.auc for entry in by_class.values() if entry.auc is not None]
        return Metrics(
            samples=len(self.y),
            correct=self._count(self.correct),
            withheld=self._count(self.calls < 0),
            balanced_accuracy=interval(self.correct, self.y, self.groups, True, self.folds),
            accuracy=interval(self.correct, self.y, self.groups, False, self.folds),
            auc=float(np.mean(aucs)) if aucs else None,
            brier=((self.probabilities - np.eye(len(codes))[self.y]) ** 2).sum(2).mean(),
            classes=by_class,
            confusion=[[(self.calls[:, self.y == k] == c).sum() / len(self.calls) for c in codes] for k in codes],
        )
