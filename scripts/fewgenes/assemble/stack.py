"""A dataset's files as one matrix, with all that they say of each sample."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from fewgenes.assemble.genes import annotate, tidy_genes
from fewgenes.assemble.join import join_sheets
from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.phrases import counted, listing
from fewgenes.readers import read_matrix, read_sheet, words
from fewgenes.readers.grid import Texts
from fewgenes.readers.input_file import InputFile
from fewgenes.readers.limits import enforce, enforce_shape
from fewgenes.readers.matrix import Matrix
from fewgenes.readers.sheet import Sheet
from fewgenes.readers.studies import Study
from fewgenes.readers.text import stem
from fewgenes.readers.words import repeats
from fewgenes.settings.dataset import TRAIT_KEYS, Source

FILE = "file"
"""The trait that names each sample's expression file, where there are several."""


def assemble(spec: Source, found: Findings, genes: Collection[str], study: Study | None) -> tuple[Matrix, Texts] | None:
    """The matrix, and the traits that `samples` gives. None if an expression file cannot be read."""
    sheets, labels = [], []
    for path in spec.samples:
        with found.collecting():
            content = read_sheet(InputFile(path, spec, found))
            if isinstance(content, Sheet):
                sheets.append(content)
            else:
                labels.append(content)
    complete = not found.texts("problem")
    named = {cell for sheet in sheets for _, cells in sheet.rows for cell in cells} - {""}
    # A column of the sheet may be named after a gene, as a mutation's is, and that gene is still a gene.
    elsewhere: dict[str, Any] = {key: "" for key in TRAIT_KEYS if getattr(spec, key) in named}
    elsewhere["covariates"] = [name for name in spec.covariates if name not in named]
    parts = [_tidy(study.name, study.read(), spec, found)] if study else []
    for path in spec.expression:
        with found.collecting():
            matrix = read_matrix(InputFile(path, spec.but(**elsewhere), found, genes, named))
            parts.append(_tidy(path, matrix, spec, found))
            enforce("`expression`", "values", sum(part.values.size for part in parts))
    if len(parts) < len(spec.expression):
        return None
    matrix = _stack(parts, spec, found)
    for path in spec.annotation:
        with found.collecting():
            table = read_sheet(InputFile(path, spec.but(samples_sheet=""), found))
            if not isinstance(table, Sheet):
                raise InputError(f"{path} (`annotation`) is a CLS file, not a table of genes.")
            matrix = annotate(matrix, table, found)
    traits: Texts = {}
    if complete:
        with found.collecting():
            traits |= join_sheets(matrix, sheets, spec, found) if sheets else {}
            traits |= {"class": _in_order(labels, parts, spec)} if labels else {}
    return matrix, traits


def _tidy(path: str, matrix: Matrix, spec: Source, found: Findings) -> Matrix:
    """Without the rows and columns that are neither samples nor genes."""
    enforce_shape(path, *matrix.values.shape)
    enforce(path, "characters in a name", max(map(len, (*matrix.genes, *matrix.samples))))
    found.note(
        "file_read", f"{path}: read {counted(len(matrix.samples), 'sample')} x {counted(len(matrix.genes), 'gene')}."
    )
    names = [words.without_bam(name) for name in matrix.samples]
    if len(names) == 1 and (not names[0] or words.MEASURE(names[0])):
        matrix = replace(matrix, samples=[stem(path)])
    elif names != matrix.samples and not repeats(names):
        found.note("bam_names", f"{path}: samples are named after their BAM files: {listing(names, 3)}.")
        matrix = replace(matrix, samples=names)
    keep = [
        not (words.SUMMARY(name) or name in spec.ignore) and bool(name or not np.isnan(values).all())
        for name, values in zip(matrix.samples, matrix.values, strict=True)
    ]
    if not all(keep):
        dropped = (name or "a blank" for name, kept in zip(matrix.samples, keep, strict=True) if not kept)
        found.note("not_samples", f"{path}: not samples, so dropped: {listing(dropped)}.")
        matrix = matrix.take(np.flatnonzero(keep).tolist())
    # A series matrix without values has given its own explanation.
    if not matrix.samples or not (matrix.genes or found.texts("problem")):
        raise InputError(f"{path} holds no expression values.")
    return tidy_genes(path, matrix, spec, found)


def _stack(parts: list[Matrix], spec: Source, found: Findings) -> Matrix:
    """The samples of all files, with the genes that all have."""
    if not parts:
        raise InputError("`expression` names no file.")
    first = parts[0]
    if len(parts) == 1:
        return first
    shared = set(first.genes).intersection(*(part.genes for part in parts))
    if not shared:
        raise InputError(f"No gene id is in all of {listing(spec.expression)}.")
    if lost := sorted(set().union(*(part.genes for part in parts)) - shared):
        found.warn("unshared_genes", f"Dropped {counted(len(lost), 'gene')} that not every file has: {listing(lost)}.")
    keep = [gene in shared for gene in first.genes]
    genes = list(compress(first.genes, keep))

    def aligned(part: Matrix) -> np.ndarray:
        if part.genes == genes:
            return part.values
        column = {gene: position for position, gene in enumerate(part.genes)}
        return part.values.take([column[gene] for gene in genes], axis=1)

    traits = {
        name: [cell for part in parts for cell in part.traits.get(name, [""] * len(part.samples))]
        for name in dict.fromkeys(name for part in parts for name in part.traits)
    }
    files = [stem(path) for path, part in zip(spec.expression, parts, strict=True) for _ in part.samples]
    samples = [sample for part in parts for sample in part.samples]
    if sum(part.samples[0] == "sample1" for part in parts) > 1:
        samples = [f"{file}:{sample}" for file, sample in zip(files, samples, strict=True)]
    enforce("`expression`", "samples", len(samples))
    values = np.concatenate([aligned(part) for part in parts])
    return Matrix(values, genes, list(compress(first.descriptions, keep)), samples, {FILE: files} | traits)


def _in_order(labels: list[list[str]], parts: list[Matrix], spec: Source) -> list[str]:
    """CLS files have no ids: there is one an expression file, or one for all."""
    given, needed = [len(part) for part in labels], [len(part.samples) for part in parts]
    if given not in (needed, [sum(needed)]):
        raise InputError(
            f"{listing(spec.samples)}: {listing(map(str, given))} labels for the "
            f"{listing(map(str, needed))} samples of {listing(spec.expression)}."
        )
    return [label for part in labels for label in part]
