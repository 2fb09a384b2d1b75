"""One sheet of an Excel workbook, as rows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.phrases import as_yaml, clean, listing
from fewgenes.readers.limits import enforce
from fewgenes.readers.numbers import is_number
from fewgenes.readers.rows import Rows, padded, trimmed
from fewgenes.readers.text import Line
from fewgenes.settings.dataset import Source

_SEPARATOR = "\x1e"


def is_workbook(path: str) -> bool:
    return Path(path).suffix.lower() in (".xlsx", ".xlsm")


def read_rows(path: str, spec: Source, found: Findings, of_numbers: bool) -> Rows:
    """The sheet that `spec` names, or else the first that looks like a matrix, or like a sample sheet."""
    import openpyxl

    key, name = ("sheet", spec.sheet) if of_numbers else ("samples_sheet", spec.samples_sheet)
    with _reading(path), warnings.catch_warnings(action="ignore"):
        with ZipFile(path) as archive:
            enforce(path, "bytes in a workbook", sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if name and name not in sheets:
            raise InputError(f"{path} has no sheet {name}. Set `{key}` to one of: {listing(sheets)}.")
        if not name and len(sheets) > 1:
            merits = {title: _merit(sheet, of_numbers) for title, sheet in sheets.items()}
            name = next(title for title in sheets if 3 * merits[title] >= max(merits.values()))
            other = next(title for title in sheets if title != name)
            found.note(
                "sheet_chosen",
                f"{path}: read sheet {name} of {listing(sheets)}. For another, set `{key}: {as_yaml(other)}`.",
            )
        sheet = sheets[name] if name else book.worksheets[0]
    return Rows(f"{path}, sheet {sheet.title}", _SEPARATOR, _lines(path, sheet, spec.decimal))


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    # On a damaged file, openpyxl lets through whatever its zip and XML parsers raise.
    except Exception as error:
        raise InputError(f"{path} cannot be read as an .xlsx workbook: {error}") from error


def _cells(sheet: Any, decimal: str = ".") -> Iterator[list[str]]:
    def text(value: Any) -> str:
        if isinstance(value, float):
            return repr(value).removesuffix(".0").replace(".", "," if decimal == "," else ".")
        if isinstance(value, datetime):
            return str(value).removesuffix(" 00:00:00")
        return "" if value is None else clean(str(value))

    sheet.reset_dimensions()  # Some programs record a wrong size, and openpyxl would cut the sheet to it.
    return (trimmed([text(value) for value in row]) for row in sheet.values)


def _merit(sheet: Any, of_numbers: bool) -> int:
    """The numbers in the first rows, or the rows among them that have several cells and some text."""
    head = [(sum(map(is_number, cells)), len(cells)) for cells in islice(_cells(sheet), 30)]
    if of_numbers:
        return sum(numbers for numbers, _ in head)
    return sum(width > 1 and numbers < 0.7 * width for numbers, width in head)


def _lines(path: str, sheet: Any, decimal: str) -> Iterator[Line]:
    width = 0
    with _reading(path):
        for number, cells in enumerate(_cells(sheet, decimal), 1):
            enforce(path, "lines", number)
            # A workbook stores no empty cells. One more is allowed for, since R's header is one short.
            width = max(width, len(cells) + 1)
            if cells:
                yield number, _SEPARATOR.join(padded(cells, width))
