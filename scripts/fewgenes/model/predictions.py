"""A predictor's calls, as a table and as warnings."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from fewgenes.findings import Findings
from fewgenes.model.checks.flag import Flag


def probability_columns(classes: np.ndarray) -> list[str]:
    return [f"p_{name}" for name in classes]


@dataclass(frozen=True)
class Predictions:
    samples: np.ndarray
    classes: np.ndarray
    calls: np.ndarray
    """'' where a call is withheld. A sample in the no-call zone has its leaning here."""
    probabilities: np.ndarray
    """NaN there."""
    marks: dict[Flag, np.ndarray] = field(default_factory=dict)
    """The samples that have each flag."""
    found: Findings = field(default_factory=Findings)
    """About the samples as a whole."""
    has_no_call_zone: bool = False

    @classmethod
    def joined(cls, parts: list[tuple[np.ndarray, Self]]) -> Self:
        """From the predictions of some rows each."""
        order, each = np.argsort(np.concatenate([rows for rows, _ in parts])), [part for _, part in parts]
        marks = {
            flag: np.concatenate([it.marks.get(flag, np.zeros(len(it.samples), bool)) for it in each])[order]
            for flag in dict.fromkeys(flag for it in each for flag in it.marks)
        }
        samples, calls, probabilities = (
            np.concatenate(arrays)[order]
            for arrays in zip(*((it.samples, it.calls, it.probabilities) for it in each), strict=True)
        )
        found = Findings(dict.fromkeys(finding for it in each for finding in it.found))
        return cls(samples, each[0].classes, calls, probabilities, marks, found, each[0].has_no_call_zone)

    def flagged(self, name: str) -> np.ndarray:
        """Which samples have a flag of this name."""
        own = [rows for flag, rows in self.marks.items() if flag.name == name]
        return np.any([np.zeros(len(self.samples), bool), *own], axis=0)

    def columns(self) -> dict[str, Any]:
        by_class = dict(zip(probability_columns(self.classes), self.probabilities.T, strict=True))
        texts = [
            ",".join(dict.fromkeys(flag.name for flag, rows in self.marks.items() if rows[row]))
            for row in range(len(self.samples))
        ]
        table = {"sample": self.samples, "prediction": self.calls, **by_class, "flags": texts}
        if self.has_no_call_zone:
            table |= {"prediction": np.where(self.flagged("no_call"), "", self.calls), "leaning": self.calls}
        return table

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns())

    def findings(self) -> Findings:
        own = [flag.finding(self.samples, rows) for flag, rows in self.marks.items() if rows.any()]
        return Findings([*self.found, *sorted(own, key=lambda finding: finding.level != "alert")])
