"""Call each site by a model of the others."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.sites import leave_sites_out
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
procedure, cohort = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input.cohort).training
write_table(leave_sites_out(procedure, cohort, snakemake.params.seed), snakemake.output[0])
