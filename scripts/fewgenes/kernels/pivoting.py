"""An active-set solver, which takes a tenth of SMO's steps where few weights lie strictly between their bounds.

Those free weights all have the same gradient, which is the intercept. In each round, the bound weight that is furthest
from its optimality condition enters. It moves, and the free ones with it so that their gradients stay equal, until its
own gradient meets theirs. A weight that reaches a bound on the way stops there and is no longer free.

The moves follow from the inverse of [[0, 1], [1, K]] over the free samples, which is updated as they come and go. Each
has a slot, and slot 0 is the intercept's.
"""

from typing import NamedTuple

import numpy as np

from fewgenes.kernels.jit import step
from fewgenes.kernels.lanes import (
    WIDE_WIDTH,
    WIDTH,
    best_tagged,
    load,
    lowest_bit,
    multiply_add,
    open_tags,
    outside,
    splat,
    store,
    wide_splat,
    winner,
)
from fewgenes.kernels.rbf import TOLERANCE, Problems, State, fill_row

SLOTS = 48
WEIGHT, LOW, HIGH, PULL, MOVED, SPARE = range(6)
"""The rows of `by_slot`. As the entering weight rises by 1, each weight falls by its PULL."""


class Basis(NamedTuple):
    """One thread's working memory. The float64 is needed: K is close to singular."""

    inverse: np.ndarray
    by_slot: np.ndarray
    samples: np.ndarray
    vacant: np.ndarray
    """A stack of slots."""
    ways: np.ndarray
    """One row: 1 for a sample whose weight is bound and can rise, -1 if it can fall, and otherwise 0."""


@step
def occupy(problems: Problems, state: State, basis: Basis, size: int, p: int, slot: int, i: int) -> None:
    if not state.filled[i]:
        fill_row(problems, state, size, i)
    basis.samples[slot], basis.ways[0, i], basis.by_slot[WEIGHT, slot] = i, 0, state.weights[p, i]
    basis.by_slot[LOW, slot], basis.by_slot[HIGH, slot] = min(problems.bounds[p, i], 0), max(problems.bounds[p, i], 0)


@step
def free_alone(basis: Basis, slot: int, top: int, intercept: float) -> None:
    """Make this slot's weight the only free one."""
    for row in range(top):
        for column in range(0, SLOTS, WIDE_WIDTH):
            store(basis.inverse, row, column, wide_splat(0))
    basis.inverse[0, slot] = basis.inverse[slot, 0] = 1
    basis.by_slot[WEIGHT, 0] = intercept


@step
def clear(problems: Problems, state: State, p: int) -> None:
    for column in range(0, problems.x.shape[1], WIDTH):
        store(state.weights, p, column, splat(0))
        store(state.gradient, p, column, load(problems.signs, p, column))
    state.intercept[p] = 0


@step
def begin(problems: Problems, state: State, basis: Basis, size: int, p: int) -> int:
    """Free any one weight. Returns the nearest sample of the other class, which is likely to be a support vector."""
    clear(problems, state, p)
    for column in range(0, problems.trained, WIDTH):
        store(basis.ways, 0, column, load(problems.signs, p, column))
    for column in range(0, SLOTS, WIDE_WIDTH):
        store(basis.by_slot, LOW, column, wide_splat(-np.inf))
        store(basis.by_slot, HIGH, column, wide_splat(np.inf))
        store(basis.by_slot, WEIGHT, column, wide_splat(0))
        store(basis.by_slot, MOVED, column, wide_splat(0))
    first = 0
    while not problems.signs[p, first]:
        first += 1
    occupy(problems, state, basis, size, p, 1, np.uintp(first))
    free_alone(basis, 1, 2, problems.signs[p, first])
    other, best = splat(-problems.signs[p, first]), splat(0)
    for column in range(0, problems.trained, WIDTH):
        nearness = (splat(2) - load(state.unlike, first, column)) * load(basis.ways, 0, column) * other
        best = best_tagged(best, nearness, open_tags(column), problems.tag_mask)
    return winner(best, problems.tag_mask)


@step
def most_violated(problems: Problems, state: State, basis: Basis, p: int) -> int:
    intercept, best = splat(basis.by_slot[WEIGHT, 0]), splat(0)
    for column in range(0, problems.trained, WIDTH):
        violations = (load(state.gradient, p, column) - intercept) * load(basis.ways, 0, column)
        best = best_tagged(best, violations, open_tags(column), problems.tag_mask)
    return winner(best, problems.tag_mask)


@step
def find_pulls(state: State, basis: Basis, slot: int, top: int) -> float:
    """For the sample that enters this slot. Returns how fast its gradient then closes on the intercept."""
    i = basis.samples[slot]
    for column in range(0, top, WIDE_WIDTH):
        pulls = load(basis.inverse, 0, column)
        for row in range(np.uintp(1), np.uintp(top)):
            pulls = multiply_add(
                wide_splat(-state.unlike[i, basis.samples[row]]), load(basis.inverse, row, column), pulls
            )
        store(basis.by_slot, PULL, column, pulls)
    curvature = -basis.by_slot[PULL, 0]
    for row in range(np.uintp(1), np.uintp(top)):
        curvature += state.unlike[i, basis.samples[row]] * basis.by_slot[PULL, row]
    basis.by_slot[PULL, slot] = -1
    return max(curvature, 1e-12)


@step
def first_to_stop(basis: Basis, rise: float, top: int) -> tuple[np.uintp, float]:
    """The first slot to reach a bound if the entering weight rose by so much, and the rise until then. Else slot 0."""
    table, passing, first = basis.by_slot, np.uintp(0), np.uintp(0)
    for column in range(0, top, WIDE_WIDTH):
        after = multiply_add(wide_splat(-rise), load(table, PULL, column), load(table, WEIGHT, column))
        passing |= outside(after, load(table, LOW, column), load(table, HIGH, column)) << np.uintp(column)
    least = rise
    while passing:
        slot = lowest_bit(passing)
        passing &= passing - np.uintp(1)
        bound = table[LOW, slot] if rise * table[PULL, slot] > 0 else table[HIGH, slot]
        own = (table[WEIGHT, slot] - bound) / table[PULL, slot]
        first, least = (slot, own) if abs(own) <= abs(least) else (first, least)
    return first, least


@step
def add_multiple(target: np.ndarray, row: int, factor: float, basis: Basis, source: int, top: int) -> None:
    """Of a row of `by_slot`."""
    for column in range(0, top, WIDE_WIDTH):
        store(
            target,
            row,
            column,
            multiply_add(wide_splat(factor), load(basis.by_slot, source, column), load(target, row, column)),
        )


@step
def add_square(basis: Basis, factor: float, source: int, top: int) -> None:
    """Add a multiple of the outer product of a row of `by_slot` with itself to the inverse."""
    for column in range(0, top, WIDE_WIDTH):
        scaled = wide_splat(factor) * load(basis.by_slot, source, column)
        for row in range(np.uintp(top)):
            store(
                basis.inverse,
                row,
                column,
                multiply_add(wide_splat(basis.by_slot[source, row]), scaled, load(basis.inverse, row, column)),
            )


@step
def sweep_out(basis: Basis, slot: int, top: int) -> float:
    """Take a slot out of the inverse and the pulls. Returns what that adds to the curvature."""
    for column in range(0, top, WIDE_WIDTH):
        store(basis.by_slot, SPARE, column, load(basis.inverse, slot, column))
    scale, pull = 1 / basis.inverse[slot, slot], basis.by_slot[PULL, slot]
    add_multiple(basis.by_slot, PULL, -pull * scale, basis, SPARE, top)
    add_square(basis, -scale, SPARE, top)
    return pull * pull * scale


@step
def follow_moves(state: State, basis: Basis, p: int, top: int) -> None:
    """Bring the gradient up to date, for four slots at a time."""
    unlike, samples, table = state.unlike, basis.samples, basis.by_slot
    table[MOVED, 0] = 0
    for slot in range(np.uintp(0), np.uintp(top), np.uintp(4)):
        a, b, c, d = slot, slot + np.uintp(1), slot + np.uintp(2), slot + np.uintp(3)
        by_a, by_b = splat(table[MOVED, a]), splat(table[MOVED, b])
        by_c, by_d = splat(table[MOVED, c]), splat(table[MOVED, d])
        a, b, c, d = samples[a], samples[b], samples[c], samples[d]
        for column in range(0, unlike.shape[1], WIDTH):
            one = multiply_add(by_a, load(unlike, a, column), load(state.gradient, p, column))
            two = multiply_add(by_b, load(unlike, b, column), one)
            three = multiply_add(by_c, load(unlike, c, column), two)
            store(state.gradient, p, column, multiply_add(by_d, load(unlike, d, column), three))
    for column in range(0, top, WIDE_WIDTH):
        store(table, MOVED, column, wide_splat(0))


@step
def finish(problems: Problems, state: State, basis: Basis, p: int, top: int) -> bool:
    """Write out the weights. False if they do not settle the intercept, since none is clear of its bounds.

    Also if rounding has let the free samples' gradients drift apart. The weights are then cleared.
    """
    table, is_level, is_settled = basis.by_slot, True, False
    for slot in range(1, top):
        weight, low, high = table[WEIGHT, slot], table[LOW, slot], table[HIGH, slot]
        if high < np.inf:
            nearest = high if 2 * weight > low + high else low
            is_clear = abs(weight - nearest) > 1e-7 * (high - low)
            state.weights[p, basis.samples[slot]] = weight if is_clear else nearest
            is_level &= abs(state.gradient[p, basis.samples[slot]] - table[WEIGHT, 0]) < TOLERANCE / 2
            is_settled |= is_clear
    state.intercept[p], state.gap[p] = table[WEIGHT, 0], 0
    if not is_level:
        clear(problems, state, p)
    return is_level and is_settled


@step
def pivot(problems: Problems, state: State, basis: Basis, size: int, p: int) -> bool:
    """Solve a problem to the tolerance. False if it is left unfinished, as when the slots run out."""
    i = begin(problems, state, basis, size, p)
    table, top, vacant = basis.by_slot, 2, 0
    for _ in range(4 * problems.trained):
        excess = state.gradient[p, i] - table[WEIGHT, 0]
        if basis.ways[0, i] * excess < TOLERANCE / 2:
            return finish(problems, state, basis, p, top)
        if vacant:
            vacant -= 1
            entering = basis.vacant[np.uintp(vacant)]
        elif top < SLOTS:
            entering, top = np.uintp(top), top + 1
            for column in range(0, SLOTS, WIDE_WIDTH):
                store(basis.inverse, entering, column, wide_splat(0))
        else:
            break
        occupy(problems, state, basis, size, p, entering, i)
        curvature = find_pulls(state, basis, entering, top)
        while True:
            slot, rise = first_to_stop(basis, excess / curvature, top)
            add_multiple(table, WEIGHT, -rise, basis, PULL, top)
            add_multiple(table, MOVED, -rise, basis, PULL, top)
            if slot == 0:
                add_square(basis, 1 / curvature, PULL, top)
                break
            is_high = 2 * table[WEIGHT, slot] > table[LOW, slot] + table[HIGH, slot]
            state.weights[p, basis.samples[slot]] = table[HIGH, slot] if is_high else table[LOW, slot]
            basis.ways[0, basis.samples[slot]] = 1 - 2 * is_high
            table[LOW, slot], table[HIGH, slot], basis.vacant[np.uintp(vacant)] = -np.inf, np.inf, slot
            vacant, excess = vacant + 1, excess - rise * curvature
            if slot == entering:
                break
            if top - vacant == 2:
                free_alone(basis, entering, top, table[WEIGHT, 0] + excess)
                break
            curvature += sweep_out(basis, slot, top)
        follow_moves(state, basis, p, top)
        i = most_violated(problems, state, basis, p)
    finish(problems, state, basis, p, top)
    return False
