"""A DataFrame that `fewgenes.evaluate` was given. It goes through a file, to meet every check that a file does."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fewgenes.errors import InputError
from fewgenes.readers import table
from fewgenes.readers.containers import as_texts
from fewgenes.readers.input_file import InputFile
from fewgenes.readers.matrix import Matrix

if TYPE_CHECKING:
    import pandas as pd

ENDING = ".fewgenes.npz"


def save(frame: "pd.DataFrame", folder: str) -> str:
    try:
        values = frame.to_numpy(np.float32, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"`expression` must hold only numbers, and other traits go in `samples`: {error}") from None
    path = str(Path(folder, f"expression{ENDING}"))
    np.savez(path, values=values, rows=as_texts(frame.index), columns=as_texts(frame.columns))
    return path


def recognises(file: InputFile) -> bool:
    return file.path.endswith(ENDING)


def read_matrix(file: InputFile) -> Matrix:
    with np.load(file.path) as stored:
        return table.from_numbers(file, stored["values"], stored["rows"].tolist(), stored["columns"].tolist())
