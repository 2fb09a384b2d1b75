"""Read a validation cohort, and check it against the training samples."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.assemble.dataset import load_samples
from fewgenes.checks.validation import fit_to_training
from fewgenes.cohort import Cohort
from fewgenes.files import write_json
from fewgenes.log import log, log_to
from fewgenes.settings.dataset import Source

log_to(snakemake.log[0])
training, params = Cohort.load(snakemake.input.training).training, snakemake.params
known = [*training.genes.tolist(), *filter(None, training.descriptions.tolist())]
cohort, check = load_samples(Source(**params.spec), known, like=Source(**params.patients))
cohort = fit_to_training(cohort, training, snakemake.wildcards.cohort, check.findings)
log.info("%s: %s", snakemake.wildcards.cohort, check.as_text())
cohort.save(snakemake.output.cohort)
write_json(check.as_dict(), snakemake.output.check)
