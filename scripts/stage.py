"""Run one method on the selected genes of the training samples, and write its tables."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure
from fewgenes.methods.stage_tables import gene_table

log_to(snakemake.log[0])
procedure, selected = Procedure.of(snakemake.params.procedure), Cohort.load(snakemake.input[0])
seed = procedure.method_seed(snakemake.params.seed)
tables = procedure.method.stage_tables(selected, seed, snakemake.threads) if len(selected.genes) else {}
for name, path in snakemake.output.items():
    write_table(tables[name] if tables else gene_table(selected), path)
