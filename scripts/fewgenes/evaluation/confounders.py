"""Whether the signal remains within the levels of each column of the sample sheet, and within each sex."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fewgenes.cohort import Cohort, Table
from fewgenes.evaluation.metrics import HeldOut
from fewgenes.evaluation.scores import Confounder
from fewgenes.gene_ids import match_genes
from fewgenes.learning.logs import comparable_logs
from fewgenes.settings.dataset import COLUMN, SEX
from fewgenes.strata import balanced_weights, follows_class

FEMALE = ("XIST", "Xist")
MALE = ("RPS4Y1", "DDX3Y", "KDM5D", "EIF1AY", "UTY", "USP9Y", "ZFY", "TXLNGY", "Ddx3y", "Eif2s3y", "Kdm5d", "Uty")
SIGNAL_LEFT = 1 / 3
"""A column explains the signal away if less than this share of it is left within the column's levels."""
APART = 4
"""The sexes lie this many standard deviations apart in these genes. One group that is cut in two gives 2.7."""


def sex_genes(cohort: Cohort) -> dict[str, int]:
    """The id of each gene or probe that marks sex: 1 if it is high in men, and -1 if it is high in women."""
    names = np.array([*FEMALE, *MALE])
    rows = match_genes(Table(id=names, description=np.full(len(names), "")), cohort.gene_table)
    return {
        str(cohort.genes[row]): -1 if name in FEMALE else 1
        for name, own in zip(names, rows, strict=True)
        for row in own
    }


def _sex_by_genes(cohort: Cohort) -> np.ndarray | None:
    """None unless those genes divide the samples into two clear groups."""
    if not (signs := sex_genes(cohort)):
        return None
    x = comparable_logs(cohort, np.array(list(signs)))
    scores = (x - x.mean(0)) @ (x.std(0) * list(signs.values()))
    ordered, counts = np.sort(scores - scores.mean()), np.arange(1, len(scores))
    between = ordered.cumsum()[:-1] ** 2 * len(scores) / (counts * counts[::-1])
    is_male = scores - scores.mean() > ordered[between.argmax()]
    within = ((ordered**2).sum() - between.max()) / len(scores)
    is_clear = is_male.any() and scores[is_male].mean() - scores[~is_male].mean() > APART * within**0.5
    return np.where(is_male, "male", "female") if is_clear else None


def _within(held_out: HeldOut, levels: np.ndarray) -> HeldOut | None:
    """Compared only within a level. None if no level holds two classes."""
    # A sample whose level is not known is a batch of its own, and so counts for nothing.
    own = np.where(levels != "", levels, np.char.add("?", np.arange(len(levels)).astype(str)))
    batches = np.char.add(np.char.add(held_out.batches, "\t"), own)
    return replace(held_out, batches=batches) if balanced_weights(held_out.y, batches).any() else None


def _is_explained_away(overall: HeldOut, within: HeldOut) -> bool:
    whole, part = overall.balanced(overall.correct), within.balanced(within.correct)
    signal, left, most = (
        (estimate - it.chance) / (1 - it.chance)
        for estimate, it in ((whole.estimate, overall), (part.estimate, within), (part.high, within))
    )
    return left < SIGNAL_LEFT * signal and most < signal


def find_confounders(held_out: HeldOut, cohort: Cohort, panel: np.ndarray) -> Iterator[Confounder]:
    """`held_out` has the samples in the order of their ids.

    Within a column that only restates or subdivides the label, no two classes meet, and so it is passed over.
    """
    order = np.argsort(cohort.samples, kind="stable")
    for key in [key for key in cohort.sample_table if key.startswith(COLUMN)]:
        if (within := _within(held_out, cohort.sample_table[key][order])) and _is_explained_away(held_out, within):
            yield Confounder(
                column=key.removeprefix(COLUMN), within=within.balanced(within.correct), chance=within.chance
            )
    sex = cohort.sample_table[SEX] if SEX in cohort.sample_table else _sex_by_genes(cohort)
    if sex is not None and (sex == "label").any():
        return
    in_panel = [gene for gene in sex_genes(cohort) if gene in panel]
    follows = sex is not None and follows_class(cohort.y, sex)
    within = _within(held_out, sex[order]) if sex is not None else None
    if in_panel or (follows and (not within or _is_explained_away(held_out, within))):
        yield Confounder(
            column="sex",
            within=within.balanced(within.correct) if within else None,
            chance=within.chance if within else held_out.chance,
            is_from_genes=SEX not in cohort.sample_table,
            sex_genes=in_panel,
        )
