"""The predictor: steps, a scorer and a decision. Folds, shuffles, validation and `fewgenes predict` all call it."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from fewgenes.cohort import Cohort, Scale
from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.model.alignment import Align
from fewgenes.model.arrays import Names, Stored
from fewgenes.model.format1 import Sketches
from fewgenes.model.reference import ClassReference
from fewgenes.model.rules import Rule, softmax
from fewgenes.model.steps import Clip, Log2, PerMillion, PerSample, ZScore, run_steps
from fewgenes.phrases import listing

AnyStep = Annotated[PerMillion | Clip | Log2 | PerSample | Sketches | Align | ZScore, Field(discriminator="kind")]
ENOUGH_PRESENT = 0.9
FLAGS = {
    "uncertain": "have no class with a high probability",
    "unlike_training": "lie far from every training class; check their scale",
    "off_scale": "are on another scale than the training samples, and unless `align` is none were mapped onto theirs",
    "missing_values": "lack a value for a model gene, and were given its training mean",
    "duplicate": "duplicate a training sample, and are left out of any score",
}


def probability_columns(classes: np.ndarray) -> list[str]:
    return [f"p_{name}" for name in classes]


@dataclass(frozen=True)
class Decision(Stored):
    """The call is the likeliest class."""

    confident: float = 0.7
    """A call with a lower probability is `uncertain`."""

    def calls(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(1)


@dataclass(frozen=True)
class Predictions:
    samples: np.ndarray
    classes: np.ndarray
    calls: np.ndarray
    probabilities: np.ndarray
    flags: dict[str, np.ndarray]
    found: Findings
    """About the samples as a whole."""

    def table(self) -> pd.DataFrame:
        by_class = dict(zip(probability_columns(self.classes), self.probabilities.T, strict=True))
        flags = [(name, self.flags[name]) for name in FLAGS if name in self.flags]
        texts = [",".join(name for name, rows in flags if rows[row]) for row in range(len(self.samples))]
        return pd.DataFrame({"sample": self.samples, "prediction": self.calls, **by_class, "flags": texts})

    def findings(self) -> Findings:
        found = Findings(self.found)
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
    scale: Scale
    """Of the training samples."""
    steps: tuple[AnyStep, ...]
    scorer: Annotated[Rule, Field(discriminator="kind", alias="coefficients")]
    training: ClassReference
    decision: Decision = field(default_factory=Decision)
    stand_ins: dict[str, list[str]] = field(default_factory=dict)

    @property
    def measured(self) -> np.ndarray:
        """The genes that must be measured."""
        genes = self.genes
        for step in reversed(self.steps) if len(genes) else ():
            genes = step.requires(genes)
        return genes

    def _require_genes(self, cohort: Cohort) -> None:
        if len(absent := self.genes[cohort.gene_table.find(self.genes) < 0]):
            lines = [f"The samples lack {len(absent)} of the model's {len(self.genes)} genes, so none was called."]
            for gene in absent[:20]:
                lines.append(f"- {gene}. Stand-ins: {', '.join(self.stand_ins.get(gene, [])) or 'none found'}.")
            lines.append(
                "Genes are matched by id. A stand-in needs coefficients of its own: "
                "train again with the absent genes listed under the dataset's `ignore`."
            )
            raise InputError("\n".join(lines))
        if (found := cohort.gene_table.find(self.measured) >= 0).sum() < ENOUGH_PRESENT * len(found):
            raise InputError(
                f"This model scales each sample over all {len(found):,} training genes, so it needs more than its "
                f"panel. The samples have {found.sum():,} of them, and {ENOUGH_PRESENT:.0%} are required."
            )

    def predict(self, cohort: Cohort, align: str = "sample") -> Predictions:
        """Unless `align` is `cohort`, a sample's result does not depend on the other samples."""
        self._require_genes(cohort)
        samples = run_steps(self.steps, cohort, self.genes, align)
        probabilities = softmax(self.scorer.scores(samples.values))
        samples.flags["uncertain"] = probabilities.max(1) < self.decision.confident
        samples.flags["unlike_training"] = self.training.is_unlike(samples.values)
        calls = self.classes[self.decision.calls(probabilities)]
        return Predictions(cohort.samples, self.classes, calls, probabilities, samples.flags, samples.found)
