"""What can be asked of a dataset, beyond its headline."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from fewgenes.settings import Section, Text

Target = Annotated[float, Field(gt=0, lt=1)]


def _names_or_file(value: Any) -> Any:
    is_file = isinstance(value, str) and re.search(r"/|\.(txt|tsv|csv|grp|list|xlsx)(\.gz)?$", value, re.IGNORECASE)
    return value if is_file or isinstance(value, list | tuple) else [value]


GeneList = Annotated[tuple[Text, ...] | str, BeforeValidator(_names_or_file)]
"""Names, or the path of a file of them."""


class Targets(Section):
    positive: Text = ""
    """The class that the test looks for. It stands against all the others."""
    sensitivity: Target | None = None
    """Set the threshold so that this share of the positive class is found."""
    specificity: Target | None = None
    """Or so that this share of the others is cleared."""
    prevalence: Target | None = None
    """The positive class's share where the test will be used, for PPV and NPV. By default, its share of the cohort."""
    max_error: Target | None = None
    """Leave the least certain samples uncalled, so that at most this share of the calls is wrong."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.sensitivity and self.specificity:
            raise ValueError("give `sensitivity` or `specificity`, not both: one threshold can fix only one.")
        if (self.sensitivity or self.specificity or self.prevalence) and not self.positive:
            raise ValueError("name the `positive` class.")
        return self

    @property
    def need_held_out_scores(self) -> bool:
        return bool(self.sensitivity or self.specificity or self.max_error)


class SampleSize(Section):
    width: Target = 0.1
    """Draw a learning curve, and find the size of validation cohort that gives a 95% interval this wide."""
