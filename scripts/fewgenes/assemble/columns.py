"""The columns of a sample sheet that follow the class, and so might be what the genes really tell apart."""

import re

import numpy as np

from fewgenes.assemble.traits import known
from fewgenes.cohort import Cohort
from fewgenes.readers import words
from fewgenes.readers.grid import Texts
from fewgenes.readers.numbers import parse_cell
from fewgenes.settings.dataset import COLUMN, SEX
from fewgenes.strata import codes, follows_class

BANDS = 8
"""Numbers and dates with more values than this are cut into so many bands."""
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def _number(cell: str) -> float | None:
    if date := _DATE.match(cell):
        return 365.25 * int(date[1]) + 30.4 * int(date[2]) + int(date[3])
    return parse_cell(cell, "," if "," in cell else ".")


def _bands(numbers: np.ndarray) -> np.ndarray:
    """By k-means from bands of equal size, so that a cut falls in a gap if there is one."""
    cuts = np.quantile(numbers, np.arange(1, BANDS) / BANDS)
    for _ in range(10):
        bands = codes(cuts.searchsorted(numbers))
        centres = np.bincount(bands, numbers) / np.bincount(bands)
        cuts = (centres[1:] + centres[:-1]) / 2
    return bands


def _levels(cells: list[str]) -> np.ndarray:
    """'' where it is not known."""
    levels = np.array([cell[:300].casefold() for cell in known(cells)], "U300")
    if len(set(filled := levels[levels != ""].tolist())) > BANDS:
        numbers = np.array(list(map(_number, filled)), float)
        if np.isfinite(numbers).all():
            levels[levels != ""] = _bands(numbers)
    return np.array(levels.tolist())


def with_columns_that_follow_the_class(cohort: Cohort, traits: Texts, label: str) -> Cohort:
    """A column of sex is kept in any case, under a name of its own, since the genes need not then be asked."""
    columns = {}
    for name, cells in traits.items():
        levels = _levels(cells)
        rows = (levels != "") & ~cohort.is_test
        if rows.any() and (words.SEX(name) or all(map(words.MALE_OR_FEMALE, set(levels[rows].tolist())))):
            columns[SEX] = np.full(len(levels), "label") if name.casefold() == label.casefold() else levels
        elif name.casefold() != label.casefold() and follows_class(cohort.y[rows], levels[rows]):
            columns[COLUMN + name] = levels
    return cohort.with_samples(**columns)
