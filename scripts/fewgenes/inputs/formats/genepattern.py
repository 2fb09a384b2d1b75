"""GenePattern's and GSEA's formats: GCT 1.2 and 1.3, RES and CLS."""

import re
from collections.abc import Iterator
from itertools import islice

from fewgenes.errors import InputError
from fewgenes.inputs.findings import listing
from fewgenes.inputs.grid import Grid, read_grid
from fewgenes.inputs.limits import LIMITS, enforce_shape
from fewgenes.inputs.matrix import Matrix, describe
from fewgenes.inputs.rows import Rows, padded, trimmed
from fewgenes.inputs.spec import Spec
from fewgenes.inputs.text import Line, clean

_COUNT = re.compile(r"[0-9]{1,12}").fullmatch


def is_gct(rows: Rows) -> bool:
    return any(rows.cells(row[:100])[0] in ("#1.2", "#1.3") for _, row in rows.head()[:1])


def read_gct(rows: Rows, spec: Spec) -> Matrix:
    extended = rows.take("version")[0] == "#1.3"
    counts = " ".join(rows.take("counts")).split()
    if len(counts) not in ((2, 4) if extended else (2,)) or not all(map(_COUNT, counts)):
        raise InputError(f"{rows.place}: line 2 of a GCT file must count its rows and columns.")
    genes, samples, details, traits = [*map(int, counts), int(not extended), 0][:4]
    enforce_shape(rows.place, samples, genes)
    header, first = rows.take("header"), 1 + details
    _expect(rows.place, "samples", samples, len(header) - first)
    described = [padded(rows.take("metadata"), len(header)) for _ in range(traits)]
    grid = read_grid(rows, ["id", *header[1:]], range(first, len(header)), range(first), spec.decimal)
    _expect(rows.place, "genes", genes, grid.height)
    return _matrix(grid, {cells[0]: cells[first : len(header)] for cells in described})


def is_res(rows: Rows) -> bool:
    """Whether every second column has no name, and the genes are counted on a line of their own."""
    head = [trimmed(rows.cells(row)) for _, row in rows.head()[:3]]
    counted = any(len(cells) == 1 and _COUNT(cells[0]) for cells in head[1:])
    return counted and len(head[0]) > 2 and not any(head[0][3::2])


def read_res(rows: Rows, spec: Spec) -> Matrix:
    header = ["description", "id", *rows.take("header")[2:], "call"]
    while len(count := rows.take("count of genes")) != 1 or not _COUNT(count[0]):
        pass  # Line 2 describes the samples, unless it is empty.
    grid = read_grid(rows, header, range(2, len(header), 2), (0, 1), spec.decimal)
    _expect(rows.place, "genes", int(count[0]), grid.height)
    return _matrix(grid, {})


def _matrix(grid: Grid, traits: dict[str, list[str]]) -> Matrix:
    details = dict(grid.texts)
    genes = details.pop("id")
    return Matrix(grid.values(transposed=True), genes, describe(details, len(genes)), grid.names, traits)


def _expect(place: str, what: str, stated: int, found: int) -> None:
    if stated != found:
        raise InputError(
            f"{place} states {stated} {what} but holds {max(found, 0)}. It is cut off, or the count needs correcting."
        )


def read_cls(path: str, lines: Iterator[Line], spec: Spec) -> list[str]:
    """A class name a sample."""
    texts = (clean(line).replace('"', " ") for _, line in islice(lines, LIMITS["samples"] + 2))
    # A spreadsheet that saves the file as CSV puts its own separators between the words.
    parts = [words for text in texts if (words := re.findall(r"[^\s,;]+", text))]
    if parts and parts[0][0].lower() == "#numeric":
        raise InputError(f"{path} holds a continuous phenotype (#numeric), and classes are needed.")
    if len(parts) < 3 or len(parts[0]) != 3 or not all(map(_COUNT, parts[0])) or parts[1][0][0] != "#":
        raise InputError(f"{path}: a CLS file has three lines: `SAMPLES CLASSES 1`, `# NAME NAME`, and labels.")
    names = " ".join(parts[1])[1:].split()
    labels = [label for words in parts[2:] for label in words]
    _expect(path, "samples", int(parts[0][0]), len(labels))
    _expect(path, "class names", int(parts[0][1]), len(names))
    met = list(dict.fromkeys(labels))
    if set(met) <= set(names):
        return labels
    readings = {}
    if len(met) == len(names) or (spec.cls_numbers == "appearance" and len(met) < len(names)):
        readings["appearance"] = dict(zip(met, names, strict=False))
    if all(_COUNT(label) and int(label) < len(names) for label in met):
        readings["index"] = {label: names[int(label)] for label in met}
    elif spec.cls_numbers == "auto" and all(map(_COUNT, met)) and met != sorted(met, key=int):
        # Numbers from 1 are no indexes to GenePattern, but their author may well have meant them as such.
        raise InputError(
            f"{path}: the labels first appear in the order {listing(met)}. Number them from 0, or set "
            f"`cls_numbers: appearance` if {met[0]} is {names[0] if names else 'the first class'}."
        )
    if spec.cls_numbers != "auto":
        readings = {key: reading for key, reading in readings.items() if key == spec.cls_numbers}
    if not readings:
        raise InputError(f"{path}: the labels {listing(met)} do not fit the class names {listing(names)}.")
    first, *others = readings.values()
    if others and others[0] != first:
        choices = (
            f"`cls_numbers: {key}` for {listing(f'{label} = {name}' for label, name in reading.items())}"
            for key, reading in readings.items()
        )
        raise InputError(f"{path}: GSEA and GenePattern read these labels differently. Set {', or '.join(choices)}.")
    return [first[label] for label in labels]
