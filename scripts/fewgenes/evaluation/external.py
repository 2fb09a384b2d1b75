"""Score the final model once on samples that it has never seen: a test split or another cohort."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.evaluation.metrics import HeldOut
from fewgenes.model.model import Model
from fewgenes.model.predict import predict

NO_CALLS = pd.DataFrame(columns=["sample", "label", "prediction"])


def score_external(model: Model, cohort: Cohort, align: str = "sample") -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each sample's call, and `warnings` with, if any sample can be scored, its `metrics`."""
    try:
        found = predict(model, cohort, align)
    except InputError as refusal:
        return NO_CALLS, {"called": 0, "warnings": [str(refusal)], "metrics": None}
    table = found.table.copy()
    table.insert(1, "label", cohort.labels)
    scored = table[~found.is_duplicate & (cohort.labels != "")]
    groups = pd.Series(cohort.groups, cohort.samples)
    metrics = HeldOut.from_table(scored, model.classes, groups).metrics() if len(scored) else None
    correct = int((scored["label"] == scored["prediction"]).sum())
    return table, {
        "called": len(table),
        "warnings": found.warnings,
        "metrics": metrics and {"correct": correct, **metrics},
    }


def score_cohorts(
    model: Model, test: Cohort, validation: Mapping[str, Cohort], align: Mapping[str, str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """All their calls in one table, and the `test` and `validation` entries of summary.json."""
    calls, test_scores = score_external(model, test) if len(test.samples) else (NO_CALLS, None)
    others = {name: score_external(model, cohort, align[name]) for name, cohort in validation.items()}
    tables = {"test split": calls} | {name: table for name, (table, _) in others.items()}
    scores = {"test": test_scores, "validation": {name: found for name, (_, found) in others.items()}}
    return pd.concat(tables, names=["cohort", None]).reset_index(level=0), scores
