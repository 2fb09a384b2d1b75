"""Set our results beside Agrawal & Bala's."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import read_table, write_table
from fewgenes.log import log_to
from fewgenes.methods.ga_svm import GaSvm
from fewgenes.papers.agrawal_bala import agrawal_bala_tables

log_to(snakemake.log[0])
params = snakemake.params
cohorts = dict(zip(params.settings, map(Cohort.load, snakemake.input.cohorts), strict=True))
settings = {study: GaSvm(**keys) for study, keys in params.settings.items()}
runs, optimal = read_table(*snakemake.input.runs), read_table(*snakemake.input.optimal)
for name, table in agrawal_bala_tables(cohorts, settings, runs, optimal, params.published, params.seed).items():
    write_table(table, snakemake.output[name])
