"""Find every optimal panel under the paper's protocol."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.papers.protocols import PaperProtocol

log_to(snakemake.log[0])
protocol = PaperProtocol.of(Cohort.load(snakemake.input.cohort), snakemake.params.settings, snakemake.params.seed)
table = protocol.exact(snakemake.params.max_size, snakemake.threads)
table.insert(0, "dataset", snakemake.wildcards.study)
write_table(table, snakemake.output[0])
