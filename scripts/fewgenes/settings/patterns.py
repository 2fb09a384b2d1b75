"""The files that a pattern or a folder in `expression` stands for."""

import glob
import re
from collections.abc import Collection
from pathlib import Path

_IN_A_FOLDER = ("quant.sf*", "abundance.tsv*", "*.[Rr][Cc][Cc]*")
"""What salmon, kallisto and nCounter leave in a folder."""


def expand(given: str, others: Collection[Path]) -> list[str]:
    """In order of name, and without the `others`. What matches nothing is kept, to be reported as missing."""
    path = Path(given).expanduser()
    if path.is_file():
        return [given]
    is_pattern = not path.exists() and re.search(r"[*?[]", given)
    # Path.glob takes no pattern that starts at the root.
    matches = sorted(map(Path, glob.glob(str(path), recursive=True))) if is_pattern else [path]  # noqa: PTH207
    files = [file for match in matches if match.resolve() not in others for file in _inside(match)]
    return list(map(str, files)) or [given]


def _inside(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return next(filter(None, (sorted(path.glob(name)) for name in _IN_A_FOLDER)), [path])
