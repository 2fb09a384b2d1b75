"""Cross-validate the primary method with fewer training patients."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.nested import each_fold
from fewgenes.evaluation.sample_size import learning_curve
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
procedure, cohort = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input.cohort).training
folds = list(each_fold(read_table(snakemake.input.folds)))
write_table(learning_curve(procedure, cohort, folds, snakemake.params.seed), snakemake.output.learning_curve)
