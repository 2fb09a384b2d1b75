"""Draw the outer folds."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.plan import count_repeats, draw_folds
from fewgenes.files import write_table
from fewgenes.log import log_to

log_to(snakemake.log[0])
cohort, params = Cohort.load(snakemake.input.cohort).training, snakemake.params
write_table(draw_folds(cohort, params.folds, count_repeats(params.repeats, cohort), params.seed), snakemake.output[0])
