"""Find the constants of a predictor's steps from training samples."""

from dataclasses import dataclass, replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.logarithms import LAST_CYCLE, class_means, known_logs, mean_of_known
from fewgenes.model.alignment import ENOUGH_TO_ALIGN, REFERENCE_GENES, Align, quantiles_of
from fewgenes.model.scales import Convert, PanelLogs, ReadScale, scatter
from fewgenes.model.steps import Clip, Log2, PerMillion, PerSample, Samples, Step, ZScore
from fewgenes.seeds import derive_seed
from fewgenes.settings.analysis import Normalise

UNEVEN_DEPTH = 1.5
SCALE_GENES = 200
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


def _alignment(x: np.ndarray, training: Cohort, z_score: ZScore) -> list[Step]:
    """Its range covers each class by itself, or a rare class that is higher in most genes would be aligned away."""
    if len(usable := np.flatnonzero(z_score.sds)) < ENOUGH_TO_ALIGN:
        return []
    columns = usable[np.unique(np.linspace(0, len(usable) - 1, min(REFERENCE_GENES, len(usable))).round().astype(int))]
    columns = columns[np.argsort(z_score.means[columns], kind="stable")]
    rows = quantiles_of(x.take(columns, axis=1))
    quantiles = np.nanmean(rows, axis=0, dtype=float)
    departures = np.nan_to_num(abs(rows - quantiles).mean(1))
    usual = max(np.quantile(departures[training.y == k], 0.95) for k in range(len(training.classes)))
    # Samples that were quantile-normalised hardly depart at all, and a trifling departure harms no call.
    usual = max(usual, np.median(z_score.sds[columns]) / 8)
    return [Align(training.genes[columns], quantiles.round(5), float(usual), by_level=True)]


def _read_scale(training: Cohort, panel: np.ndarray) -> ReadScale:
    columns = np.union1d(panel[:200], np.linspace(0, len(training.genes) - 1, SCALE_GENES).astype(int))
    values = training.values.take(columns, axis=1)
    logs = known_logs(values, training.scale)
    levels = class_means(logs, training.y).round(2)
    some = np.linspace(0, len(logs) - 1, min(len(logs), 100)).astype(int)
    usual = float(np.quantile(scatter(logs[some], levels), 0.95))
    return ReadScale(training.scale, not np.nansum(values % 1), training.genes[columns], levels, usual)


def _samples(training: Cohort, seed: int) -> Samples:
    """A copy of the values to work on."""
    samples = Samples.of(training)
    samples.values = (_even_depths(training, seed) if training.scale == "counts" else training.values).copy()
    return samples


def _convert(training: Cohort) -> Convert:
    if training.scale != "ct":
        return Convert("log" if training.scale == "log" else "linear")
    # One cycle after the last that detected anything. To take 40 would let a non-detect outweigh all other genes.
    last = -np.fmin.reduce(known_logs(training.values, "ct"), axis=None)
    return Convert("log", min(float(np.ceil(last)) + 1, LAST_CYCLE))


def _has_enough_reads(counts: np.ndarray) -> tuple[np.ndarray, float]:
    """Which genes have MIN_READS in a shallow library, and what that amounts to in counts per million."""
    depths = np.maximum(np.nansum(counts, axis=1, dtype=float), 1)
    least = float(MIN_READS * 1e6 / np.quantile(depths, 0.1))
    return (1e6 / depths).astype(counts.dtype) @ np.nan_to_num(counts) >= least * len(counts), least


@dataclass(frozen=True)
class ZScores:
    """Training samples as most methods take them."""

    training: Cohort
    cohort: Cohort
    first_steps: list[Step]
    z_score: ZScore
    """Of all genes."""

    @property
    def is_usable(self) -> bool:
        return bool(self.z_score.sds.any())

    def steps(self, genes: np.ndarray) -> tuple[Step, ...]:
        """For a rule that reads these genes."""
        columns = self.training.gene_table.find(genes)
        z_score = ZScore(self.z_score.means[columns], self.z_score.sds[columns])
        return _read_scale(self.training, columns), *self.first_steps, z_score


def normalise(training: Cohort, settings: Normalise, seed: int) -> ZScores:
    samples, offset, measurable = _samples(training, seed), 0.0, np.ones(len(training.genes), bool)
    steps: list[Step] = []

    def take(step: Step) -> None:
        step.apply(samples)
        steps.append(step)

    take(_convert(training))
    if training.scale == "counts":
        measurable, offset = _has_enough_reads(samples.values)
        take(PerMillion(training.genes))
    if settings.floor is not None or settings.ceiling is not None:
        take(Clip(settings.floor, settings.ceiling))
    if settings.log and training.scale in ("linear", "counts"):
        take(Log2(offset or _linear_offset(samples.values)))
    if settings.per_sample != "none":
        take(PerSample(settings.per_sample, training.genes))
    means, sds = _gene_moments(samples.values)
    z_score = ZScore(means, sds * measurable)
    steps += _alignment(samples.values, training, z_score)
    z_score.apply(samples)
    return ZScores(training, replace(training, values=samples.values, scale="log"), steps, z_score)


@dataclass(frozen=True)
class Logs:
    """Training samples as a portable panel takes them: log2 values of the genes that can be measured well."""

    training: Cohort
    cohort: Cohort
    lowest: float | None
    """The log2 of the limit of detection, if the values show one."""

    @property
    def is_usable(self) -> bool:
        return len(self.cohort.genes) > 1

    def steps(self, genes: np.ndarray) -> tuple[Step, ...]:
        x = self.cohort.values[:, self.cohort.gene_table.find(genes)].astype(float)
        lowest = class_means(x, self.cohort.y).min() - 3 if self.lowest is None else self.lowest
        typical = np.median(np.logaddexp2.reduce(x, axis=1)) - np.log2(x.shape[1])
        limit = float(f"{2 ** np.clip(lowest - typical, -30, -2):.2g}")
        return _read_scale(self.training, self.training.gene_table.find(genes)), PanelLogs(limit, x.mean(0))


def take_logs(training: Cohort, seed: int) -> Logs:
    samples, measurable, convert = _samples(training, seed), np.ones(len(training.genes), bool), _convert(training)
    lowest = -convert.non_detect if training.scale == "ct" else None
    convert.apply(samples)
    if training.scale in ("linear", "counts"):
        offset = MIN_READS if training.scale == "counts" else _linear_offset(samples.values)
        measurable = _has_enough_reads(samples.values)[0] if training.scale == "counts" else measurable
        Log2(offset).apply(samples)
        lowest = float(np.log2(offset))
    x = samples.values
    if (missing := np.isnan(x)).any():
        means = mean_of_known(x, 0)
        shares = missing.mean(0)  # A gene that often fails makes a poor assay.
        measurable &= shares <= np.clip(np.median(shares), 0.05, 0.5)
        x = np.where(missing, means + mean_of_known(x - means)[:, None], x).astype(np.float32)
        measurable &= np.fmax.reduce(samples.values) > np.fmin.reduce(samples.values)
    cohort, measurable = replace(training, values=x, scale="log"), measurable & (x != x[0]).any(0)
    return Logs(training, cohort if measurable.all() else cohort.take_genes(np.flatnonzero(measurable)), lowest)
