"""The workflow's nested evaluation as one Python call."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from fewgenes.assemble.dataset import load_dataset
from fewgenes.assemble.gene_lists import with_gene_lists
from fewgenes.checks.design import check_positive
from fewgenes.checks.values import check_limits
from fewgenes.cohort import Cohort
from fewgenes.config import SharedConfig, resolve_config
from fewgenes.errors import InputError
from fewgenes.evaluation import nested, plan
from fewgenes.evaluation.added_value import clinical_predictions, patient_table
from fewgenes.evaluation.external import score_external
from fewgenes.evaluation.final import fit_final
from fewgenes.evaluation.judge import verdict_for_model
from fewgenes.evaluation.permutation import null_scores
from fewgenes.evaluation.sample_size import learning_curve
from fewgenes.evaluation.scores import Summary
from fewgenes.evaluation.signatures import compare_signatures
from fewgenes.evaluation.sites import leave_sites_out
from fewgenes.evaluation.summary import summarise
from fewgenes.evaluation.tables import evaluation_tables
from fewgenes.files import StrPath
from fewgenes.findings import Findings
from fewgenes.methods import METHODS
from fewgenes.methods.procedure import Procedure
from fewgenes.model.predictor import Predictor
from fewgenes.model.storage import save_model
from fewgenes.readers import data_frame
from fewgenes.report.headline import whole_answer
from fewgenes.settings.dataset import Dataset


@dataclass(frozen=True, repr=False)
class Analysis:
    summary: Summary
    """The content of summary.json."""
    tables: dict[str, pd.DataFrame]
    """Those of the folder evaluation/, by file name, and `stand_ins`."""
    model: Predictor
    findings: Findings
    """About the input."""

    def __repr__(self) -> str:
        return whole_answer(self.summary, self.findings)

    def save_model(self, path: StrPath) -> None:
        """As model.json, for `fewgenes predict` and `fewgenes bridge`."""
        save_model(self.model, path)


def _read(
    expression: pd.DataFrame, samples: pd.DataFrame, keys: dict[str, Any]
) -> tuple[SharedConfig, Cohort, Findings]:
    if "validation" in keys:
        raise InputError("`validation` belongs to the workflow. Here, `split` sets samples aside.")
    with TemporaryDirectory() as folder:
        files = {"expression": data_frame.save(expression, folder), "samples": str(Path(folder, "samples.tsv"))}
        samples.convert_dtypes().to_csv(files["samples"], sep="\t", index_label="sample")
        own = {key: keys.pop(key) for key in list(keys) if key in Dataset.model_fields}
        own |= files | {"orientation": "samples_in_rows"}
        config = resolve_config({"compare": [], **keys, "datasets": {"frame": own}})
        dataset = config.datasets["frame"]
        cohort, check = load_dataset(dataset.parts, config.evaluation.folds)
    check_limits(cohort.training, config.normalise.floor, config.normalise.ceiling)
    cohort = with_gene_lists(cohort, dataset.gene_lists, check.findings)
    check_positive(cohort, dataset.decision.positive, check.findings)
    check.findings.stop_on_problems()
    return config, cohort, check.findings


def evaluate(expression: pd.DataFrame, samples: pd.DataFrame | pd.Series, **keys: Any) -> Analysis:
    """Find a panel, and say how well it will do, with the same results as the workflow.

    `expression` is samples x genes. `samples` has the same index, and holds the labels and any other traits. `keys`
    are those of a dataset, such as `label`, `include` and `decision`, and those of the config, such as `seed` and
    `permutation`. Unless `compare` says otherwise, only the primary method is run.
    """
    if isinstance(samples, pd.Series):
        samples, keys = samples.to_frame("label"), keys | {"label": "label"}
    config, whole, found = _read(expression, samples, keys)
    dataset, cohort, seed, n_folds = config.datasets["frame"], whole.training, config.seed, config.evaluation.folds

    def procedure(name: str, ships: bool = False) -> Procedure:
        return Procedure.of(config.procedure(name, dataset.decision, ships))

    shipped, plain = procedure(config.primary, ships=True), Procedure.of(config.procedure(config.primary))
    drawn = plan.draw_folds(cohort, n_folds, plan.count_repeats(config.evaluation.repeats, cohort), seed)
    folds = list(nested.each_fold(drawn))
    run = partial(nested.evaluate, cohort=cohort, folds=folds, seed=seed)
    primary, others = run(shipped, by_size=True), [run(procedure(method.name)) for method in config.compared[1:]]
    predictions, tables = [it.predictions for it in (primary, *others)], {"folds": drawn}
    if dataset.signatures:
        calls, tables["signatures"] = compare_signatures(procedure(config.primary), cohort, folds, seed)
        predictions.append(calls)
    if dataset.covariates:
        predictions.append(clinical_predictions(procedure(next(iter(METHODS))), cohort, folds, seed))
        tables["patients"] = patient_table(cohort)
    if dataset.sample_size:
        tables["learning_curve"] = learning_curve(plain, cohort, folds, seed)
    shuffles = range(1, plan.count_permutations(config.permutation.count, cohort) + 1)
    calls, genes = pd.concat(predictions, ignore_index=True), pd.concat(it.genes for it in (primary, *others))
    null = null_scores(plain, cohort, n_folds, shuffles, seed)
    tables |= evaluation_tables(cohort, config.primary, calls, genes, primary.sizes, null)
    tables["other_site"] = leave_sites_out(shipped, cohort, seed)
    model, tables["stand_ins"] = fit_final(shipped, cohort, seed, primary.predictions)
    tables["external_predictions"], external = score_external(model, whole, {}, {})
    width = dataset.sample_size.width if dataset.sample_size else None
    summary = summarise(cohort, model, tables, external, found, config.fallback, dataset.decision, width)
    return Analysis(summary, tables, replace(model, verdict=verdict_for_model(summary)), found)
