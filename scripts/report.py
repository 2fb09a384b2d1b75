"""Write a dataset's page and provenance."""

import sys

sys.path.insert(0, snakemake.params.library)

from fewgenes.files import read_json, write_json, write_text
from fewgenes.log import log_to
from fewgenes.provenance import provenance
from fewgenes.report.dataset_page import dataset_page
from fewgenes.report.page import embedded
from fewgenes.report.results import Results

log_to(snakemake.log[0])
name, files, params = snakemake.wildcards.dataset, snakemake.input, snakemake.params
record = provenance(params.config, params.sources, params.version)
checks = list(map(read_json, [files.check, *files.validation]))
checks[0]["findings"] = read_json(files.findings)
figures = embedded(params.entries, files.figures, params.captions)
write_json(record, snakemake.output.provenance)
write_text(dataset_page(name, Results.load(files), checks, record, figures), snakemake.output.page)
