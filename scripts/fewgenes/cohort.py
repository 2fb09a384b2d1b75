"""The cohort: what every reader ends in, and every later step starts from."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

import numpy as np

from fewgenes.files import StrPath, replacing

Scale = Literal["log", "linear", "counts"]

_PER_SAMPLE = ("samples", "labels", "is_test", "groups", "batches")


@dataclass(frozen=True)
class Cohort:
    """Expression values and what is known of each sample and gene. Names are NumPy text arrays."""

    values: np.ndarray
    """Samples x genes, C-ordered float32, as in the file. NaN is missing."""
    scale: Scale
    genes: np.ndarray
    """Unique ids."""
    descriptions: np.ndarray
    """A symbol or description a gene, or ''."""
    samples: np.ndarray
    """Unique ids."""
    labels: np.ndarray
    """A class name a sample, or '' in samples that are only to be classified."""
    is_test: np.ndarray
    groups: np.ndarray
    """The patient, whose samples no fold divides. Exact duplicates share one; otherwise the sample's id."""
    batches: np.ndarray
    """A batch name a sample, or ''."""

    @property
    def classes(self) -> np.ndarray:
        return np.unique(self.labels[self.labels != ""])

    @property
    def training(self) -> Self:
        return self.take(~self.is_test) if self.is_test.any() else self

    @property
    def test(self) -> Self:
        return self.take(self.is_test)

    def take(self, rows: np.ndarray) -> Self:
        """These samples alone."""
        return replace(self, **{name: getattr(self, name)[rows] for name in ("values", *_PER_SAMPLE)})

    def take_genes(self, columns: np.ndarray) -> Self:
        """These genes alone, in the order given."""
        values = self.values.take(columns, axis=1)
        return replace(self, values=values, genes=self.genes[columns], descriptions=self.descriptions[columns])

    def save(self, path: StrPath) -> None:
        with replacing(path) as partial, partial.open("wb") as stream:
            np.savez(stream, allow_pickle=False, **{f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with np.load(path) as stored:
            return cls(**{**stored, "scale": stored["scale"].item()})
