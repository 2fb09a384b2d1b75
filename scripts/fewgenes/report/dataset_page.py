"""results/<dataset>/report.html"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fewgenes.config import resolve_config
from fewgenes.evaluation.sites import ALL_SITES
from fewgenes.model.assay import equation
from fewgenes.model.predictor import Predictor
from fewgenes.model.scales import PanelLogs
from fewgenes.report import prose
from fewgenes.report.headline import outcome, verdict
from fewgenes.report.page import render
from fewgenes.report.results import Results


def _panel(results: Results) -> list[dict[str, Any]]:
    """A row a gene. A class is higher or lower if it lies at least half as far out as the most extreme one."""
    model, rows = results.model, []
    shares = results.tables["frequency"].set_index("gene")["share"]
    stand_ins = results.tables["stand_ins"]
    effects = results.tables["effects"].pipe(lambda table: table[table["site"] == ALL_SITES]).groupby("gene")
    for gene, description in zip(model.genes[model.shown], model.descriptions[model.shown], strict=True):
        own = effects.get_group(gene)
        offsets = ((own["effect"] - own["effect"].median()) * own["is_marker"]).to_numpy()
        rows.append(
            {
                "gene": gene,
                "description": description,
                "higher": np.flatnonzero(offsets > abs(offsets).max() / 2),
                "lower": np.flatnonzero(offsets < -abs(offsets).max() / 2),
                "chosen": shares.get(gene, 0) if len(shares) else None,
                "stand_ins": stand_ins[stand_ins["gene"] == gene].to_dict("records"),
            }
        )
    return rows


def _equations(model: Predictor) -> dict[str, str]:
    """Each class's score, for a portable panel. With two classes, the second's less the first's."""
    if not model.is_portable or not (terms := equation(model)):
        return {}
    rows = dict(zip(model.classes.tolist(), np.c_[terms], strict=True))
    if len(rows) == 2:
        rows = {model.classes[1]: np.diff(np.c_[terms], axis=0)[0]}
    names = [*(f" × {gene}" for gene in model.genes), ""]
    sums = {
        name: " ".join(f"{'−' if it < 0 else '+'} {abs(it):.4f}{gene}" for it, gene in zip(row, names, strict=True))
        for name, row in rows.items()
    }
    return {name: text.removeprefix("+ ") for name, text in sums.items()}


def dataset_page(
    name: str, results: Results, checks: list[Any], record: Mapping[str, Any], figures: Mapping[str, Any]
) -> str:
    """`checks` holds check.json of the dataset, first, and then of each validation cohort."""
    summary, errors = results.summary, results.tables["errors"]
    config = resolve_config(record["config"])
    return render(
        "dataset.html",
        name=name,
        summary=summary,
        verdict=verdict(summary),
        cautions=list(prose.cautions(summary)),
        classes=results.model.classes.tolist(),
        outcome=outcome,
        limit=next((step.limit for step in results.model.steps if isinstance(step, PanelLogs)), None),
        equations=_equations(results.model),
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
