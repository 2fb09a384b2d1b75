"""Keep the genes that the validation cohorts allow."""

import sys

sys.path.insert(0, snakemake.params.library)

from dataclasses import asdict

from fewgenes.checks.validation import shared_genes
from fewgenes.cohort import Cohort
from fewgenes.files import read_json, write_json
from fewgenes.findings import Findings
from fewgenes.log import log, log_to

log_to(snakemake.log[0])
found, files = Findings(), snakemake.input
genes = (Cohort.load(path).genes for path in files.validation)
cohort = shared_genes(Cohort.load(files.cohort), zip(snakemake.params.validation, genes, strict=True), found)
for finding in found:
    log.info("%s: %s", snakemake.wildcards.dataset, finding.text)
cohort.save(snakemake.output.cohort)
write_json([*read_json(files.check)["findings"], *map(asdict, found)], snakemake.output.findings)
