"""Time and peak memory of each feature, at one size and at ten times the samples or the genes, in Markdown."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from cohorts import simulate, write
from commands import watched
from timing import Timing, duration

SIZES = ((100, 5000), (1000, 5000), (100, 50_000))
QUESTIONS = {
    "include": ["g0"],
    "signatures": {"first": [f"g{i}" for i in range(20)]},
    "covariates": ["age"],
    "decision": {"positive": "c1", "sensitivity": 0.9, "max_error": 0.05},
    "sample_size": {"width": 0.1},
}
EVALUATE = """
import json, sys, fewgenes, pandas as pd
fewgenes.evaluate(pd.read_pickle("frame.pickle"), pd.read_csv("samples.csv", index_col=0), **json.loads(sys.argv[1]))
"""


def write_files(folder: Path, n: int, genes: int) -> None:
    """One cohort as logs. As counts, it has three sites, and each patient twice."""
    cohort, rng = simulate(n, genes, 2), np.random.default_rng(0)
    write(cohort, folder)
    pd.DataFrame(cohort.values, cohort.samples, cohort.genes).to_pickle(folder / "frame.pickle")
    sheet = pd.DataFrame(
        {"label": cohort.labels, "age": rng.integers(30, 80, n)}, pd.Index(cohort.samples, name="sample")
    )
    sheet.to_csv(folder / "samples.csv")
    sheet[:6].to_csv(folder / "known.csv")
    patient = np.arange(n) % (n // 2)
    site = patient // 2 % 3
    sheet.assign(site=site, patient=patient).to_csv(folder / "sites.csv")
    counts = rng.poisson(2 ** (cohort.values[patient] + rng.normal(0, 0.5, (3, genes))[site]))
    table = pl.DataFrame({"gene": cohort.genes} | dict(zip(cohort.samples, counts, strict=True)))
    table.write_parquet(folder / "counts.parquet")
    (folder / "htseq").mkdir()
    for sample in cohort.samples:
        table.select("gene", sample).write_csv(folder / f"htseq/{sample}.txt", separator="\t", include_header=False)


def timings(folder: Path) -> Iterator[tuple[str, Timing]]:
    logs = {"expression": "matrix.tsv", "samples": "samples.csv", "label": "label"}
    datasets = {
        "logs": logs,
        "counts from three sites, with replicates": logs | {"expression": "counts.parquet", "samples": "sites.csv"},
        "with the further questions": logs | QUESTIONS,
    }
    for number, (title, keys) in enumerate(datasets.items()):
        (folder / "config.json").write_text(json.dumps({"compare": [], "datasets": {f"d{number}": keys}}))
        yield f"`fewgenes run`: {title}", watched(folder, "run", "--configfile", "config.json", "--cores", "2")
    for title, keys in {"logs": {}, "with the further questions": QUESTIONS}.items():
        arguments = "-c", EVALUATE, json.dumps(keys | {"label": "label"})
        yield f"`fewgenes.evaluate`: {title}", watched(folder, *arguments, program="python")
    for title, files in {
        "a table": "matrix.tsv",
        "Parquet": "counts.parquet",
        "a file for each sample": "htseq/*.txt",
    }.items():
        yield f"`fewgenes check`: {title}", watched(folder, "check", files, "samples.csv", "--label", "label")
    model = "results/d0/model.json"
    yield "`fewgenes predict`", watched(folder, "predict", model, "matrix.tsv")
    yield (
        "`fewgenes bridge`",
        watched(folder, "bridge", model, "matrix.tsv", "known.csv", "--label", "label", "--output", "b.json"),
    )


if __name__ == "__main__":
    rows: dict[str, list[str]] = {"Work": [f"{n:,} x {genes:,}" for n, genes in SIZES], "---": ["---"] * len(SIZES)}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            write_files(Path(name), *size)
            for work, timing in timings(Path(name)):
                rows.setdefault(work, []).append(f"{duration(timing.seconds)}, {timing.peak_mb:.0f} MB")
    for work, cells in rows.items():
        print(f"| {' | '.join([work, *cells])} |")
