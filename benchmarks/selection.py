"""Rankers and the panel classifier, beside their peers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from cohorts import load, simulate
from fewgenes import PanelClassifier
from fewgenes.config import resolve_config
from fewgenes.evaluation.permutation import null_scores
from fewgenes.learning.rankers import split_measures
from fewgenes.learning.z_scores import normalise
from fewgenes.methods.procedure import Procedure
from fewgenes.settings.analysis import Normalise
from timing import row, timed


def z_scores(name: str) -> tuple[np.ndarray, np.ndarray]:
    cohort = load(name)
    z = normalise(cohort, Normalise(), seed=0).cohort.values
    return z.compress(z.any(0), axis=1), cohort.y


def ranking(name: str) -> Iterator[list[str]]:
    x, y = z_scores(name)
    ours = timed(lambda: split_measures(x, y), per=x.shape[1])
    theirs = timed(
        lambda: [DecisionTreeClassifier(max_depth=1).fit(x[:, [gene]], y) for gene in range(500)], 2, per=500
    )
    yield row(f"six split measures, a gene: {name}", ours, "scikit-learn stump, one measure", theirs)


def panel(name: str) -> Iterator[list[str]]:
    from abess import MultinomialRegression
    from mrmr import mrmr_classif

    x, y = z_scores(name)
    ours = timed(lambda: PanelClassifier(n_genes=10, random_state=0).fit(x, y), 3 if x.size > 1e7 else 10)
    peers = {
        "abess": lambda: MultinomialRegression(support_size=[10], alpha=[0.01]).fit(x, y),
        "mrmr-selection": lambda: mrmr_classif(pd.DataFrame(x), pd.Series(y), K=10, n_jobs=1, show_progress=False),
        "SVM-RFE": lambda: RFE(SVC(kernel="linear"), n_features_to_select=10, step=0.3).fit(x, y),
    }
    work = f"`PanelClassifier(n_genes=10).fit`: {name}"
    if y.max() >= 20:
        yield row(work, ours, note="abess runs out of memory")
    else:
        peers = peers if x.size < 1e7 else {"abess": peers["abess"]}
        times = {peer: timed(fit, 3 if peer != "mrmr-selection" and x.size < 1e6 else 1) for peer, fit in peers.items()}
        fastest = min(times, key=lambda peer: times[peer].seconds)
        note = "the fastest of three peers" if len(peers) > 1 else "the only peer run"
        yield row(work, ours, fastest, times[fastest], note)


def many_classes() -> Iterator[list[str]]:
    few, many = (
        timed(partial(PanelClassifier(20, random_state=0).fit, cohort.values, cohort.y))
        for cohort in (simulate(2000, 5000, classes) for classes in (20, 200))
    )
    yield row("`PanelClassifier(n_genes=20).fit`: 2,000 x 5,000, 20 classes", few, "itself with 200 classes", many)


def shuffle(n: int, genes: int) -> Iterator[list[str]]:
    """One shuffle of the permutation test: five outer folds, with the size chosen in five inner folds of each."""
    cohort, procedure = simulate(n, genes, 3), Procedure.of(resolve_config({}).procedure("panel"))
    ours = timed(lambda: null_scores(procedure, cohort, 5, range(10), seed=0), per=10)
    search = GridSearchCV(
        make_pipeline(SelectKBest(), LinearDiscriminantAnalysis()), {"selectkbest__k": [2, 5, 10, 20]}
    )
    labels = np.random.default_rng(0).permutation(cohort.y)
    theirs = timed(lambda: cross_val_predict(search, cohort.values, labels), 1)
    yield row(f"a shuffle: {n:,} x {genes:,}", ours, "scikit-learn's nested `GridSearchCV`", theirs)
