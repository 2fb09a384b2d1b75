"""Scoring panels, the GA and exact search, beside their peers."""

import sys
from collections.abc import Iterator
from functools import partial
from math import comb
from typing import Any

import joblib
import numpy as np
from scipy.stats import gmean, zscore
from sklearn.feature_selection import f_classif
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from cohorts import arrays, load
from fewgenes import GeneticSVM, score_panels
from fewgenes.learning.exact_search import exact_search
from fewgenes.learning.folds import Split
from fewgenes.learning.svm import PanelScorer
from fewgenes.methods.ga_svm import GaSvm
from fewgenes.papers.protocols import PaperProtocol
from timing import Timing, rounded, row, timed

Rows = Iterator[list[str]]
SVM = OneVsRestClassifier(SVC(C=100, gamma=0.01))
GENERATIONS = 100


def candidates(name: str, folds: int = 5) -> tuple[np.ndarray, np.ndarray, list[Split]]:
    """z-scores of the Gini top 50, class codes, and stratified folds or, with 0, the study's own split."""
    paper = PaperProtocol.of(load(name), GaSvm(), seed=0)
    x = np.ascontiguousarray(paper.z[:, paper.top("gini", 50)])
    return (
        x,
        paper.y,
        list(StratifiedKFold(folds, shuffle=True, random_state=0).split(x, paper.y)) if folds else paper.splits,
    )


def loop(x: np.ndarray, y: np.ndarray, splits: list[Split]) -> int:
    return sum((SVM.fit(x[train], y[train]).predict(x[test]) == y[test]).sum() for train, test in splits)


def _scoring(x: np.ndarray, y: np.ndarray, splits: list[Split], count: int, sample: int) -> tuple[Timing, Timing, str]:
    rng = np.random.default_rng(0)
    panels = rng.permutation(np.unique(rng.random((count, 50)).argsort(1) < rng.integers(4, 26, (count, 1)), axis=0))
    ours = timed(lambda: score_panels(x, y, panels, splits), per=len(panels))
    theirs = timed(lambda: [loop(x[:, panel], y, splits) for panel in panels[:sample]], 1, per=sample)
    return ours, theirs, f"same count on {(ours.result[:sample] == theirs.result).sum()} of {sample}"


def scoring_studies() -> Rows:
    """On the 50 best genes of each study, with a quarter of the samples held out."""
    ratios = []
    for name, x, y, _ in arrays("benchmark"):
        x = x[:, x.std(0) > 1e-6]
        x = zscore(x[:, np.argsort(-f_classif(x, y)[0])[:50]])
        splits = list(StratifiedShuffleSplit(1, test_size=0.25, random_state=0).split(x, y))
        ours, theirs, note = _scoring(x, y, splits, 6000, 200)
        ratios.append(theirs.seconds / ours.seconds)
        yield row(
            f"`score_panels`: {name}, {len(y)} samples, {y.max() + 1} classes", ours, "scikit-learn loop", theirs, note
        )
    yield ["The geometric mean over those studies", "", "", "", "", rounded(gmean(ratios)), ""]


def scoring_simulated(name: str, count: int, sample: int) -> Rows:
    ours, theirs, note = _scoring(*candidates(name), count, sample)
    yield row(f"`score_panels`: {name}, 5 folds", ours, "scikit-learn loop", theirs, note)


def _genetic_opt(x: np.ndarray, y: np.ndarray, splits: list[Split]) -> Any:
    from sklearn_genetic import GAFeatureSelectionCV

    settings = {"population_size": 50, "generations": GENERATIONS, "scoring": "accuracy", "verbose": False}
    return GAFeatureSelectionCV(SVM, cv=splits, n_jobs=1, **settings).fit(x, y).support_


def _genetic(x: np.ndarray, y: np.ndarray, splits: list[Split]) -> Any:
    # Its last release uses a module and an argument that scikit-learn has since dropped.
    sys.modules["sklearn.utils._joblib"] = joblib
    from genetic_selection import GeneticSelectionCV, gscv

    gscv.cross_val_score = lambda fit_params, **arguments: cross_val_score(**arguments)

    settings = {"crossover_proba": 0.98, "mutation_proba": 1.0, "mutation_independent_proba": 0.02, "caching": True}
    return (
        GeneticSelectionCV(SVM, splits, "accuracy", n_population=50, n_generations=GENERATIONS, **settings)
        .fit(x, y)
        .support_
    )


def genetic() -> Rows:
    x, y, splits = candidates("srbct", folds=0)
    ours = timed(lambda: GeneticSVM(50, GENERATIONS, splits, random_state=0).fit(x, y).get_support())
    for name, peer in {"sklearn-genetic-opt": _genetic_opt, "sklearn-genetic": _genetic}.items():
        theirs = timed(lambda peer=peer: peer(x, y, splits), 1)
        found = [
            f"{loop(x[:, panel], y, splits)}/20 with {panel.sum()} genes" for panel in (ours.result, theirs.result)
        ]
        note = f"search scores: ours {found[0]}, theirs {found[1]}"
        yield row(f"`GeneticSVM.fit`: srbct, 50 x {GENERATIONS} generations", ours, name, theirs, note)


def exact(folds: int) -> Rows:
    from mlxtend.feature_selection import ExhaustiveFeatureSelector

    x, y, splits = candidates("srbct", folds)
    ours = timed(lambda: exact_search(PanelScorer(x, y, splits, 100, 0.01), 3), per=comb(50, 3))
    selector = ExhaustiveFeatureSelector(SVM, 3, 3, print_progress=False, cv=splits)
    theirs = timed(lambda: selector.fit(x[:, ::5], y), 1, per=comb(10, 3))
    work = f"exact search, a triple: srbct, {f'{folds} folds' if folds else 'one split'}"
    yield row(work, ours, "mlxtend", theirs, "peer on 120 of 19,600")


def two_cores(name: str, generations: int, size: int) -> Rows:
    x, y, splits = candidates(name)
    ga = partial(GeneticSVM, 50, generations, splits, random_state=0)
    searches = {
        "GA, 10 runs": lambda threads: ga(runs=10, n_jobs=threads).fit(x, y),
        f"exact search to size {size}": lambda threads: exact_search(
            PanelScorer(x, y, splits, 100, 0.01), size, threads
        ),
    }
    for title, search in searches.items():
        two, one = (timed(partial(search, threads), 2) for threads in (2, 1))
        yield row(f"{title} on two cores: {name}, 5 folds", two, "itself on one", one)
