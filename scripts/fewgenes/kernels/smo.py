"""Sequential minimal optimisation of many small RBF SVMs that share one kernel matrix.

This is libsvm's algorithm (second-order choice of the pair, the same stopping rule) in terms that vectorise:

- weights[s] is y[s] alpha[s], and lies between 0 and bounds[s] = y[s] C. A sample outside a problem's training
  set has a bound of 0, so every fold and class uses the same columns.
- The weights sum to 0, so 1 - K can stand in for -K. It keeps its precision in float32 where K is near 1.
- gradient[t] = y[t] - sum of weights[s] K(s, t), so a held-out sample's decision value is just
  intercept - gradient[t].
- Whether a weight can rise or fall is the sign of its tag (see lanes.py), in place of a branch.
"""

from typing import NamedTuple

import numpy as np

from fewgenes.kernels.jit import lean_kernel, step
from fewgenes.kernels.lanes import (
    WIDTH,
    Lanes,
    best_tagged,
    largest,
    load,
    maximum,
    multiply_add,
    nearest_whole,
    rank_of_ratio_to_root,
    splat,
    store,
    tags_from,
    two_to_the,
    unless_barred,
    winner,
)

TOLERANCE = np.float32(1e-3)
BIG = np.float32(1e15)
ZERO = np.float32(0)
TURNS = 4


class Problems(NamedTuple):
    """Two-class problems over the same samples. Matrices have a column a sample, padded to WIDTH."""

    x: np.ndarray
    """Genes x samples, times sqrt(gamma). Samples that no problem trains on come last."""
    bounds: np.ndarray
    """Problems x samples: y C."""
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
def one_minus_exp(x: Lanes) -> Lanes:
    """1 - exp(-x) for x >= 0, to float32's relative precision."""
    x = maximum(splat(0) - x, splat(-80))
    whole = nearest_whole(x * splat(1.4426950408889634))
    rest = multiply_add(whole, splat(-0.6931471805599453), x)
    series = multiply_add(rest, splat(1 / 720), splat(1 / 120))
    series = multiply_add(rest, series, splat(1 / 24))
    series = multiply_add(rest, series, splat(1 / 6))
    series = multiply_add(rest, series, splat(1 / 2))
    scale = two_to_the(whole)
    return (splat(1) - scale) - scale * multiply_add(rest * rest, series, rest)


@step
def fill_row(state: State, size: int, i: int) -> None:
    panel, unlike = state.panel, state.unlike
    for column in range(0, panel.shape[1], WIDTH):
        distance = splat(0)
        for gene in range(size):
            difference = load(panel, gene, column) - splat(panel[gene, i])
            distance = multiply_add(difference, difference, distance)
        store(unlike, i, column, distance)
    for column in range(0, panel.shape[1], WIDTH):
        store(unlike, i, column, one_minus_exp(load(unlike, i, column)))
    state.filled[i] = True


@step
def choose_panel(problems: Problems, state: State, genes: np.ndarray) -> int:
    """Switch to the genes of a mask, and return how many they are."""
    size = 0
    for gene in range(len(genes)):
        if genes[gene]:
            for column in range(0, problems.x.shape[1], WIDTH):
                store(state.panel, size, column, load(problems.x, gene, column))
            size += 1
    for i in range(len(state.filled)):
        state.filled[i] = False
    return size


@step
def restart(problems: Problems, state: State, p: int) -> None:
    """Set all of a problem's weights to 0."""
    zero, best = splat(0), splat(0)
    for column in range(0, problems.x.shape[1], WIDTH):
        signed = load(problems.bounds, p, column) * splat(BIG)
        y = maximum(zero - maximum(zero - signed, splat(-1)), splat(-1))
        store(state.weights, p, column, zero)
        store(state.gradient, p, column, y)
        store(state.can_rise, p, column, tags_from(column, y))
        store(state.can_fall, p, column, tags_from(column, zero - y))
        best = best_tagged(best, y, tags_from(column, y), problems.tag_mask)
    state.rising[p] = winner(best, problems.tag_mask)


@step
def choose_falling(problems: Problems, state: State, p: int, i: int) -> int:
    """The partner whose step gains most: the highest (gradient[i] - gradient[j]) / sqrt(1 - K(i, j))."""
    top, best = splat(state.gradient[p, i]), splat(0)
    for column in range(0, problems.trained, WIDTH):
        gain = rank_of_ratio_to_root(top - load(state.gradient, p, column), load(state.unlike, i, column))
        best = best_tagged(best, gain, load(state.can_fall, p, column), problems.tag_mask)
    return winner(best, problems.tag_mask)


@step
def measure(problems: Problems, state: State, p: int) -> None:
    """The gap and the intercept, from the extreme gradients of the weights that can rise and fall."""
    highs, lows = splat(-np.inf), splat(-np.inf)
    for column in range(0, problems.trained, WIDTH):
        gradient = load(state.gradient, p, column)
        highs = maximum(highs, unless_barred(gradient, load(state.can_rise, p, column)))
        lows = maximum(lows, unless_barred(splat(0) - gradient, load(state.can_fall, p, column)))
    high, low = largest(highs), -largest(lows)
    state.gap[p] = high - low
    state.intercept[p] = (high + low) * np.float32(0.5)


@step
def set_weight(state: State, p: int, i: int, weight: np.float32, bound: np.float32) -> None:
    state.weights[p, i] = weight
    state.can_rise[p, i] = np.int32(i) | np.int32(weight >= max(bound, ZERO)) << 31
    state.can_fall[p, i] = np.int32(i) | np.int32(weight <= min(bound, ZERO)) << 31


@step
def shift_gradient(state: State, p: int, i: int, j: int, amount: Lanes, column: int) -> Lanes:
    difference = load(state.unlike, i, column) - load(state.unlike, j, column)
    moved = multiply_add(amount, difference, load(state.gradient, p, column))
    store(state.gradient, p, column, moved)
    return moved


@step
def move(problems: Problems, state: State, p: int, i: int, j: int, drop: np.float32) -> None:
    """Shift weight from sample j to sample i, and find the next sample to rise in the same pass."""
    weight_i, bound_i, unlike = state.weights[p, i], problems.bounds[p, i], state.unlike[i, j]
    weight_j, bound_j = state.weights[p, j], problems.bounds[p, j]
    ceiling, floor = max(bound_i, ZERO), min(bound_j, ZERO)
    amount = min(drop / max(unlike + unlike, np.float32(1e-12)), min(ceiling - weight_i, weight_j - floor))
    set_weight(state, p, i, ceiling if amount >= ceiling - weight_i else weight_i + amount, bound_i)
    set_weight(state, p, j, floor if amount >= weight_j - floor else weight_j - amount, bound_j)
    # j can now rise. Measured from just under its gradient, the contenders are positive, and so small that
    # they lose little to the tags in their low bits.
    origin, best = splat(state.gradient[p, j] + amount * unlike - TOLERANCE), splat(0)
    for column in range(0, problems.trained, WIDTH):
        moved = shift_gradient(state, p, i, j, splat(amount), column)
        best = best_tagged(best, moved - origin, load(state.can_rise, p, column), problems.tag_mask)
    for column in range(problems.trained, state.gradient.shape[1], WIDTH):
        shift_gradient(state, p, i, j, splat(amount), column)
    state.rising[p] = winner(best, problems.tag_mask)


@step
def advance(problems: Problems, state: State, size: int, p: int) -> bool:
    """Take a step with the chosen pair. False if the problem has met its tolerance, or cannot gain."""
    i, j = state.rising[p], state.falling[p]
    drop = state.gradient[p, i] - state.gradient[p, j] if state.can_fall[p, j] >= 0 else ZERO
    if drop < state.tolerance[p]:
        measure(problems, state, p)
        if state.gap[p] < state.tolerance[p] or drop <= 0:
            return False
    if not state.filled[j]:
        fill_row(state, size, j)
    move(problems, state, p, i, j, drop)
    return True


@step
def solve(problems: Problems, state: State, size: int, queued: int) -> None:
    """Bring the first `queued` problems of the queue to their tolerances.

    A few take turns, because a step is one long chain of dependent operations: the processor overlaps them.
    """
    queue = state.queue
    for _ in range(queued * (10_000 + 1_000 * problems.trained)):  # Rounding can stall a degenerate problem.
        turns = min(queued, TURNS)
        for slot in range(turns):
            p = queue[slot]
            i = state.rising[p]
            if not state.filled[i]:
                fill_row(state, size, i)
            state.falling[p] = choose_falling(problems, state, p, i)
        for slot in range(turns):
            place = np.uintp(turns - 1 - slot)
            if not advance(problems, state, size, queue[place]):
                queued -= 1
                queue[place] = queue[np.uintp(queued)]
        if queued == 0:
            return
    for slot in range(queued):
        measure(problems, state, queue[slot])


@lean_kernel
def train(problems: Problems, state: State, genes: np.ndarray) -> None:
    """Solve every problem in full on the genes of a mask."""
    for p in range(len(problems.bounds)):
        restart(problems, state, p)
        state.tolerance[p] = TOLERANCE
        state.queue[p] = p
    solve(problems, state, choose_panel(problems, state, genes), len(problems.bounds))
