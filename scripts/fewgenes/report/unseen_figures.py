"""The final model on a test split and on validation cohorts."""

import numpy as np
import pandas as pd

from fewgenes.model.predictions import probability_columns
from fewgenes.report import style
from fewgenes.report.accuracy_figures import draw_roc
from fewgenes.report.results import Results
from fewgenes.report.style import Drawn

MOST_COHORTS = 8


def unseen(results: Results) -> Drawn:
    """A row a cohort: the probability that each sample got for its own class, and the ROC curves."""
    table, classes = results.unseen_scored, results.model.classes
    if table.empty:
        return style.nothing("There is no labelled test split or validation cohort.")
    cohorts = list(table.groupby("cohort", sort=False))[:MOST_COHORTS]
    figure, grid = style.canvas(0.3 + 2.5 * len(cohorts), len(cohorts), 2, width_ratios=[3, 2])
    for (name, own), left, right in zip(cohorts, grid[::2], grid[1::2], strict=True):
        y = pd.Index(classes).get_indexer(own["label"])
        given = own[probability_columns(classes)].to_numpy(dtype=float)[np.arange(len(y)), y]
        places, wrong = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y)), results.is_miscalled(own).to_numpy()
        style.scatter_classes(left, places, given, own["label"], classes)
        left.plot(places[wrong], given[wrong], "o", mfc="none", mec=style.INK, mew=0.7, ms=8)
        left.set(xticks=[], xlim=(-0.6, len(classes) - 0.4), ylim=(-0.05, 1.05))
        left.set(xlabel="Samples by true class (ringed: miscalled)", ylabel="Probability of the true class")
        left.set_title(style.short(name, 50), loc="left", fontweight="bold")
        style.as_percent(left.yaxis)
        draw_roc(right, own, classes)
    style.add_legend(figure, classes)
    return figure, table
