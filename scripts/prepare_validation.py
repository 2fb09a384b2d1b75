"""Read a validation cohort, and check it against the training samples."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.assemble.dataset import load_samples
from fewgenes.checks.validation import check_against
from fewgenes.cohort import Cohort
from fewgenes.files import write_json
from fewgenes.log import log, log_to
from fewgenes.settings.dataset import Validation

log_to(snakemake.log[0])
training = Cohort.load(snakemake.input.training).training
cohort, check = load_samples(Validation(**snakemake.params.spec), training.genes.tolist())
log.info("%s: %s", snakemake.wildcards.cohort, check.as_text())
check_against(cohort, training, snakemake.wildcards.cohort)
cohort.save(snakemake.output.cohort)
write_json(check.as_dict(), snakemake.output.check)
