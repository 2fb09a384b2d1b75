"""The step that maps a sample on another scale onto that of the training samples."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fewgenes.model.arrays import Names, Vector
from fewgenes.model.steps import Samples, Step

REFERENCE_GENES = 1000
ENOUGH_TO_ALIGN = 100
OFF_SCALE = 2
"""A sample is on another scale if it departs from the training quantiles this many times as far as is usual."""


def _resampled(ascending: np.ndarray, count: int) -> np.ndarray:
    return np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(ascending)), ascending)


def quantiles_of(values: np.ndarray) -> np.ndarray:
    """Each row in ascending order. One with missing values is stretched over their places."""
    ordered = np.sort(values, axis=1)
    for row in np.flatnonzero(np.isnan(ordered[:, -1]) & ~np.isnan(ordered[:, 0])):
        ordered[row] = _resampled(ordered[row, ~np.isnan(ordered[row])], ordered.shape[1])
    return ordered


@dataclass(frozen=True)
class Align(Step):
    genes: Names
    """Reference genes, picked without labels."""
    quantiles: Vector
    """Their values in ascending order, averaged over the training samples."""
    usual_departure: float
    """In no class does more than one training sample in twenty depart further from them."""
    by_level: bool = False
    """Whether the genes are in the order of their levels, so that the quantiles of any part of them are known."""
    kind: Literal["align"] = "align"

    def reads(self, genes: np.ndarray) -> np.ndarray:
        return np.concatenate([genes, self.genes])

    def apply(self, samples: Samples) -> None:
        reference = samples.columns(self.genes)
        departures = abs(np.sort(reference, axis=1) - self.quantiles).mean(1) / self.usual_departure
        for row in np.flatnonzero(np.isnan(reference).any(1)):
            known = ~np.isnan(reference[row])
            gaps = abs(np.sort(reference[row, known]) - self._quantiles(known))
            departures[row] = gaps.mean() / self.usual_departure if known.mean() > 0.5 else 0
        samples.level_is_known |= bool(np.isnan(reference).mean() < 0.5)
        samples.off_scale = departures > OFF_SCALE
        if (shifted := departures > 1).sum() >= max(3, len(reference) / 2):
            shift = np.nanmedian(reference[shifted]) - np.median(self.quantiles)
            samples.found.alert(
                "scale_shifted",
                f"The scale has shifted: {shifted.sum()} of {len(shifted)} samples lie outside the training samples' "
                f"usual range, with a median {abs(shift):.2g} {'higher' if shift > 0 else 'lower'} after the steps. "
                "Normalise them as the training samples were, or use `fewgenes bridge`.",
            )
        for row in np.flatnonzero(samples.off_scale & (samples.align != "none")):
            samples.values[row] = self._by_rank(samples.values[row], reference[row])

    def _quantiles(self, known: np.ndarray) -> np.ndarray:
        return self.quantiles[known] if self.by_level else _resampled(self.quantiles, known.sum())

    def _by_rank(self, values: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """One sample's values, by their rank among its own reference genes. That undoes any gain, unit or logarithm."""
        known = ~np.isnan(reference)
        levels, level_of, ties = np.unique(np.sort(reference[known]), return_inverse=True, return_counts=True)
        return np.interp(values, levels, np.bincount(level_of, self._quantiles(known)) / ties)

    def describe(self) -> str:
        return (
            f"A sample whose values in {len(self.genes):,} reference genes lay far outside the range of every "
            "training class was mapped onto the training scale by rank, by itself and without its label."
        )
