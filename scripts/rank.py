"""Rank the genes by one measure."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stages import gene_table
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.rankers import rank_genes

log_to(snakemake.log[0])
cohort = Cohort.load(snakemake.input.cohort)
ranking = rank_genes(cohort.values, cohort.labels, snakemake.wildcards.measure)
table = gene_table(cohort, ranking.order).assign(position=ranking.order + 1, score=ranking.scores)
write_table(table, snakemake.output[0])
