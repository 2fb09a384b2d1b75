"""Fetch one file of a study."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.download import download
from fewgenes.log import log_to

log_to(snakemake.log[0])
mirror, wildcards = snakemake.resources.mirror, snakemake.wildcards
mirrored = f"{mirror.rstrip('/')}/{wildcards.study}/{wildcards.file}" if mirror else None
download(snakemake.params.entry, snakemake.output[0], mirrored)
