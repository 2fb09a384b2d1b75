"""Timers, and the row that a benchmark yields."""

import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Timing:
    seconds: float
    result: Any
    peak_mb: float
    """Of the whole process so far, data included."""


def timed(work: Callable[[], Any], repeats: int = 3, per: int = 1) -> Timing:
    """The best of a few runs, so without compilation, divided by the number of items that a run does."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return Timing(min(times) / per, result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def duration(seconds: float) -> str:
    unit, factor = ("µs", 1e6) if seconds < 1e-3 else ("ms", 1e3) if seconds < 1 else ("s", 1)
    return f"{float(f'{seconds * factor:.3g}'):g} {unit}"


def rounded(ratio: float) -> str:
    return f"{float(f'{ratio:.3g}'):,g}x"


HEADINGS = ("Work", "fewgenes", "Peak MB", "Beside", "Its time", "Ratio", "Note")


def row(work: str, ours: Timing, peer: str = "", theirs: Timing | None = None, note: str = "") -> list[str]:
    beside = [duration(theirs.seconds), rounded(theirs.seconds / ours.seconds)] if theirs else ["", ""]
    return [work, duration(ours.seconds), f"{ours.peak_mb:.0f}", peer, *beside, note]
