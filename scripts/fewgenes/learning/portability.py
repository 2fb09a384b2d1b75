"""Whether some genes can carry a portable panel. They cannot if all rise together, as more RNA would make them."""

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.scales import Scale
from fewgenes.scales.recognise import USUAL_CYCLE
from fewgenes.strata import balanced_weights, codes

DEAR = 0.08
"""Of balanced accuracy. A portable panel that costs less than this is worth it."""


def _row_means(x: np.ndarray) -> np.ndarray:
    return x.mean(1)


def _separations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each column, its variance between the classes over that within them."""
    members = np.eye(y.max() + 1)[y].T / np.bincount(y)[:, None]
    explained = (members @ x)[y]
    return explained.var(0) / (x - explained).var(0).clip(1e-12)


def may_be_plain(training: Cohort, logs: Cohort) -> bool:
    """Raw cycles still hold each sample's amount of RNA, which a plain panel would take for its class."""
    parts = [part for _, part in training.by_scale() if part.scale is Scale.CT]
    return _rise_together(logs) and not any(np.nanmedian(part.values) > USUAL_CYCLE for part in parts)


def _rise_together(logs: Cohort) -> bool:
    """Whether the genes' mean tells the classes apart nearly as well as the best gene. A portable panel loses it."""
    mean, classes = _separations(logs.data.by_row(_row_means).array[:, None], logs.y)[0], len(logs.classes)
    is_real = mean * (len(logs.y) - classes) > classes - 1 + 6 * (2 * (classes - 1)) ** 0.5
    return bool(is_real and mean > _separations(logs.values, logs.y).max() / 4)


def costs_dearly(portable: np.ndarray, plain: np.ndarray, training: Cohort) -> bool:
    """Given each panel's held-out scores. The gain of the plain one must also exceed two standard errors."""
    gains = (plain.argmax(1) == training.y).astype(float) - (portable.argmax(1) == training.y)
    weights = balanced_weights(training.y, training.batches)
    error = np.linalg.norm(np.bincount(codes(training.groups), weights * (gains - gains @ weights)))
    return bool(gains @ weights > max(DEAR, 2 * error))
