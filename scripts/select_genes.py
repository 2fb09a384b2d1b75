"""Keep the best genes of a ranking."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import read_table
from fewgenes.learning.rankers import Ranking
from fewgenes.log import log_to

log_to(snakemake.log[0])
table = read_table(snakemake.input.ranking)
cohort = Cohort.load(snakemake.input.cohort)
top = Ranking(table["position"].to_numpy() - 1, table["score"].to_numpy()).top(
    int(snakemake.wildcards.top), cohort.included
)
cohort.take_genes(top).save(snakemake.output[0])
