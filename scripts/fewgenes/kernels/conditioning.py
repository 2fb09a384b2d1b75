"""Take a chosen gene out of the others. Genes run along the last axis, so that the inner loops vectorise."""

import numpy as np

from fewgenes.kernels.jit import kernel, step


@kernel
def _products_with(gene: int, residuals: np.ndarray) -> np.ndarray:
    """residuals[:, gene] @ residuals. Four rows at a time spare loads and stores."""
    products, whole = np.zeros(residuals.shape[1], np.float32), len(residuals) // 4 * 4
    for i in range(0, whole, 4):
        a, b, c, d = residuals[i], residuals[i + 1], residuals[i + 2], residuals[i + 3]
        own_a, own_b, own_c, own_d = a[gene], b[gene], c[gene], d[gene]
        for j in range(len(products)):
            products[j] += (own_a * a[j] + own_b * b[j]) + (own_c * c[j] + own_d * d[j])
    for i in range(whole, len(residuals)):
        row, own = residuals[i], residuals[i, gene]
        for j in range(len(products)):
            products[j] += own * row[j]
    return products


@step
def _subtract_multiples(gene: int, rows: np.ndarray, slopes: np.ndarray) -> None:
    for row in range(len(rows)):
        own = rows[row, gene]
        for j in range(len(slopes)):
            rows[row, j] -= own * slopes[j]


@kernel
def regress_out(
    gene: int,
    residuals: np.ndarray,
    squares: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    free: np.ndarray,
    ridge: float,
    keep: float,
    tight: float,
) -> np.ndarray:
    """Regress `gene` out of the `free` genes, in place. `squares` are those of the residuals. Returns the slopes.

    A correlation is multiplied by `keep` unless it exceeds `tight`.
    """
    products, slopes, own = _products_with(gene, residuals), np.zeros(len(free), np.float32), squares[gene]
    for j in range(len(free)):
        if free[j]:
            r = products[j] / np.sqrt((squares[j] + ridge) * (own + ridge))
            r = 0.999 * r if abs(r) > tight else keep * r  # Rounding must not leave a variance of zero.
            slopes[j] = r * np.sqrt(variances[j] / variances[gene])
            variances[j] *= 1 - r * r
            squares[j] = max(squares[j] - slopes[j] * (2 * products[j] - slopes[j] * own), 0.0)
    _subtract_multiples(gene, residuals, slopes)
    _subtract_multiples(gene, means, slopes)
    return slopes


@kernel
def condition_on(
    chosen: np.ndarray,
    residuals: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    free: np.ndarray,
    slopes: np.ndarray,
    with_first: np.ndarray,
    stretch: np.ndarray,
    keep: float,
) -> None:
    """A portable panel's step, in place: the first gene is subtracted from the rest, and a later one regressed out.

    The last of `chosen` is the new gene, and its row of `slopes` is filled in. The covariance of two genes is `keep`
    times that of their residuals, plus the product of their `stretch`.
    """
    before, gene = len(chosen) - 1, chosen[-1]
    products, own = _products_with(gene, residuals), slopes[before]
    for j in range(len(own)):
        own[j] = keep * products[j] + stretch[gene] * stretch[j]
    if before == 0:
        half = (variances[gene] + stretch[gene] ** 2) / 2
        for j in range(len(own)):
            with_first[j] = own[j] - half
            variances[j] += stretch[j] ** 2 - 2 * with_first[j]  # Alone, a gene's stretch was no more than loading.
            own[j] = free[j]
        variances[gene] = np.inf
    else:
        for earlier in range(1, before):
            explained = slopes[earlier, gene] * variances[chosen[earlier]]
            for j in range(len(own)):
                own[j] -= explained * slopes[earlier, j]
        shared, share = with_first[gene], 1 / variances[gene]
        for j in range(len(own)):
            covariance = own[j] - with_first[j] - shared if free[j] else 0.0
            own[j] = covariance * share
            variances[j] -= own[j] * covariance
    _subtract_multiples(gene, means, own)
