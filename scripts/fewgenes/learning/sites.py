"""Learning from differences within a site."""

import numpy as np


def site_offsets(x: np.ndarray, y: np.ndarray, sites: np.ndarray) -> np.ndarray:
    """Sites x genes, by least squares beside the classes' effects, so that a site's mix of classes does not matter.

    `sites` and `y` are codes from 0. What sites and classes explain equally well is left to the classes.
    """
    members, classes = np.eye(sites.max() + 1)[sites], np.eye(y.max() + 1)[y]
    members -= (classes.T @ members)[y] / np.bincount(y)[y, None]
    return np.linalg.solve(members.T @ members + 1e-3 * np.eye(members.shape[1]), members.T).astype(np.float32) @ x
