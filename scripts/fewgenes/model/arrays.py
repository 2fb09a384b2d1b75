"""Arrays as model.json holds them. They are checked when a file is read, and cost nothing before that."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import ConfigDict, GetPydanticSchema
from pydantic_core import core_schema


def _array(item: core_schema.CoreSchema, dimensions: int, dtype: type) -> GetPydanticSchema:
    for _ in range(dimensions):
        item = core_schema.list_schema(item, fail_fast=True)
    schema = core_schema.no_info_after_validator_function(
        lambda rows: np.array(rows, dtype, ndmin=dimensions),
        item,
        serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
    )
    return GetPydanticSchema(lambda _kind, _handler: schema)


_NUMBER = core_schema.float_schema(strict=True, allow_inf_nan=False)
Names = Annotated[np.ndarray, _array(core_schema.str_schema(), 1, str)]
Vector = Annotated[np.ndarray, _array(_NUMBER, 1, float)]
Matrix = Annotated[np.ndarray, _array(_NUMBER, 2, float)]
Mask = Annotated[np.ndarray, _array(core_schema.bool_schema(strict=True), 2, bool)]


class Stored:
    """A dataclass that is a part of model.json."""

    __pydantic_config__: ClassVar[Any] = ConfigDict(extra="forbid", allow_inf_nan=False)
