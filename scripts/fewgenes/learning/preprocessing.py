"""Find the constants of a predictor's steps from training samples."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.learning.depth import MIN_READS, Depth, even_depth, size_factor_of_logs
from fewgenes.logarithms import LAST_CYCLE, MANY_GENES, class_means, known_logs, mean_of_known, median, varies
from fewgenes.model.alignment import ENOUGH_TO_ALIGN, REFERENCE_GENES, Align, quantiles_of
from fewgenes.model.scales import Convert, PanelLogs, ReadScale, scatter
from fewgenes.model.steps import Clip, Log2, PerSample, Samples, Step, ZScore, run_steps
from fewgenes.settings.analysis import Normalise
from fewgenes.values import Values

SCALE_GENES = 200
USUAL_LEVEL = 8
"""Of log2 expression. Cohorts on several scales are brought to it."""


def _linear_offset(values: Values) -> float:
    """An offset that keeps the log from blowing up the noise near zero.

    Negative intensities are pure noise, so where there are many their size measures it. Otherwise it is the
    customary 1, or less for values that are themselves small, such as ratios.
    """
    samples, genes = values.shape
    some = values.columns(np.arange(0, genes, 1 + samples * genes // 500_000))
    negative, positive = some[some < 0], some[some > 0]
    if len(negative) > some.size / 100:
        return -median(negative)
    return min(1.0, median(positive) / 10) if len(positive) else 1.0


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
    some = training.take_genes(columns)
    logs, parts = np.empty_like(some.values), some.by_scale()
    for rows, part in parts:
        logs[rows] = known_logs(part.values, part.scale)
    if len(parts) > 1:
        logs -= mean_of_known(logs)[:, None] - USUAL_LEVEL
    levels = class_means(logs, training.y).round(2)
    usual = np.quantile(scatter(logs[np.linspace(0, len(logs) - 1, min(len(logs), 100)).astype(int)], levels), 0.95)
    others = tuple(part.scale for _, part in parts if len(parts) > 1)
    return ReadScale(
        "log" if others else parts[0][1].scale,
        not (some.values > np.floor(some.values)).any(),
        some.genes,
        levels,
        float(usual),
        others,
    )


def _samples(training: Cohort, values: np.ndarray) -> Samples:
    """A copy of the values to work on."""
    return Samples(training, values.copy(), training.gene_table, training.scale)


def _convert(training: Cohort) -> Convert:
    if training.scale != "ct":
        return Convert("log" if training.scale == "log" else "linear")
    # One cycle after the last that detected anything. To take 40 would let a non-detect outweigh all other genes.
    last = -np.fmin.reduce(known_logs(training.values, "ct"), axis=None)
    return Convert("log", min(float(np.ceil(last)) + 1, LAST_CYCLE))


def _as_logs(training: Cohort, values: np.ndarray | Values) -> Cohort:
    return training.with_values(values, scale="log").with_samples(scale=np.full(len(training.samples), ""))


class Prepared(ABC):
    @abstractmethod
    def steps(self, genes: np.ndarray) -> tuple[Step, ...]:
        """For a rule that reads these genes."""

    def apply(self, new: Cohort, genes: np.ndarray) -> np.ndarray:
        """These genes of new samples, as a predictor's rule would be given them."""
        x, steps = np.empty((len(new.samples), len(genes))), self.steps(genes)
        for rows, part in new.by_scale():
            x[rows] = run_steps(steps, part, genes).values
        return x


@dataclass(frozen=True)
class ZScores(Prepared):
    """Training samples as most methods take them."""

    training: Cohort
    cohort: Cohort
    first_steps: list[Step]
    z_score: ZScore
    """Of all genes."""

    def steps(self, genes: np.ndarray) -> tuple[Step, ...]:
        columns = self.training.gene_table.find(genes)
        z_score = ZScore(self.z_score.means[columns], self.z_score.sds[columns])
        return _read_scale(self.training, columns), *self.first_steps, z_score


def normalise(training: Cohort, settings: Normalise, seed: int) -> ZScores:
    if len(parts := training.by_scale()) > 1:  # They are converted as new samples will be, and so become logs.
        given, convert = training.with_values(training.values.copy()), Convert("log")
        for rows, part in parts:
            convert.apply(samples := _samples(part, part.values))
            given.values[rows] = samples.values
        depth = Depth(given.data, size_factor_of_logs(given), np.ones(len(given.genes), bool))
    else:
        given, convert, depth = parts[0][1], _convert(parts[0][1]), even_depth(parts[0][1], seed)
    samples = _samples(given, depth.values.array)
    steps: list[Step] = []

    def take(step: Step) -> None:
        step.apply(samples)
        steps.append(step)

    take(convert)
    if depth.size_factor:
        take(depth.size_factor)
    if settings.floor is not None or settings.ceiling is not None:
        take(Clip(settings.floor, settings.ceiling))
    if settings.log and given.scale in ("linear", "counts"):
        take(Log2(depth.least or _linear_offset(Values.of(samples.values))))
    if settings.per_sample != "none":
        take(PerSample(settings.per_sample, training.genes))
    means, sds = _gene_moments(samples.values)
    is_included = np.isin(np.arange(len(sds)), training.included)
    z_score = ZScore(means, sds * (depth.measurable | is_included))
    steps += _alignment(samples.values, training, z_score)
    z_score.apply(samples)
    return ZScores(training, _as_logs(training, samples.values), steps, z_score)


@dataclass(frozen=True)
class Logs(Prepared):
    """Training samples as a portable panel takes them: log2 values of the genes that can be measured well."""

    training: Cohort
    cohort: Cohort
    lowest: float | None
    """The log2 of the limit of detection, if the values show one."""

    def steps(self, genes: np.ndarray) -> tuple[Step, ...]:
        x = self.cohort.data.columns(self.cohort.gene_table.find(genes)).astype(float)
        lowest = class_means(x, self.cohort.y).min() - 3 if self.lowest is None else self.lowest
        typical = np.median(np.logaddexp2.reduce(x, axis=1)) - np.log2(x.shape[1])
        limit = float(f"{2 ** np.clip(lowest - typical, -30, -2):.2g}")
        return _read_scale(self.training, self.training.gene_table.find(genes)), PanelLogs(limit, x.mean(0))


def _log2(values: np.ndarray, offset: float) -> np.ndarray:
    return Log2(offset).of(values.copy())


def _highest(values: np.ndarray) -> np.ndarray:
    return values.max(1)


def _logs_of(part: Cohort, seed: int) -> tuple[Values, np.ndarray, float | None]:
    """For samples on one scale: their logs, which genes can be measured, and the log of the limit of detection."""
    depth = even_depth(part, seed)
    if part.scale == "log":
        return depth.values, depth.measurable, None
    if part.scale == "ct":
        (convert := _convert(part)).apply(samples := _samples(part, part.values))
        return Values.of(samples.values), depth.measurable, -convert.non_detect
    # Rounded, the offset is the same in most folds, which then share their logs.
    offset = MIN_READS if depth.least else float(f"{_linear_offset(depth.values):.2g}")
    return depth.values.by_row(_log2, offset), depth.measurable, float(np.log2(offset))


def take_logs(training: Cohort, seed: int) -> Logs:
    parts = training.by_scale()
    if len(parts) == 1:
        x, measurable, lowest = _logs_of(parts[0][1], seed)
    else:
        x, measurable, lowest = Values.of(np.empty_like(training.values)), np.ones(len(training.genes), bool), None
        for rows, part in parts:
            logs, own, _ = _logs_of(part, seed)
            x.matrix[rows], measurable = logs.array - np.nanmean(logs.array) + USUAL_LEVEL, measurable & own
    measurable = varies(x, measurable)
    if np.isnan(x.by_row(_highest).array).any():
        missing = np.isnan(x.array)
        means, shares = mean_of_known(x.array, 0), missing.mean(0)
        measurable &= shares <= np.clip(np.median(shares), 0.05, 0.5)  # A gene that often fails makes a poor assay.
        x = Values.of(np.where(missing, means + mean_of_known(x.array - means)[:, None], x.array).astype(np.float32))
    measurable[training.included] = True
    cohort = _as_logs(training, x)
    return Logs(training, cohort if measurable.all() else cohort.take_genes(np.flatnonzero(measurable)), lowest)


def comparable_logs(cohort: Cohort, genes: np.ndarray) -> np.ndarray:
    """For showing: these genes' log2 values, less each sample's overall level if there are genes enough to tell it."""
    x = np.empty((len(cohort.samples), len(genes)), np.float32)
    for rows, part in cohort.by_scale():
        _convert(part).apply(samples := _samples(part, part.values))
        if part.scale in ("linear", "counts"):
            Log2(1.0 if part.scale == "counts" else _linear_offset(part.data)).apply(samples)
        if len(part.genes) >= MANY_GENES or part.scale in ("counts", "ct"):
            size_factor_of_logs(_as_logs(part, samples.values)).apply(samples)
        x[rows] = samples.columns(genes)
    return np.where(np.isnan(x), mean_of_known(x, 0), x).astype(np.float32)
