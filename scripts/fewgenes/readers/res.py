"""GenePattern's RES, whose calls are ignored."""

from fewgenes.readers.gct import as_matrix, expect, is_count
from fewgenes.readers.grid import read_grid
from fewgenes.readers.input_file import InputFile
from fewgenes.readers.matrix import Matrix
from fewgenes.readers.rows import trimmed


def recognises(file: InputFile) -> bool:
    """Whether every second column has no name, and the genes are counted on a line of their own."""
    head = [trimmed(file.rows.cells(row)) for _, row in file.rows.head()[:3]]
    counted = any(len(cells) == 1 and is_count(cells[0]) for cells in head[1:])
    return counted and len(head[0]) > 2 and not any(head[0][3::2])


def read_matrix(file: InputFile) -> Matrix:
    rows = file.rows
    header = ["description", "id", *rows.take("header")[2:], "call"]
    while len(count := rows.take("count of genes")) != 1 or not is_count(count[0]):
        pass  # Line 2 describes the samples, unless it is empty.
    grid = read_grid(rows, header, range(2, len(header), 2), (0, 1), file.spec.decimal)
    expect(rows.place, "genes", int(count[0]), grid.height)
    return as_matrix(grid, {})
