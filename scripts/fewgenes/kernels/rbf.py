"""Many small RBF SVMs that share one kernel matrix, in the terms that both solvers use.

- weights[s] is y[s] alpha[s], and lies between 0 and bounds[s] = y[s] C. A sample outside a problem's training
  set has a bound of 0, so every fold and class uses the same columns.
- The weights sum to 0, so 1 - K can stand in for -K. It keeps its precision in float32 where K is near 1.
- gradient[t] = y[t] - sum of weights[s] K(s, t), so a held-out sample's decision value is just
  intercept - gradient[t].
"""

from typing import NamedTuple

import numpy as np

from fewgenes.kernels.jit import step
from fewgenes.kernels.lanes import WIDTH, Lanes, load, maximum, multiply_add, nearest_whole, splat, store, two_to_the

TOLERANCE = np.float32(1e-3)
BIG = np.float32(1e15)
ZERO = np.float32(0)


class Problems(NamedTuple):
    """Two-class problems over the same samples. Matrices have a column a sample, padded to WIDTH."""

    x: np.ndarray
    """Genes x samples, scaled so that K = 2^-(distance^2). Samples that no problem trains on come last."""
    bounds: np.ndarray
    """Problems x samples: y C."""
    signs: np.ndarray
    """y, or 0 outside the training set."""
    trained: int
    """The number of leading columns that hold every training sample, a multiple of WIDTH."""
    tag_mask: np.int32
    """Enough low bits to number those columns."""


class State(NamedTuple):
    """One thread's working memory. Each array from `weights` on has a row, or a value, a problem."""

    panel: np.ndarray
    """The rows of x that are in use."""
    unlike: np.ndarray
    """1 - K, a row filled in only when a sample is first chosen."""
    filled: np.ndarray
    weights: np.ndarray
    gradient: np.ndarray
    can_rise: np.ndarray
    can_fall: np.ndarray
    rising: np.ndarray
    """The sample whose weight rises next."""
    falling: np.ndarray
    tolerance: np.ndarray
    gap: np.ndarray
    """How far the problem is from its optimality conditions."""
    intercept: np.ndarray
    queue: np.ndarray


@step
def one_minus_half_to_the(x: Lanes) -> Lanes:
    """1 - 2^-x for x >= 0, to float32's relative precision. The polynomial is a fit to (2^r - 1) / r."""
    x = maximum(splat(0) - x, splat(-120))
    whole = nearest_whole(x)
    rest = x - whole
    series = multiply_add(rest, splat(0.000153952611), splat(0.00133907097))
    series = multiply_add(rest, series, splat(0.00961826324))
    series = multiply_add(rest, series, splat(0.055503575))
    series = multiply_add(rest, series, splat(0.240226496))
    series = multiply_add(rest, series, splat(0.693147188))
    scale = two_to_the(whole)
    return (splat(1) - scale) - scale * (rest * series)


@step
def add_square_gap(x: np.ndarray, gene: int, own: Lanes, column: int, distances: Lanes) -> Lanes:
    gap = own - load(x, gene, column)
    return multiply_add(gap, gap, distances)


@step
def fill_row(problems: Problems, state: State, size: int, i: int) -> None:
    """Four genes at a time. The last row of x is zeros, and fills up the last four."""
    x, unlike, panel = problems.x, state.unlike, state.panel
    for column in range(0, x.shape[1], WIDTH):
        store(unlike, i, column, splat(0))
    for place in range(np.uintp(0), np.uintp(size), np.uintp(4)):
        a, b, c, d = panel[place], panel[place + np.uintp(1)], panel[place + np.uintp(2)], panel[place + np.uintp(3)]
        own_a, own_b, own_c, own_d = splat(x[a, i]), splat(x[b, i]), splat(x[c, i]), splat(x[d, i])
        for column in range(0, x.shape[1], WIDTH):
            distances = add_square_gap(
                x, b, own_b, column, add_square_gap(x, a, own_a, column, load(unlike, i, column))
            )
            store(
                unlike, i, column, add_square_gap(x, d, own_d, column, add_square_gap(x, c, own_c, column, distances))
            )
    for column in range(0, x.shape[1], WIDTH):
        store(unlike, i, column, one_minus_half_to_the(load(unlike, i, column)))
    state.filled[i] = True


@step
def choose_panel(state: State, genes: np.ndarray) -> int:
    """Switch to the genes of a mask, and return how many they are."""
    size = 0
    for gene in range(len(genes)):
        state.panel[size] = gene
        size += genes[gene]
    state.panel[size] = state.panel[size + 1] = state.panel[size + 2] = len(genes)
    for i in range(len(state.filled)):
        state.filled[i] = False
    return size
