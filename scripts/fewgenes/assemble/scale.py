"""Whether values are logs, linear intensities, read counts or qPCR cycles, judged from the values alone."""

import numpy as np

from fewgenes.checks.values import LARGEST_LOG, LARGEST_VALUE, spread_genes
from fewgenes.cohort import Cohort, Scale
from fewgenes.findings import Findings
from fewgenes.logarithms import LAST_CYCLE, MANY_GENES
from fewgenes.phrases import counted, listing
from fewgenes.readers.numbers import NON_DETECT

RATIO_SKEW = 3
"""Positive values that are small but more skewed than this are ratios. Logs stay below 2."""
MOST_CYCLES = 50
LARGEST_CARD = 1000
"""A table of more genes than this is no qPCR experiment, unless it has non-detects. It may be of proteins."""
FEW = 0.03
"""So small a share of the values does not decide the scale against the rest."""
ZERO_GAP = 6
"""Among many logs, no real value lies this far below the next."""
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


def _skewness(sample: np.ndarray) -> float:
    return float(np.mean((sample - sample.mean()) ** 3) / max(sample.std() ** 3, 1e-30))


def _lie_as_logs(body: np.ndarray) -> bool:
    """Whether values without their extremes end well below them, and have no long tail that would lead there."""
    return len(body) >= 200 and np.quantile(body, 0.99) < 20 and _skewness(body) < 1


def looks_like_ct(values: np.ndarray) -> bool:
    """As a file gives them, with its non-detects."""
    undetected = values == NON_DETECT
    numbers = np.where(undetected | ~(abs(values) < LARGEST_VALUE), np.float32("nan"), values)
    return detect_scale(numbers, bool(undetected.any()))[0] == "ct"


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
        if large < FEW and _lie_as_logs(sample[abs(sample) <= LARGEST_LOG]):
            return "log", f"{span}, and all but {large:.1%} of them lie as logs do"
        return "linear", f"{span}, and {large:.1%} are above {LARGEST_LOG}, too large for logs"
    skew = _skewness(sample)
    if (
        skew > RATIO_SKEW
        and not _lie_as_logs(sample[sample <= np.quantile(sample, 0.998)])
        and (low > 0 or (low == 0 and high > LARGEST_LOG))
    ):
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


def _logs_of_zero(values: np.ndarray, found: Findings) -> np.ndarray | None:
    """Where log(0 + a tiny offset) stands: one value, far below all the others. Those are non-detects."""
    lowest = np.fmin.reduce(values, axis=None)
    if values.shape[1] < MANY_GENES or not lowest < -ZERO_GAP:
        return None
    zeros = values <= lowest + 1e-3
    if not np.fmin.reduce(values, axis=None, where=~zeros, initial=np.inf) - lowest > ZERO_GAP or zeros.all(1).any():
        return None
    found.note(
        "logs_of_zero",
        f"Took {lowest:.4g} for the log of 0, in {counted(zeros.sum(), 'cell')}, and raised it to the lowest other "
        "value of its sample.",
    )
    return zeros


def _without_extremes(cohort: Cohort, values: np.ndarray, found: Findings) -> np.ndarray:
    """A few values that no log can have would outweigh all the others."""
    if not max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > MOST_CYCLES:
        return values
    # A fraction far below the rest is the log of a tiny number, and a whole number there is a code.
    extreme = (values > MOST_CYCLES) | ((values < -MOST_CYCLES) & (values % 1 == 0))
    if not 0 < extreme.mean() < FEW:
        return values
    found.warn(
        "extreme_values",
        f"Took {counted(extreme.sum(), 'value')} as missing, since no log is so far from 0, in "
        f"{listing(cohort.genes[extreme.any(axis=0)])}. If the values are not logs, set `scale: linear`.",
    )
    return np.where(extreme, np.float32("nan"), values)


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
    if scale == "log" and not wanted:
        values = _without_extremes(cohort, values, found)
    if scale == "log" and (zeros := _logs_of_zero(values, found)) is not None:
        values, undetected = (
            np.where(zeros, np.float32("nan"), values),
            zeros | undetected if undetected.size else zeros,
        )
    if scale == "linear" and values.size >= 100 and (negative := np.mean(spread_genes(values, 2000) < 0)) > 0.5:
        found.refuse(
            "flattened",
            f"{negative:.0%} of the values are negative, and taking logs would make all of those equal. They were "
            f"read as linear: {evidence}. If they are logs or are centred, set `scale: log`.",
        )
    if undetected.any() and scale != "ct":
        lowest = np.fmin.reduce(values, axis=1, keepdims=True) if scale == "log" else 0
        values = np.where(undetected, lowest, values).astype(np.float32)
    if scale == "ct" and (count := int(np.sum(~(values < LAST_CYCLE)))):
        found.note(
            "non_detects",
            f"Took {counted(count, 'value')} as not detected, and so as low: blanks, words and 40 or more.",
        )
    return cohort.with_values(values, scale=scale), evidence
