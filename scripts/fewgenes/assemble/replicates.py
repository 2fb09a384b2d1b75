"""Technical replicates of qPCR, as one value for each sample and target."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fewgenes.assemble.scale import looks_like_ct
from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.phrases import as_yaml, counted, listing
from fewgenes.readers.limits import enforce, enforce_shape
from fewgenes.readers.matrix import Matrix, mean_detected, with_non_detects
from fewgenes.readers.words import repeats
from fewgenes.settings.dataset import Source


def average_wide(place: str, matrix: Matrix, spec: Source, found: Findings) -> Matrix:
    """In a table of Ct, samples of one name are wells of one sample, unless they are described differently."""
    if matrix.scale or not (repeats(matrix.samples) or repeats(matrix.genes)):
        return matrix
    if not (spec.scale == "ct" or (spec.scale == "auto" and looks_like_ct(matrix.values))):
        return matrix
    matrix = replace(matrix, values=with_non_detects(matrix.values))
    labels = [cells for name, cells in matrix.traits.items() if name in spec.traits or len(set(cells)) < len(cells)]
    if not repeats(matrix.samples) or "" in matrix.samples:
        return matrix
    if len(set(zip(matrix.samples, *labels, strict=True))) > len(set(matrix.samples)):
        return matrix
    found.note("replicates", f"{place}: averaged the replicate wells of {listing(repeats(matrix.samples))}.")
    return _average(matrix)


def join_plates(place: str, plates: list[Matrix], spec: Source) -> Matrix:
    """Exports with a row for each well, of which each may hold some of the samples or some of the targets."""
    targets = dict.fromkeys(gene for plate in plates for gene in plate.genes)
    columns = {gene: column for column, gene in enumerate(targets)}
    samples = [sample for plate in plates for sample in plate.samples]
    enforce_shape(place, len(set(samples)), len(columns))
    enforce(place, "values", len(samples) * len(columns))
    values, start = np.full((len(samples), len(columns)), np.nan, np.float32), 0
    for plate in plates:
        values[start : (start := start + len(plate.samples)), [columns[gene] for gene in plate.genes]] = plate.values
    traits = Matrix.traits_of(plates)
    wells = replace(plates[0], values=values, genes=list(columns), samples=samples, traits=traits)
    matrix = _average(replace(wells, descriptions=[""] * len(columns)))
    gaps = np.isnan(matrix.values)
    gaps[np.isin(matrix.samples, spec.ignore)] = gaps[:, np.isin(matrix.genes, spec.ignore)] = False
    if gaps.any():
        rows, genes = np.nonzero(gaps)
        pairs = [
            f"{matrix.genes[gene]} in {matrix.samples[row]}" for row, gene in zip(rows[:5], genes[:5], strict=True)
        ]
        fewer = min({matrix.samples[row] for row in set(rows)}, {matrix.genes[gene] for gene in set(genes)}, key=len)
        raise InputError(
            f"{place}: no usable well for {counted(len(rows), 'pair')} of sample and target, such as {listing(pairs)}. "
            "What was not measured is no non-detect. Add the wells, correct the names, or set "
            f"`ignore: [{listing(map(as_yaml, sorted(fewer)), 30)}]`."
        )
    return matrix


def _average(matrix: Matrix) -> Matrix:
    rows = defaultdict(list)
    for row, sample in enumerate(matrix.samples):
        rows[sample].append(row)
    values = np.array([mean_detected(matrix.values[shared].T) for shared in rows.values()], np.float32)
    return replace(matrix.take([shared[0] for shared in rows.values()]), values=values)
