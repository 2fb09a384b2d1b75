"""Fit and store the final model."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.final import fit_final
from fewgenes.evaluation.sites import gene_effects
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure
from fewgenes.model.assay import assay_sheet
from fewgenes.model.storage import save_model

log_to(snakemake.log[0])
params = snakemake.params
procedure = Procedure.of(params.procedure, snakemake.threads)
cohort = Cohort.load(snakemake.input.cohort).training
model, stand_ins = fit_final(procedure, cohort, params.seed, read_table(*snakemake.input.folds))
save_model(model, snakemake.output.model)
write_table(stand_ins, snakemake.output.stand_ins)
write_table(assay_sheet(model), snakemake.output.assay)
write_table(gene_effects(cohort, model.genes[model.shown]), snakemake.output.effects)
