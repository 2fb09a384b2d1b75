"""Score the final model on the test split and the validation cohorts."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.external import score_cohorts
from fewgenes.files import write_json, write_table
from fewgenes.log import log_to
from fewgenes.model.model import Model

log_to(snakemake.log[0])
align = snakemake.params.align
validation = dict(zip(align, map(Cohort.load, snakemake.input.validation), strict=True))
table, scores = score_cohorts(
    Model.load(snakemake.input.model), Cohort.load(snakemake.input.cohort).test, validation, align
)
write_table(table, snakemake.output.predictions)
write_json(scores, snakemake.output.scores)
