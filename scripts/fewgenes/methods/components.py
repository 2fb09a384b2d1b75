"""Sun et al.: PCA, factor analysis or ICA, then Fisher's discriminant. With PCA it is their PCDA."""

import warnings
from typing import Any

import numpy as np
from sklearn.decomposition import PCA, FactorAnalysis, FastICA
from sklearn.exceptions import ConvergenceWarning

from fewgenes.methods.base import GeneClassifier, draw_seed
from fewgenes.methods.fisher import fisher_rule
from fewgenes.model.rules import LinearRule


class ComponentDiscriminant(GeneClassifier):
    """Keep as many components as PCA needs to reach `variance` of the total, and discriminate on those.

    `nonlinearity` is FastICA's: `logcosh`, `exp` or `cube`, whose derivatives are the paper's three. After
    `fit`, `loadings_` is components x genes, and `shares_` is each component's share of the variance.
    """

    def __init__(
        self,
        reduction: str = "pca",
        variance: float = 0.85,
        nonlinearity: str = "logcosh",
        random_state: Any = None,
    ) -> None:
        self.reduction = reduction
        self.variance = variance
        self.nonlinearity = nonlinearity
        self.random_state = random_state

    def _decompose(self, x: np.ndarray, count: int) -> tuple[Any, np.ndarray]:
        """The fitted decomposition, and its loadings for components of variance 1."""
        if self.reduction == "pca":
            pca = PCA(count, svd_solver="full").fit(x)
            return pca, pca.components_ * np.sqrt(pca.explained_variance_)[:, None]
        with warnings.catch_warnings():
            # Stopping early leaves a rotation unfinished, and the discriminant is blind to rotations.
            warnings.simplefilter("ignore", ConvergenceWarning)
            if self.reduction == "fa":
                fa = FactorAnalysis(count, svd_method="lapack", rotation="varimax").fit(x)
                return fa, fa.components_
            if self.reduction == "ica":
                seed = draw_seed(self.random_state)
                ica = FastICA(count, algorithm="deflation", fun=self.nonlinearity, random_state=seed).fit(x)
                return ica, ica.mixing_.T * np.sqrt(len(x) / (len(x) - 1))
        raise ValueError(f"reduction must be pca, fa or ica, not {self.reduction!r}")

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        x = x.astype(float)
        self.mean_ = x.mean(0)
        variances = np.linalg.svd(x - self.mean_, compute_uv=False) ** 2 / (len(x) - 1)
        count = int(np.searchsorted(variances.cumsum(), (self.variance - 1e-12) * variances.sum())) + 1
        # Beyond samples less classes, the scatter within classes has no inverse.
        decomposition, loadings = self._decompose(x, max(1, min(count, len(x) - y.max() - 1)))
        shares = (loadings**2).sum(1) / variances.sum()
        order = np.argsort(-shares, kind="stable")
        signs = np.sign(loadings[np.arange(len(loadings)), abs(loadings).argmax(1)])[:, None]
        projection = signs * decomposition.transform(self.mean_ + np.eye(x.shape[1])).T
        self.shares_, self.loadings_, self.projection_ = (
            shares[order],
            (signs * loadings)[order],
            projection[order],
        )
        on_components = fisher_rule(self.component_scores(x), y)
        weights = on_components.weights @ self.projection_
        return np.arange(x.shape[1]), LinearRule(weights, on_components.intercepts - weights @ self.mean_)

    def component_scores(self, x: np.ndarray) -> np.ndarray:
        return (x - self.mean_) @ self.projection_.T
