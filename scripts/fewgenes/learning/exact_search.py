"""Exact search: the SVM's best panels of each size, among all subsets of some candidate genes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, combinations, islice
from math import comb

import numpy as np

from fewgenes.errors import InputError
from fewgenes.learning.svm import PanelScorer
from fewgenes.log import progress

MAX_SUBSETS = 100_000_000
BATCH = 4096


@dataclass(frozen=True)
class Optimum:
    """No subset of this size among the candidates makes more than `correct` calls on the scorer's folds."""

    size: int
    searched: int
    correct: int
    total: int
    panels: np.ndarray
    """Every subset that makes as many, as rows of column numbers."""


def _best_of_size(scorer: PanelScorer, size: int, pool: ThreadPoolExecutor, threads: int) -> Optimum:
    subsets = combinations(range(scorer.n_genes), size)
    best, searched = 0, comb(scorer.n_genes, size)
    winners: list[np.ndarray] = []
    # The first batches are small, so that there is soon a best score to drop subsets against.
    for batch in chain([16, 64, 256], progress([BATCH] * (searched // BATCH + 1), f"subsets of {size}, batches")):
        rows = np.fromiter(chain.from_iterable(islice(subsets, batch)), np.intp).reshape(-1, size)
        masks = np.zeros((len(rows), scorer.n_genes), dtype=bool)
        np.put_along_axis(masks, rows, True, axis=1)
        correct = scorer.count_in_parallel(masks, pool, parts=4 * threads, at_least=best)
        if correct.max(initial=0) > best:
            best, winners = int(correct.max()), []
        winners.append(rows[correct == best])
    return Optimum(size, searched, best, scorer.n_scored, np.concatenate(winners))


def exact_search(scorer: PanelScorer, max_size: int, threads: int = 1) -> list[Optimum]:
    """The optimum of each size from 1. A subset is dropped as soon as it cannot tie the best of its size."""
    sizes = range(1, min(max_size, scorer.n_genes) + 1)
    if (subsets := sum(comb(scorer.n_genes, size) for size in sizes)) > MAX_SUBSETS:
        raise InputError(
            f"Exact search of up to {max_size} of {scorer.n_genes} genes would score {subsets:,} subsets, and "
            f"the limit is {MAX_SUBSETS:,}. Lower `exact.max_size` or `ga_svm.top`."
        )
    with ThreadPoolExecutor(threads) as pool:
        return [_best_of_size(scorer, size, pool, threads) for size in sizes]
