"""One module a file format. A file's content says which it is, and only a workbook is known by its name."""

import re
from collections.abc import Collection

from fewgenes.inputs.findings import Findings
from fewgenes.inputs.formats import arff, genepattern, geo, table, workbook
from fewgenes.inputs.formats.sheet import Sheet, read_sheet
from fewgenes.inputs.limits import enforce_cells
from fewgenes.inputs.matrix import Matrix
from fewgenes.inputs.rows import delimited
from fewgenes.inputs.spec import Spec
from fewgenes.inputs.text import Line, peek, read_lines


def read_matrix(
    path: str, spec: Spec, found: Findings, genes: Collection[str] = (), samples: Collection[str] = ()
) -> Matrix:
    """`genes` and `samples` are ids known from elsewhere, which tell a plain table's orientation."""
    if workbook.is_workbook(path):
        rows = workbook.read_rows(path, spec, found, of_numbers=True)
    else:
        head, lines = peek(read_lines(path, spec.encoding))
        if _starts(head, '"?!(series|sample)_'):
            return geo.read_series(path, lines, spec, found)
        if _starts(head, r"\s*(%|@relation\b)") and (path.lower().endswith(".arff") or _has(head, "@attribute")):
            return arff.read_arff(path, lines, spec)
        rows = delimited(path, lines, wrapped=not _starts(head, r'"?(#1\.|description\W+accession)'))
        enforce_cells(path, rows.separator)
    if genepattern.is_gct(rows):
        return genepattern.read_gct(rows, spec)
    if genepattern.is_res(rows):
        return genepattern.read_res(rows, spec)
    return table.read_table(rows, spec, found, genes, samples)


def read_samples(path: str, spec: Spec, found: Findings) -> Sheet | list[str]:
    """A sample sheet, or the labels of a CLS file, which are in the order of the matrix."""
    if not workbook.is_workbook(path):
        head, lines = peek(read_lines(path, spec.encoding))
        if _starts(head, '"?!(series|sample)_'):
            return Sheet.of(path, geo.read_traits(path, lines))
        counts = _starts(head, r"\W*\d+\W+\d+\W+1\W*$") and _has(head[1:2], '"?#')
        if counts or _starts(head, "#numeric") or path.lower().endswith(".cls"):
            return genepattern.read_cls(path, lines, spec)
        return read_sheet(delimited(path, lines, wrapped=True))
    return read_sheet(workbook.read_rows(path, spec, found, of_numbers=False))


def _starts(head: list[Line], pattern: str) -> bool:
    return _has(head[:1], pattern)


def _has(head: list[Line], pattern: str) -> bool:
    return any(re.match(pattern, line, re.IGNORECASE) for _, line in head)
