"""The answer in words, for the terminal and the page alike. The Snakefile imports this, with Snakemake alone."""

from fewgenes.evaluation.scores import Interval, Summary
from fewgenes.phrases import counted, listing, percent


def with_interval(share: Interval) -> str:
    return f"{percent(share.estimate)} (95% interval {percent(share.low)} to {percent(share.high)})"


def verdict(summary: Summary) -> str:
    genes, classes = counted(len(summary.genes), "gene"), len(summary.classes)
    tell = "tells" if len(summary.genes) == 1 else "tell"
    return {
        "clear": f"{genes} {tell} the {classes} classes apart better than chance.",
        "weak": f"{genes} may tell the {classes} classes apart, but the evidence is weak.",
        "none": "No signal: these data do not show that any genes tell the classes apart better than chance.",
    }[summary.evidence]


def headline(summary: Summary) -> str:
    p = summary.permutation_p
    lines = [
        verdict(summary),
        f"Balanced accuracy on held-out samples: {with_interval(summary.balanced_accuracy)}. "
        f"Chance is {percent(summary.chance)}" + ("." if p is None else f"; permutation p = {p:.2g}."),
    ]
    if summary.evidence != "none":
        lines.append(f"Genes: {listing(summary.genes, 20)}")
    for name, result in summary.unseen.items():
        if metrics := result.metrics:
            lines.append(f"{name}: {metrics.correct} of {metrics.samples} correct.")
        else:
            lines.append(f"{name}: {result.called} called, none scored.")
        lines += [f"  Warning: {finding.text}" for finding in result.findings]
    return "\n".join(lines)
