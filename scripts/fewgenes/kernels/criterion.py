"""The expected error by which genes and sizes are chosen. Genes run along the last axis, to vectorise."""

import math

import numpy as np

from fewgenes.kernels.jit import kernel, step

STEPS = 64
"""ODDS has this many entries for each unit of Mahalanobis distance D, up to a distance of as many units."""
_ERRORS = np.array([math.erfc(place / STEPS / 8**0.5) / 2 for place in range(STEPS**2 + 2)])
ODDS = _ERRORS / (1 - _ERRORS)
"""The odds that Fisher's rule confuses two Gaussian classes: Phi(-D/2) / Phi(D/2)."""


@kernel
def add_distances(
    gene: int, distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray
) -> None:
    """Add one gene to the squared distance of each pair of classes, in place.

    A gene's variance within a class is its entry in `variances` times the class's in `ratios`.
    """
    own_means, own_ratios = means[:, gene].copy(), ratios[:, gene].copy()
    for a in range(len(means)):
        for b in range(len(means)):
            spread = (own_ratios[a] + own_ratios[b]) * variances[gene]
            distances[a, b] += 2 * (own_means[a] - own_means[b]) ** 2 / spread


@step
def _odds(distance: float) -> float:
    place = STEPS * distance if distance < STEPS else STEPS**2
    below = np.uint32(place)
    return ODDS[below] + (place - below) * (ODDS[below + np.uint32(1)] - ODDS[below])


@step
def _odds_by_gene(
    a: int, b: int, so_far: float, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray, odds: np.ndarray
) -> None:
    """The odds of confusing two classes, once each gene has added to their squared distance `so_far`."""
    for j in range(len(odds)):
        odds[j] = np.sqrt(
            so_far + 2 * (means[a, j] - means[b, j]) ** 2 / ((ratios[a, j] + ratios[b, j]) * variances[j])
        )
    for j in range(len(odds)):
        odds[j] = _odds(odds[j])


@kernel
def expected_errors(distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """For each gene, the mean over classes a of S / (1 + S), where S sums the ODDS of a against each b.

    The distances are those that `add_distances` would leave. With two classes this is Phi(-D/2), and with no
    distance at all it is chance, 1 - 1/K.
    """
    classes, genes = means.shape
    sums, odds, errors = np.zeros((classes, genes)), np.empty(genes), np.zeros(genes)
    for a in range(classes):
        for b in range(a + 1, classes):
            _odds_by_gene(a, b, distances[a, b], means, variances, ratios, odds)
            for j in range(genes):
                sums[a, j] += odds[j]
            for j in range(genes):
                sums[b, j] += odds[j]
        for j in range(genes):
            errors[j] += sums[a, j] / ((1 + sums[a, j]) * classes)
    return errors


@kernel
def best_gene(
    distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray, free: np.ndarray
) -> int:
    """The `free` gene that leaves the least expected error."""
    errors, best = expected_errors(distances, means, variances, ratios), -1
    for j in range(len(errors)):
        if free[j] and (best < 0 or errors[j] < errors[best]):
            best = j
    return best


@kernel
def rough_errors(
    distances: np.ndarray, means: np.ndarray, variances: np.ndarray, ratios: np.ndarray, rivals: np.ndarray
) -> np.ndarray:
    """`expected_errors`, if a gene cut all of a class's odds as it cuts those against its row of `rivals`."""
    classes, genes = means.shape
    odds, errors = np.empty(genes), np.zeros(genes)
    for a in range(classes):
        sums, whole, seen = np.zeros(genes), 0.0, 0.0
        for b in range(classes):
            whole += _odds(np.sqrt(distances[a, b])) if b != a else 0.0
        for b in rivals[a]:
            seen += _odds(np.sqrt(distances[a, b]))
            _odds_by_gene(a, b, distances[a, b], means, variances, ratios, odds)
            for j in range(genes):
                sums[j] += odds[j]
        for j in range(genes):
            errors[j] += sums[j] / ((seen / whole + sums[j]) * classes)
    return errors


@kernel
def chances_by_size(
    left: np.ndarray, y: np.ndarray, means: np.ndarray, pulls: np.ndarray, spill: np.ndarray
) -> np.ndarray:
    """Sizes x samples: the chance that a sample's own class `y` beats its closest rival, under normal noise.

    Each gene adds (left - means / 2) pulls to the classes' scores. To the variance of the gap between two classes, it
    adds twice the product of their gaps in `pulls` and in `spill`. All but `y` have a row a gene.
    """
    classes = means.shape[1]
    scores, variances, chances = np.zeros((len(y), classes)), np.zeros((classes, classes)), np.empty(left.shape)
    precisions = np.empty((classes, classes))
    for gene in range(len(left)):
        for a in range(classes):
            for b in range(classes):
                variances[a, b] += 2 * (pulls[gene, a] - pulls[gene, b]) * (spill[gene, a] - spill[gene, b])
                precisions[a, b] = 1 / np.sqrt(max(variances[a, b], 0.0) + 1e-12)
        for i in range(len(y)):
            for k in range(classes):
                scores[i, k] += (left[gene, i] - means[gene, k] / 2) * pulls[gene, k]
            least = np.inf
            for k in range(classes):
                if k != y[i]:
                    least = min(least, (scores[i, y[i]] - scores[i, k]) * precisions[y[i], k])
            chances[gene, i] = math.erfc(-least / np.sqrt(2)) / 2
    return chances
