"""Turn the training samples into z-scores."""

import sys

sys.path.insert(0, snakemake.params.library)

from dataclasses import replace

from fewgenes.cohort import Cohort
from fewgenes.evaluation.stages import gene_table
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.normalise import normalise_training

log_to(snakemake.log[0])
training = Cohort.load(snakemake.input.cohort).training
normaliser, z = normalise_training(training, snakemake.params.normalise, snakemake.params.seed)
replace(training, values=z, scale="log").save(snakemake.output.cohort)
write_table(gene_table(training).assign(mean=normaliser.means, sd=normaliser.sds), snakemake.output.constants)
