"""Reproduce Sun et al."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.papers.sun import sun_tables

log_to(snakemake.log[0])
params = snakemake.params
for name, table in sun_tables(Cohort.load(snakemake.input[0]), params.settings, params.published, params.seed).items():
    write_table(table, snakemake.output[name])
