"""Sequential minimal optimisation, for the problems that have too many free weights for pivoting.

This is libsvm's algorithm, with its second-order choice of the pair and its stopping rule. Whether a weight can rise
or fall is the sign of its tag (see lanes.py), in place of a branch.
"""

import numpy as np

from fewgenes.kernels.jit import step
from fewgenes.kernels.lanes import (
    WIDTH,
    Lanes,
    best_tagged,
    largest,
    load,
    maximum,
    multiply_add,
    rank_of_ratio_to_root,
    splat,
    store,
    tags_from,
    unless_barred,
    winner,
)
from fewgenes.kernels.rbf import TOLERANCE, ZERO, Problems, State, fill_row

TURNS = 4


@step
def take_over(problems: Problems, state: State, p: int) -> None:
    """Go on from a problem's weights as they are."""
    zero, best, origin = splat(0), splat(0), splat(state.intercept[p] - TOLERANCE)
    for column in range(0, problems.trained, WIDTH):
        weights, bounds = load(state.weights, p, column), load(problems.bounds, p, column)
        can_rise = tags_from(column, maximum(bounds, zero) - weights)
        store(state.can_rise, p, column, can_rise)
        store(state.can_fall, p, column, tags_from(column, maximum(zero - bounds, zero) + weights))
        best = best_tagged(best, load(state.gradient, p, column) - origin, can_rise, problems.tag_mask)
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
    is_barred = (state.can_rise[p, i] | state.can_fall[p, j]) < 0
    drop = ZERO if is_barred else state.gradient[p, i] - state.gradient[p, j]
    if drop < state.tolerance[p]:
        measure(problems, state, p)
        if state.gap[p] < state.tolerance[p] or drop <= 0:
            return False
    if not state.filled[j]:
        fill_row(problems, state, size, j)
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
                fill_row(problems, state, size, i)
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
