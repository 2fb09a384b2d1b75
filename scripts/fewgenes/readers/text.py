"""A text file as numbered lines."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from fewgenes.errors import InputError
from fewgenes.phrases import clean
from fewgenes.readers.limits import LIMITS, enforce

Line = tuple[int, str]

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_TEXT = (
    "Save it as UTF-8 text or .xlsx, or set its encoding: `encoding: cp1252` for Excel's plain CSV, "
    "`encoding: utf-16` for its Unicode text."
)


def read_lines(path: str, encoding: str) -> Iterator[Line]:
    """The lines that are not empty, without their ends."""
    opener = _OPENERS.get(Path(path).suffix.lower(), open)
    number, size, longest = 0, 0, LIMITS["characters in a line"]
    try:
        enforce(path, "bytes", Path(path).stat().st_size)
        with opener(path, "rt", encoding=encoding) as stream:
            while line := stream.readline(longest + 1):
                number, size = number + 1, size + len(line)
                if len(line) > 100_000 or number % 100 == 1:
                    enforce(path, "characters in a line", len(line))
                    enforce(path, "lines", number)
                    enforce(path, "bytes", size)
                if "\0" in line:
                    raise InputError(f"{path}, line {number}: a NUL byte, which is not text. {_NOT_TEXT}")
                if not line.isspace():
                    yield number, line.removesuffix("\n")
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding.removesuffix('-sig')} text. {_NOT_TEXT}") from error
    except LookupError as error:
        raise InputError(f"`encoding: {encoding}` is not a text encoding. {_NOT_TEXT}") from error
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Fetch or compress it again.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error


def peek(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    """Enough of the first lines to tell a file's layout, and all the lines again."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line[1])
        if len(head) >= (100 if size < 1_000_000 else 8):
            break
    return head, chain(head, lines)


def stem(path: str) -> str:
    return clean(re.sub(r"(\.\w+)?(\.gz|\.bz2|\.xz)?$", "", Path(path).name, count=1, flags=re.IGNORECASE))
