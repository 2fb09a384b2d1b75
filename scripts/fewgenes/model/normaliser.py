"""The fitted way from a file's values to z-scores. `fewgenes.methods.normalise` finds its constants."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True)
class SampleTransform:
    """What is done to each sample by itself, in the order of these fields."""

    per_million: bool = False
    """Divide by the sample's total, and multiply by a million."""
    floor: float | None = None
    ceiling: float | None = None
    log_offset: float | None = None
    """Take log2(max(x, 0) + log_offset). None takes no log."""
    per_sample: str = "none"
    """`median` takes off the sample's median, and `standardise` gives it mean 0 and variance 1."""

    @property
    def needs_all_genes(self) -> bool:
        return self.per_million or self.per_sample != "none"

    def apply(self, values: np.ndarray) -> np.ndarray:
        """A transformed copy. Missing values stay NaN."""
        x = np.array(values, order="C")
        if self.per_million:
            x *= 1e6 / np.maximum(np.nansum(x, axis=1, keepdims=True, dtype=float), 1)
        if self.floor is not None or self.ceiling is not None:
            np.clip(x, self.floor, self.ceiling, out=x)
        if self.log_offset is not None:
            np.maximum(x, 0, out=x)
            x += self.log_offset
            np.log2(x, out=x)
        if self.per_sample == "median":
            x -= np.nanmedian(x, axis=1, keepdims=True)
        elif self.per_sample == "standardise":
            x -= np.nanmean(x, axis=1, keepdims=True)
            x /= np.maximum(np.nanstd(x, axis=1, ddof=1, keepdims=True), 1e-30)
        return x


@dataclass(frozen=True)
class Normaliser:
    """The sample transform, then (x - mean) / sd for each gene. A missing value becomes the training mean."""

    transform: SampleTransform
    means: np.ndarray
    sds: np.ndarray
    """0 marks a gene that training ruled out. Its z-scores are all 0, so no method chooses it."""

    def standardise(self, transformed: np.ndarray) -> np.ndarray:
        """Turn transformed values into z-scores, in place."""
        transformed -= self.means.astype(transformed.dtype)
        transformed /= np.where(self.sds > 0, self.sds, np.inf).astype(transformed.dtype)
        transformed[np.isnan(transformed)] = 0
        return transformed

    def apply(self, values: np.ndarray) -> np.ndarray:
        return self.standardise(self.transform.apply(values))

    def take(self, genes: np.ndarray) -> Self:
        return replace(self, means=self.means[genes], sds=self.sds[genes])
