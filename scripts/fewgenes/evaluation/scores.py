"""The content of summary.json. The Snakefile reads it, so this needs only what Snakemake does."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, computed_field

from fewgenes.findings import Finding

CLINICAL, BOTH = "clinical", "panel+clinical"
"""The rows of the covariates alone, and with the genes."""
RANDOM_LISTS = 100
"""How many a signature is set beside."""


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


class ClassMetrics(BaseModel):
    """A figure that the samples cannot give is None."""

    samples: int
    sensitivity: Interval | None
    specificity: Interval | None
    auc: float | None


class Metrics(BaseModel):
    samples: int
    correct: int | float
    """In an average repeat, like `confusion`."""
    withheld: int | float
    """These count as wrong, and as even odds."""
    balanced_accuracy: Interval
    accuracy: Interval
    auc: float | None
    brier: float | None
    classes: dict[str, ClassMetrics]
    confusion: list[list[float]]


class Unseen(BaseModel):
    """The final model on a test split or a validation cohort."""

    called: int
    withheld: int
    findings: list[Finding]
    metrics: Metrics | None

    @computed_field
    def warnings(self) -> list[str]:
        return [finding.text for finding in self.findings]


class External(BaseModel):
    test: Unseen | None
    validation: dict[str, Unseen]

    @property
    def unseen(self) -> dict[str, Unseen]:
        """By title."""
        test = {"Test split": self.test} if self.test else {}
        return test | {f"Validation on {name}": result for name, result in self.validation.items()}


class OtherSite(BaseModel):
    """Balanced accuracy at a site that was left out of training: the mean over the sites, and that of each."""

    estimate: float
    low: float
    high: float
    sites: dict[str, Interval]


class DecisionScores(BaseModel):
    positive: str
    prevalence: float
    sensitivity: Interval
    specificity: Interval
    ppv: Interval
    npv: Interval
    patients: int
    """On the side that the target is for."""
    patients_needed: int


class NoCall(BaseModel):
    max_error: float
    called: Interval
    error: Interval | None
    """Among the calls made."""


class SignatureScores(BaseModel):
    genes: int
    balanced_accuracy: float
    difference: Interval | None
    """Its balanced accuracy less the headline."""
    auc_difference: Interval | None
    random_lists: int
    random_as_good: int
    random_median: float


class GeneLists(BaseModel):
    included: list[str]
    candidates: int | None


class Design(BaseModel):
    folds: int
    repeats: int
    patients: int
    batches: int
    permutations: int
    permutation_statistic: float


class Headline(BaseModel):
    method: str
    genes: list[str]
    gene_names: list[str]
    """Their symbols, where known."""
    genes_measured: int
    portable: bool
    chance: float
    permutation_p: float | None
    evidence: Literal["clear", "weak", "none", "confounded"]
    other_site: OtherSite | None
    without_threshold: Interval | None
    """If `decision` sets a threshold: balanced accuracy by the likeliest class, on which `evidence` rests."""
    gene_lists: GeneLists | None
    signatures: dict[str, SignatureScores]
    added_value: Interval | None
    decision: DecisionScores | None
    no_call: NoCall | None
    doubling_gain: Interval | None
    """The balanced accuracy gained from half of the training patients to all."""
    validation_width: float | None
    validation_size: int | None
    stability: float | None
    design: Design
    alerts: list[Finding]
    """What puts the headline in doubt, or makes the model other than was asked for."""


class Summary(External, Metrics, Headline):
    """The metrics are those of the primary method's held-out calls."""

    @property
    def is_finding(self) -> bool:
        return self.evidence in ("clear", "weak")

    def fell_short(self, result: Unseen) -> bool:
        return bool(result.metrics and result.metrics.balanced_accuracy.estimate < self.balanced_accuracy.low)
