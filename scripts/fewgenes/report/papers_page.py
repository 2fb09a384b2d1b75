"""results/papers/report.html"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from fewgenes.methods.registry import RANKERS
from fewgenes.papers.agrawal_bala import KINDS
from fewgenes.report.page import render


def papers_page(
    tables: Mapping[str, pd.DataFrame],
    config: Mapping[str, Any],
    citations: list[str],
    figures: Mapping[str, Any],
) -> str:
    return render(
        "papers.html",
        tables=tables,
        side_by_side=tables["side_by_side"],
        kinds=KINDS,
        studies=config["papers"]["studies"],
        measure_titles={name: ranker.title for name, ranker in RANKERS.items()},
        config=config,
        citations=citations,
        figures=figures,
    )
