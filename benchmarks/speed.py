"""Time every feature beside a peer, and print a Markdown table: speed.py [SECTION ...]

Needs the `benchmark` extra, and the studies (see cohorts.study). Each case runs in a process of its own, on
one thread unless it says otherwise.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

os.environ.update(
    dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
)

import commands
import searches
import selection
from cohorts import SIMULATED
from timing import HEADINGS

Case = Callable[[], Iterator[list[str]]]

SECTIONS: dict[str, list[Case]] = {
    "scoring": [
        partial(searches.scoring, "srbct", 0, count=20_000, sample=500, target=500),
        partial(searches.scoring, "leukemia", 5, count=5000, sample=100, target=250),
        partial(searches.scoring, "lymphoma", 5, count=5000, sample=100, target=250),
        partial(searches.scoring, "gcm-1363", 5, count=300, sample=30, target=250),
        partial(searches.scoring, "200 x 20,000", 5, count=1000, sample=50, target=0),
        partial(searches.scoring, "1,000 x 60,000", 5, count=60, sample=30, target=10),
        partial(searches.scoring, "2,000 x 20,000", 5, count=4, sample=4, target=0),
    ],
    "search": [searches.genetic, partial(searches.exact, 0), partial(searches.exact, 5)],
    "cores": [partial(searches.two_cores, "srbct", 500, 4), partial(searches.two_cores, "gcm-1363", 15, 2)],
    "ranking": [partial(selection.ranking, name) for name in ("leukemia", "srbct", "gcm-1363", *SIMULATED)],
    "panel": [partial(selection.panel, name) for name in ("leukemia", "srbct", "gcm-1363", *SIMULATED)],
    "reading": [partial(commands.reading, "1,000 x 60,000")],
    "example": [commands.example],
    "growth": [partial(commands.default_run, *shape, 3) for shape in ((100, 2000), (1000, 2000), (100, 20_000))],
    "large": [partial(commands.default_run, *shape) for shape in SIMULATED.values()],
}


def rows_of(case: Case) -> list[list[str]]:
    warnings.simplefilter("ignore")
    return list(case())


def main(sections: list[str]) -> None:
    if unknown := set(sections) - set(SECTIONS):
        sys.exit(f"No section {unknown}. They are: {', '.join(SECTIONS)}.")
    print(f"| {' | '.join(HEADINGS)} |\n{'| --- ' * len(HEADINGS)}|")
    for case in (case for section in sections or SECTIONS for case in SECTIONS[section]):
        with ProcessPoolExecutor(1) as process:
            for cells in process.submit(rows_of, case).result():
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
