"""Which figures a run makes. The Snakefile imports this: standard library only.

A figure's name is that of its function, of its files, and of its caption in workflow/report/.
"""

from collections.abc import Collection
from typing import TypedDict


class Entry(TypedDict):
    """A plain dict, since a job unpickles its params before it can import this library."""

    name: str
    title: str
    category: str
    study: str
    """For a figure that is drawn once a study."""
    stem: str


def _entry(name: str, title: str, category: str, study: str = "") -> Entry:
    return Entry(name=name, title=title, category=category, study=study, stem=f"{name}_{study}".rstrip("_"))


def dataset_figures(sizes: bool, permutations: bool, components: bool, ga_svm: bool) -> list[Entry]:
    wanted = [
        (True, _entry("expression", "Expression by class", "Panel")),
        (True, _entry("heat_map", "Heat map", "Panel")),
        (True, _entry("frequency", "How often each gene is chosen", "Panel")),
        (sizes, _entry("sizes", "Accuracy against panel size", "Accuracy")),
        (True, _entry("methods", "Methods on the same folds", "Accuracy")),
        (True, _entry("confusion", "Confusion matrix", "Accuracy")),
        (True, _entry("roc", "ROC curves", "Accuracy")),
        (True, _entry("calibration", "Calibration", "Accuracy")),
        (permutations, _entry("permutation", "Accuracy with shuffled labels", "Accuracy")),
        (components, _entry("scores", "Component scores", "Inside the papers' methods")),
        (components, _entry("loadings", "Component loadings", "Inside the papers' methods")),
        (ga_svm, _entry("convergence", "Progress of the genetic algorithm", "Inside the papers' methods")),
    ]
    return [entry for shown, entry in wanted if shown]


def papers_figures(studies: Collection[str]) -> list[Entry]:
    sun = ["component scores", "each component's share", "training and test samples", "Fisher projection"]
    letters = {"leukemia": "a", "lymphoma": "b", "srbct": "c", "gcm": "d", "gcm-1363": "d"}
    return [
        _entry("protocols", "Published, reproduced, honest and shuffled", "Agrawal & Bala"),
        *(
            _entry("agrawal_bala_figure2", f"Figure 2{letter}: {study}", "Agrawal & Bala", study)
            for study, letter in letters.items()
            if study in studies
        ),
        *(
            _entry(f"sun_figure{number}", f"Figure {number}: {title}", "Sun et al.")
            for number, title in enumerate(sun if "leukemia" in studies else [], 1)
        ),
    ]
