"""Whether values are logs, linear intensities, read counts or qPCR cycles, judged from the values alone."""

from dataclasses import replace

import numpy as np

from fewgenes.checks.values import LARGEST_LOG, spread_genes
from fewgenes.cohort import Cohort, Scale
from fewgenes.findings import Findings
from fewgenes.logarithms import LAST_CYCLE
from fewgenes.phrases import counted
from fewgenes.readers.numbers import NON_DETECT

RATIO_SKEW = 3
"""Positive values that are small but more skewed than this are ratios. Logs stay below 2."""
MOST_CYCLES = 50
LARGEST_CARD = 1000
"""A table of more genes than this is no qPCR experiment, unless it has non-detects. It may be of proteins."""
MISSING_CODES = (-9999, -999, -666, -99, 99, 999, 9999)


def _has_counting_noise(values: np.ndarray) -> bool:
    """Counts of a weak gene vary at least as much as their mean, and the quietest little more. TPM varies far less."""
    totals = np.nansum(values, axis=1, keepdims=True).clip(1e-9)
    if len(values) < 6 or totals.std() < 0.02 * totals.mean():
        return False
    scaled = np.nan_to_num(values) * totals.mean() / totals
    means = scaled.mean(0)
    weak = (means > 0.5) & (means < 10)
    if weak.sum() < 10 or np.mean(values[:, weak] == 0) < 0.03:  # An array's weak probes are small, but not 0.
        return False
    return 0.6 < np.quantile(scaled[:, weak].var(0) / means[weak], 0.25) < 3


def detect_scale(values: np.ndarray, has_non_detects: bool = False) -> tuple[Scale, str]:
    """The scale, and the evidence for it."""
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if np.isnan(low):
        return "ct", "nothing was detected"
    sample = spread_genes(values, max(200, 300_000 // len(values)))
    sample = sample[(sample != 0) & ~np.isnan(sample)].astype(float)
    span = f"values run from {low:.4g} to {high:.6g}"
    if not sample.size:
        return "counts" if low >= 0 else "linear", f"{span}, and nearly all are 0"
    whole = np.mean(sample == sample.round())
    # Estimated counts, as from RSEM or salmon, are whole only where no read is shared.
    if low >= 0 and (whole == 1 or (whole >= 0.5 and low == 0 and high > LARGEST_LOG)):
        return "counts", f"{span}, and {whole:.0%} of those above 0 are whole numbers"
    if low == 0 and high > LARGEST_LOG and _has_counting_noise(spread_genes(values, 5000)):
        return "counts", f"{span}, and weak genes vary as counted reads do, so these are estimated counts"
    cycles = np.quantile(sample, 0.05) > 10 and np.median(sample) > 18 and high <= MOST_CYCLES
    last_cycle = high in (35, 40, 45, 50) and np.count_nonzero(sample == high) > 1
    if high <= MOST_CYCLES and (has_non_detects or (cycles and last_cycle)):
        return "ct", f"{span}, with non-detects, as in qPCR"
    if cycles and values.shape[1] <= LARGEST_CARD:
        return "ct", f"{span}, as the cycles of qPCR do"
    if (large := np.mean(sample > LARGEST_LOG)) > 0.001 and not cycles:
        return "linear", f"{span}, and {large:.1%} are above {LARGEST_LOG}, too large for logs"
    skew = np.mean((sample - sample.mean()) ** 3) / max(sample.std() ** 3, 1e-30)
    if skew > RATIO_SKEW and (low > 0 or (low == 0 and high > LARGEST_LOG)):
        return "linear", f"{span}, with the long upper tail of ratios (skewness {skew:.1f})"
    return "log", f"{span}, as small as logs are (skewness {skew:.1f})"


def _without_codes(values: np.ndarray, found: Findings) -> np.ndarray:
    """A code such as -999 is missing if it stands among values that are as small as logs or cycles."""
    ends = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if codes := [end for end in ends if end in MISSING_CODES]:
        rest = np.where(coded := np.isin(values, codes), np.float32("nan"), values)
        if np.fmax.reduce(abs(rest), axis=None) <= MOST_CYCLES and np.nansum(rest % 1) > 0:
            found.warn(
                "missing_code", f"Took {codes[0]:g} for a code that means no value, in {counted(coded.sum(), 'cell')}."
            )
            return rest
    return values


def settle_scale(cohort: Cohort, wanted: Scale | None, found: Findings) -> tuple[Cohort, str]:
    """On the scale that the config wants, or else the detected one, with each non-detect as a low value."""
    values, undetected = cohort.values, np.zeros(0, bool)
    if np.fmax.reduce(values, axis=None) == NON_DETECT:
        values = np.where(undetected := values == NON_DETECT, np.float32("nan"), values)
    values = _without_codes(values, found)
    scale, evidence = detect_scale(values, bool(undetected.any()))
    if wanted == "counts" and np.fmin.reduce(values, axis=None) < 0:
        found.refuse(
            "negative_counts", f"`scale: counts` cannot be right, since counts are never negative: {evidence}."
        )
    elif wanted and (wanted in ("log", "ct")) != (scale in ("log", "ct")):
        effect = "logged twice" if scale in ("log", "ct") else "not logged at all"
        text = f"`scale: {wanted}` is set, but {evidence}. If they are {scale}, they will be {effect}."
        found.warn("scale_disputed", text)
    if wanted and wanted != scale:
        scale, evidence = wanted, f"as stated; {evidence}"
    if undetected.any() and scale != "ct":
        lowest = np.fmin.reduce(values, axis=1, keepdims=True) if scale == "log" else 0
        values = np.where(undetected, lowest, values).astype(np.float32)
    if scale == "ct" and (count := int(np.sum(~(values < LAST_CYCLE)))):
        found.note(
            "non_detects",
            f"Took {counted(count, 'value')} as not detected, and so as low: blanks, words and 40 or more.",
        )
    return replace(cohort, values=values, scale=scale), evidence
