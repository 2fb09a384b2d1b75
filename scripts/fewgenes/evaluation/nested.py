"""Cross-validation of a whole procedure: every fitted step is redone in each fold, from its training part."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.log import progress
from fewgenes.methods.pipeline import Fitted, Procedure
from fewgenes.model.calls import call_table
from fewgenes.seeds import derive_seed

LISTED_GENES = 1000
"""A fold's genes are listed only up to this many: a dense model's are simply all."""


@dataclass(frozen=True)
class Fold:
    repeat: int
    fold: int
    held_out: np.ndarray

    def fit(self, procedure: Procedure, cohort: Cohort, seed: int) -> Fitted:
        return procedure.fit(cohort.take(~self.held_out), derive_seed(seed, self.repeat, self.fold))


def each_fold(folds: pd.DataFrame) -> Iterator[Fold]:
    for repeat, table in folds.groupby("repeat"):
        for fold in np.unique(table["fold"]):
            yield Fold(repeat, fold, table["fold"].to_numpy() == fold)


@dataclass(frozen=True)
class Evaluation:
    """Tables that each start with `method`, `repeat` and `fold`."""

    predictions: pd.DataFrame
    """A row a held-out sample. `genes` counts those in the fold's rule, and `measured` all that it needs."""
    genes: pd.DataFrame
    sizes: pd.DataFrame
    """For a method that fits a panel of each size: whether each size calls each held-out sample rightly."""


def _by_size(fitted: Fitted, z: np.ndarray, test: Cohort) -> Iterator[pd.DataFrame]:
    yield pd.DataFrame({"size": np.arange(0), "sample": test.samples[:0], "correct": np.arange(0)})
    for genes, rule in fitted.classifier.path() if hasattr(fitted.classifier, "path") else []:
        calls = fitted.classifier.classes_[rule.scores(z[:, genes]).argmax(1)]
        yield pd.DataFrame({"size": len(genes), "sample": test.samples, "correct": 1 * (calls == test.labels)})


def evaluate(procedure: Procedure, cohort: Cohort, folds: list[Fold], seed: int) -> Evaluation:
    tables: tuple[list[pd.DataFrame], ...] = [], [], []
    for fold in progress(folds, f"{procedure.method}, folds"):
        fitted, test = fold.fit(procedure, cohort, seed), cohort.take(fold.held_out)
        z, genes = fitted.z_scores(test.values), cohort.genes[fitted.genes]
        probabilities = np.zeros((len(z), len(cohort.classes)))
        probabilities[:, np.isin(cohort.classes, fitted.classifier.classes_)] = fitted.classifier.predict_proba(z)
        predictions = call_table(test.samples, cohort.classes, probabilities)
        predictions.insert(1, "label", test.labels)
        needs_all = len(genes) and fitted.normaliser.transform.needs_all_genes
        parts = (
            predictions.assign(genes=len(genes), measured=len(cohort.genes) if needs_all else len(genes)),
            pd.DataFrame({"gene": genes if len(genes) <= LISTED_GENES else genes[:0]}),
            pd.concat(_by_size(fitted, z, test)),
        )
        keys = {"method": procedure.method, "repeat": fold.repeat, "fold": fold.fold}
        for collected, part in zip(tables, parts, strict=True):
            collected.append(part.assign(**keys)[[*keys, *part.columns]])
    # There may be more jobs than folds.
    return Evaluation(*(pd.concat(collected or [pd.DataFrame(columns=["method"])]) for collected in tables))
