"""Means and sums of squares, gene by gene. Each sum is taken about its first term, which keeps float32 precise."""

import numpy as np

from fewgenes.kernels.jit import kernel, step

ZERO = np.float32(0)


@step
def _centre(origin: np.ndarray, shift: np.float32, size: int, sums: np.ndarray, squares: np.ndarray) -> None:
    """From sums about `origin` to means, less `shift`, and sums of squares about them, in place."""
    share = np.float32(1 / size)
    for j in range(len(sums)):
        mean = sums[j] * share
        squares[j] = max(squares[j] - sums[j] * mean, ZERO)
        sums[j] = origin[j] - shift + mean


@kernel
def part_moments(x: np.ndarray, rows: np.ndarray, loading: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The means and the sums of squares of x[rows] less `loading`, where part p is starts[p] to starts[p + 1]."""
    moments = np.zeros((2, len(starts) - 1, x.shape[1]), np.float32)
    for part in range(len(starts) - 1):
        first, end, sums, squares = starts[part], starts[part + 1], moments[0, part], moments[1, part]
        origin = x[rows[first]]
        # Four rows at a time spare loads and stores. The first row adds nothing, so it fills up the last four.
        for a in range(first + 1, end, 4):
            b, c, d = a + 1 if a + 1 < end else first, a + 2 if a + 2 < end else first, a + 3 if a + 3 < end else first
            row_a, row_b, row_c, row_d = x[rows[a]], x[rows[b]], x[rows[c]], x[rows[d]]
            load_a, load_b = loading[a] - loading[first], loading[b] - loading[first]
            load_c, load_d = loading[c] - loading[first], loading[d] - loading[first]
            for j in range(len(origin)):
                p, q = row_a[j] - origin[j] - load_a, row_b[j] - origin[j] - load_b
                r, s = row_c[j] - origin[j] - load_c, row_d[j] - origin[j] - load_d
                sums[j] += (p + q) + (r + s)
                squares[j] += (p * p + q * q) + (r * r + s * s)
        _centre(origin, loading[first], end - first, sums, squares)
    return moments


@kernel
def merged_moments(moments: np.ndarray, sizes: np.ndarray, parts: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Those of each class k, whose `parts` are starts[k] to starts[k + 1], from the `moments` and `sizes` of all."""
    merged = np.zeros((2, len(starts) - 1, moments.shape[2]), np.float32)
    for k in range(len(starts) - 1):
        origin, sums, squares, total = moments[0, parts[starts[k]]], merged[0, k], merged[1, k], 0
        for part in parts[starts[k] : starts[k + 1]]:
            means, within, size = moments[0, part], moments[1, part], np.float32(sizes[part])
            total += sizes[part]
            for j in range(len(origin)):
                gap = means[j] - origin[j]
                sums[j] += size * gap
                squares[j] += within[j] + size * gap * gap
        _centre(origin, ZERO, total, sums, squares)
    return merged


@kernel
def weighted_residuals(
    x: np.ndarray,
    rows: np.ndarray,
    genes: np.ndarray,
    loading: np.ndarray,
    centres: np.ndarray,
    cells: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """(x[rows, genes] - loading - centres[cells]) weights, where all but `genes` and `centres` have a value a row."""
    residuals = np.empty((len(rows), len(genes)), np.float32)
    for i in range(len(rows)):
        values, row = x[rows[i]], residuals[i]
        for j in range(len(genes)):
            row[j] = values[np.uintp(genes[j])]
    for i in range(len(rows)):
        row, centre, load, weight = residuals[i], centres[cells[i]], loading[i], weights[i]
        for j in range(len(genes)):
            row[j] = (row[j] - load - centre[j]) * weight
    return residuals
