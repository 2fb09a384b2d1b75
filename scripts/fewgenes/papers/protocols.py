"""Agrawal & Bala's GA-SVM three ways: as published, honestly, and as published on shuffled labels."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.log import progress
from fewgenes.methods.evolution import Evolution, evolve
from fewgenes.methods.exact import exact_search
from fewgenes.methods.folds import Split, search_splits
from fewgenes.methods.normalise import fit_normaliser
from fewgenes.methods.rankers import rank_genes
from fewgenes.methods.svm import PanelScorer
from fewgenes.seeds import derive_seed

AS_PUBLISHED = {"floor": None, "ceiling": None, "log": False, "per_sample": "none"}
"""Both papers take z-scores of the values as they come."""
CURVE_GENES = 200


def gene_numbers(columns: np.ndarray) -> str:
    """Genes as the papers name them: by position in the study's file, from 1."""
    return " ".join(map(str, np.sort(columns) + 1))


def scored_splits(cohort: Cohort, seed: int) -> list[Split]:
    """The study's own test set or, where it has none, ten folds."""
    if cohort.is_test.any():
        return [(np.flatnonzero(~cohort.is_test), np.flatnonzero(cohort.is_test))]
    return search_splits(cohort.labels, None, 10, None, derive_seed(seed, "ten folds"))


def shuffled(cohort: Cohort, seed: int) -> Cohort:
    return replace(cohort, labels=np.random.default_rng(derive_seed(seed, "shuffle")).permutation(cohort.labels))


@dataclass(frozen=True)
class PaperProtocol:
    """Genes are ranked on all samples, and panels scored on the test samples. Its counts are search scores."""

    z: np.ndarray
    y: np.ndarray
    splits: list[Split]
    settings: Mapping[str, Any]

    @classmethod
    def of(cls, cohort: Cohort, settings: Mapping[str, Any], seed: int) -> Self:
        z = fit_normaliser(cohort.training.values, cohort.scale, AS_PUBLISHED)[0].apply(cohort.values.astype(float))
        return cls(z, np.unique(cohort.labels, return_inverse=True)[1], scored_splits(cohort, seed), settings)

    def top(self, measure: str, count: int | None = None) -> np.ndarray:
        return rank_genes(self.z, self.y, measure).top(count or self.settings["top"])

    def scorer(self, genes: np.ndarray) -> PanelScorer:
        return PanelScorer(self.z[:, genes], self.y, self.splits, self.settings["C"], self.settings["gamma"])

    def search(self, seed: int, threads: int) -> pd.DataFrame:
        """A row a run of the GA."""
        top = self.top(self.settings["measure"])
        evolution = Evolution(**{field.name: self.settings[field.name] for field in fields(Evolution)})
        seeds = [derive_seed(seed, self.settings["measure"], run) for run in range(self.settings["runs"])]
        rows = [
            (run.size[-1], run.correct[-1], run.total, gene_numbers(top[run.panel]), run.fitness[-1])
            for run in evolve(self.scorer(top), evolution, seeds, threads)
        ]
        return pd.DataFrame(rows, columns=["genes", "correct", "total", "panel", "fitness"])

    def exact(self, max_size: int, threads: int) -> pd.DataFrame:
        """A row an optimal panel of each size."""
        top = self.top(self.settings["measure"])
        rows = [
            (
                len(top),
                optimum.size,
                optimum.searched,
                optimum.correct,
                optimum.total,
                gene_numbers(top[panel]),
            )
            for optimum in exact_search(self.scorer(top), max_size, threads)
            for panel in optimum.panels
        ]
        return pd.DataFrame(rows, columns=["candidates", "genes", "searched", "correct", "total", "panel"])

    def curve(self, measure: str) -> pd.DataFrame:
        """The score of the best 1, 2, 3... genes, and the gene that each step adds."""
        top = self.top(measure, CURVE_GENES)
        scorer = self.scorer(top)
        correct = scorer.count_correct(np.tri(len(top), dtype=bool))
        columns = {
            "genes": np.arange(len(top)) + 1,
            "added": top + 1,
            "correct": correct,
            "total": scorer.n_scored,
        }
        return pd.DataFrame({"measure": measure, **columns})

    def rescore(self, numbers: list[int]) -> dict[str, Any]:
        scorer = self.scorer(np.array(numbers) - 1)
        correct = scorer.count_correct(np.ones((1, len(numbers)), dtype=bool))[0]
        return {"panel": " ".join(map(str, numbers)), "correct": correct, "total": scorer.n_scored}


def honest_search(cohort: Cohort, settings: Mapping[str, Any], seed: int, threads: int) -> pd.DataFrame:
    """One row: the workflow's own GA-SVM, which sees training samples only, scored once on the others."""
    from fewgenes.methods.pipeline import Procedure  # Deferred: only this protocol needs scikit-learn.

    procedure, panels, correct, total = Procedure("ga_svm", settings, AS_PUBLISHED, threads), [], 0, 0
    for fold, (train, test) in enumerate(progress(scored_splits(cohort, seed), "honest GA-SVM, folds")):
        fitted = procedure.fit(cohort.take(train), derive_seed(seed, fold))
        correct += (fitted.predict(cohort.values[test]) == cohort.labels[test]).sum()
        total += len(test)
        panels.append(fitted.genes)
    panel = gene_numbers(panels[0]) if len(panels) == 1 else ""
    return pd.DataFrame(
        [{"genes": np.median(list(map(len, panels))), "correct": correct, "total": total, "panel": panel}]
    )
