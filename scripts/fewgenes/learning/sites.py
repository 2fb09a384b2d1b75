"""Learning from differences within a site."""

from dataclasses import replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.strata import class_by_batch, codes


def site_offsets(x: np.ndarray, y: np.ndarray, sites: np.ndarray) -> np.ndarray:
    """Sites x genes, by least squares beside the classes' effects, so that a site's mix of classes does not matter.

    `sites` and `y` are codes from 0. What sites and classes explain equally well is left to the classes.
    """
    members, classes = np.eye(sites.max() + 1)[sites], np.eye(y.max() + 1)[y]
    members -= (classes.T @ members)[y] / np.bincount(y)[y, None]
    return np.linalg.solve(members.T @ members + 1e-3 * np.eye(members.shape[1]), members.T).astype(np.float32) @ x


def balance_sites(x: np.ndarray, y: np.ndarray, sites: np.ndarray) -> np.ndarray:
    """Each class less the mean offset of its sites.

    The classes then differ as they do within a site. The sites' offsets stay as noise within each class, so that a
    method still learns to avoid or cancel them: it will not be told the site of a new sample.
    """
    offsets, shares = site_offsets(x, y, sites), class_by_batch(y, sites).T / np.bincount(y)[:, None].clip(1)
    return x - (shares.astype(np.float32) @ offsets)[y]


def within_batches(z: Cohort) -> Cohort:
    if (z.batches == z.batches[0]).all():
        return z
    return replace(z, values=balance_sites(z.values, z.y, codes(z.batches)))
