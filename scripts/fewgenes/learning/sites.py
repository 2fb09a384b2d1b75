"""Learning from differences within a site."""

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.strata import codes


def site_offsets(x: np.ndarray, y: np.ndarray, sites: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Sites x genes, by least squares beside the classes' effects, so that a site's mix of classes does not matter.

    A row of `x` is the mean of `sizes` samples, and `sites` and `y` are codes from 0. What sites and classes explain
    equally well is left to the classes.
    """
    members = np.eye(sites.max() + 1)[sites] - _shares(y, sites, sizes)[y]
    weighted = members.T * sizes
    return np.linalg.solve(weighted @ members + 1e-3 * np.eye(len(weighted)), weighted).astype(np.float32) @ x


def _shares(y: np.ndarray, sites: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Classes x sites: the share of each class's samples."""
    counts = np.zeros((y.max() + 1, sites.max() + 1))
    np.add.at(counts, (y, sites), sizes)
    return counts / counts.sum(1, keepdims=True).clip(1)


def class_shifts(offsets: np.ndarray, y: np.ndarray, sites: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Classes x genes: the mean offset of each class's sites."""
    return _shares(y, sites, sizes).astype(np.float32) @ offsets


def balance_sites(x: np.ndarray, y: np.ndarray, sites: np.ndarray) -> np.ndarray:
    """Each class less the mean offset of its sites.

    The classes then differ as they do within a site. The sites' offsets stay as noise within each class, so that a
    method still learns to avoid or cancel them: it will not be told the site of a new sample.
    """
    sizes = np.ones(len(y))
    return x - class_shifts(site_offsets(x, y, sites, sizes), y, sites, sizes)[y]


def within_batches(z: Cohort) -> Cohort:
    if (z.batches == z.batches[0]).all():
        return z
    return z.with_values(balance_sites(z.values, z.y, codes(z.batches)))
