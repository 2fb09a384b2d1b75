"""Read and check a dataset."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.assemble.dataset import load_dataset
from fewgenes.checks.values import check_limits
from fewgenes.files import write_json
from fewgenes.log import log, log_to
from fewgenes.settings.dataset import Source

log_to(snakemake.log[0])
params = snakemake.params
cohort, check = load_dataset({name: Source(**keys) for name, keys in params.parts.items()}, params.folds)
log.info("%s: %s", snakemake.wildcards[0], check.as_text())
for _, part in cohort.training.by_scale():
    check_limits(part, *params.limits)
cohort.save(snakemake.output.cohort)
write_json(check.as_dict(), snakemake.output.check)
