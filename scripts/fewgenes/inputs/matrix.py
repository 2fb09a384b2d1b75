"""One expression file as it was read, before its ids are checked or its labels chosen."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.inputs import words
from fewgenes.inputs.findings import repeats
from fewgenes.inputs.grid import Texts
from fewgenes.inputs.spec import Spec


@dataclass(frozen=True)
class Matrix:
    values: np.ndarray
    """Samples x genes."""
    genes: list[str]
    descriptions: list[str]
    samples: list[str]
    traits: Texts
    """What the file says of each sample."""


def holds_text(name: str, spec: Spec) -> bool:
    """Whether a row or column of this name is neither a gene nor a sample, even if it holds numbers."""
    return name in spec.traits or name in spec.ignore or bool(words.TRAIT(name) or words.GENE_DETAIL(name))


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{position}" for position in range(1, count + 1)]


def counts_rows(name: str, cells: list[str]) -> bool:
    """Whether this is the nameless column of row numbers that R and pandas write."""
    return name == "column 1" and all(map(str.isdigit, cells))


def describe(details: Texts, count: int) -> list[str]:
    """A symbol a gene if there is one, otherwise its description, otherwise any text about it."""
    columns = [name for name in details if words.SYMBOL(name)]
    columns += [name for name in details if words.DESCRIPTION(name)]
    others = (name for name in details if not (words.GENE_DETAIL(name) or counts_rows(name, details[name])))
    columns = columns or [name for name in others if name != "call"][:1]
    if not columns:
        return [""] * count
    blank = words.MISSING | {"---"}
    choices = zip(*(details[name] for name in columns), strict=True)
    return [next((text for text in texts if text not in blank), "")[:200] for texts in choices]


def id_column(texts: Texts, spec: Spec, known: Collection[str] = (), of_genes: bool = False) -> str | None:
    """The column that names the rows: the one with most `known` names, or else the first that could."""

    def merit(name: str) -> tuple[int, ...]:
        distinct = set(texts[name])
        matches = len(distinct.intersection(known))
        unique = of_genes or len(distinct) == len(texts[name])
        return matches > 0, not counts_rows(name, texts[name]), matches, unique, not words.DESCRIPTION(name)

    def could(name: str) -> bool:
        if name in spec.ignore or name == spec.label:
            return False
        if words.names_ids(name):
            return True
        return not holds_text(name, spec) and (of_genes or name == "column 1" or not repeats(texts[name]))

    return max(filter(could, texts), key=merit, default=None)


def as_cohort(matrix: Matrix) -> Cohort:
    """A matrix's samples without labels, each a group of its own. The scale is yet to be settled."""
    genes, descriptions, samples = (np.array(x, str) for x in (matrix.genes, matrix.descriptions, matrix.samples))
    blank, is_test = np.full(len(samples), ""), np.zeros(len(samples), bool)
    return Cohort(matrix.values, "linear", genes, descriptions, samples, blank, is_test, samples, blank)
