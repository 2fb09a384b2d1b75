"""Cross-validate the covariates, alone and with genes."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.added_value import clinical_predictions, patient_table
from fewgenes.evaluation.nested import each_fold
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
procedure, cohort = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input.cohort).training
folds = list(each_fold(read_table(snakemake.input.folds)))
write_table(clinical_predictions(procedure, cohort, folds, snakemake.params.seed), snakemake.output.predictions)
write_table(patient_table(cohort), snakemake.output.patients)
