"""Cross-validate the primary method on this job's share of the label shuffles."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.evaluation.permutation import null_scores
from fewgenes.evaluation.plan import count_permutations
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.procedure import Procedure

log_to(snakemake.log[0])
cohort, params, wildcards = Cohort.load(snakemake.input.cohort).training, snakemake.params, snakemake.wildcards
procedure = Procedure.of(params.procedure, snakemake.threads)
shuffles = range(int(wildcards.job), count_permutations(params.shuffles, cohort) + 1, int(wildcards.jobs))
write_table(null_scores(procedure, cohort, params.folds, shuffles, params.seed), snakemake.output[0])
