"""The answer in words, for the terminal and the page alike. The Snakefile imports this, with Snakemake alone."""

from collections.abc import Iterable
from statistics import mean
from typing import NamedTuple

from fewgenes.evaluation.scores import Interval, OtherSite, Summary, Unseen
from fewgenes.findings import Finding
from fewgenes.phrases import counted, listing, percent
from fewgenes.report.answers import QUESTIONS, answers

EXPECTED = ("uncertain", "unbridged")
"""Flags that say nothing new about a cohort whose accuracy is given."""


def with_interval(share: Interval | OtherSite) -> str:
    return f"{percent(share.estimate)} (95% interval {percent(share.low)} to {percent(share.high)})"


def verdict(summary: Summary) -> str:
    genes, classes = counted(len(summary.genes), "gene"), len(summary.classes)
    tell = "tells" if len(summary.genes) == 1 else "tell"
    text = {
        "clear": f"{genes} {tell} the {classes} classes apart better than chance.",
        "weak": f"{genes} may tell the {classes} classes apart, but the evidence is weak.",
        "none": "No signal: these data do not show that any genes tell the classes apart better than chance.",
        "confounded": "Confounded: the classes were measured in different batches, and cannot be told from them.",
    }[summary.evidence]
    if summary.is_finding and (short := [name for name, it in summary.validation.items() if summary.fell_short(it)]):
        text += f" Validation fell short in {listing(short, 3)}."
    return text


class Elsewhere(NamedTuple):
    estimate: float
    text: str


def elsewhere(summary: Summary) -> Elsewhere | None:
    """Balanced accuracy away from the sites of training. Where there is any such evidence, it leads."""
    scored = {name: it.metrics.balanced_accuracy for name, it in summary.validation.items() if it.metrics}
    estimates = [share.estimate for share in scored.values()]
    if len(scored) > 1:
        span = f"from {percent(min(estimates))} to {percent(max(estimates))}"
        return Elsewhere(mean(estimates), f"The mean of {len(scored)} other cohorts, which range {span}.")
    for name, share in scored.items():
        span = f"from {percent(share.low)} to {percent(share.high)}"
        return Elsewhere(share.estimate, f"In another cohort, {name}, and plausibly {span} (95% interval).")
    if other := summary.other_site:
        span = f"from {percent(other.low)} to {percent(other.high)}"
        return Elsewhere(other.estimate, f"At a site left out of training, and plausibly {span} (95% interval).")
    return None


def shortfall(summary: Summary, result: Unseen) -> str:
    """What to make of samples that did worse than cross-validation led one to expect."""
    if not (result.metrics and summary.fell_short(result)):
        return ""
    gap = 100 * (summary.balanced_accuracy.estimate - result.metrics.balanced_accuracy.estimate)
    in_order = (result.metrics.auc or 0) >= max((summary.auc or 1) - 0.15, 0.7)
    advice = (
        f"The samples are still ranked well (AUC {result.metrics.auc:.2f}), so `fewgenes bridge` may close the gap."
        if in_order
        else "Check that the classes mean the same there, and add patients like those to the training cohorts."
    )
    return f"fell short of cross-validation by {gap:.0f} points, so expect its figure on such samples. {advice}"


def outcome(result: Unseen) -> str:
    if not (metrics := result.metrics):
        return f"{result.called} called, {result.withheld} withheld, none scored."
    withheld = f", {metrics.withheld} withheld" * bool(metrics.withheld)
    accuracy = with_interval(metrics.balanced_accuracy)
    return f"balanced accuracy {accuracy}; {metrics.correct} of {metrics.samples} correct{withheld}."


def doubts(summary: Summary) -> list[str]:
    """What stands against the headline itself."""
    withheld = (
        f"In cross-validation, the call was withheld for {summary.withheld:.3g} of the {summary.samples} samples, "
        "which count as wrong. evaluation/predictions.tsv has the reasons."
    )
    return [*(alert.text for alert in summary.alerts), *[withheld] * bool(summary.withheld)]


def headline(summary: Summary) -> str:
    p = summary.permutation_p
    lines = [verdict(summary), *[f"Genes: {listing(summary.gene_names, 20)}"] * summary.is_finding]
    for name, result in summary.unseen.items():
        lines.append(f"{name}: {outcome(result)}")
        lines += [f"  It {text}" for text in [shortfall(summary, result)] if text]
        lines += [f"  Warning: {it.text}" for it in result.findings if it.code not in EXPECTED]
    if other := summary.other_site:
        sites = counted(len(other.sites), "site")
        lines.append(f"Balanced accuracy at a site left out of training, over {sites}: {with_interval(other)}.")
    if summary.evidence != "confounded":
        lines.append(
            f"Balanced accuracy on held-out samples: {with_interval(summary.balanced_accuracy)}. "
            f"Chance is {percent(summary.chance)}" + ("." if p is None else f"; permutation p = {p:.2g}.")
        )
    if plain := summary.without_threshold:
        lines.append(f"  That is at your threshold. By the likeliest class, it is {with_interval(plain)}.")
    for key, texts in answers(summary).items():
        lines += [QUESTIONS[key], *(f"  {text}" for text in texts)]
    return "\n".join([*lines, *(f"Warning: {text}" for text in doubts(summary))])


def whole_answer(summary: Summary, findings: Iterable[Finding]) -> str:
    """The headline, and the first few warnings about the input."""
    warnings = [it.text for it in findings if it.level == "warning"]
    more = [f"{len(warnings) - 5} more warnings are not shown here."] * (len(warnings) > 5)
    return "\n".join([headline(summary), *(f"Input: {text}" for text in [*warnings[:5], *more])])
