"""The counts of one sample, as salmon, kallisto, RSEM, STAR, the GDC, featureCounts or htseq-count wrote them."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from fewgenes.errors import InputError
from fewgenes.readers import words
from fewgenes.readers.grid import read_grid
from fewgenes.readers.input_file import InputFile
from fewgenes.readers.matrix import Matrix, names_text
from fewgenes.readers.names import is_file_name
from fewgenes.readers.numbers import is_text
from fewgenes.readers.rows import trimmed

_STRANDS = ("unstranded", "forward", "reverse")
_GDC_COUNTS = ("unstranded", "stranded_first", "stranded_second")
_HEADERS = (
    # The program, the column of ids, that of counts, another that marks the format, and whether ids are transcripts.
    ("salmon", "name", "numreads", "effectivelength", True),
    ("kallisto", "target_id", "est_counts", "eff_length", True),
    ("RSEM", "transcript_id", "expected_count", "effective_length", True),
    ("RSEM", "gene_id", "expected_count", "effective_length", False),
)
_FEATURECOUNTS = ["geneid", "chr", "start", "end", "strand", "length"]


@dataclass(frozen=True)
class _Layout:
    origin: str
    header: list[str]
    ids: int
    counts: int
    symbols: int | None = None
    first_row: int = 1
    of_transcripts: bool = False
    sample: str = ""


def recognises(file: InputFile) -> bool:
    return _find_layout(file) is not None


def _find_layout(file: InputFile) -> _Layout | None:
    rows, strand = file.rows, _STRANDS.index(file.spec.strand)
    head = [trimmed(rows.cells(row[:2000])) for _, row in rows.head()[:12]]
    for position, cells in enumerate(head):
        at, below = {name.casefold(): column for column, name in enumerate(cells)}, position + 1
        for program, ids, counts, mark, of_transcripts in _HEADERS:
            if {ids, counts, mark} <= at.keys():
                origin = f"{program}'s {cells[at[counts]]}"
                return _Layout(origin, cells, at[ids], at[counts], None, below, of_transcripts)
        if {"gene_id", *_GDC_COUNTS} <= at.keys():
            origin, counts_at = f"the GDC's {_GDC_COUNTS[strand]}", at[_GDC_COUNTS[strand]]
            return _Layout(origin, cells, at["gene_id"], counts_at, at.get("gene_name"), below)
        if list(at)[:6] == _FEATURECOUNTS and len(cells) == 7:
            return _Layout("featureCounts", cells, 0, 6, None, below, sample=cells[6])
        if len(cells) == 4 and cells[0].casefold() == "n_unmapped" and all(len(it) < 4 for it in head[:position]):
            origin = f"STAR's column {strand + 2} (`strand: {file.spec.strand}`)"
            return _Layout(origin, ["gene", *_STRANDS], 0, strand + 1, first_row=position)
    titles = next((position for position, cells in enumerate(head) if len(cells) > 1), len(head))
    is_pairs = head[titles:] and all(len(cells) == 2 and cells[1].isdecimal() for cells in head[titles:])
    if is_pairs and head[titles][0] and not names_text(head[titles][0], file.spec):
        return _Layout("htseq-count", ["gene", "count"], 0, 1, first_row=titles)
    return None


def read_matrix(file: InputFile) -> Matrix:
    layout = _find_layout(file)
    assert layout is not None
    head = file.rows.head()
    if len(head) <= layout.first_row:
        raise InputError(f"{file.path} has a header but no counts: the file is cut off.")
    genes, symbols, counts = _read_plain(file, layout, head[layout.first_row][0]) or _read_any(file, layout)
    return Matrix(
        counts.reshape(1, -1),
        genes,
        symbols or [""] * len(genes),
        [layout.sample if is_file_name(layout.sample) or not words.MEASURE(layout.sample) else ""],
        {},
        scale="counts",
        origin=layout.origin,
        of_transcripts=layout.of_transcripts,
    )


def _read_plain(file: InputFile, layout: _Layout, first_line: int) -> tuple[list[str], list[str], np.ndarray] | None:
    """A file just as the program wrote it, many times faster than by lines. None for any other."""
    if file.rows.separator != "\t" or file.spec.decimal == "," or (text := file.whole_text()) is None:
        return None
    body = text.split("\n", first_line - 1)[-1]
    if not body.isascii() or '"' in body:
        return None
    schema = {str(at): pl.Float32 if at == layout.counts else pl.String for at in range(len(layout.header))}
    wanted = sorted({layout.ids, layout.counts, layout.ids if layout.symbols is None else layout.symbols})
    with suppress(pl.exceptions.PolarsError):
        table = pl.read_csv(
            body.encode(), separator="\t", has_header=False, schema=schema, columns=wanted, quote_char=None
        )
        ids, counts = table[str(layout.ids)].str.strip_chars(), table[str(layout.counts)]
        if not (ids.has_nulls() or counts.has_nulls()) and body.count("\t") == len(table) * (len(schema) - 1):
            symbols = [] if layout.symbols is None else table[str(layout.symbols)].fill_null("").to_list()
            return ids.to_list(), symbols, counts.to_numpy()
    return None


def _read_any(file: InputFile, layout: _Layout) -> tuple[list[str], list[str], np.ndarray]:
    rows = file.rows
    for _ in range(layout.first_row):
        next(rows.lines)
    # These programs write points, and a spreadsheet that writes commas does so in every column of numbers.
    numbers = [cell for _, row in rows.head() for cell in rows.cells(row)[1:] if not is_text(cell)]
    decimal = file.spec.decimal
    if decimal == "auto" and not any("," in cell for cell in numbers) and any("." in cell for cell in numbers):
        decimal = "."
    text = [layout.ids] if layout.symbols is None else [layout.ids, layout.symbols]
    grid = read_grid(rows, layout.header, [layout.counts], text, decimal)
    genes, *symbols = grid.texts.values()
    return genes, symbols[0] if symbols else [], grid.values(transposed=True)
