"""The answer in words, for the terminal and the page alike. The Snakefile imports this: standard library only."""

from collections.abc import Mapping
from typing import Any


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def with_interval(found: Mapping[str, float]) -> str:
    return f"{percent(found['estimate'])} (95% interval {percent(found['low'])} to {percent(found['high'])})"


def counted(count: float, noun: str) -> str:
    return f"{count:,g} {noun}{'' if count == 1 else 's'}"


def verdict(summary: Mapping[str, Any]) -> str:
    genes, classes = counted(len(summary["genes"]), "gene"), len(summary["classes"])
    tell = "tells" if len(summary["genes"]) == 1 else "tell"
    return {
        "clear": f"{genes} {tell} the {classes} classes apart better than chance.",
        "weak": f"{genes} may tell the {classes} classes apart, but the evidence is weak.",
        "none": "No signal: these data do not show that any genes tell the classes apart better than chance.",
    }[summary["evidence"]]


def headline(summary: Mapping[str, Any]) -> str:
    p, genes = summary["permutation_p"], summary["genes"]
    lines = [
        verdict(summary),
        f"Balanced accuracy on held-out samples: {with_interval(summary['balanced_accuracy'])}. "
        f"Chance is {percent(summary['chance'])}" + ("." if p is None else f"; permutation p = {p:.2g}."),
    ]
    if summary["evidence"] != "none":
        lines.append(f"Genes: {', '.join(genes[:20])}" + (f" and {len(genes) - 20:,} more" if len(genes) > 20 else ""))
    for name, found in external_results(summary).items():
        metrics = found["metrics"]
        lines.append(
            f"{name}: "
            + (
                f"{metrics['correct']} of {metrics['samples']} correct."
                if metrics
                else f"{found['called']} called, none scored."
            )
        )
        lines += [f"  Warning: {warning}" for warning in found["warnings"]]
    return "\n".join(lines)


def external_results(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The test split's and the validation cohorts' results, by title."""
    test = {"Test split": summary["test"]} if summary["test"] else {}
    return test | {f"Validation on {name}": found for name, found in summary["validation"].items()}
