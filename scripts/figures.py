"""Draw a dataset's figures."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.log import log_to
from fewgenes.report.results import Results
from fewgenes.report.style import draw_all

log_to(snakemake.log[0])
draw_all(Results.load(snakemake.input), snakemake.params.entries, snakemake.output.png, snakemake.threads)
