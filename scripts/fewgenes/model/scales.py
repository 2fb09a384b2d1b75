"""The steps that settle which scale new samples are on, and bring them to the one that the model works on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fewgenes.cohort import Scale
from fewgenes.logarithms import LAST_CYCLE, known_logs, mean_of_known
from fewgenes.model.arrays import Matrix, Names, Vector
from fewgenes.model.rules import row_products
from fewgenes.model.steps import Samples, Step

LARGEST_SMALL = 50
"""Logs and cycles stay below this."""
FIRST_CYCLES = 15
"""Samples whose mean value is above this may be raw Ct, and log2 expression seldom is."""
ENOUGH_GENES = 30
PLATFORM_VARIANCE = 2.0
"""Of one gene in another lab, in log2 units: the patient's and the platform's together."""
SAME_LEVEL = 1
"""Samples that were normalised as the training samples were lie within this many log2 units of them."""
UNUSUAL = 1.5
"""A distance is unusual at this many times the usual one."""
_SCALES = {"log": "logs", "ct": "Ct or delta Ct", "linear": "linear values", "counts": "counts"}


def _about_each_class(logs: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Over each sample's known genes, and whatever its loading: their number, and three sums of products.

    They are of its logs with themselves, of its logs with each class's levels, and of those with themselves.
    """
    known = ~np.isnan(logs)
    counts, own = known.sum(1, keepdims=True).clip(1), np.where(known, logs - mean_of_known(logs)[:, None], 0)
    levels, weights = levels - levels.mean(1, keepdims=True), known.astype(float)
    theirs = row_products(weights, levels**2) - row_products(weights, levels) ** 2 / counts
    return counts, np.einsum("ij,ij->i", own, own)[:, None], row_products(own, levels), theirs


@dataclass(frozen=True)
class ReadScale(Step):
    """Settles the scale, once for all the samples. Genes outside the model serve only to withhold a call."""

    scale: Scale
    """Of the training samples."""
    whole: bool
    """Whether they were all whole numbers."""
    genes: Names
    levels: Matrix
    """Classes x genes: the mean log2 expression."""
    usual_scatter: float
    """`scatter` in the training samples."""
    other_scales: tuple[Scale, ...] = ()
    """Where cohorts on several scales were trained on together, as logs."""
    kind: Literal["read_scale"] = "read_scale"

    def apply(self, samples: Samples) -> None:
        places = samples.source.gene_table.find(self.genes)
        values, levels = samples.source.data.columns(places[places >= 0]).astype(float), self.levels[:, places >= 0]
        if np.isnan(values).all():
            return
        if not samples.scale_is_stated:
            samples.scale = self._guess(values, levels, samples.scale)
        if samples.scale in ("log", "ct"):
            self._check_direction(values, levels, samples)
            if self.scale in ("linear", "counts") or abs(self.levels).max() <= LARGEST_SMALL:
                samples.flag(
                    "wrong_scale", mean_of_known(np.where(np.isnan(values), np.nan, values > 2 * LARGEST_SMALL)) > 0.1
                )
        if len(levels[0]) >= ENOUGH_GENES and self.usual_scatter:
            samples.remoteness = scatter(known_logs(values, samples.scale), levels) / self.usual_scatter
        if not samples.scale_is_stated and (self.scale, samples.scale) == ("counts", "linear"):
            if not 0 < np.median(samples.remoteness) <= UNUSUAL:
                advice = "TPM and FPKM shift each gene by its length. Give counts, or use `fewgenes bridge`."
                self._withhold(
                    samples, f"The model is of counts, and these values are not whole numbers. {advice}", "linear"
                )
        elif not samples.scale_is_stated and samples.scale not in (self.scale, *self.other_scales):
            text = f"The model is of {_SCALES[self.scale]}, and these values were read as {_SCALES[samples.scale]}."
            samples.found.warn("other_scale", f"{text} If they are not, state their `scale`.")

    def _guess(self, values: np.ndarray, levels: np.ndarray, detected: Scale) -> Scale:
        """`detected` is from the values alone, which say little when the genes are few."""
        known, linear = values[~np.isnan(values)], self.scale in ("linear", "counts")
        fits_counts = known.min() >= 0 and (not self.whole or not (known % 1).any())
        own: Scale = self.scale if self.scale == "linear" or (self.scale == "counts" and fits_counts) else "linear"
        if np.mean(known > LARGEST_SMALL) > 0.01:
            return own if linear or abs(self.levels).max() <= LARGEST_SMALL else self.scale
        if linear:  # Small values are read in the way that puts them nearest to the training levels.
            centre = levels.mean(0)
            as_linear, as_logs = (
                (np.nanmean(abs(known_logs(values, it) - centre)) for it in ("linear", "log"))
                if known.max() > 0
                else (np.inf, 0)
            )
            is_whole = known.min() >= 0 and not (known % 1).any()
            if is_whole or (as_linear < as_logs and detected != "ct"):
                return own
        elif detected in ("linear", "counts") and values.shape[1] >= ENOUGH_GENES:
            return detected
        return "ct" if self.scale == "ct" or (detected == "ct" and levels.mean() < FIRST_CYCLES) else "log"

    def _check_direction(self, values: np.ndarray, levels: np.ndarray, samples: Samples) -> None:
        """Logs and Ct run opposite ways, and to mistake one for the other turns the calls round."""
        logs = known_logs(values, samples.scale)
        _, squares, products, theirs = _about_each_class(logs, levels)
        shift = mean_of_known((logs - levels.mean(0)).ravel())
        own, opposite = ((squares - 2 * sign * products + theirs).min(1).mean() for sign in (1, -1))
        log_odds = (opposite - own) / 2 / PLATFORM_VARIANCE if max(own, opposite) > 2 * min(own, opposite) else 0
        other: Scale = "log" if samples.scale == "ct" else "ct"
        # Raw cycles for a model of logs, or small values for a model of raw cycles, could be either.
        is_open = (np.nanmean(values) > FIRST_CYCLES) != (abs(levels.mean()) > FIRST_CYCLES) and samples.scale == "ct"
        # So could a few genes at like levels, unless the values are where the training samples' were.
        is_unproven = opposite < 1.5 * own and len(levels[0]) < ENOUGH_GENES and abs(shift) > SAME_LEVEL
        if is_open and log_odds < -2 and not samples.scale_is_stated:
            samples.scale = other
        elif log_odds < (-10 if samples.scale_is_stated else -2):
            cause = f"As {_SCALES[samples.scale]}, the genes run opposite to their training levels."
            self._withhold(samples, cause, other)
        elif not samples.scale_is_stated and (log_odds <= 2 if is_open else is_unproven):
            self._withhold(samples, "The values may be logs or Ct, which run opposite ways.", "log", "ct")

    def _withhold(self, samples: Samples, cause: str, *likely: Scale) -> None:
        choices = (
            f"If they are {_SCALES[it]}, say so with --scale {it}, or `scale: {it}` in the config." for it in likely
        )
        remedy = " ".join(choices)
        samples.found.alert("scale_in_doubt", f"No sample was called. {cause} {remedy}")
        samples.flag("wrong_scale", True)

    def describe(self) -> str:
        kinds = " and ".join(_SCALES[scale] for scale in self.other_scales or [self.scale])
        return f"The values were {kinds}. New samples were read on their own scale."


def scatter(logs: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Each sample's root mean square about the nearest class's levels, after any shift and stretch."""
    counts, squares, products, theirs = _about_each_class(logs, levels)
    slopes = (products / theirs.clip(1e-9 * counts)).clip(0.4, 2.5)
    return np.sqrt(((squares - slopes * (2 * products - slopes * theirs)) / counts).min(1).clip(0))


@dataclass(frozen=True)
class Convert(Step):
    """To the kind of values that a model was trained on, for one that is not portable. Ct becomes -Ct."""

    to: Literal["log", "linear"]
    non_detect: float = LAST_CYCLE
    """The Ct that a non-detect takes."""
    kind: Literal["convert"] = "convert"

    def apply(self, samples: Samples) -> None:
        x, is_linear = samples.values, samples.scale in ("linear", "counts")
        if samples.scale == "ct":
            x[samples.not_detected()] = self.non_detect
            x *= -1
        if self.to == "linear" and not is_linear:
            np.exp2(np.minimum(x + LAST_CYCLE * (samples.scale == "ct"), 100), out=x)
        elif self.to == "log" and is_linear:
            least = np.where(x > 0, x, np.inf).min(1, keepdims=True, initial=1)
            np.log2(np.maximum(x, least / 2), out=x)

    def describe(self) -> str:
        return f"A non-detect took a Ct of {self.non_detect:g}." * (self.non_detect != LAST_CYCLE)


@dataclass(frozen=True)
class PanelLogs(Step):
    """A portable panel's values as log2 expression. To multiply all of a sample's values only shifts its logs."""

    limit: float
    """The limit of detection, as a share of the sample's mean over the panel on the linear scale."""
    means: Vector
    """Of the training samples, for `align: cohort`."""
    kind: Literal["panel_logs"] = "panel_logs"

    def apply(self, samples: Samples) -> None:
        x, low = samples.values, samples.not_detected()
        with np.errstate(divide="ignore"):
            if samples.scale in ("linear", "counts"):
                x = np.maximum(x, 0)
                x = np.log2(x + self.limit * mean_of_known(x)[:, None])
            else:
                x = np.where(low, -np.inf, known_logs(x, samples.scale))
                x = np.where(low, np.log2(self.limit * mean_of_known(np.exp2(x.clip(max=500))))[:, None], x)
        x[np.isinf(x)] = np.nan  # Nothing at all was detected.
        x -= mean_of_known(x - self.means)[:, None]
        if samples.align == "cohort":
            x -= mean_of_known(x - self.means, 0)
        samples.values = x
        samples.flag("missing_values", np.isnan(x).any(1))

    def describe(self) -> str:
        return (
            "The panel's values were taken as log2 expression, with no other gene and no library size. A gene that "
            f"was not detected took {self.limit:.2g} times the sample's mean over the panel."
        )
