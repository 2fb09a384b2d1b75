"""The settings that all methods share."""

from typing import Literal

from fewgenes.settings import Count, Number, Section, WholeOrAuto


class Normalise(Section):
    floor: Number | None = None
    """Raise lower values to this, before any log. For counts, it is in counts per million."""
    ceiling: Number | None = None
    """Lower higher values to this."""
    log: bool = True
    """Take log2 of linear values and counts. Logs are never logged again."""
    per_sample: Literal["none", "median", "standardise"] = "none"
    """Centre each sample on its median, or give it mean 0 and variance 1. The model then needs all genes measured."""


class Permutation(Section):
    count: WholeOrAuto = "auto"
    """Shuffles of the labels. `auto` is 200, or fewer beyond 15 classes. 0 skips the test."""
    jobs: Count = 2
    """The number of jobs that share the shuffles."""


class Exact(Section):
    max_size: WholeOrAuto = "auto"
    """Score every subset of the GA's candidates up to this size. `auto` is 3, or 2 beyond 8 classes. 0 skips it."""
