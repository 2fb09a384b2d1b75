"""results/<dataset>/report.html"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fewgenes.config import resolve_config
from fewgenes.report import prose
from fewgenes.report.headline import verdict
from fewgenes.report.page import render
from fewgenes.report.results import Results


def _panel(results: Results) -> list[dict[str, Any]]:
    """A row a gene. A class is higher or lower if it lies at least half as far out as the most extreme one."""
    model, rows = results.model, []
    shares = results.tables["frequency"].set_index("gene")["share"]
    stand_ins = results.tables["stand_ins"]
    for column in results.shown:
        gene, means = model.genes[column], model.training.means[:, column]
        offsets = means - np.median(means)
        rows.append(
            {
                "gene": gene,
                "description": model.descriptions[column],
                "higher": np.flatnonzero(offsets > abs(offsets).max() / 2),
                "lower": np.flatnonzero(offsets < -abs(offsets).max() / 2),
                "chosen": shares.get(gene, 0) if len(shares) else None,
                "stand_ins": stand_ins[stand_ins["gene"] == gene].to_dict("records"),
            }
        )
    return rows


def dataset_page(
    name: str, results: Results, checks: list[Any], record: Mapping[str, Any], figures: Mapping[str, Any]
) -> str:
    """`checks` holds check.json of the dataset, first, and then of each validation cohort."""
    summary, check, errors = results.summary, checks[0], results.tables["errors"]
    config = resolve_config(record["config"])
    return render(
        "dataset.html",
        name=name,
        summary=summary,
        verdict=verdict(summary),
        cautions=list(prose.cautions(summary, check)),
        classes=results.model.classes.tolist(),
        panel=_panel(results),
        always_wrong=errors[errors["wrong"] == errors["repeats"]],
        external=summary.unseen,
        tables=results.tables,
        figures=figures,
        checks=dict(zip([f"{name} (training)", *summary.validation], checks, strict=True)),
        scaled_down=list(prose.scaled_down(results, config)),
        methods_paragraph=prose.methods_paragraph(results, config, record["versions"]["fewgenes"]),
        record=record,
    )
