"""The permutation test: the whole procedure, cross-validated once on each of many shuffles of the labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.evaluation.metrics import balanced_accuracy
from fewgenes.evaluation.nested import Fold
from fewgenes.evaluation.plan import fold_numbers
from fewgenes.log import progress
from fewgenes.methods.procedure import Procedure
from fewgenes.seeds import derive_seed
from fewgenes.strata import codes


def shuffle_labels(cohort: Cohort, seed: int) -> Cohort:
    """Within each batch, patients of one class trade labels as wholes, and one with several shuffles its own."""
    rng = np.random.default_rng(seed)
    _, first, unit = np.unique(cohort.groups, return_index=True, return_inverse=True)
    mixed = np.bincount(unit, cohort.labels != cohort.labels[first][unit]) > 0
    traded = cohort.labels[first]
    batches = codes(cohort.batches)
    lowest, highest = np.full(len(first), len(unit)), np.zeros(len(first), int)
    np.minimum.at(lowest, unit, batches)
    np.maximum.at(highest, unit, batches)
    for stratum in np.unique(strata := lowest * len(unit) + highest):
        peers = ~mixed & (strata == stratum)
        traded[peers] = rng.permutation(traded[peers])
    within = cohort.labels.copy()
    within[np.lexsort((batches, unit))] = cohort.labels[np.lexsort((rng.random(len(unit)), batches, unit))]
    return cohort.with_samples(label=np.where(mixed[unit], within, traded[unit]))


def cross_validate_once(procedure: Procedure, cohort: Cohort, n_folds: int, seed: int) -> float:
    """The balanced accuracy of one round of cross-validation."""
    calls, procedure = np.empty_like(cohort.labels), replace(procedure, calls_only=True)
    numbers = fold_numbers(cohort, n_folds, 1, seed)
    for fold in (Fold(1, number, numbers == number) for number in np.unique(numbers)):
        calls[fold.held_out] = next(fold.fit(procedure, cohort, seed)).predict(cohort.view(fold.held_out)).calls
    return balanced_accuracy(cohort.labels, calls, cohort.batches)


def null_scores(procedure: Procedure, cohort: Cohort, n_folds: int, shuffles: Sequence[int], seed: int) -> pd.DataFrame:
    """The balanced accuracy of each numbered shuffle, with folds drawn afresh for its labels."""
    seeds = [derive_seed(seed, "permutation", number) for number in shuffles]
    scores = [
        cross_validate_once(procedure, shuffle_labels(cohort, s), n_folds, s) for s in progress(seeds, "label shuffles")
    ]
    return pd.DataFrame({"shuffle": shuffles, "balanced_accuracy": scores})
