"""Where a plain table's header and numbers are, judged from its first rows."""

from dataclasses import dataclass
from statistics import median_high

from fewgenes.errors import InputError
from fewgenes.inputs import words
from fewgenes.inputs.findings import repeats
from fewgenes.inputs.matrix import holds_text
from fewgenes.inputs.numbers import is_number, is_text
from fewgenes.inputs.rows import Rows, padded, trimmed
from fewgenes.inputs.spec import Spec


@dataclass(frozen=True)
class Layout:
    header: list[str]
    numeric: list[int]
    text: list[int]
    skipped: int
    """The number of rows above the table, such as titles and comments."""
    text_rows: list[list[str]]
    """Rows just above or below the header that describe the columns, such as a row of labels."""
    first_data: int


def find_layout(rows: Rows, spec: Spec) -> Layout:
    lines = rows.head()
    head = [trimmed(rows.cells(row)) for _, row in lines]
    body = [cells for cells in head if any(map(is_number, cells))]
    if not body:
        raise InputError(f"{rows.place} holds no table of numbers." if head else f"{rows.place} is empty.")
    body = body[len(body) // 2 :]
    width = median_high(map(len, body))
    # Blank cells at the end of most rows make them look narrower than the table is.
    sizes = [row.count(rows.separator) + 1 for _, row in lines]
    width = max(width, *(len(cells) for cells in body if len(cells) <= median_high(sizes)), 0)
    body = [padded(cells, width) for cells in body]
    texts = {column for column in range(width) if not is_number(body[-1][column]) and _is_text(body, column)}
    first = next(column for column in range(width) if any(cells[column] for cells in body))
    probes = [column for column in range(first + 1, width) if column not in texts] or [first]
    probes = [c for c in probes[:: len(probes) // 500 + 1] if any(cells[c] for cells in body)] or [first]

    def aligned(cells: list[str]) -> list[str]:
        """R names no column for its row names, and a spreadsheet then pads its header on the wrong side."""
        short = len(cells) == width - 1 and cells[0] and not (words.names_ids(cells[0]) and 1 not in texts)
        return ["", *cells] if short else padded(cells, width)

    def probed(position: int) -> list[str]:
        cells = aligned(head[position]) if position < len(head) else [""] * width
        return [cells[column] for column in probes if cells[column]]

    def is_textual(position: int) -> bool:
        return 2 * sum(map(is_text, probed(position))) > len(probed(position))

    def merit(position: int) -> tuple[int, bool, bool, bool]:
        cells, gap = head[position], position and lines[position][0] - lines[position - 1][0] > 1
        return len(set(probed(position))), not cells[0].startswith("#"), len(cells) >= width, bool(gap)

    full = [position for position in range(len(head)) if 2 * len(probed(position)) > len(probes)] or [0]
    top = full[0]
    end = next(position for position in range(top + 1, len(head) + 2) if not is_textual(position))
    start = max((position for position in full if position < end), key=merit)
    header = aligned(head[start])
    if not is_textual(start) and not _is_numeric_header(header[first], probed(start)):
        if len(probes) > 1 or first not in texts:
            raise InputError(f"{rows.place}, line {lines[start][0]}: numbers where a row of names should be.")
        header, end = padded([], width), start  # htseq-count writes no header.
    body = [padded(cells, len(header)) for cells in body]
    if first not in texts and _holds_ids(
        header[first], [cells[first] for cells in body], body[-1][first + 1 :]
    ):
        texts.add(first)
    texts |= {c for c, name in enumerate(header) if holds_text(name, spec) or _names_details(name)}
    unused = {c for c, name in enumerate(header) if not name and not any(cells[c] for cells in body)}
    numeric = [column for column in range(len(header)) if column not in texts and column not in unused]
    if len(numeric) > 1 and (nameless := [column + 1 for column in numeric if not header[column]]):
        raise InputError(
            f"{rows.place}, line {lines[start][0]}: column {nameless[0]} has numbers but no name."
        )
    text_rows = [padded(head[position], len(header)) for position in range(top, end) if position != start]
    return Layout(header, numeric, sorted(texts - unused), top, text_rows, end)


def _is_text(body: list[list[str]], column: int) -> bool:
    """A few words among numbers are mistakes to report, and do not make a column of text."""
    cells = [row[column] for row in body]
    return sum(map(is_text, cells)) > 2 * sum(map(is_number, cells))


def _names_details(name: str) -> bool:
    return bool(words.names_ids(name) or words.SYMBOL(name) or words.DESCRIPTION(name))


def _is_numeric_header(corner: str, names: list[str]) -> bool:
    """Samples may be named by numbers, but not by fractions."""
    whole = len(names) > 1 and all(map(str.isdigit, names)) and not repeats(names)
    return not corner or words.names_ids(corner) or whole


def _holds_ids(name: str, cells: list[str], other_cells: list[str]) -> bool:
    """Whether a first column of numbers names the rows: it has no name, or it alone has no fractions."""
    whole = all(map(str.isdigit, cells)) and not repeats(cells)
    fractions = sum(is_number(cell) and not cell.lstrip("-").isdigit() for cell in other_cells[:100])
    return not name or (whole and len(cells) > 3 and 2 * fractions > len(other_cells[:100]))
