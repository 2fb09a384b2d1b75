"""Read and check a dataset."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.files import write_json
from fewgenes.inputs.dataset import check_cohort, load_dataset
from fewgenes.inputs.studies import load_study
from fewgenes.log import log, log_to

log_to(snakemake.log[0])
spec, study, folds = snakemake.params.spec, snakemake.params.study, snakemake.params.folds
if study:
    files = dict(zip(study["files"], snakemake.input, strict=True))
    cohort, check = check_cohort(load_study(spec["study"], study, files), spec, folds)
else:
    cohort, check = load_dataset(spec, folds)
log.info("%s: %s", snakemake.wildcards.dataset, check.as_text())
cohort.save(snakemake.output.cohort)
write_json(check.as_dict(), snakemake.output.check)
