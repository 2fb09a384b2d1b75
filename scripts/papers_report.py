"""Write the papers' page and provenance."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.files import write_json, write_text
from fewgenes.log import log_to
from fewgenes.provenance import provenance
from fewgenes.report.page import embedded
from fewgenes.report.papers_page import papers_page
from fewgenes.report.results import read_tables

log_to(snakemake.log[0])
files, params = snakemake.input, snakemake.params
figures = embedded(params.entries, files.figures, params.captions)
write_json(provenance(params.config, files.sources, params.version), snakemake.output.provenance)
write_text(papers_page(read_tables(files), params.config, params.citations, figures), snakemake.output.page)
