"""Run the example and both papers, and put their figures and numbers into the docs.

    python docs/tools/regenerate.py [MIRROR]

It needs Chromium on PATH. A table goes between the comments `<!-- name -->` and `<!-- /name -->` of a page.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from compare import tables_of
from fewgenes.files import read_table, write_table
from fewgenes.methods import METHODS
from fewgenes.papers.agrawal_bala import KINDS
from fewgenes.phrases import counted, percent
from reference import with_table

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE, PAPERS, DOCS = ROOT / "results/example", ROOT / "results/papers", ROOT / "docs"


def fill(page: Path, name: str, table: pd.DataFrame) -> None:
    page.write_text(with_table(page.read_text(), name, [table.columns, *table.to_numpy()]))


def example_table() -> pd.DataFrame:
    rows = [
        (
            METHODS[row.method].title,
            f"{row.measured:,g}",
            percent(row.balanced_accuracy),
            f"{percent(row.low)} to {percent(row.high)}",
        )
        for row in read_table(EXAMPLE / "evaluation/methods.tsv").itertuples()
    ]
    return pd.DataFrame(rows, columns=["Method", "Genes (median)", "Balanced accuracy", "95% interval"])


def protocols_table() -> pd.DataFrame:
    table = read_table(PAPERS / "side_by_side.tsv")
    table["cell"] = [
        f"{row.percent:.1f}%"
        + f" ({row.lowest:.0f} to {row.highest:.0f})" * (row.seeds > 1)
        + f", {counted(row.genes, 'gene')}"
        for row in table.itertuples()
    ]
    wide = table.pivot(index="dataset", columns="result", values="cell").loc[table["dataset"].unique(), list(KINDS)]
    return wide.fillna("").rename_axis("Study").reset_index()


def chosen_columns(name: str, headings: dict[str, str]) -> pd.DataFrame:
    return read_table(PAPERS / f"{name}.tsv")[list(headings)].rename(columns=headings)


def screenshot() -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 960, "height": 900})
        page.goto((EXAMPLE / "report.html").as_uri())
        page.screenshot(path=DOCS / "images/report.png")


def main(mirror: str = "") -> None:
    for options in ([], ["--configfile", "config/papers.yaml", "--config", f"mirror={mirror}"]):
        subprocess.run([sys.executable, "-m", "snakemake", *options], cwd=ROOT, check=True)
    for name, table in tables_of(PAPERS).items():
        write_table(table, DOCS / f"papers/{name}.tsv")
    (DOCS / "images").mkdir(exist_ok=True)
    shutil.copy(PAPERS / "figures/protocols.svg", DOCS / "images")
    screenshot()
    fill(ROOT / "README.md", "example", example_table())
    for page in (ROOT / "README.md", DOCS / "papers.md"):
        fill(page, "protocols", protocols_table())
    sun = {"reduction": "Method", "components": "Components", "errors": "Errors", "published_errors": "Published"}
    fill(DOCS / "papers.md", "sun", chosen_columns("components", sun | {"wrong_samples": "Wrong samples"}))
    exact = {"dataset": "Study", "genes": "Genes", "correct": "Best search score", "total": "Out of"}
    fill(DOCS / "papers.md", "exact", chosen_columns("exact", exact | {"optimal_panels": "Panels that reach it"}))


if __name__ == "__main__":
    main(*sys.argv[1:])
