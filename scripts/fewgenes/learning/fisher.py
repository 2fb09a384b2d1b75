"""Fisher's linear discriminant."""

import numpy as np

from fewgenes.model.rules import LinearRule


def fisher_rule(x: np.ndarray, y: np.ndarray, shrinkage: float = 0.0) -> LinearRule:
    """Linear discriminant analysis with equal priors, and correlations shrunk by the share given.

    For two classes the difference of the scores is Fisher's projection on Sw^-1 (m1 - m2), less a threshold
    midway between the class means.
    """
    means = np.stack([x[y == k].mean(0, dtype=float) for k in range(y.max() + 1)])
    residuals = x - means[y]
    within = residuals.T @ residuals / max(len(y) - len(means), 1)
    # The last term keeps a direction without any spread within classes solvable, and still the best one.
    diagonal = shrinkage * within.diagonal() + 1e-10 * x.var(0, dtype=float) + 1e-30
    centre = means.mean(0)
    weights = np.linalg.solve((1 - shrinkage) * within + np.diag(diagonal), (means - centre).T).T
    return LinearRule(weights, -(weights * (means + centre)).sum(1) / 2)
