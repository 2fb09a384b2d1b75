"""Reading, the commands, and the default run of the workflow by rule."""

import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import pandas as pd
import psutil

from cohorts import ROOT, load, simulate, write
from fewgenes.assemble.dataset import load_dataset
from fewgenes.settings.dataset import Source
from timing import Timing, duration, row, timed

Rows = Iterator[list[str]]


def reading(name: str) -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        write(load(name), Path(folder))
        spec = {"expression": f"{folder}/matrix.tsv", "samples": f"{folder}/samples.tsv"}
        ours = timed(lambda: load_dataset({"": Source(**spec)})[1])
        theirs = timed(lambda: pd.read_csv(spec["expression"], sep="\t", index_col=0).shape)
    yield row(f"reading and checking a table: {name}", ours, "`pandas.read_csv`", theirs, 1)


def watched(folder: str, *arguments: str, **environment: str) -> Timing:
    """Run `fewgenes`. The result is each job script's seconds, summed over its jobs, and its peak memory."""
    start, spans, peaks = time.perf_counter(), defaultdict(list), defaultdict(float)
    command = [str(Path(sys.executable).with_name("fewgenes")), *arguments]
    main = psutil.Popen(command, cwd=folder, env=os.environ | environment, stdout=DEVNULL, stderr=DEVNULL)
    while main.poll() is None:
        with suppress(psutil.Error, IndexError):
            for process in [main, *main.children(recursive=True)]:
                script = re.search(r"\.(\w+)\.py$", process.cmdline()[-1]) if "python" in process.name() else None
                name = script[1] if script else ""
                spans[name, process.pid].append(time.perf_counter())
                peaks[name] = max(peaks[name], process.memory_info().rss / 2**20)
        time.sleep(0.1 if arguments[0] == "run" else 0.02)
    if main.returncode:
        raise RuntimeError(f"fewgenes {' '.join(arguments)} failed")
    seconds: dict[str, float] = defaultdict(float)
    for (name, _), seen in spans.items():
        seconds[name] += seen[-1] - seen[0] + 0.1
    by_script = {name: (total, peaks[name]) for name, total in seconds.items() if name}
    return Timing(time.perf_counter() - start, by_script, max(peaks.values()))


def _by_rule(run: Timing, most: int) -> str:
    slowest = sorted(run.result.items(), key=lambda item: -item[1][0])
    parts = [f"{name} {duration(seconds)}" for name, (seconds, _) in slowest[:most]]
    return ", ".join([*parts, f"others {duration(sum(seconds for _, (seconds, _) in slowest[most:]))}"])


def example() -> Rows:
    matrix, sheet = (str(ROOT / "resources/example" / name) for name in ("expression.tsv.gz", "samples.tsv"))
    with tempfile.TemporaryDirectory() as folder:
        for title, flags in {"compiling": [], "compiled": ["--forceall"]}.items():
            run = watched(folder, "run", "--cores", "2", *flags, NUMBA_CACHE_DIR=folder)
            yield row(f"`fewgenes run`, two cores: the example, {title}", run, note=_by_rule(run, 5))
        for arguments in (
            ["predict", "results/example/model.json", matrix],
            ["check", matrix, sheet, "--label", "subtype"],
        ):
            runs = [watched(folder, *arguments) for _ in range(3)]
            yield row(f"`fewgenes {arguments[0]}`: the example", min(runs, key=lambda run: run.seconds))


def default_run(n: int, genes: int, classes: int) -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        write(simulate(n, genes, classes), Path(folder))
        watched(folder, "init", "matrix.tsv", "samples.tsv")
        run = watched(folder, "run", "--cores", "2")
        (model,) = Path(folder).glob("results/*/model.json")
        calls = watched(folder, "predict", str(model), "matrix.tsv")
    shape = f"{n:,} x {genes:,}, {classes} classes"
    yield row(f"`fewgenes run`, two cores: {shape}", run, note=_by_rule(run, 3))
    yield row(f"`fewgenes predict`: {shape}", calls)
