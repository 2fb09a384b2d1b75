"""Read and check a dataset."""

import sys

sys.path.insert(0, snakemake.params.library)

from pathlib import Path

from fewgenes.assemble.dataset import load_dataset
from fewgenes.checks.values import check_limits
from fewgenes.files import write_json
from fewgenes.log import log, log_to
from fewgenes.readers.studies import Study
from fewgenes.settings.dataset import Dataset

log_to(snakemake.log[0])
params, spec = snakemake.params, Dataset(**snakemake.params.spec)
study = Study(spec.study, params.study, Path(snakemake.input[0]).parent) if spec.study else None
cohort, check = load_dataset(spec, params.folds, study)
log.info("%s: %s", snakemake.wildcards[0], check.as_text())
check_limits(cohort.training, *params.limits)
cohort.save(snakemake.output.cohort)
write_json(check.as_dict(), snakemake.output.check)
