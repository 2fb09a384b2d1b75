"""The dataset keys of the config. workflow/schemas/dataset.schema.yaml describes each."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from fewgenes.inputs.text import clean

TRAIT_KEYS = ("label", "split", "group", "batch")
_LISTS = ("expression", "samples", "annotation", "ignore")


@dataclass(frozen=True)
class Spec:
    expression: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()
    annotation: tuple[str, ...] = ()
    label: str = ""
    classes: dict[str, str] = field(default_factory=dict)
    """Old name -> new name, or '' to drop the class."""
    split: str = ""
    group: str = ""
    group_pattern: str = ""
    batch: str = ""
    scale: str = "auto"
    orientation: str = "auto"
    ignore: tuple[str, ...] = ()
    sheet: str = ""
    samples_sheet: str = ""
    decimal: str = "auto"
    encoding: str = "utf-8-sig"
    cls_numbers: str = "auto"

    @classmethod
    def of(cls, config: dict) -> Self:
        """From a dataset's entry in the config, where YAML may have made numbers of names."""
        given: dict[str, Any] = {}
        for key in (f.name for f in fields(cls) if config.get(f.name) is not None):
            value = config[key]
            if key == "classes":
                given[key] = {clean(str(k)): "" if v is None else clean(str(v)) for k, v in value.items()}
            elif key in _LISTS:
                given[key] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
            else:
                given[key] = str(value)
        return cls(**given)

    @cached_property
    def traits(self) -> set[str]:
        """The columns that the config names. They describe samples, even if they hold numbers."""
        return {clean(getattr(self, key)) for key in TRAIT_KEYS} - {""}
