"""Score the final model on the test split and the validation cohorts."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.external import score_external
from fewgenes.files import read_json, write_json, write_table
from fewgenes.log import log_to
from fewgenes.model.storage import load_model

log_to(snakemake.log[0])
checks = zip(snakemake.params.align.items(), map(read_json, snakemake.input.checks), strict=True)
reading = {name: (align, check["scale_is_stated"]) for (name, align), check in checks}
validation = dict(zip(reading, map(Cohort.load, snakemake.input.validation), strict=True))
table, scores = score_external(
    load_model(snakemake.input.model), Cohort.load(snakemake.input.cohort), validation, reading
)
write_table(table, snakemake.output.predictions)
write_json(scores.model_dump(), snakemake.output.scores)
