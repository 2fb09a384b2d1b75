"""Cross-validate one method on this job's share of the folds."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.nested import each_fold, evaluate
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
params, wildcards = snakemake.params, snakemake.wildcards
procedure = Procedure.of(params.procedure, snakemake.threads)
folds = list(each_fold(read_table(snakemake.input.folds)))[int(wildcards.job) - 1 :: int(wildcards.jobs)]
evaluation = evaluate(procedure, Cohort.load(snakemake.input.cohort).training, folds, params.seed, params.by_size)
for name, path in snakemake.output.items():
    write_table(getattr(evaluation, name), path)
