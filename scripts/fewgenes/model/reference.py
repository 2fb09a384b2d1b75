"""Where the classes lie, to tell when a new sample is unlike all of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fewgenes.model.arrays import Matrix, Stored


def _distances(z: np.ndarray, class_means: np.ndarray) -> np.ndarray:
    """The root mean square difference from the nearest class mean."""
    return np.sqrt(np.min([((z - mean) ** 2).sum(1) for mean in class_means], axis=0) / max(z.shape[1], 1))


@dataclass(frozen=True)
class ClassReference(Stored):
    """Where the classes lie in the model's genes, after the steps."""

    means: Matrix
    usual_distance: float

    @classmethod
    def of(cls, z: np.ndarray, labels: np.ndarray) -> Self:
        means = np.stack([z[labels == name].mean(0, dtype=float) for name in np.unique(labels)]).round(4)
        return cls(means, float(np.quantile(_distances(z, means), 0.99)))

    def is_unlike(self, z: np.ndarray) -> np.ndarray:
        # The margin allows for the genes having been chosen because the training samples lie close in them.
        return _distances(z, self.means) > 1.5 * self.usual_distance
