"""Sun et al.: PCA, factor analysis or ICA, then Fisher's discriminant. With PCA it is their PCDA."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.decomposition import PCA, FactorAnalysis, FastICA
from sklearn.exceptions import ConvergenceWarning

from fewgenes.learning.fisher import fisher_rule
from fewgenes.model.rules import LinearRule


def principal(x: np.ndarray, count: int) -> tuple[Any, np.ndarray]:
    """Like the next two, it gives the fitted decomposition, and its loadings for components of variance 1."""
    pca = PCA(count, svd_solver="full").fit(x)
    return pca, pca.components_ * np.sqrt(pca.explained_variance_)[:, None]


def factors(x: np.ndarray, count: int) -> tuple[Any, np.ndarray]:
    fa = FactorAnalysis(count, svd_method="lapack", rotation="varimax").fit(x)
    return fa, fa.components_


def independent(x: np.ndarray, count: int, nonlinearity: str, seed: int) -> tuple[Any, np.ndarray]:
    ica = FastICA(count, algorithm="deflation", fun=nonlinearity, random_state=seed).fit(x)
    return ica, ica.mixing_.T * np.sqrt(len(x) / (len(x) - 1))


@dataclass(frozen=True)
class Decomposition:
    shares: np.ndarray
    """Each component's share of the variance, the largest first."""
    loadings: np.ndarray
    """Components x genes."""
    projection: np.ndarray
    mean: np.ndarray

    def scores(self, x: np.ndarray) -> np.ndarray:
        return (x - self.mean) @ self.projection.T

    def rule(self, x: np.ndarray, y: np.ndarray) -> LinearRule:
        """Fisher's discriminant on the components, as a rule over the genes."""
        on_components = fisher_rule(self.scores(x), y)
        weights = on_components.weights @ self.projection
        return LinearRule(weights, on_components.intercepts - weights @ self.mean)


def decompose(x: np.ndarray, classes: int, variance: float, reduction: Any) -> Decomposition:
    """Into as many components as PCA needs to reach `variance` of the total, by `reduction(x, count)`."""
    x = x.astype(float)
    variances = np.linalg.svd(x - x.mean(0), compute_uv=False) ** 2 / (len(x) - 1)
    count = int(np.searchsorted(variances.cumsum(), (variance - 1e-12) * variances.sum())) + 1
    # Stopping early leaves a rotation unfinished, and the discriminant is blind to rotations.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # Beyond samples less classes, the scatter within classes has no inverse.
        fitted, loadings = reduction(x, max(1, min(count, len(x) - classes)))
    shares = (loadings**2).sum(1) / variances.sum()
    order = np.argsort(-shares, kind="stable")
    signs = np.sign(loadings[np.arange(len(loadings)), abs(loadings).argmax(1)])[:, None]
    projection = signs * fitted.transform(x.mean(0) + np.eye(x.shape[1])).T
    return Decomposition(shares[order], (signs * loadings)[order], projection[order], x.mean(0))
