"""The tables that the papers' steps leave for inspection, when run one by one on the training set."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort

if TYPE_CHECKING:  # Not at run time: most of the jobs that write these tables have no use for numba.
    from fewgenes.methods.evolution import Run
    from fewgenes.methods.exact import Optimum


def gene_table(cohort: Cohort, columns: np.ndarray | slice = slice(None)) -> pd.DataFrame:
    return pd.DataFrame({"gene": cohort.genes[columns], "description": cohort.descriptions[columns]})


def history_table(runs: list[Run]) -> pd.DataFrame:
    """The best chromosome of each generation of each run."""
    tables = (
        pd.DataFrame({"fitness": run.fitness, "search_score": run.correct / run.total, "genes": run.size})
        for run in runs
    )
    return pd.concat(dict(enumerate(tables, 1)), names=["run", "generation"]).reset_index()


def panel_table(runs: list[Run], candidates: Cohort) -> pd.DataFrame:
    """A row a gene of each run's panel."""
    tables = (
        gene_table(candidates, run.panel).assign(search_score=run.correct[-1] / run.total, fitness=run.fitness[-1])
        for run in runs
    )
    return pd.concat(dict(enumerate(tables, 1)), names=["run", None]).reset_index(level=0)


def optimum_table(optima: list[Optimum], candidates: int) -> pd.DataFrame:
    """What exact search proved: no subset of the candidates of each size has more than `correct` calls."""
    rows = [(o.size, candidates, o.searched, o.correct, o.total, len(o.panels)) for o in optima]
    return pd.DataFrame(rows, columns=["size", "candidates", "searched", "correct", "total", "optimal_panels"])


def optimal_panels(optima: list[Optimum], genes: np.ndarray) -> pd.DataFrame:
    rows = [(o.size, o.correct, o.total, ", ".join(genes[panel])) for o in optima for panel in o.panels]
    return pd.DataFrame(rows, columns=["size", "correct", "total", "panel"])


def component_names(count: int) -> list[str]:
    return [f"component_{number}" for number in range(1, count + 1)]


def contribution_table(shares: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"component": np.arange(len(shares)) + 1, "share": shares, "cumulative": shares.cumsum()})


def loading_table(loadings: np.ndarray, cohort: Cohort) -> pd.DataFrame:
    columns = dict(zip(component_names(len(loadings)), loadings, strict=True))
    return gene_table(cohort).assign(**columns)


def score_table(scores: np.ndarray, cohort: Cohort) -> pd.DataFrame:
    columns = dict(zip(component_names(scores.shape[1]), scores.T, strict=True))
    return pd.DataFrame({"sample": cohort.samples, "label": cohort.labels, **columns})
