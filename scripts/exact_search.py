"""Score every small subset of the selected genes."""

import sys

sys.path.insert(0, snakemake.params.library)

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.evaluation.plan import largest_subset
from fewgenes.evaluation.stages import optimal_panels, optimum_table
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.exact import exact_search
from fewgenes.methods.pipeline import make_classifier

log_to(snakemake.log[0])
cohort = Cohort.load(snakemake.input[0])
search = make_classifier("ga_svm", snakemake.params.settings, snakemake.params.seed)
scorer = search.make_scorer(cohort.values, np.unique(cohort.labels, return_inverse=True)[1], cohort.groups)
optima = exact_search(scorer, largest_subset(snakemake.params.max_size, cohort), snakemake.threads)
write_table(optimum_table(optima, len(cohort.genes)), snakemake.output.optima)
write_table(optimal_panels(optima, cohort.genes), snakemake.output.panels)
