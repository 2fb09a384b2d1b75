"""Score every small subset of the selected genes."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.plan import largest_subset
from fewgenes.files import write_table
from fewgenes.learning.exact_search import exact_search
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure
from fewgenes.methods.stage_tables import exact_tables

log_to(snakemake.log[0])
z, procedure = Cohort.load(snakemake.input[0]), Procedure.of(snakemake.params.procedure)
scorer = procedure.method.estimator(procedure.method_seed(snakemake.params.seed), 1).make_scorer(
    z.values, z.y, z.groups
)
optima = exact_search(scorer, largest_subset(snakemake.params.max_size, z), snakemake.threads, z.included)
for name, table in exact_tables(optima, z.genes).items():
    write_table(table, snakemake.output[name])
