"""A finished analysis of one dataset, as its figures and its page see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.evaluation.scores import Summary
from fewgenes.files import read_json, read_table
from fewgenes.model.predictor import Predictor
from fewgenes.model.steps import ZScore, run_steps
from fewgenes.model.storage import load_model

SHOWN_GENES = 60


def read_tables(files: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """Those of some named files that are tables."""
    return {
        name: read_table(path) for name, path in files.items() if str(path).endswith(".tsv") and isinstance(path, str)
    }


@dataclass(frozen=True)
class Results:
    cohort: Cohort
    """The training samples."""
    model: Predictor
    summary: Summary
    tables: dict[str, pd.DataFrame]

    @classmethod
    def load(cls, files: Mapping[str, Any]) -> Self:
        cohort = Cohort.load(files["cohort"]).training
        return cls(cohort, load_model(files["model"]), Summary(**read_json(files["summary"])), read_tables(files))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The primary method's."""
        table = self.tables["predictions"]
        return table[table["method"] == self.model.method]

    @cached_property
    def shown(self) -> np.ndarray:
        """Which of the model's genes to show: all of a panel, or those of a larger model that differ most."""
        spread = np.ptp(self.model.training.means, axis=0)
        return np.arange(len(spread)) if len(spread) <= SHOWN_GENES else np.argsort(-spread)[:SHOWN_GENES]

    @cached_property
    def values(self) -> np.ndarray:
        """The shown genes as the model sees them, but before any z-score."""
        steps = [step for step in self.model.steps if not isinstance(step, ZScore)]
        return run_steps(steps, self.cohort, self.model.genes).values[:, self.shown]
