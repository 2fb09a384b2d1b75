"""The predictor: steps, a scorer and a decision. Folds, shuffles, validation and `fewgenes predict` all call it."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field

from fewgenes.cohort import Cohort, Scale, Table
from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.gene_ids import under_ids
from fewgenes.model.alignment import Align
from fewgenes.model.arrays import Names, Stored
from fewgenes.model.decision import Decision
from fewgenes.model.format1 import PerMillion, Sketches
from fewgenes.model.portable_rule import PortableRule, Rule
from fewgenes.model.reference import ClassReference
from fewgenes.model.rules import softmax
from fewgenes.model.scales import UNUSUAL, Convert, PanelLogs, ReadScale
from fewgenes.model.steps import Clip, Log2, PerSample, Samples, SizeFactor, ZScore, run_steps
from fewgenes.phrases import bullets, listing, with_id

AnyStep = Annotated[
    ReadScale | PanelLogs | Convert | SizeFactor | PerMillion | Clip | Log2 | PerSample | Sketches | Align | ZScore,
    Field(discriminator="kind"),
]
ENOUGH_PRESENT = 0.8
SMALL_PANEL = 20
SHOWN_GENES = 60
IMPOSSIBLE = 4
"""Values are not on their stated scale if they lie this many times as far from every class as is usual."""
FLAGS = {
    "no_call": "lie in the no-call zone, and have only a `leaning`",
    "uncertain": "have no class with a high probability",
    "unlike_training": "lie far from every training class, so their probabilities are more cautious",
    "off_scale": "are on another scale than the training samples, and unless `align` is none were mapped onto theirs",
    "missing_values": "lack a value for some of the model's genes",
    "duplicate": "duplicate a training sample or share its patient, and are left out of any score",
}
WITHHOLDING = {
    "wrong_scale": "their values cannot be on the scale that they were read on. Check it, and state it with `scale`",
    "other_platform": "this model is not portable, and they are from another platform. Use `fewgenes bridge`, or "
    "train a portable panel",
    "too_many_missing": "too many of the model's genes have no value. Measure those genes again",
}
"""The flags that withhold a call, each with its reason and remedy."""


def probability_columns(classes: np.ndarray) -> list[str]:
    return [f"p_{name}" for name in classes]


@dataclass(frozen=True)
class Bridge(Stored):
    """The samples of known class by which a model was fitted to another lab."""

    source: str
    sha256: str
    scale: Scale
    samples: dict[str, int]
    reversed_genes: list[str]


@dataclass(frozen=True)
class Predictions:
    samples: np.ndarray
    classes: np.ndarray
    calls: np.ndarray
    """'' where a call is withheld. A sample in the no-call zone has its leaning here."""
    probabilities: np.ndarray
    """NaN there."""
    flags: dict[str, np.ndarray]
    found: Findings
    """About the samples as a whole."""

    @classmethod
    def joined(cls, parts: list[tuple[np.ndarray, Self]]) -> Self:
        """From the predictions of some rows each."""
        order, each = np.argsort(np.concatenate([rows for rows, _ in parts])), [part for _, part in parts]
        flags = {
            name: np.concatenate([it.flags.get(name, np.zeros(len(it.samples), bool)) for it in each])[order]
            for name in dict.fromkeys(name for it in each for name in it.flags)
        }
        samples, calls, probabilities = (
            np.concatenate(arrays)[order]
            for arrays in zip(*((it.samples, it.calls, it.probabilities) for it in each), strict=True)
        )
        return cls(samples, each[0].classes, calls, probabilities, flags, Findings(f for it in each for f in it.found))

    def columns(self) -> dict[str, Any]:
        by_class = dict(zip(probability_columns(self.classes), self.probabilities.T, strict=True))
        flags = [(name, self.flags[name]) for name in (*WITHHOLDING, *FLAGS) if name in self.flags]
        texts = [",".join(name for name, rows in flags if rows[row]) for row in range(len(self.samples))]
        table = {"sample": self.samples, "prediction": self.calls, **by_class, "flags": texts}
        if "no_call" in self.flags:
            table |= {"prediction": np.where(self.flags["no_call"], "", self.calls), "leaning": self.calls}
        return table

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns())

    def findings(self) -> Findings:
        found = Findings(self.found)
        for name, reason in WITHHOLDING.items():
            if (rows := self.flags.get(name, np.zeros(0, bool))).any():
                some = listing(self.samples[rows])
                found.alert(name, f"The call is withheld for {rows.sum()} of {len(rows)} samples ({some}): {reason}.")
        for name, meaning in FLAGS.items():
            if (rows := self.flags.get(name, np.zeros(0, bool))).any():
                found.warn(name, f"{rows.sum()} of {len(rows)} samples {meaning}: {listing(self.samples[rows])}.")
        return found


@dataclass(frozen=True)
class Predictor(Stored):
    method: str
    classes: Names
    genes: Names
    """Those that the scorer reads."""
    descriptions: Names
    steps: tuple[AnyStep, ...]
    scorer: Annotated[Rule, Field(discriminator="kind", alias="coefficients")]
    training: ClassReference
    decision: Decision = field(default_factory=Decision)
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    stand_in_symbols: dict[str, str] = field(default_factory=dict)
    bridges: tuple[Bridge, ...] = ()

    def named_stand_ins(self, gene: str) -> list[str]:
        return [with_id(other, self.stand_in_symbols.get(other, "")) for other in self.stand_ins.get(gene, [])]

    @property
    def scale(self) -> Scale:
        """Of the samples that it was trained on, or last bridged with."""
        return self.scales[0]

    @property
    def scales(self) -> list[Scale]:
        """Those of all the cohorts that it was trained on."""
        return next([step.scale, *step.other_scales] for step in self.steps if isinstance(step, ReadScale))

    @property
    def is_portable(self) -> bool:
        return isinstance(self.scorer, PortableRule)

    @property
    def measured(self) -> np.ndarray:
        """The genes that must be measured."""
        genes = self.genes
        for step in reversed(self.steps) if len(genes) else ():
            genes = step.requires(genes)
        return genes

    @property
    def shown(self) -> np.ndarray:
        """Which genes to show to a reader: all of a panel, or those of a larger model that differ most."""
        spread = np.ptp(self.training.means, axis=0)
        return np.arange(len(spread)) if len(spread) <= SHOWN_GENES else np.argsort(-spread)[:SHOWN_GENES]

    def _under_own_ids(self, cohort: Cohort, found: Findings) -> Cohort:
        if (cohort.gene_table.find(self.measured) >= 0).all():
            return cohort
        others = (gene for step in self.steps for gene in getattr(step, "genes", self.genes).tolist())
        genes = dict.fromkeys([*self.genes.tolist(), *others], "") | dict(
            zip(self.genes, self.descriptions, strict=True)
        )
        return under_ids(Table(id=np.array(list(genes)), description=np.array(list(genes.values()))), cohort, found)

    def _require_genes(self, cohort: Cohort, found: Findings) -> None:
        absent = cohort.gene_table.find(self.genes) < 0
        if absent.any():
            lack = f"The samples lack {absent.sum()} of the model's {len(absent)} genes"
            names = [
                f"{with_id(gene, text)}. Stand-ins: {listing(self.named_stand_ins(gene)) or 'none found'}."
                for gene, text in zip(self.genes[absent][:20], self.descriptions[absent], strict=False)
            ]
            remedy = (
                f"{bullets(names)}\nA stand-in needs coefficients of its own: "
                "train again with the absent genes listed under the dataset's `ignore`."
            )
            if self._lacks_too_much(np.where(absent, np.nan, 0)[None])[0]:
                raise InputError(f"{lack}, so none was called.{remedy}")
            found.warn("absent_genes", f"{lack}, and were called by the others.{remedy}")
        if (
            len(self.measured) > len(absent)
            and (there := cohort.gene_table.find(self.measured) >= 0).mean() < ENOUGH_PRESENT
        ):
            raise InputError(
                f"This model scales each sample over {len(there):,} genes, so it needs more than its "
                f"panel. The samples have {there.sum():,} of them, and {ENOUGH_PRESENT:.0%} are required."
            )

    def _lacks_too_much(self, x: np.ndarray) -> np.ndarray:
        if isinstance(self.scorer, PortableRule):
            return (self.scorer.evidence_left(x) < 0.5) | (np.isnan(x).mean(1) > 0.5)
        return np.isnan(x).mean(1) > (len(self.genes) > SMALL_PANEL) / 3

    def prepare(self, cohort: Cohort, align: str = "sample", scale_is_stated: bool = True) -> Samples:
        """The samples as the scorer reads them. Unless the scale is stated, the cohort's is only a first guess."""
        if align == "cohort" and (count := len(cohort.samples)) < 10:
            raise InputError(f"`align: cohort` needs at least 10 samples to find each gene's level, not {count}.")
        cohort = self._under_own_ids(cohort, found := Findings())
        self._require_genes(cohort, found)
        samples = run_steps(self.steps, cohort, self.genes, align, scale_is_stated)
        samples.found += found
        return samples

    def predict(self, cohort: Cohort, align: str = "sample", scale_is_stated: bool = True) -> Predictions:
        """The scale is settled for all samples at once. Apart from that, and `align: cohort`, each is called alone."""
        if len(parts := cohort.by_scale()) > 1 or parts[0][1] is not cohort:
            return Predictions.joined([(rows, self.predict(part, align)) for rows, part in parts])
        samples = self.prepare(cohort, align, scale_is_stated)
        scores, remoteness = (
            self.scorer.scores(samples.values),
            self.training.remoteness(samples.values, self.is_portable),
        )
        if self.is_portable:
            samples.flag("wrong_scale", remoteness > IMPOSSIBLE)
            if np.median(samples.remoteness) > UNUSUAL:
                text = "The genes are shifted one by one, as on another platform. `fewgenes bridge` allows for that."
                samples.found.warn("other_platform", text)
            samples.flag("too_many_missing", self._lacks_too_much(samples.values))
        elif align != "cohort" and len(self.genes):
            # A sample whose other genes are as usual is on the right scale, however extreme the model's genes are.
            is_vouched_for = (samples.remoteness > 0) & (samples.remoteness <= UNUSUAL) & (samples.scale in self.scales)
            samples.flag("wrong_scale", (remoteness > IMPOSSIBLE) & ~np.asarray(is_vouched_for) & (align == "sample"))
            remoteness = np.maximum(remoteness, samples.remoteness * (samples.remoteness > UNUSUAL))
            if samples.scale not in self.scales and align == "sample":
                samples.flag("other_platform", (remoteness > UNUSUAL) | (not samples.level_is_known))
        scores = scores / remoteness.clip(1)[:, None] ** 2 if self.training.tempers else scores
        probabilities, (places, margins) = softmax(scores), self.decision.calls(scores)
        if self.decision.no_call is not None:
            samples.flag("no_call", margins < self.decision.no_call)
        samples.flag("uncertain", probabilities.max(1) < self.decision.confident)
        samples.flag("unlike_training", remoteness > UNUSUAL)
        calls, withheld = self.classes[places], np.zeros(len(scores), bool)
        for name in (*WITHHOLDING, *FLAGS):  # A withheld call keeps only the flag that explains it.
            if name in samples.flags and name != "duplicate":
                samples.flags[name] &= ~withheld
                withheld |= samples.flags[name] & (name in WITHHOLDING)
        calls[withheld], probabilities[withheld] = "", np.nan
        return Predictions(cohort.samples, self.classes, calls, probabilities, samples.flags, samples.found)
