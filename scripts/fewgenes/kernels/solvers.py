"""Each SVM is solved by pivoting, and what that leaves unfinished by SMO."""

import numpy as np

from fewgenes.kernels.jit import lean_kernel, step
from fewgenes.kernels.pivoting import Basis, pivot
from fewgenes.kernels.rbf import TOLERANCE, Problems, State, choose_panel
from fewgenes.kernels.smo import solve, take_over


@step
def start_on(
    problems: Problems, state: State, basis: Basis, size: int, first: int, last: int, tolerance: np.float32
) -> int:
    """Solve these problems by pivoting, or else queue them for SMO. Returns how many are queued."""
    queued = 0
    for p in range(first, last):
        if not pivot(problems, state, basis, size, p):
            take_over(problems, state, p)
            state.tolerance[p], state.queue[queued] = tolerance, p
            queued += 1
    return queued


@lean_kernel
def train(problems: Problems, state: State, basis: Basis, genes: np.ndarray) -> None:
    """Solve every problem in full on the genes of a mask."""
    size = choose_panel(state, genes)
    solve(problems, state, size, start_on(problems, state, basis, size, 0, len(problems.bounds), TOLERANCE))
