"""summary.json: the one headline, from the method that the config named beforehand."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.evaluation.metrics import balanced_accuracy, permutation_p, stability_index
from fewgenes.evaluation.tables import held_out
from fewgenes.model.model import Model


def _evidence(p: float | None, low: float, chance: float) -> str:
    """`clear` needs both the permutation test, if it ran, and an interval above chance. One alone is `weak`."""
    signs = [low > chance] if p is None else [low > chance, p <= 0.05]
    return "clear" if all(signs) else "weak" if any(signs) else "none"


def summarise(
    cohort: Cohort,
    model: Model,
    tables: Mapping[str, pd.DataFrame],
    external: Mapping[str, Any],
) -> dict[str, Any]:
    """`tables` are those of `evaluation_tables`, and `external` holds `test` and `validation`."""
    predictions, frequency, null = tables["predictions"], tables["frequency"], tables["permutations"]
    predictions = predictions[predictions["method"] == model.method]
    metrics = held_out(predictions, cohort).metrics()
    # The shuffles were cross-validated once each, so the true labels' first repeat is what they compare with.
    first = predictions[predictions["repeat"] == 1]
    observed = balanced_accuracy(first["label"].to_numpy(), first["prediction"].to_numpy())
    p = permutation_p(observed, null["balanced_accuracy"].to_numpy()) if len(null) else None
    chance, fits = 1 / len(cohort.classes), predictions.groupby(["repeat", "fold"]).ngroups
    return {
        "method": model.method,
        "genes": model.genes,
        "genes_measured": len(model.all_genes) or len(model.genes),
        "balanced_accuracy": metrics["balanced_accuracy"],
        "chance": chance,
        "permutation_p": p,
        "evidence": _evidence(p, metrics["balanced_accuracy"]["low"], chance),
        **metrics,
        "stability": stability_index(frequency["chosen"].to_numpy(), fits, len(cohort.genes)),
        "design": {
            "folds": int(predictions["fold"].max()),
            "repeats": int(predictions["repeat"].max()),
            "patients": len(set(cohort.groups)),
            "permutations": len(null),
            "permutation_statistic": observed,
        },
        **external,
    }
