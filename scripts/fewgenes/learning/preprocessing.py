"""Find the constants of a predictor's steps from training samples."""

from dataclasses import dataclass, replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.model.alignment import ENOUGH_TO_ALIGN, REFERENCE_GENES, Align, quantiles_of
from fewgenes.model.steps import Clip, Log2, PerMillion, PerSample, Samples, Step, ZScore
from fewgenes.seeds import derive_seed
from fewgenes.settings.analysis import Normalise

UNEVEN_DEPTH = 1.5
MIN_READS = 5
"""Below this many reads in a shallow library, a count tells more about depth than about the gene."""


def _linear_offset(values: np.ndarray) -> float:
    """An offset that keeps the log from blowing up the noise near zero.

    Negative intensities are pure noise, so where there are many their size measures it. Otherwise it is the
    customary 1, or less for values that are themselves small, such as ratios.
    """
    some = values[:, :: 1 + values.size // 500_000]
    negative, positive = some[some < 0], some[some > 0]
    if len(negative) > some.size / 100:
        return float(-np.median(negative))
    return min(1.0, float(np.median(positive)) / 10) if len(positive) else 1.0


def _gene_moments(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and standard deviations of the values present. The sd is 0 if they are constant or under half."""
    means, sds = np.empty(x.shape[1]), np.empty(x.shape[1])
    width = max(64, 200_000 // len(x))
    for start in range(0, x.shape[1], width):
        columns = slice(start, start + width)
        block = x[:, columns].astype(float)
        missing = np.isnan(block)
        present = len(x) - missing.sum(0) if missing.any() else np.full(block.shape[1], len(x))
        block[missing] = 0
        means[columns] = block.sum(0) / np.maximum(present, 1)
        block -= means[columns]
        block[missing] = 0
        variances = np.einsum("ij,ij->j", block, block) / np.maximum(present - 1, 1)
        sds[columns] = np.sqrt(variances) * (2 * present >= len(x))
    return means, sds


def _even_depths(training: Cohort, seed: int) -> np.ndarray:
    """The counts, with reads dropped at random from classes that were sequenced much deeper than another.

    Scaling evens out the level of counts but not their noise. A class that is merely less noisy than the others
    forms a tight cluster, which any classifier learns to tell from them.
    """
    y, depths = training.y, np.nansum(training.values, axis=1, dtype=float)
    typical = np.array([np.median(depths[y == k]) for k in range(y.max() + 1)]).clip(1)
    if typical.max() < UNEVEN_DEPTH * typical.min():
        return training.values
    values, rng = training.values.copy(), np.random.default_rng(derive_seed(seed, "thinning"))
    for row, share in zip(values, typical.min() / typical[y], strict=True):
        counted = row > 0
        row[counted] = rng.binomial(row[counted].round().astype(np.int64), share)
    return values


def _alignment(x: np.ndarray, training: Cohort, sds: np.ndarray) -> list[Step]:
    """Its range covers each class by itself, or a rare class that is higher in most genes would be aligned away."""
    if len(usable := np.flatnonzero(sds)) < ENOUGH_TO_ALIGN:
        return []
    columns = usable[np.unique(np.linspace(0, len(usable) - 1, min(REFERENCE_GENES, len(usable))).round().astype(int))]
    rows = quantiles_of(x.take(columns, axis=1))
    quantiles = np.nanmean(rows, axis=0, dtype=float)
    departures = np.nan_to_num(abs(rows - quantiles).mean(1))
    usual = max(np.quantile(departures[training.y == k], 0.95) for k in range(len(training.classes)))
    # Samples that were quantile-normalised hardly depart at all, and a trifling departure harms no call.
    return [Align(training.genes[columns], quantiles.round(5), float(max(usual, np.median(sds[columns]) / 8)))]


@dataclass(frozen=True)
class Normalised:
    cohort: Cohort
    """The training samples as a method takes them."""
    first_steps: list[Step]
    z_score: ZScore
    """Of all genes."""

    def steps(self, columns: np.ndarray) -> tuple[Step, ...]:
        """For a rule that reads these columns."""
        return *self.first_steps, ZScore(self.z_score.means[columns], self.z_score.sds[columns])


def normalise(training: Cohort, settings: Normalise, seed: int) -> Normalised:
    values = _even_depths(training, seed) if training.scale == "counts" else training.values
    samples, offset, measurable = Samples(values.copy(), training.gene_table), 0.0, np.True_
    steps: list[Step] = []

    def take(step: Step) -> None:
        step.apply(samples)
        steps.append(step)

    if training.scale == "counts":
        take(PerMillion(training.genes))
        offset = float(MIN_READS * 1e6 / np.quantile(np.maximum(np.nansum(values, axis=1, dtype=float), 1), 0.1))
        measurable = np.nansum(samples.values, axis=0) >= offset * len(values)
    if settings.floor is not None or settings.ceiling is not None:
        take(Clip(settings.floor, settings.ceiling))
    if settings.log and training.scale != "log":
        take(Log2(offset or _linear_offset(samples.values)))
    if settings.per_sample != "none":
        take(PerSample(settings.per_sample, training.genes))
    means, sds = _gene_moments(samples.values)
    z_score = ZScore(means, sds * measurable)
    steps += _alignment(samples.values, training, z_score.sds)
    z_score.apply(samples)
    return Normalised(replace(training, values=samples.values, scale="log"), steps, z_score)
