"""Weka's ARFF: a row a sample."""

import re
from collections.abc import Iterator

from fewgenes.errors import InputError
from fewgenes.inputs import words
from fewgenes.inputs.grid import read_grid
from fewgenes.inputs.matrix import Matrix, holds_text, id_column, numbered
from fewgenes.inputs.rows import delimited
from fewgenes.inputs.spec import Spec
from fewgenes.inputs.text import Line, clean

_ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:(['"])((?:\\.|(?!\1)[^\\])*)\1|([^\s{]+)(?=[\s{]))\s*"""
    r"(?:(numeric|real|integer)\b|\{|string|date)",
    re.IGNORECASE,
)


def read_arff(path: str, lines: Iterator[Line], spec: Spec) -> Matrix:
    content = ((number, line.strip()) for number, line in lines if not line.lstrip().startswith("%"))
    header: list[str] = []
    numeric: list[int] = []
    text: list[int] = []
    for number, line in content:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            name = clean(attribute[3] or re.sub(r"\\(.)", r"\1", attribute[2]))
            gene = attribute[4] and not holds_text(name, spec) and not words.names_ids(name)
            (numeric if gene else text).append(len(header))
            header.append(name)
        elif not line.lower().startswith("@relation"):
            raise InputError(f"{path}, line {number}: expected `@attribute NAME TYPE` or `@data`.")
    rows = delimited(path, content, ",", quotes="'\"")
    head = rows.head()
    if not head:
        raise InputError(f"{path} has no rows after `@data`: the file is cut off.")
    if head[0][1].startswith("{"):
        raise InputError(f"{path} is sparse ARFF. Convert it with Weka's SparseToNonSparse filter.")
    grid = read_grid(rows, header, numeric, text, ".")
    ids = id_column(grid.texts, spec)
    samples = grid.texts[ids] if ids else numbered("sample", grid.height)
    return Matrix(grid.values(transposed=False), grid.names, [""] * len(grid.names), samples, grid.texts)
