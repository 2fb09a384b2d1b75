"""Keep the genes that the validation cohorts allow, and mark those on the dataset's lists."""

import sys

sys.path.insert(0, snakemake.params.library)

from dataclasses import asdict

from fewgenes.assemble.gene_lists import with_gene_lists
from fewgenes.checks.design import check_positive
from fewgenes.checks.validation import shared_genes
from fewgenes.cohort import Cohort
from fewgenes.files import read_json, write_json
from fewgenes.findings import Findings
from fewgenes.log import log, log_to

log_to(snakemake.log[0])
found, files = Findings(), snakemake.input
genes = (Cohort.load(path).genes for path in files.validation)
cohort = shared_genes(Cohort.load(files.cohort), zip(snakemake.params.validation, genes, strict=True), found)
cohort = with_gene_lists(cohort, snakemake.params.lists, found)
check_positive(cohort, snakemake.params.positive, found)
found.stop_on_problems()
for finding in found:
    log.info("%s: %s", snakemake.wildcards.dataset, finding.text)
cohort.save(snakemake.output.cohort)
write_json([*read_json(files.check)["findings"], *map(asdict, found)], snakemake.output.findings)
