"""Plain classifiers that a panel method has to beat, or at least match with fewer genes."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from fewgenes.methods.base import GeneClassifier
from fewgenes.methods.fisher import fisher_rule
from fewgenes.model.rules import LinearRule


class MajorityClass(GeneClassifier):
    """Reads no gene. Its probabilities are the classes' shares of the training samples."""

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        return np.arange(0), LinearRule(np.zeros((y.max() + 1, 0)), np.log(np.bincount(y) / len(y)))


class ShrunkLDA(GeneClassifier):
    """Linear discriminant analysis on all the genes given, with their correlations shrunk."""

    def __init__(self, shrinkage: float = 0.3) -> None:
        self.shrinkage = shrinkage

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        return np.arange(x.shape[1]), fisher_rule(x, y, self.shrinkage)


class DenseLogistic(GeneClassifier):
    """Ridge logistic regression with balanced classes, on every gene that varies. It takes z-scores."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, LinearRule]:
        # The ridge solution lies in the span of the samples, so it is found in their few coordinates.
        values, vectors = np.linalg.eigh((x @ x.T).astype(float))
        kept = values > 1e-6 * values[-1]
        roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
        fit = LogisticRegression(C=self.C, class_weight="balanced", max_iter=1000).fit(vectors * roots, y)
        weights = ((fit.coef_ / roots @ vectors.T).astype(x.dtype) @ x).astype(float)
        intercepts = fit.intercept_
        if len(weights) == 1:
            weights, intercepts = np.r_[-weights, weights] / 2, np.r_[-intercepts, intercepts] / 2
        genes = np.flatnonzero(x.any(0))
        return genes, LinearRule(weights[:, genes], intercepts)
