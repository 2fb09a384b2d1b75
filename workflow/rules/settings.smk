# The checked config, and what follows from it alone.

import re

import snakemake as snakemake_package
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from fewgenes.bundled import catalogue, read_yaml
from fewgenes.config import resolve_config
from fewgenes.errors import InputError
from fewgenes.figure_catalogue import papers_figures, question_figures
from fewgenes.methods import METHODS


def default_config():
    """config/config.yaml, or else the example's, which is announced."""
    own = Path("config/config.yaml")
    content = load_configfile(own if own.exists() else ROOT / own)
    if workflow.is_main_process and content == load_configfile(ROOT / own):
        text = (
            f"Running the example, since {own} does not name a cohort of yours. `fewgenes init` writes one that does."
        )
        for path in sorted([*Path().glob("*.y*ml"), *own.parent.glob("*.y*ml")]):
            if path not in (own, Path("config/msi.yaml")) and (
                path.stem == "config" or b"datasets:" in path.read_bytes()
            ):
                text += f"\n{path} is not being used. To use it, add --configfile {path}"
        print(text, file=sys.stderr, flush=True)
    return content


# `--configfile` is merged into `configfile:`, so that directive would drag the example into every run.
merged = {} if config.keys() & {"datasets", "papers"} else default_config()
update_config(merged, config)
PUBLISHED = read_yaml(ROOT / "resources/published.yaml")
CATALOGUE = catalogue()
try:
    SETTINGS = resolve_config(merged)
except InputError as error:
    raise WorkflowError(str(error)) from None

DATASETS, PAPERS = SETTINGS.datasets, SETTINGS.papers
if not DATASETS and not PAPERS:
    raise WorkflowError("The config names no dataset. `fewgenes init` writes one that does.")
STUDIES = PAPERS.studies if PAPERS else []
MEASURES = list(dict.fromkeys([*PAPERS.measures, SETTINGS.ga_svm.measure])) if PAPERS else []
FIGURES, PAPERS_FIGURES = SETTINGS.figures + question_figures(DATASETS.values()), papers_figures(STUDIES)


wildcard_constraints:
    dataset="|".join(map(re.escape, DATASETS)) or "(?!)",
    cohort="[^/]+",
    study="|".join(map(re.escape, CATALOGUE)),
    method="|".join(METHODS),
    measure="[a-z_0-9]+",
    job=r"\d+",
    jobs=r"\d+",
    top=r"\d+",
