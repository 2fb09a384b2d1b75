"""Count a panel's correct held-out calls, solving each SVM only as far as the calls need.

Most held-out samples are far from any boundary, and most of SMO's steps go on the last digits. So the problems that
are left to SMO are solved roughly first, and only those that take part in a close call are taken further.
"""

from typing import NamedTuple

import numpy as np

from fewgenes.kernels.jit import lean_kernel, step
from fewgenes.kernels.pivoting import Basis, clear
from fewgenes.kernels.rbf import BIG, TOLERANCE, ZERO, Problems, State, choose_panel
from fewgenes.kernels.smo import TURNS, solve, take_over
from fewgenes.kernels.solvers import start_on

FIRST_TOLERANCE = np.float32(0.25)
TIGHTEN = np.float32(0.35)
DOUBT = np.float32(3)
"""A rough solution is the exact one for targets moved by half its gap. Decision values are trusted to
within this many gaps. It is not a bound: the tests compare the counts with those of full solutions."""


class Folds(NamedTuple):
    """Fold f has problems first_problem[f] to first_problem[f + 1], and likewise held-out samples."""

    first_problem: np.ndarray
    first_held_out: np.ndarray
    columns: np.ndarray
    own_problem: np.ndarray
    """The problem of a held-out sample's class. The second of two classes has none, and is -1."""


@step
def doubt(state: State, p: int) -> np.float32:
    return DOUBT * state.gap[p] if state.tolerance[p] > TOLERANCE and state.gap[p] > TOLERANCE else ZERO


@step
def judge(state: State, folds: Folds, fold: int, close: np.ndarray) -> int:
    """Count the calls that are surely wrong, and mark the problems that take part in a close one."""
    first, last = folds.first_problem[fold], folds.first_problem[fold + 1]
    wrong = 0
    for sample in range(folds.first_held_out[fold], folds.first_held_out[fold + 1]):
        column, own = folds.columns[sample], folds.own_problem[sample]
        mine = state.intercept[own] - state.gradient[own, column] if own >= 0 else ZERO
        my_doubt = doubt(state, own) if own >= 0 else ZERO
        at_least = at_most = ZERO if own >= 0 and last - first == 1 else -BIG
        for p in range(first, last):
            rival = state.intercept[p] - state.gradient[p, column] if p != own else -BIG
            at_least, at_most = max(at_least, rival - doubt(state, p)), max(at_most, rival + doubt(state, p))
        if mine + my_doubt < at_least:
            wrong += 1
        elif mine - my_doubt <= at_most:
            tie_lost = own >= 0 and last - first == 1
            settled = True
            for p in range(first, last):
                rival = state.intercept[p] - state.gradient[p, column]
                if p == own or rival + doubt(state, p) >= mine - my_doubt:
                    tie_lost |= p < own
                    if doubt(state, p) > 0:
                        close[p], settled = True, False
            wrong += settled and tie_lost
    return wrong


@step
def count_wrong(
    problems: Problems,
    state: State,
    basis: Basis,
    folds: Folds,
    size: int,
    start: int,
    stop: int,
    allowed: int,
    close: np.ndarray,
) -> int:
    """Wrong calls in folds `start` to `stop`, or any number above `allowed` once that is passed."""
    first, last = folds.first_problem[start], folds.first_problem[stop]
    queued = start_on(problems, state, basis, size, first, last, FIRST_TOLERANCE)
    while True:
        solve(problems, state, size, queued)
        queued = wrong = 0
        for fold in range(start, stop):
            wrong += judge(state, folds, fold, close)
        for p in range(first, last):
            if close[p]:
                close[p] = False
                state.tolerance[p] = max(TIGHTEN * min(state.gap[p], state.tolerance[p]), TOLERANCE)
                state.queue[queued] = p
                queued += 1
        if not queued or wrong > allowed:
            return wrong


@step
def is_hopeless(problems: Problems, state: State, folds: Folds, size: int, allowed: int, close: np.ndarray) -> bool:
    """Whether a few steps of SMO already show more wrong calls than are `allowed`, as they do for most in a search."""
    wrong = 0
    for fold in range(len(folds.first_problem) - 1):
        first, last = folds.first_problem[fold], folds.first_problem[fold + 1]
        for p in range(first, last):
            clear(problems, state, p)
            take_over(problems, state, p)
            state.tolerance[p], state.queue[p - first] = FIRST_TOLERANCE, p
        solve(problems, state, size, last - first)
        wrong += judge(state, folds, fold, close)
        for p in range(first, last):
            close[p] = False
        if wrong > allowed:
            return True
    return False


@lean_kernel
def count_errors(
    problems: Problems,
    state: State,
    basis: Basis,
    folds: Folds,
    panels: np.ndarray,
    allowed: int,
    close: np.ndarray,
    errors: np.ndarray,
) -> None:
    """Fill in each panel's wrong calls. A panel is dropped as soon as it has more than `allowed`."""
    n_folds = len(folds.first_problem) - 1
    together = max(1, TURNS * n_folds // max(1, len(problems.bounds)))  # Enough problems to take turns.
    for panel in range(len(panels)):
        size, wrong, start = choose_panel(state, panels[panel]), 0, 0
        if allowed < len(folds.columns) and is_hopeless(problems, state, folds, size, allowed, close):
            wrong = allowed + 1
        while start < n_folds and wrong <= allowed:
            stop = min(start + together, n_folds)
            wrong += count_wrong(problems, state, basis, folds, size, start, stop, allowed - wrong, close)
            start = stop
        errors[panel] = wrong
