"""The loops of forward selection. Genes run along the last axis, so that the inner loops vectorise."""

import numpy as np
from scipy.special import ndtr

from fewgenes.kernels.jit import kernel

STEPS = 64
"""ODDS has this many entries for each unit of Mahalanobis distance D, up to a distance of as many units."""
_HALVES = np.arange(STEPS**2 + 2) / STEPS / 2
ODDS = ndtr(-_HALVES) / ndtr(_HALVES)
"""The odds that Fisher's rule confuses two Gaussian classes: Phi(-D/2) / Phi(D/2)."""


@kernel
def class_moments(x: np.ndarray, rows: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each class's means, and its sums of squares about them. `y` holds the classes of `rows`."""
    moments = np.zeros((2, len(counts), x.shape[1]))
    for i in range(len(rows)):
        values, sums = x[rows[i]], moments[0, y[i]]
        for j in range(len(values)):
            sums[j] += values[j]
    for k in range(len(counts)):
        for j in range(x.shape[1]):
            moments[0, k, j] /= counts[k]
    for i in range(len(rows)):
        values, means, squares = x[rows[i]], moments[0, y[i]], moments[1, y[i]]
        for j in range(len(values)):
            squares[j] += (values[j] - means[j]) ** 2
    return moments


@kernel
def merged_moments(
    moments: np.ndarray, sizes: np.ndarray, parts: np.ndarray, y: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """`class_moments` of the union of some `parts`, from the `moments` and `sizes` of all. `y` holds their classes."""
    merged = np.zeros((2, len(counts), moments.shape[2]))
    for i in range(len(parts)):
        own, sums, size = moments[0, parts[i]], merged[0, y[i]], sizes[parts[i]]
        for j in range(len(own)):
            sums[j] += size * own[j]
    for k in range(len(counts)):
        for j in range(merged.shape[2]):
            merged[0, k, j] /= counts[k]
    for i in range(len(parts)):
        own, within, size = moments[0, parts[i]], moments[1, parts[i]], sizes[parts[i]]
        means, squares = merged[0, y[i]], merged[1, y[i]]
        for j in range(len(own)):
            squares[j] += within[j] + size * (own[j] - means[j]) ** 2
    return merged


@kernel
def separation(mean_a: float, mean_b: float, variance_a: float, variance_b: float) -> float:
    """The squared distance between two classes on one gene, in units of their mean variance."""
    return 2 * (mean_a - mean_b) ** 2 / (variance_a + variance_b)


@kernel
def separations(a: int, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Each gene's `separation` of class `a` from each later class."""
    gains = np.zeros((len(means) - a - 1, means.shape[1]), np.float32)
    for b in range(a + 1, len(means)):
        row = gains[b - a - 1]
        for j in range(len(row)):
            row[j] = separation(means[a, j], means[b, j], variances[a, j], variances[b, j])
    return gains


@kernel
def add_distances(
    gene: int, distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray
) -> None:
    """Add one gene's `separation` of each pair of classes to their squared distance, in place.

    A gene's variance within a class is its entry in `variances` times the class's in `ratios`.
    """
    for a in range(len(means)):
        for b in range(a + 1, len(means)):
            gain = separation(means[a, gene], means[b, gene], ratios[a, gene], ratios[b, gene])
            distances[a, b] += gain / variances[gene]


@kernel
def expected_errors(distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """For each gene, the mean over classes a of S / (1 + S), where S sums the ODDS of a against each b.

    The distances are those that `add_distances` would leave. With two classes this is Phi(-D/2), and with no
    distance at all it is chance, 1 - 1/K.
    """
    classes, genes = means.shape
    sums, places, errors = np.zeros((classes, genes)), np.zeros(genes), np.zeros(genes)
    for a in range(classes):
        for b in range(a + 1, classes):
            so_far = distances[a, b]
            for j in range(genes):
                gain = separation(means[a, j], means[b, j], ratios[a, j], ratios[b, j])
                places[j] = STEPS * np.sqrt(so_far + gain / variances[j])
            for j in range(genes):
                place = places[j] if places[j] < STEPS**2 else STEPS**2
                below = np.uint32(place)
                odds = ODDS[below] + (place - below) * (ODDS[below + np.uint32(1)] - ODDS[below])
                sums[a, j] += odds
                sums[b, j] += odds
        for j in range(genes):
            errors[j] += sums[a, j] / (1 + sums[a, j]) / classes
    return errors


@kernel
def regress_out(
    gene: int,
    residuals: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    free: np.ndarray,
    ridge: float,
    keep: float,
    tight: float,
) -> np.ndarray:
    """Regress `gene` out of the `free` genes' residuals, means and variances, in place. Returns the slopes.

    A correlation is multiplied by `keep` unless it exceeds `tight`.
    """
    genes = len(free)
    products, squares = np.zeros(genes, np.float32), np.zeros(genes, np.float32)
    for i in range(len(residuals)):
        row, own = residuals[i], residuals[i, gene]
        for j in range(genes):
            products[j] += own * row[j]
            squares[j] += row[j] * row[j]
    slopes = np.zeros(genes, np.float32)
    for j in range(genes):
        if free[j]:
            r = products[j] / np.sqrt((squares[j] + ridge) * (squares[gene] + ridge))
            r = 0.999 * r if abs(r) > tight else keep * r  # Rounding must not leave a variance of zero.
            slopes[j] = r * np.sqrt(variances[j] / variances[gene])
            variances[j] *= 1 - r * r
    for i in range(len(residuals)):
        row, own = residuals[i], residuals[i, gene]
        for j in range(genes):
            row[j] -= own * slopes[j]
    for k in range(len(means)):
        mean = means[k, gene]
        for j in range(genes):
            means[k, j] -= mean * slopes[j]
    return slopes
