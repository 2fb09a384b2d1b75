"""The parts of a report that are written from the run: its cautions, and a methods paragraph."""

from collections.abc import Iterator, Mapping
from typing import Any

from fewgenes.bundled import catalogue
from fewgenes.config import SharedConfig
from fewgenes.evaluation import plan
from fewgenes.evaluation.scores import Summary
from fewgenes.phrases import counted, listing
from fewgenes.report.headline import doubts, shortfall
from fewgenes.report.results import Results

DROPPING = ("classes_dropped", "unlabelled", "empty_samples", "seen_tests")
"""The findings that say which samples were left out."""


def cautions(summary: Summary) -> Iterator[str]:
    """What should give a reader pause, the gravest first."""
    yield from doubts(summary)
    for name, result in summary.unseen.items():
        if text := shortfall(summary, result):
            yield f"{name} {text}"
        yield from (f"{name}: {finding.text}" for finding in result.findings if finding.level == "alert")
    if not summary.is_finding:
        return
    if summary.permutation_p is None:
        yield (
            "The comparison with chance rests on the interval alone. Raise `permutation.count` to test it with "
            "shuffled labels."
        )
    if small := [f"{name} ({entry.samples})" for name, entry in summary.classes.items() if entry.samples < 8]:
        yield (
            f"With so few samples, little can be said about these classes: {', '.join(small)}. Add patients, or merge "
            "classes with `classes`."
        )
    if missed := [name for name, it in summary.classes.items() if it.sensitivity and it.sensitivity.estimate < 0.5]:
        yield (
            f"Most samples of these classes are called wrongly: {', '.join(missed)}. Do not use the model to find them."
        )
    if summary.stability is not None and summary.stability < 0.4:
        yield (
            "The choice of genes changes much with the patients. This panel is one of many that would do as well, so "
            "do not read biology into the list."
        )
    if summary.genes_measured > len(summary.genes):
        yield (
            f"The model scales each sample over all {summary.genes_measured:,} genes, for example for sequencing "
            "depth. Measuring the panel's genes alone is not enough to use it. The default method, `panel`, needs "
            "only its own."
        )


def scaled_down(results: Results, config: SharedConfig) -> Iterator[str]:
    """The defaults that were cut because the cohort is large, each with its rule."""
    design = results.summary.design
    if config.evaluation.repeats == "auto" and design.repeats < plan.REPEATS:
        yield f"The folds were drawn {counted(design.repeats, 'time')}. The rule is {plan.REPEATS_RULE}."
    if config.permutation.count == "auto" and design.permutations < plan.PERMUTATIONS:
        yield f"The labels were shuffled {design.permutations} times. The rule is {plan.PERMUTATIONS_RULE}."
    for method in config.compared:
        yield from method.scaled_down(results.summary.samples)
    if (
        "optima" in results.tables
        and config.exact.max_size == "auto"
        and len(results.cohort.classes) > plan.FEW_CLASSES
    ):
        yield f"Exact search stopped at pairs. The rule is triples up to {plan.FEW_CLASSES} classes."


def dropped_samples(check: Mapping[str, Any]) -> list[str]:
    """From check.json."""
    return [finding["text"] for finding in check["findings"] if finding["code"] in DROPPING]


def _questions(summary: Summary) -> Iterator[str]:
    if lists := summary.gene_lists:
        yield f"Every panel was made to hold {listing(lists.included, 30)}." * bool(lists.included)
        yield f"Genes were chosen among {lists.candidates} candidates." * bool(lists.candidates)
    if summary.signatures:
        yield (
            "Each fixed signature was refitted as a shrunk linear discriminant on the same folds, and compared with "
            "random lists of its size."
        )
    if summary.added_value:
        yield (
            "Covariates were modelled by ridge logistic regression. To find what genes add, a panel was chosen within "
            "each fold on expression adjusted for the covariates, and the two AUCs were compared patient by patient."
        )


def methods_paragraph(results: Results, config: SharedConfig, version: str, dropped: list[str]) -> str:
    summary, design = results.summary, results.summary.design
    classes = ", ".join(f"{name}: {entry.samples}" for name, entry in summary.classes.items())
    grouped = design.patients < summary.samples
    sentences = [
        f"We analysed {len(results.cohort.genes):,} genes in {summary.samples:,} training samples ({classes}) with "
        f"fewgenes {version} (seed {config.seed}).",
        *dropped,
        *(step.describe() for step in results.model.steps),
        config.method(summary.method).describe(),
        "Probabilities were calibrated on inner held-out predictions, and made more cautious for a sample unlike the "
        "training samples. A withheld call was counted as wrong.",
        results.model.decision.describe(results.model.classes),
        *_questions(summary),
        f"This method was named before the analysis. Its accuracy was estimated by stratified {design.folds}-fold "
        f"cross-validation, run {counted(design.repeats, 'time')}, with preprocessing, gene selection and tuning "
        "redone within each training fold.",
        f"The samples of each of the {design.patients} patients or groups were kept in one fold." * grouped,
        f"Classes were compared, scored and shuffled only within each of {design.batches} batches."
        * (design.batches > 1),
        "Each site was also called by a model of the other sites." * bool(summary.other_site),
        "The estimate is for the procedure, not for one gene list. Its 95% interval takes the patient as the unit and "
        "allows for the variability of training.",
        f"Significance was assessed by rerunning the whole procedure on {design.permutations} permutations of the "
        "labels, with one round of cross-validation each." * bool(design.permutations),
        "The final model was fitted to all training samples.",
        *(
            f"{name}: the final model was scored once on {result.metrics.samples} samples."
            for name, result in summary.unseen.items()
            if result.metrics
        ),
    ]
    return " ".join(filter(None, sentences))


def citations(config: SharedConfig, summary: Summary, version: str) -> list[str]:
    """The software, and the work behind what this run used."""
    methods = (method.citation for method in config.compared)
    sources = (it for own in config.datasets.values() for it in (*own.parts.values(), *own.validation.values()))
    studies = (catalogue()[source.study]["citation"] for source in sources if source.study)
    return [
        f"fewgenes {version}, which runs on Snakemake (Mölder et al. 2021).",
        *dict.fromkeys(filter(None, methods)),
        *["The stability index: Nogueira, Sechidis and Brown (2018)."] * (summary.stability is not None),
        *["Decision curves: Vickers and Elkin (2006)."] * bool(summary.decision),
        *["The variance of a difference in AUC: DeLong et al. (1988)."] * bool(summary.added_value),
        *(f"Data: {citation}." for citation in dict.fromkeys(studies)),
    ]
