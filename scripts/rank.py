"""Rank the genes by one measure."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.learning.rankers import rank_genes
from fewgenes.log import log_to
from fewgenes.methods.stage_tables import gene_table

log_to(snakemake.log[0])
cohort = Cohort.load(snakemake.input.cohort)
ranking = rank_genes(cohort.values, cohort.labels, snakemake.wildcards.measure)
table = gene_table(cohort, ranking.order).assign(position=ranking.order + 1, score=ranking.scores)
write_table(table, snakemake.output[0])
