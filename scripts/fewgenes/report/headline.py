"""The answer in words, for the terminal and the page alike. The Snakefile imports this, with Snakemake alone."""

from fewgenes.evaluation.scores import Interval, OtherSite, Summary, Unseen
from fewgenes.phrases import counted, listing, percent


def with_interval(share: Interval | OtherSite) -> str:
    return f"{percent(share.estimate)} (95% interval {percent(share.low)} to {percent(share.high)})"


def verdict(summary: Summary) -> str:
    genes, classes = counted(len(summary.genes), "gene"), len(summary.classes)
    tell = "tells" if len(summary.genes) == 1 else "tell"
    return {
        "clear": f"{genes} {tell} the {classes} classes apart better than chance.",
        "weak": f"{genes} may tell the {classes} classes apart, but the evidence is weak.",
        "none": "No signal: these data do not show that any genes tell the classes apart better than chance.",
        "confounded": "Confounded: the classes were measured in different batches, and cannot be told from them.",
    }[summary.evidence]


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
    lines = [
        verdict(summary),
        f"Balanced accuracy on held-out samples: {with_interval(summary.balanced_accuracy)}. "
        f"Chance is {percent(summary.chance)}" + ("." if p is None else f"; permutation p = {p:.2g}."),
    ]
    if summary.evidence == "confounded":
        lines.pop()
    if other := summary.other_site:
        sites = counted(len(other.sites), "site")
        lines.append(f"Balanced accuracy at a site left out of training, over {sites}: {with_interval(other)}.")
    if summary.is_finding:
        lines.append(f"Genes: {listing(summary.genes, 20)}")
    lines += [f"Warning: {text}" for text in doubts(summary)]
    for name, result in summary.unseen.items():
        lines.append(f"{name}: {outcome(result)}")
        lines += [f"  Warning: {finding.text}" for finding in result.findings]
    return "\n".join(lines)
