"""Find the normaliser's constants from training samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fewgenes.cohort import Cohort, Scale
from fewgenes.model.normaliser import Normaliser, SampleTransform
from fewgenes.seeds import derive_seed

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


def fit_normaliser(values: np.ndarray, scale: Scale, settings: Mapping[str, Any]) -> tuple[Normaliser, np.ndarray]:
    """The normaliser of these training samples, and their z-scores. `settings` is the config's `normalise`."""
    offset, measurable = None, np.ones(values.shape[1], dtype=bool)
    if scale == "counts":
        depths = np.maximum(np.nansum(values, axis=1, dtype=float), 1)
        offset = float(MIN_READS * 1e6 / np.quantile(depths, 0.1))
        measurable = np.nansum(SampleTransform(per_million=True).apply(values), axis=0) >= offset * len(values)
    elif scale == "linear":
        offset = _linear_offset(values.clip(settings["floor"], settings["ceiling"]))
    transform = SampleTransform(
        per_million=scale == "counts",
        floor=settings["floor"],
        ceiling=settings["ceiling"],
        log_offset=offset if settings["log"] else None,
        per_sample=settings["per_sample"],
    )
    x = transform.apply(values)
    means, sds = _gene_moments(x)
    normaliser = Normaliser(transform, means, sds * measurable)
    return normaliser, normaliser.standardise(x)


def _even_depths(training: Cohort, seed: int) -> np.ndarray:
    """The counts, with reads dropped at random from classes that were sequenced much deeper than another.

    Scaling evens out the level of counts but not their noise. A class that is merely less noisy than the others
    forms a tight cluster, which any classifier learns to tell from them.
    """
    y = np.unique(training.labels, return_inverse=True)[1]
    depths = np.nansum(training.values, axis=1, dtype=float)
    typical = np.array([np.median(depths[y == k]) for k in range(y.max() + 1)]).clip(1)
    if typical.max() < UNEVEN_DEPTH * typical.min():
        return training.values
    values, rng = training.values.copy(), np.random.default_rng(derive_seed(seed, "thinning"))
    for row, share in zip(values, typical.min() / typical[y], strict=True):
        counted = row > 0
        row[counted] = rng.binomial(row[counted].round().astype(np.int64), share)
    return values


def normalise_training(training: Cohort, settings: Mapping[str, Any], seed: int) -> tuple[Normaliser, np.ndarray]:
    """The normaliser of a training cohort, and the z-scores that methods are fitted to."""
    values = _even_depths(training, seed) if training.scale == "counts" else training.values
    return fit_normaliser(values, training.scale, settings)
