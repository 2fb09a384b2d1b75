"""Cross-validate the fixed lists of genes, and random lists of their sizes."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.nested import each_fold
from fewgenes.evaluation.signatures import compare_signatures
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
procedure, cohort = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input.cohort).training
folds = list(each_fold(read_table(snakemake.input.folds)))
predictions, random = compare_signatures(procedure, cohort, folds, snakemake.params.seed)
write_table(predictions, snakemake.output.predictions)
write_table(random, snakemake.output.signatures)
