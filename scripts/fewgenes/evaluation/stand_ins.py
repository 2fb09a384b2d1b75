"""Genes that could take a panel gene's place."""

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from fewgenes.methods.folds import assign_folds, splits_of


def stand_ins(
    x: np.ndarray, y: np.ndarray, groups: np.ndarray | None, panel: np.ndarray, seed: int, most: int = 5
) -> pd.DataFrame:
    """For each panel gene, up to `most` correlated genes that replace it at little loss, best first."""
    splits = splits_of(assign_folds(y, groups, 5, np.random.default_rng(seed)))
    weights = 1 / (np.bincount(y)[y] * (y.max() + 1))

    def accuracy(genes: np.ndarray) -> float:
        total = 0.0
        for train, held in splits:
            model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3).fit(x[train][:, genes], y[train])
            total += weights[held] @ (model.predict(x[held][:, genes]) == y[held])
        return total

    rows = []
    for gene in panel:
        correlation = x[:, gene] @ x / (len(y) - 1)
        correlation[panel] = 0
        for other in np.argsort(-np.abs(correlation))[:most]:
            if abs(correlation[other]) > 0.6:
                loss = accuracy(panel) - accuracy(np.where(panel == gene, other, panel))
                if loss <= 0.02:
                    rows.append((gene, other, correlation[other], loss))
    return pd.DataFrame(rows, columns=["gene", "stand_in", "correlation", "loss"])
