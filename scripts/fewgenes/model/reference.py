"""Where the classes lie, to tell when a new sample is unlike all of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fewgenes.logarithms import mean_of_known
from fewgenes.model.arrays import Matrix, Stored
from fewgenes.model.portable_rule import PortableRule, Rule


def _distances(x: np.ndarray, class_means: np.ndarray, any_level: bool) -> np.ndarray:
    """The root mean square difference from the nearest class mean."""
    gaps = (x - mean for mean in class_means)
    if not any_level:
        return np.sqrt(np.min([(gap**2).sum(1) for gap in gaps], axis=0) / max(x.shape[1], 1))
    return np.sqrt(np.min([mean_of_known((gap - mean_of_known(gap)[:, None]) ** 2) for gap in gaps], axis=0))


@dataclass(frozen=True)
class ClassReference(Stored):
    """Where the classes lie in the model's genes, after the steps."""

    means: Matrix
    usual_distance: float
    tempers: bool = False
    """Whether the scores of a sample that lies further off are flattened. A portable rule does that by itself."""

    @classmethod
    def of(cls, x: np.ndarray, y: np.ndarray, rule: Rule) -> Self:
        if isinstance(rule, PortableRule):
            usual = np.quantile(_distances(x, rule.means, True), 0.99)
            return cls(rule.means, float(np.sqrt(usual**2 + rule.platform.diagonal().mean())))
        means = np.stack([x[y == k].mean(0, dtype=float) for k in range(y.max() + 1)]).round(4)
        return cls(means, float(np.quantile(_distances(x, means, False), 0.99)), tempers=True)

    def remoteness(self, x: np.ndarray, any_level: bool) -> np.ndarray:
        """Each sample's distance from the nearest class, as a multiple of the usual one."""
        return _distances(x, self.means, any_level) / max(self.usual_distance, 0.1)


REVERSED = "Check the labels, the scale (Ct runs opposite to expression) and the assay of each."


def reversed_genes(x: np.ndarray, y: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Which genes differ between these samples' classes in the opposite way to `means`, by more than noise would."""
    expected, residuals = means[y] - means[y].mean(0), x - means[y]
    residuals -= residuals.mean(0)
    if x.shape[1] > 2:  # Of two genes, neither can show the loading.
        residuals -= np.median(residuals, axis=1, keepdims=True)
    else:
        residuals -= residuals.mean(1, keepdims=True)
    squares = (expected**2).sum(0).clip(1e-12)
    gains = 1 + (residuals * expected).sum(0) / squares
    seen = ((residuals - (gains - 1) * expected) ** 2).sum(0) / max(len(y) - 2, 1)
    errors = np.sqrt(np.maximum(variances, seen) / squares)
    return (gains < -errors) & (gains < 1 - 3 * errors) & (squares > len(y) * variances / 4)
