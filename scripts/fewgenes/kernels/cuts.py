"""RankGene's six split measures, from one walk along each gene's sorted values.

Moving the cut past a sample changes one class count on each side, so every sum is updated, not recomputed.
The walk takes a block of genes in step, which turns each inner loop into vector code.
"""

import numpy as np

from fewgenes.kernels.jit import kernel


@kernel
def best_cuts(keys: np.ndarray, mask: int, totals: np.ndarray, xlogx: np.ndarray) -> np.ndarray:
    """Six measures x genes, each signed so that low is best, and infinite for a gene with no cut.

    keys[g] holds the bits of gene g's values in ascending order, with each sample's class in the bits of `mask`.
    totals counts the classes, in ascending order of size. xlogx[c] is c log2 c.
    The measures: entropy left after the cut, -twoing, Gini, sum minority, max minority, sum of variances.
    """
    genes, n = keys.shape
    cut = np.empty(genes, dtype=np.bool_)
    best = np.full((6, genes), np.inf)
    left = np.zeros((len(totals), genes), dtype=np.int32)
    counts = np.zeros((7, genes), dtype=np.int32)
    was_left, was_right, place_left, place_right = counts[0], counts[1], counts[2], counts[3]
    most_left, most_right, imbalance = counts[4], counts[5], counts[6]
    # Sums over the classes of c^2, c i and c i^2, where i is the place of count c in sorted order.
    sums = np.zeros((7, genes))
    squares_left, first_left, second_left = sums[0], sums[1], sums[2]
    squares_right, first_right, second_right, both_xlogx = sums[3], sums[4], sums[5], sums[6]
    for k in range(len(totals)):
        for g in range(genes):
            squares_right[g] += totals[k] ** 2
            first_right[g] += totals[k] * (k + 1)
            second_right[g] += totals[k] * (k + 1) ** 2
            both_xlogx[g] += xlogx[totals[k]]

    for s in range(n - 1):
        n_left, n_right = np.int32(s + 1), np.int32(n - s - 1)
        for g in range(genes):
            own = np.uintp(keys[g, s] & mask)
            cut[g] = keys[g, s] | mask != keys[g, s + 1] | mask
            here = np.uintp(left[own, g])
            there = np.uintp(totals[own] - left[own, g])
            both_xlogx[g] += xlogx[here + np.uintp(1)] - xlogx[here] + xlogx[there - np.uintp(1)] - xlogx[there]
            was_left[g], was_right[g] = here, there
            left[own, g] += 1
        for g in range(genes):
            place_left[g], place_right[g], most_right[g], imbalance[g] = 1, 0, 0, 0
        for k in range(len(totals)):
            row, total = left[k], totals[k]
            for g in range(genes):
                place_left[g] += np.int32(row[g] <= was_left[g])
                imbalance[g] += np.int32(abs(np.int32(row[g] * np.int32(n) - total * n_left)))
            for g in range(genes):
                place_right[g] += np.int32(np.int32(total - row[g]) < was_right[g])
                most_right[g] = max(most_right[g], np.int32(total - row[g]))
        for g in range(genes):
            most_left[g] = max(most_left[g], np.int32(was_left[g] + 1))
            squares_left[g] += 2.0 * was_left[g] + 1
            squares_right[g] -= 2.0 * was_right[g] - 1
        for g in range(genes):
            first_left[g] += place_left[g]
            second_left[g] += float(place_left[g]) ** 2
        for g in range(genes):
            first_right[g] -= place_right[g]
            second_right[g] -= float(place_right[g]) ** 2

        per_left, per_right, per_all = 1 / n_left, 1 / n_right, 1 / n
        sides, twoing_scale = xlogx[n_left] + xlogx[n_right], -per_left * per_right * per_all**2 / 4
        for g in range(genes):
            barred = 0.0 if cut[g] else np.inf
            best[0, g] = min(best[0, g], barred + (sides - both_xlogx[g]) * per_all)
            best[1, g] = min(best[1, g], barred + twoing_scale * float(imbalance[g]) ** 2)
        for g in range(genes):
            purity = squares_left[g] * per_left + squares_right[g] * per_right
            best[2, g] = min(best[2, g], 1 - purity * per_all if cut[g] else np.inf)
        for g in range(genes):
            barred = 0.0 if cut[g] else np.inf
            minority_left, minority_right = float(n_left) - most_left[g], float(n_right) - most_right[g]
            best[3, g] = min(best[3, g], barred + minority_left + minority_right)
            best[4, g] = min(best[4, g], barred + max(minority_left, minority_right))
        for g in range(genes):
            spread = second_left[g] - first_left[g] ** 2 * per_left + second_right[g] - first_right[g] ** 2 * per_right
            best[5, g] = min(best[5, g], spread if cut[g] else np.inf)
    return best
