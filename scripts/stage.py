"""Run one method on the selected genes of the training samples, and write its tables."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
procedure, selected = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input[0])
tables = procedure.method.stage_tables(selected, procedure.method_seed(snakemake.params.seed), snakemake.threads)
for name, table in tables.items():
    write_table(table, snakemake.output[name])
