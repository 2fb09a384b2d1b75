"""Draw a run's figures by name."""

from collections.abc import Iterable
from typing import Any

from fewgenes.report import accuracy_figures, panel_figures, papers_figures, stage_figures, style
from fewgenes.report.contents import Entry

_FUNCTIONS = vars(panel_figures) | vars(accuracy_figures) | vars(stage_figures) | vars(papers_figures)


def draw_all(source: Any, entries: Iterable[Entry], paths: Iterable[str]) -> None:
    """`source` is a dataset's Results, or the papers' tables."""
    for entry, png in zip(entries, paths, strict=True):
        style.save(_FUNCTIONS[entry["name"]](source, *filter(None, [entry["study"]])), png)
