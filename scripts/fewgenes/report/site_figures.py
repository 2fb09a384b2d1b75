"""Figures that compare sites."""

import numpy as np
import pandas as pd

from fewgenes.evaluation.scores import Interval
from fewgenes.evaluation.sites import ALL_SITES
from fewgenes.report import style
from fewgenes.report.accuracy_figures import GUIDE, draw_intervals
from fewgenes.report.results import Results
from fewgenes.report.style import Drawn

MOST_SITES = 12


def other_site(results: Results) -> Drawn:
    if not (other := results.summary.other_site):
        return style.nothing("There is no second site to leave out.")
    rows = {"Mean over the sites": Interval(other.estimate, other.low, other.high), **other.sites}
    table = pd.DataFrame(
        [(name, it.estimate, it.low, it.high) for name, it in rows.items()], columns=["site", "estimate", "low", "high"]
    )
    shown = table.head(30)
    figure, (axes,) = style.canvas(0.9 + 0.27 * len(shown))
    draw_intervals(axes, shown["estimate"], shown["low"], shown["high"])
    axes.axvline(results.summary.chance, **GUIDE)
    axes.set(xlim=(-0.02, 1.02), xlabel="Balanced accuracy, with its 95% interval (dashed: chance)")
    style.as_percent(axes.xaxis)
    style.name_rows(axes, shown["site"].tolist())
    return figure, table


def effects(results: Results) -> Drawn:
    """For each gene, the class that differs most overall."""
    table = results.tables["effects"]
    sites = [site for site in table["site"].unique() if site != ALL_SITES][:MOST_SITES]
    if not sites:
        return style.nothing("There is no second site to compare.")
    overall = table[table["site"] == ALL_SITES].sort_values("class", ascending=False, kind="stable")
    size = overall["effect"].abs().round(5)
    leading = overall.loc[size.groupby(overall["gene"]).idxmax()].set_index("gene")
    leading = leading.loc[table["gene"].unique()[:25]]
    by_site = table.set_index(["site", "gene", "class"])["effect"]
    figure, (axes,) = style.canvas(0.9 + 0.3 * len(leading))
    for k, (site, offset) in enumerate(zip(sites, np.linspace(-0.25, 0.25, len(sites)), strict=True)):
        values = [by_site.get((site, *key), np.nan) for key in leading["class"].items()]
        axes.plot(values, np.arange(len(leading)) + offset, style.marker(k), color=style.colour(k), ms=4)
    axes.axvline(0, **GUIDE)
    axes.set_xlabel("Effect (log scale)")
    style.name_rows(axes, [f"{results.name_of(gene)} in {name}" for gene, name in leading["class"].items()], 40)
    style.add_legend(figure, sites)
    return figure, table
