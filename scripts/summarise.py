"""Merge the evaluation's jobs into its tables and summary.json, and give the model its verdict."""

import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.judge import verdict_for_model
from fewgenes.evaluation.scores import External
from fewgenes.evaluation.summary import summarise
from fewgenes.evaluation.tables import evaluation_tables
from fewgenes.files import read_json, read_table, write_json, write_table
from fewgenes.findings import Finding
from fewgenes.log import log_to
from fewgenes.model.storage import load_model, save_model
from fewgenes.settings.questions import Targets

log_to(snakemake.log[0])
files, questions = snakemake.input, snakemake.params.questions
cohort, model = Cohort.load(files.cohort).training, load_model(files.model)
predictions = read_table(*files.predictions, *files.more_predictions)
parts = (read_table(*files[name]) for name in ("genes", "sizes", "null"))
tables = evaluation_tables(cohort, model.method, predictions, *parts)
for name, table in tables.items():
    write_table(table, snakemake.output[name])
tables |= {Path(path).stem: read_table(path) for path in [files.other_site, *files.answers]}
findings = [Finding(**it) for it in read_json(files.findings)]
targets, width = Targets(**questions["decision"]), (questions["sample_size"] or {}).get("width")
external = External(**read_json(files.external))
summary = summarise(cohort, model, tables, external, findings, snakemake.params.fallback, targets, width)
write_json(summary.model_dump(), snakemake.output.summary)
save_model(replace(model, verdict=verdict_for_model(summary)), snakemake.output.model)
