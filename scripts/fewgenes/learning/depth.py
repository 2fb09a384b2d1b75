"""Keep sequencing depth, and the few genes that take many reads, from telling classes apart."""

from dataclasses import dataclass, replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.logarithms import MANY_GENES, known_logs, mean_of_known, sample_levels
from fewgenes.model.steps import SizeFactor
from fewgenes.seeds import derive_seed
from fewgenes.strata import codes

UNEVEN = np.log2(1.2)
MIN_READS = 5
"""Below this many reads in a shallow library, a count tells more about depth than about the gene."""
SIZE_GENES = 1000


@dataclass(frozen=True)
class Depth:
    values: np.ndarray
    """The cohort's, thinned where that is needed."""
    size_factor: SizeFactor | None
    """None for values that need none. Otherwise it brings counts to counts per million."""
    measurable: np.ndarray
    least: float = 0.0
    """What MIN_READS in a shallow library amount to after the size factor."""


def _levels(cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some well-expressed genes, their log2 levels, and each sample's against them."""
    some = np.arange(0, len(cohort.genes), -(-len(cohort.genes) // (2 * SIZE_GENES)))
    logs = known_logs(cohort.values.take(some, axis=1), cohort.scale)
    merit = mean_of_known(logs, 0, -np.inf) - 100 * np.isnan(logs).mean(0)
    best = np.sort(np.argsort(-merit, kind="stable")[: max(len(some) // 2, MANY_GENES)])
    levels = mean_of_known(logs[:, best], 0)
    return some[best], levels, sample_levels(logs[:, best], levels)


def size_factor_of_logs(cohort: Cohort) -> SizeFactor:
    columns, levels, _ = _levels(cohort)
    return SizeFactor(cohort.genes[columns], levels, of_logs=True)


def _shows_in_nearly_all_genes(cohort: Cohort, columns: np.ndarray, deep: np.ndarray, shallow: np.ndarray) -> bool:
    logs = known_logs(cohort.values.take(columns, axis=1), cohort.scale)
    return bool(np.mean(mean_of_known(logs[deep], 0) > mean_of_known(logs[shallow], 0)) > 0.9)


def _thinned(counts: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """With reads dropped at random. Scaling evens out the level of counts but not their noise, or their zeros."""
    counts, rng = counts.copy(), np.random.default_rng(derive_seed(seed, "thinning"))
    for row in np.flatnonzero(shares < 1):
        counted = counts[row] > 0
        counts[row, counted] = rng.binomial(counts[row, counted].round().astype(np.int64), shares[row])
    return counts


def even_depth(training: Cohort, seed: int) -> Depth:
    """Counts always get a size factor. Other values do if they are many, and one class is higher in nearly all."""
    values, scale, everything = training.values, training.scale, np.ones(len(training.genes), bool)
    if scale != "counts" and (len(training.genes) < MANY_GENES or scale == "ct"):
        return Depth(values, None, everything)
    columns, levels, depths = _levels(training)
    y = codes(training.labels)
    by_class = np.array([depths[y == k].mean() for k in range(y.max() + 1)])
    is_uneven = np.ptp(by_class) > UNEVEN
    if scale != "counts":
        deep, shallow = y == by_class.argmax(), y == by_class.argmin()
        if not (is_uneven and _shows_in_nearly_all_genes(training, columns, deep, shallow)):
            return Depth(values, None, everything)
        if not _could_be_reads(values, scale):
            return Depth(values, SizeFactor(training.genes[columns], levels, scale == "log"), everything)
    counts = np.exp2(values) - 1 if scale == "log" else values
    if is_uneven:
        counts = _thinned(counts, np.exp2(by_class.min() - by_class)[y], seed)
        columns, levels, depths = _levels(replace(training, values=counts, scale="counts"))
    means = np.exp2(-depths).astype(counts.dtype) @ np.nan_to_num(counts) / len(counts)
    least = MIN_READS / np.exp2(np.quantile(depths, 0.1))
    unit = 1e6 / max(means.sum(dtype=float), 1) if scale == "counts" else 1.0
    size_factor = SizeFactor(training.genes[columns], levels + np.log2(unit), scale == "log")
    return Depth(np.log2(counts + 1) if scale == "log" else counts, size_factor, means >= least, float(least * unit))


def _could_be_reads(values: np.ndarray, scale: str) -> bool:
    """As estimated counts and log2(count + 1) are, but not ratios, TPM of a few genes, or log CPM."""
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return bool(low >= 0 and (10 < high < 40 if scale == "log" else high > 1000))
