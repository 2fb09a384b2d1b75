"""What a model remembers of its training samples, to tell when new ones are off scale, unlike them or the same."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fewgenes.model.normaliser import Normaliser

REFERENCE_GENES = 1000
ENOUGH_TO_ALIGN = 100
SKETCH_GENES = 64
SKETCH_STEP = 1 / 32


def _spaced(items: np.ndarray, count: int) -> np.ndarray:
    return items[np.unique(np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int))]


def _resampled(ascending: np.ndarray, count: int) -> np.ndarray:
    return np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(ascending)), ascending)


def _quantiles(row: np.ndarray, count: int) -> np.ndarray:
    present = np.sort(row[~np.isnan(row)])
    return _resampled(present, count) if len(present) else np.zeros(count)


@dataclass(frozen=True)
class ScaleReference:
    """The spread of values within a training sample, over genes picked without labels."""

    genes: np.ndarray
    quantiles: np.ndarray
    """Those genes' transformed values in ascending order, averaged over the training samples."""
    usual_departure: float
    """No more than one training sample in twenty departs further from them."""

    @classmethod
    def of(cls, genes: np.ndarray, transformed: np.ndarray, normaliser: Normaliser) -> Self | None:
        columns = _spaced(np.flatnonzero(normaliser.sds), REFERENCE_GENES)
        if len(columns) < ENOUGH_TO_ALIGN:
            return None
        rows = np.array([_quantiles(row, len(columns)) for row in transformed[:, columns]])
        usual = np.quantile(abs(rows - rows.mean(0)).mean(1), 0.95)
        # Samples that were quantile-normalised hardly depart at all, and a trifling departure harms no call.
        return cls(genes[columns], rows.mean(0).round(5), float(max(usual, np.median(normaliser.sds[columns]) / 8)))

    def departures(self, transformed: np.ndarray) -> np.ndarray:
        """Each sample's mean distance from the training quantiles, as a multiple of the usual one."""
        gaps = [abs(_quantiles(row, len(self.quantiles)) - self.quantiles).mean() for row in transformed]
        return np.array(gaps) / self.usual_departure

    def aligned(self, values: np.ndarray, reference_values: np.ndarray) -> np.ndarray:
        """One sample's raw values on the training scale, by their rank among its own reference genes.

        Ranks undo any change of unit, gain or logarithm.
        """
        levels, level_of, ties = np.unique(
            np.sort(reference_values[~np.isnan(reference_values)]), return_inverse=True, return_counts=True
        )
        return np.interp(values, levels, np.bincount(level_of, _resampled(self.quantiles, len(level_of))) / ties)


def _distances(z: np.ndarray, class_means: np.ndarray) -> np.ndarray:
    """The root mean square difference from the nearest class mean."""
    return np.sqrt(np.min([((z - mean) ** 2).sum(1) for mean in class_means], axis=0) / max(z.shape[1], 1))


@dataclass(frozen=True)
class ClassReference:
    """Where the classes lie in the z-scores of the model's genes."""

    means: np.ndarray
    usual_distance: float

    @classmethod
    def of(cls, z: np.ndarray, labels: np.ndarray) -> Self:
        means = np.stack([z[labels == name].mean(0, dtype=float) for name in np.unique(labels)]).round(4)
        return cls(means, float(np.quantile(_distances(z, means), 0.99)))

    def is_unlike(self, z: np.ndarray) -> np.ndarray:
        # The margin allows for the genes having been chosen because the training samples lie close in them.
        return _distances(z, self.means) > 1.5 * self.usual_distance


def _steps(z: np.ndarray) -> np.ndarray:
    return (z / SKETCH_STEP).round().clip(-32767, 32767).astype(">i2")


@dataclass(frozen=True)
class Sketches:
    """Each training sample's z-scores in a few genes, coarsely, and without its name."""

    genes: np.ndarray
    means: np.ndarray
    sds: np.ndarray
    samples: np.ndarray
    """A text a sample: four hexadecimal digits a gene, for a signed count of SKETCH_STEPs."""

    @classmethod
    def of(cls, genes: np.ndarray, z: np.ndarray, normaliser: Normaliser, panel: np.ndarray) -> Self:
        columns = np.union1d(_spaced(np.flatnonzero(normaliser.sds), SKETCH_GENES), panel[:16])
        samples = np.sort([row.tobytes().hex() for row in _steps(z[:, columns])])
        return cls(genes[columns], normaliser.means[columns], normaliser.sds[columns], samples)

    def match(self, z: np.ndarray, present: np.ndarray) -> np.ndarray | None:
        """Which new samples are training samples again. None if too few of the genes are `present` to tell."""
        if present.sum() < min(5, len(present)) or not present.any():
            return None
        known = np.frombuffer(bytes.fromhex("".join(self.samples)), ">i2").reshape(len(self.samples), -1)
        known, new, limit = known[:, present].astype(float), _steps(z[:, present]).astype(float), 0.0
        if present.sum() >= SKETCH_GENES // 2:
            # With this many genes a sample is known again after rounding, or with all its values raised alike.
            level = 1 / self.sds[present] / np.linalg.norm(1 / self.sds[present])
            known, new = (rows - np.outer((rows * level).sum(1), level) for rows in (known, new))
            limit = (0.15 / SKETCH_STEP) ** 2
        return np.array([((known - row) ** 2).mean(1).min() <= limit for row in new])
