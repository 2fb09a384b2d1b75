"""Run GA-SVM on one study, with one measure, under one protocol."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.ga_svm import GaSvm
from fewgenes.papers.protocols import PaperProtocol, honest_search, shuffled

log_to(snakemake.log[0])
cohort, settings, seed = Cohort.load(snakemake.input.cohort), GaSvm(**snakemake.params.settings), snakemake.params.seed
study, protocol = snakemake.wildcards.study, snakemake.wildcards.protocol
if protocol == "honest":
    runs = honest_search(cohort, settings, seed, snakemake.threads)
else:
    cohort = shuffled(cohort, seed) if protocol == "shuffled" else cohort
    runs = PaperProtocol.of(cohort, settings, seed).search(seed, snakemake.threads)
write_table(runs.assign(dataset=study, measure=settings.measure, protocol=protocol), snakemake.output[0])
