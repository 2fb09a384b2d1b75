"""model.json of format 2, as format 3. It has no profile, so only its own genes and levels can vouch for a sample."""

from typing import Any

from pydantic import TypeAdapter

from fewgenes.model.arrays import Names
from fewgenes.model.conversion import ReadScale
from fewgenes.model.detection import absent_by_level


def migrate(old: dict[str, Any]) -> dict[str, Any]:
    reading = TypeAdapter(ReadScale).validate_python(old["steps"][0])
    may_lack = absent_by_level(reading, TypeAdapter(Names).validate_python(old["genes"]))
    # Format 1 kept one row of levels for all the classes.
    return old | {"may_lack": may_lack.repeat(len(old["classes"]) // len(may_lack), axis=0).tolist()}
