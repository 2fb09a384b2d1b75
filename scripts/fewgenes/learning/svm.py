"""The one-against-all RBF support vector machine: scoring many panels with it, and fitting one."""

import threading
from collections.abc import Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from fewgenes.kernels import held_out_errors, pivoting, rbf, solvers
from fewgenes.kernels.lanes import WIDTH
from fewgenes.learning.folds import Split
from fewgenes.model.rules import KernelRule


def _padded(n: int) -> int:
    return max(1, -(-n // WIDTH)) * WIDTH


def _aligned(rows: int, columns: int, kind: type = np.float32) -> np.ndarray:
    """Zeros whose rows start on cache lines, so that no vector straddles two."""
    memory: np.ndarray = np.zeros(rows * columns + WIDTH, dtype=kind)
    start = -memory.ctypes.data // memory.itemsize % WIDTH
    return memory[start : start + rows * columns].reshape(rows, columns)


def _working_memory(problems: rbf.Problems) -> tuple[rbf.State, pivoting.Basis]:
    (count, columns), slots = problems.bounds.shape, pivoting.SLOTS
    state = rbf.State(
        panel=np.zeros(len(problems.x) + 2, dtype=np.uintp),
        unlike=_aligned(problems.trained, columns),
        filled=np.zeros(problems.trained, dtype=bool),
        **{name: _aligned(count, columns) for name in ("weights", "gradient")},
        **{name: _aligned(count, columns, np.int32) for name in ("can_rise", "can_fall")},
        **{name: np.zeros(count, dtype=np.uintp) for name in ("rising", "falling", "queue")},
        **{name: np.zeros(count, dtype=np.float32) for name in ("tolerance", "gap", "intercept")},
    )
    basis = pivoting.Basis(
        inverse=_aligned(slots, slots, float),
        by_slot=_aligned(pivoting.SPARE + 1, slots, float),
        **{name: np.zeros(slots, dtype=np.uintp) for name in ("samples", "vacant")},
        ways=_aligned(1, columns),
    )
    return state, basis


class PanelScorer:
    """The SVMs of every class and split, laid out once and then solved for any panel, from any thread."""

    def __init__(self, x: np.ndarray, y: np.ndarray, splits: list[Split], C: float, gamma: float) -> None:
        """`y` holds class codes from 0."""
        if not (0 < C < 1e9 and 0 < gamma < np.inf):
            raise ValueError("C must be between 0 and 1e9, and gamma positive")
        if any(np.isin(test, train).any() for train, test in splits):
            # A column is either trained on or held out, so a sample that is both needs two.
            x, y, splits = np.r_[x, x], np.r_[y, y], [(train, test + len(y)) for train, test in splits]
        self._y, self._splits = y, splits
        self._thread = threading.local()
        self.n_genes = x.shape[1]
        self.held_out_classes = y[np.concatenate([test for _, test in splits])]
        self.n_scored = len(self.held_out_classes)
        trained = np.unique(np.concatenate([train for train, _ in splits]))
        order = np.r_[trained, np.setdiff1d(np.concatenate([test for _, test in splits]), trained)]
        self._column = np.zeros(len(y), dtype=np.intp)
        self._column[order] = np.arange(len(order))

        self._present = [np.unique(y[train]) for train, _ in splits]
        # Two classes need one SVM, whose positive class is the second, and one class needs none.
        positives = [present if len(present) > 2 else present[1:] for present in self._present]
        first_problem = np.cumsum([0, *map(len, positives)])
        bounds = _aligned(first_problem[-1], _padded(len(order)))
        columns, own_problems = [], []
        self._always_wrong = 0
        for (train, test), present, positive, first in zip(
            splits, self._present, positives, first_problem, strict=False
        ):
            cost = C * np.bincount(train, minlength=len(y))[order]
            bounds[first : first + len(positive), : len(order)] = np.where(y[order] == positive[:, None], cost, -cost)
            own = np.full(y.max() + 1, -1)
            own[positive] = first + np.arange(len(positive))
            known = test[np.isin(y[test], present)]
            self._always_wrong += len(test) - len(known)
            judged = known if len(positive) else known[:0]
            columns.append(self._column[judged])
            own_problems.append(own[y[judged]])
        first_held_out = np.cumsum([0, *map(len, columns)])
        self._folds = held_out_errors.Folds(
            first_problem, first_held_out, np.concatenate(columns), np.concatenate(own_problems)
        )

        # Distances ignore a gene's level, and float32 keeps more of them without it.
        values = _aligned(x.shape[1] + 1, bounds.shape[1])
        values[:-1, : len(order)] = (x[order] - x[trained].mean(0, dtype=float)).T * np.sqrt(gamma / np.log(2))
        tag_mask = np.int32(2 ** (bounds.shape[1] - 1).bit_length() - 1)
        self._problems = rbf.Problems(
            values, bounds, np.sign(bounds, out=_aligned(*bounds.shape)), _padded(len(trained)), tag_mask
        )

    @property
    def _memory(self) -> tuple[rbf.State, pivoting.Basis]:
        if not hasattr(self._thread, "memory"):
            self._thread.memory = _working_memory(self._problems)
        return self._thread.memory

    def count_correct(self, panels: np.ndarray, at_least: int = 0) -> np.ndarray:
        """Correct held-out calls a panel. Counts below `at_least` are only known to be below it."""
        panels = np.require(panels, dtype=bool, requirements=["C", "W"])
        possible = self.n_scored - self._always_wrong
        errors = np.empty(len(panels), dtype=np.intp)
        close = np.zeros(len(self._problems.bounds), dtype=bool)
        held_out_errors.count_errors(
            self._problems, *self._memory, self._folds, panels, max(possible - at_least, 0), close, errors
        )
        return np.where(panels.any(1), possible - errors, 0)

    def count_in_parallel(self, panels: np.ndarray, pool: Executor, parts: int, at_least: int = 0) -> np.ndarray:
        """The same counts, from `parts` tasks on a pool of threads."""
        counts = pool.map(lambda part: self.count_correct(part, at_least), np.array_split(panels, parts))
        return np.concatenate(list(counts))

    def _solve(self, panel: np.ndarray) -> rbf.State:
        solvers.train(self._problems, *self._memory, np.require(panel, dtype=bool, requirements=["C", "W"]))
        return self._memory[0]

    def _by_class(self, fold: int, by_problem: np.ndarray, absent: float) -> np.ndarray:
        """A row a class from a row a problem. With two classes, the first mirrors the second."""
        rows = by_problem[slice(*self._folds.first_problem[fold : fold + 2])].astype(float)
        table = np.full((self._y.max() + 1, rows.shape[1]), absent, dtype=float)
        table[self._present[fold]] = 0 if len(rows) == 0 else np.r_[-rows, rows] if len(rows) == 1 else rows
        return table

    def decision_values(self, panel: np.ndarray) -> np.ndarray:
        """Held-out samples, split after split, x classes. A class absent from training has -inf."""
        state = self._solve(panel)
        values = state.intercept[:, None] - state.gradient
        held_out = (values[:, self._column[test]] for _, test in self._splits)
        return np.concatenate([self._by_class(fold, part, -np.inf).T for fold, part in enumerate(held_out)])

    def dual_solution(self, panel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the first split: y alpha, classes x its training samples, and an intercept a class."""
        state = self._solve(panel)
        weights = state.weights[:, self._column[self._splits[0][0]]]
        return self._by_class(0, weights, 0), self._by_class(0, state.intercept[:, None], -np.inf)[:, 0]


def fit_svm(x: np.ndarray, y: np.ndarray, C: float, gamma: float) -> KernelRule:
    """The SVM on all samples and genes given. Its scores are the decision values."""
    scorer = PanelScorer(x, y, [(np.arange(len(y)), np.arange(0))], C, gamma)
    weights, intercepts = scorer.dual_solution(np.ones(x.shape[1], dtype=bool))
    support = np.flatnonzero(weights.any(0))
    return KernelRule(weights[:, support], intercepts, x[support].astype(float), gamma)


def score_panels(
    X: Any,
    y: Any,
    panels: Any,
    cv: Iterable[tuple[Any, Any]],
    C: float = 100,
    gamma: float = 0.01,
    n_jobs: int = 1,
) -> np.ndarray:
    """Count each panel's correct held-out calls, as `OneVsRestClassifier(SVC(C=C, gamma=gamma))` makes them.

    `X` is samples x genes and is used as given. `panels` is a boolean mask, panels x genes; an empty panel
    scores 0. `cv` yields (training rows, held-out rows). The counts do not depend on `n_jobs`, the threads.
    """
    x, y, panels = np.asarray(X, dtype=float), np.asarray(y), np.asarray(panels)
    if x.ndim != 2 or y.shape != x.shape[:1]:
        raise ValueError(f"X must be samples x genes and y one label a sample, not {x.shape} and {y.shape}")
    if panels.ndim != 2 or panels.shape[1] != x.shape[1] or not (panels == panels.astype(bool)).all():
        raise ValueError(f"panels must be a boolean mask of shape (panels, {x.shape[1]})")
    rows = np.arange(len(y))
    splits = [(rows[train], rows[test]) for train, test in cv]
    if not splits or not all(len(train) for train, _ in splits):
        raise ValueError("cv must hold at least one split, each with training samples")
    if not (used := panels.any(0)).all():
        x, panels = x[:, used], panels.compress(used, axis=1)
    if not (np.abs(x) < 1e30).all():
        raise ValueError("X holds missing or infinite values in a panel's genes")
    scorer = PanelScorer(x, np.unique(y, return_inverse=True)[1], splits, C, gamma)
    if (n_jobs := effective_n_jobs(n_jobs)) == 1:
        return scorer.count_correct(panels)
    with ThreadPoolExecutor(n_jobs) as pool:
        return scorer.count_in_parallel(panels, pool, parts=8 * n_jobs)
