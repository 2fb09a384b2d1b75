"""Turn the training samples into z-scores, and into logs."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.learning.candidates import allowed, with_one_probe_each
from fewgenes.learning.logs import take_logs
from fewgenes.learning.sites import within_batches
from fewgenes.learning.z_scores import normalise
from fewgenes.log import log_to
from fewgenes.methods.stage_tables import gene_table
from fewgenes.settings.analysis import Normalise

log_to(snakemake.log[0])
training = with_one_probe_each(Cohort.load(snakemake.input.cohort).training)
normalised = normalise(training, Normalise(**snakemake.params.normalise), snakemake.params.seed)
within_batches(allowed(normalised.cohort)).save(snakemake.output.cohort)
allowed(take_logs(training, snakemake.params.seed).cohort).save(snakemake.output.logs)
constants = gene_table(training).assign(mean=normalised.z_score.means, sd=normalised.z_score.sds)
write_table(constants, snakemake.output.constants)
