"""Whether values are logs, linear intensities or read counts, judged from the values alone."""

from typing import cast

import numpy as np

from fewgenes.checks.values import LARGEST_LOG, spread_genes
from fewgenes.cohort import Scale
from fewgenes.findings import Findings

RATIO_SKEW = 3
"""Positive values that are small but more skewed than this are ratios. Logs stay below 2."""


def detect_scale(values: np.ndarray) -> tuple[Scale, str]:
    """The scale, and the evidence for it."""
    low, high = np.nanmin(values), np.nanmax(values)
    sample = spread_genes(values, max(200, 300_000 // len(values)))
    sample = sample[(sample != 0) & ~np.isnan(sample)].astype(float)
    span = f"values run from {low:.4g} to {high:.6g}"
    if not sample.size:
        return "counts" if low >= 0 else "linear", f"{span}, and nearly all are 0"
    whole = np.mean(sample == sample.round())
    # Estimated counts, as from RSEM or salmon, are whole only where no read is shared.
    if low >= 0 and (whole == 1 or (whole >= 0.5 and low == 0 and high > LARGEST_LOG)):
        return "counts", f"{span}, and {whole:.0%} of those above 0 are whole numbers"
    if (large := np.mean(np.abs(sample) > LARGEST_LOG)) > 0.001:
        return "linear", f"{span}, and {large:.1%} are beyond {LARGEST_LOG}, too large for logs"
    skew = np.mean((sample - sample.mean()) ** 3) / max(sample.std() ** 3, 1e-30)
    if skew > RATIO_SKEW and (low > 0 or (low == 0 and high > LARGEST_LOG)):
        return "linear", f"{span}, with the long upper tail of ratios (skewness {skew:.1f})"
    return "log", f"{span}, as small as logs are (skewness {skew:.1f})"


def settle_scale(values: np.ndarray, wanted: str, found: Findings) -> tuple[Scale, str]:
    """The scale that the config wants, or else the detected one."""
    scale, evidence = detect_scale(values)
    if wanted in ("auto", scale):
        return scale, evidence
    if wanted == "counts" and np.nanmin(values) < 0:
        found.refuse(
            "negative_counts", f"`scale: counts` cannot be right, since counts are never negative: {evidence}."
        )
    elif "log" in (wanted, scale):
        effect = "logged twice" if scale == "log" else "not logged at all"
        found.warn(
            "scale_disputed", f"`scale: {wanted}` is set, but {evidence}. If they are {scale}, they will be {effect}."
        )
    return cast(Scale, wanted), f"set in the config; {evidence}"
