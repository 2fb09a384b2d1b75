"""Decompose the selected genes, and fit Fisher's discriminant."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stages import contribution_table, loading_table, score_table
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.pipeline import make_classifier

log_to(snakemake.log[0])
cohort = Cohort.load(snakemake.input[0])
fit = make_classifier(snakemake.wildcards.method, snakemake.params.settings, snakemake.params.seed)
fit.fit(cohort.values, cohort.labels)
write_table(contribution_table(fit.shares_), snakemake.output.contributions)
write_table(loading_table(fit.loadings_, cohort), snakemake.output.loadings)
write_table(score_table(fit.component_scores(cohort.values), cohort), snakemake.output.scores)
