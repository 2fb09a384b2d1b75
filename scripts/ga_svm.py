"""Run the GA on the selected genes."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stages import history_table, panel_table
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.pipeline import make_classifier

log_to(snakemake.log[0])
cohort = Cohort.load(snakemake.input[0])
search = make_classifier("ga_svm", snakemake.params.settings, snakemake.params.seed, snakemake.threads)
search.fit(cohort.values, cohort.labels, cohort.groups)
write_table(panel_table(search.runs_, cohort), snakemake.output.panels)
write_table(history_table(search.runs_), snakemake.output.history)
