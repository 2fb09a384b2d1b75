"""One module for each file format, with `recognises(file)` and `read_matrix(file)` or `read_sheet(file)`."""

from importlib import import_module
from typing import Any

from fewgenes.readers.input_file import InputFile
from fewgenes.readers.matrix import Matrix
from fewgenes.readers.sheet import Sheet

FORMATS = ("r", "geo", "cls", "arff", "gct", "res", "table")
"""Tried in this order. The plain table is the last resort."""


def _read(file: InputFile, job: str) -> Any:
    modules = (import_module(f"{__name__}.{name}") for name in FORMATS)
    return next(getattr(module, job) for module in modules if hasattr(module, job) and module.recognises(file))(file)


def read_matrix(file: InputFile) -> Matrix:
    return _read(file, "read_matrix")


def read_sheet(file: InputFile) -> Sheet | list[str]:
    """A table about samples or genes, or labels without ids, which are in the order of the matrix."""
    return _read(file, "read_sheet")
