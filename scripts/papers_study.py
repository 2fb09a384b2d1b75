"""Read one of the papers' studies."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.inputs.studies import load_study
from fewgenes.log import log_to

log_to(snakemake.log[0])
entry = snakemake.params.entry
load_study(snakemake.wildcards.study, entry, dict(zip(entry["files"], snakemake.input, strict=True))).save(
    snakemake.output[0]
)
