"""Write the papers' page and provenance."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.files import write_json, write_text
from fewgenes.log import log_to
from fewgenes.papers.agrawal_bala import KINDS
from fewgenes.provenance import provenance
from fewgenes.report.page import embedded, render
from fewgenes.report.results import read_tables

log_to(snakemake.log[0])
files, params = snakemake.input, snakemake.params
figures = embedded(params.entries, files.figures, params.captions)
write_json(provenance(params.config, files.sources, params.version), snakemake.output.provenance)
context = {"kinds": KINDS, "config": params.config, "citations": params.citations, "figures": figures}
write_text(render("papers.html", tables=read_tables(files), **context), snakemake.output.page)
