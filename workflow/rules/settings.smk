# The checked config, and what follows from it alone.

import re

import snakemake as snakemake_package
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from fewgenes.config import read_yaml, resolve_config
from fewgenes.errors import InputError
from fewgenes.methods.registry import METHODS
from fewgenes.report.contents import dataset_figures, papers_figures

# `--configfile` is merged into `configfile:`, so that directive would drag the example into every run.
merged = {}
if not config.keys() & {"datasets", "papers"}:
    own = Path("config/config.yaml")
    merged = load_configfile(own if own.exists() else ROOT / own)
update_config(merged, config)
try:
    SETTINGS = resolve_config(merged, ROOT)
except InputError as error:
    raise WorkflowError(str(error)) from None

DATASETS = SETTINGS["datasets"]
PAPERS = SETTINGS.get("papers")
if not DATASETS and not PAPERS:
    raise WorkflowError("The config names no dataset. `fewgenes init` writes one that does.")
STUDIES, MEASURES = [], []
if PAPERS:
    STUDIES = PAPERS["studies"]
    MEASURES = list(dict.fromkeys([*PAPERS["measures"], SETTINGS["ga_svm"]["measure"]]))
PUBLISHED = read_yaml(ROOT / "resources/published.yaml")
CATALOGUE = read_yaml(ROOT / "resources/studies.yaml")
PRIMARY = SETTINGS["primary"]
COMPARED = list(dict.fromkeys([PRIMARY, *SETTINGS["compare"]]))
REDUCTIONS = [name for name in COMPARED if METHODS[name].section == "components"]
EXACT = "ga_svm" in COMPARED and SETTINGS["exact"]["max_size"] != 0
FIGURES = dataset_figures(
    sizes=PRIMARY == "panel",
    permutations=SETTINGS["permutation"]["count"] != 0,
    components=bool(REDUCTIONS),
    ga_svm="ga_svm" in COMPARED,
)
PAPERS_FIGURES = papers_figures(STUDIES)


wildcard_constraints:
    dataset="|".join(map(re.escape, DATASETS)) or "(?!)",
    cohort="[^/]+",
    study="|".join(map(re.escape, CATALOGUE)),
    method="|".join(METHODS),
    measure="[a-z_0-9]+",
    job=r"\d+",
    jobs=r"\d+",
    top=r"\d+",
