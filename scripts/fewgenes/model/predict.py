"""Call new samples from a model alone, and say which calls not to trust."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.model.calls import call_table
from fewgenes.model.model import Model
from fewgenes.model.normaliser import Normaliser
from fewgenes.model.rules import softmax

CONFIDENT = 0.7
ENOUGH_PRESENT = 0.9
OFF_SCALE = 2
"""A sample is on another scale if it departs from the training quantiles this many times as far as is usual."""


@dataclass(frozen=True)
class Predictions:
    table: pd.DataFrame
    """`sample`, `prediction`, a probability a class, and `flags`."""
    is_duplicate: np.ndarray
    warnings: list[str]


def _some(names: np.ndarray) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


class _Samples:
    """New samples' values by gene id, whatever the order of the file. An absent gene is NaN."""

    def __init__(self, model: Model, cohort: Cohort) -> None:
        self._model, self._values, self._index = model, cohort.values, pd.Index(cohort.genes)
        self._whole = None
        if len(model.all_genes):
            self._whole = model.normaliser.transform.apply(self.raw(model.all_genes))

    def has(self, genes: np.ndarray) -> np.ndarray:
        return self._index.get_indexer(genes) >= 0

    def raw(self, genes: np.ndarray) -> np.ndarray:
        columns = self._index.get_indexer(genes)
        return np.where(columns >= 0, self._values.take(columns, axis=1).astype(float), np.nan)

    def transformed(self, genes: np.ndarray) -> np.ndarray:
        if self._whole is None:
            return self._model.normaliser.transform.apply(self.raw(genes))
        return self._whole.take(pd.Index(self._model.all_genes).get_indexer(genes), axis=1)

    def aligned(self, genes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Transformed values, but with the samples in `rows` mapped onto the training scale."""
        values, reference = self.transformed(genes), self._model.scale_reference
        if reference and rows.any():
            pairs = zip(self.raw(genes)[rows], self.raw(reference.genes)[rows], strict=True)
            values[rows] = [reference.aligned(*pair) for pair in pairs]
        return values


def _require_genes(model: Model, cohort: Cohort) -> None:
    if len(absent := model.genes[~np.isin(model.genes, cohort.genes)]):
        lines = [f"The samples lack {len(absent)} of the model's {len(model.genes)} genes, so none was called."]
        for gene in absent[:20]:
            lines.append(f"- {gene}. Stand-ins: {', '.join(model.stand_ins.get(gene, [])) or 'none found'}.")
        lines.append(
            "Genes are matched by id. A stand-in needs coefficients of its own: "
            "train again with the absent genes listed under the dataset's `ignore`."
        )
        raise InputError("\n".join(lines))
    if len(model.all_genes) and (found := np.isin(model.all_genes, cohort.genes)).mean() < ENOUGH_PRESENT:
        raise InputError(
            f"This model scales each sample over all {len(found):,} training genes, so it needs more than its "
            f"panel. The samples have {found.sum():,} of them, and {ENOUGH_PRESENT:.0%} are required."
        )


def _off_scale(model: Model, samples: _Samples, n: int, align: str) -> tuple[np.ndarray, list[str]]:
    """The samples that are on another scale than the training samples, and a warning if most have shifted."""
    reference = model.scale_reference
    if not reference or samples.has(reference.genes).mean() < ENOUGH_PRESENT:
        return np.zeros(n, dtype=bool), []
    values = samples.transformed(reference.genes)
    departures = np.where(np.isnan(values).mean(1) < 0.5, reference.departures(values), 0)
    if (shifted := departures > 1).sum() < max(3, n / 2):
        return departures > OFF_SCALE, []
    shift = np.nanmedian(values[shifted]) - np.median(reference.quantiles)
    warning = (
        f"The scale has shifted: {shifted.sum()} of {n} samples lie outside the training samples' usual range, with a "
        f"median {abs(shift):.2g} {'higher' if shift > 0 else 'lower'} after preprocessing."
    )
    advice = " If they mix the classes as training did, `align: cohort` also removes the shifts of single genes."
    return departures > OFF_SCALE, [warning if align == "cohort" else warning + advice]


def predict(model: Model, cohort: Cohort, align: str = "sample") -> Predictions:
    """Unless `align` is `cohort`, a sample's result does not depend on the other samples."""
    _require_genes(model, cohort)
    n, samples, sketches = len(cohort.samples), _Samples(model, cohort), model.sketches
    off_scale, warnings = _off_scale(model, samples, n, align)
    values, normaliser = samples.aligned(model.genes, off_scale & (align != "none")), model.normaliser
    missing = np.isnan(values)
    if align == "cohort":
        if n < 10:
            raise InputError(f"`align: cohort` needs at least 10 samples to find each gene's level, not {n}.")
        frame = pd.DataFrame(values)
        normaliser = Normaliser(normaliser.transform, frame.mean().to_numpy(), frame.std().to_numpy())
    z = normaliser.standardise(values)
    probabilities = softmax(model.rule.scores(z))

    to_z = Normaliser(normaliser.transform, sketches.means, sketches.sds).standardise
    is_duplicate = sketches.match(to_z(samples.transformed(sketches.genes)), samples.has(sketches.genes))
    if is_duplicate is None:
        is_duplicate = np.zeros(n, dtype=bool)
        warnings.append("With so few genes, the samples' scale and any overlap with training could not be checked.")

    remedy = "were left so" if align == "none" else "were each mapped onto theirs by rank"
    flags = {
        "uncertain": (
            probabilities.max(1) < CONFIDENT,
            f"have no class with a probability of {CONFIDENT} or more",
        ),
        "unlike_training": (
            model.class_reference.is_unlike(z),
            "lie far from every training class; check their scale",
        ),
        "off_scale": (off_scale, f"are on another scale than the training samples, and {remedy}"),
        "missing_values": (missing.any(1), "lack a value for a model gene, and were given its training mean"),
        "duplicate": (is_duplicate, "duplicate a training sample, and are left out of any score"),
    }
    for rows, meaning in flags.values():
        if rows.any():
            warnings.append(f"{rows.sum()} of {n} samples {meaning}: {_some(cohort.samples[rows])}.")
    table = call_table(cohort.samples, model.classes, probabilities)
    table["flags"] = [",".join(flag for flag, (rows, _) in flags.items() if rows[i]) for i in range(n)]
    return Predictions(table, is_duplicate, warnings)
