"""What stands in a test's way, each with its cause and what to do."""

from collections.abc import Iterator

from fewgenes.evaluation.scores import Confounder, Interval, Metrics, Summary, Unseen
from fewgenes.findings import Finding
from fewgenes.phrases import counted, listing, percent, quoted, share
from fewgenes.verdict import Lead

SMALL_CLASS = 8
UNSTABLE = 0.4
LOW = 0.5
"""Of the way from chance to no error at all."""


def of(summary: Summary, lead: Lead | None) -> Iterator[Finding]:
    yield from summary.alerts
    if summary.withheld >= summary.samples / 50:
        yield Finding(
            "withheld",
            "alert",
            f"In cross-validation, the call was withheld for {summary.withheld:.3g} of the {summary.samples} samples, "
            "which count as wrong. evaluation/predictions.tsv has the reasons.",
        )
    if not summary.is_finding:
        return
    yield from (Finding("confounder", "alert", _confounder(it, summary)) for it in summary.confounders)
    if lead and _kept(lead.estimate, 1, summary.chance) < LOW:
        text = (
            f"An accuracy of {percent(lead.estimate)} is nearer to guessing than to 100%, and too low for one patient."
        )
        yield Finding("low_accuracy", "alert", text)
    yield from _threshold(summary)
    yield from _no_call(summary)
    for name, result in summary.unseen.items():
        yield from _unseen(name, result, summary)
    yield from _other_site(summary)
    yield from _cohort(summary)


def _kept(figure: float, reference: float, chance: float) -> float:
    """The share of the reference's lead over chance that the figure has."""
    return (figure - chance) / max(reference - chance, 1e-9)


def _confounder(it: Confounder, summary: Summary) -> str:
    names = dict(zip(summary.genes, summary.gene_names, strict=True))
    subject = "Sex, as the genes show it," if it.is_from_genes else f"The column {it.column}"
    start = f"{subject} follows the class."
    if it.sex_genes:
        start = f"The panel holds {listing(names[gene] for gene in it.sex_genes)}, which tell men from women."
    if it.within:
        figure = (
            f"Among samples of the same {it.column}, balanced accuracy is {percent(it.within.estimate)} "
            f"({percent(it.within.low)} to {percent(it.within.high)}), where chance is {percent(it.chance)}."
        )
    else:
        figure = "These samples cannot show whether it works within one sex."
    remedy = f"set `batch: {it.column}`" if not it.is_from_genes else "add a column for sex, and name it as `batch`"
    return (
        f"{start} {figure} That may be biology, as ER status is in breast cancer. If it is not what you seek, {remedy}."
    )


def _threshold(summary: Summary) -> Iterator[Finding]:
    if not ((it := summary.decision) and it.target and (plain := summary.without_threshold)):
        return
    asked, own = f"You asked for {share(it.target)} {it.target_of} for class {quoted(it.positive)}.", it.of_target
    if it.target_of == "sensitivity":
        cost = f"only {share(it.specificity.estimate)} of the other samples are cleared, and a positive call is right "
        cost += f"{share(it.ppv.estimate)} of the time"
    else:
        cost = f"only {share(it.sensitivity.estimate)} of that class is found, and a negative call is right "
        cost += f"{share(it.npv.estimate)} of the time"
    kept = _kept(summary.balanced_accuracy.estimate, plain.estimate, summary.chance)
    if kept < 0.8:
        is_useless = kept < 0.5 or summary.balanced_accuracy.low <= summary.chance
        yield Finding(
            "useless_threshold" if is_useless else "costly_threshold",
            "alert",
            f"{asked} At that threshold, {cost}. Without it, the genes reach {percent(plain.estimate)} balanced "
            "accuracy. Lower the target, or remove it.",
        )
    if own.high < it.target:
        text = f"{asked} Held-out samples reached only {percent(own.estimate)}, so do not promise the target."
        yield Finding("missed_target", "alert", text)


def _no_call(summary: Summary) -> Iterator[Finding]:
    if (it := summary.no_call) and it.called.estimate < 0.5:
        yield Finding(
            "few_calls" if it.called.estimate < 0.25 else "many_no_calls",
            "alert",
            f"You asked that at most {share(it.max_error)} of calls be wrong. Only {share(it.called.estimate)} of "
            "samples then get a call. Allow more error, or add patients.",
        )


def _unseen(name: str, result: Unseen, summary: Summary) -> Iterator[Finding]:
    for finding in result.findings:
        if finding.level == "alert" and not (finding.code == "targets_unchecked" and result.metrics):
            is_most = 2 * result.withheld > result.called + result.withheld
            yield Finding("not_called" if is_most else finding.code, "alert", f"{name}: {finding.text}")
    if not (metrics := result.metrics) or 2 * metrics.withheld > metrics.samples:
        return
    if result.absent_classes:
        advice = "A model that gave every sample that class would score 100%. " if not metrics.balanced_accuracy else ""
        yield Finding(
            "absent_classes",
            "alert",
            f"{name}: no sample is of class {listing(map(quoted, result.absent_classes))}, so this cannot show that "
            f"the test works. {advice}Add samples of every class.",
        )
    yield from _target_there(name, metrics, summary)
    if result.is_aligned_as_cohort:
        text = "`align: cohort` let the samples help each other, so its figure is not that of a test on one patient."
        yield Finding("aligned_as_cohort", "warning", f"{name}: {text}")
    figure, chance = metrics.balanced_accuracy, 1 / (len(summary.classes) - len(result.absent_classes))
    if summary.fell_short(result):
        is_in_order = (metrics.auc or 0) >= max((summary.auc or 1) - 0.15, 0.7)
        advice = (
            f"The samples are still ranked well (AUC {metrics.auc:.2f}), so `fewgenes bridge` may close the gap."
            if is_in_order
            else "Check that the classes mean the same there, and add patients like those to the training cohorts."
        )
        has_failed = (
            figure
            and figure.low <= chance
            and _kept(figure.estimate, summary.balanced_accuracy.estimate, chance) < 1 / 3
        )
        is_alone = result is not summary.test and all(map(summary.fell_short, summary.validation.values()))
        yield Finding(
            "failed_elsewhere" if has_failed and is_alone else "fell_short",
            "alert",
            f"{name} fell short of cross-validation, so expect its lower figure on such samples. {advice}",
        )
    elif figure and figure.low <= chance and result is not summary.test:
        yield Finding("unconfirmed", "alert", f"{name} has too few patients to rule out chance. Add more.")


def _target_there(name: str, metrics: Metrics, summary: Summary) -> Iterator[Finding]:
    if (it := summary.decision) and it.target:
        own = metrics.classes[it.positive]
        reached = own.sensitivity if it.target_of == "sensitivity" else own.specificity
        if reached and reached.high < it.target:
            text = f"{it.target_of} was {percent(reached.estimate)}, where you asked for {share(it.target)}"
            yield Finding(
                "missed_target", "alert", f"{name}: {text}. On another platform, use `fewgenes bridge` first."
            )


def _other_site(summary: Summary) -> Iterator[Finding]:
    if not (other := summary.other_site):
        return

    def is_poor(figure: Interval) -> bool:
        return figure.high < summary.balanced_accuracy.estimate and summary.is_short(figure.estimate)

    kept = _kept(other.estimate, summary.balanced_accuracy.estimate, summary.chance)
    if poor := [f"{name} ({percent(figure.estimate)})" for name, figure in other.sites.items() if is_poor(figure)]:
        is_overall = summary.is_short(other.estimate)
        yield Finding(
            "failed_elsewhere" if kept < 1 / 3 else "fell_short" if is_overall else "poor_site",
            "alert",
            f"A model of the other sites did less well at {listing(poor, 4)}. A new site should use `fewgenes bridge`.",
        )
    elif kept < 1 / 2:
        yield Finding(
            "unconfirmed", "alert", "The sites are too small to show that the test holds at another. Add patients."
        )


def _cohort(summary: Summary) -> Iterator[Finding]:
    rates = {name: it.sensitivity.estimate for name, it in summary.classes.items() if it.sensitivity}
    # A threshold gives up one class on purpose, and has its own words.
    if (missed := [name for name, rate in rates.items() if rate < 0.5]) and not summary.without_threshold:
        names = listing(map(quoted, missed))
        yield Finding(
            "missed_class", "alert", f"Most samples of class {names} are miscalled. Do not use the test to find them."
        )
    if small := [f"{quoted(name)} ({it.samples})" for name, it in summary.classes.items() if it.samples < SMALL_CLASS]:
        text = f"With so few samples, little can be said of class {listing(small)}. Add patients, or merge classes."
        yield Finding("small_class", "warning", text)
    if summary.permutation_p is None:
        text = "Only the interval was compared with chance. Raise `permutation.count` to test with shuffled labels too."
        yield Finding("no_shuffles", "warning", text)
    if summary.stability is not None and summary.stability < UNSTABLE:
        text = "Other patients would have led to other genes that do as well. So do not read biology into this list."
        yield Finding("unstable", "warning", text)
    if summary.genes_measured > len(summary.genes):
        yield Finding(
            "needs_all_genes",
            "warning",
            f"The model scales each sample over {counted(summary.genes_measured, 'gene')}, so its own genes are not "
            "enough to use it. A portable panel needs only its own.",
        )
