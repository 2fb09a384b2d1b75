"""Score the top 1 to 200 genes of each measure."""

import sys

sys.path.insert(0, snakemake.params.library)

import pandas as pd

from fewgenes.cohort import Cohort
from fewgenes.files import write_table
from fewgenes.log import log_to
from fewgenes.methods.ga_svm import GaSvm
from fewgenes.papers.protocols import PaperProtocol

log_to(snakemake.log[0])
protocol = PaperProtocol.of(
    Cohort.load(snakemake.input.cohort), GaSvm(**snakemake.params.settings), snakemake.params.seed
)
write_table(pd.concat(map(protocol.curve, snakemake.params.measures)), snakemake.output[0])
