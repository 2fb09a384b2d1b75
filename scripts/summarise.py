"""Merge the evaluation's jobs into its tables and summary.json."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.scores import External
from fewgenes.evaluation.summary import summarise
from fewgenes.evaluation.tables import evaluation_tables
from fewgenes.files import read_json, read_table, write_json, write_table
from fewgenes.findings import Finding
from fewgenes.log import log_to
from fewgenes.model.storage import load_model

log_to(snakemake.log[0])
cohort, model = Cohort.load(snakemake.input.cohort).training, load_model(snakemake.input.model)
parts = (read_table(*snakemake.input[name]) for name in ("predictions", "genes", "sizes", "null"))
tables = evaluation_tables(cohort, model.method, *parts)
for name, table in tables.items():
    write_table(table, snakemake.output[name])
alerts = [Finding(**it) for it in read_json(snakemake.input.findings) if it["level"] == "alert"]
alerts += [Finding("fallback", "warning", text) for text in filter(None, [snakemake.params.fallback])]
tables["other_site"] = read_table(snakemake.input.other_site)
summary = summarise(cohort, model, tables, External(**read_json(snakemake.input.external)), alerts)
write_json(summary.model_dump(), snakemake.output.summary)
