"""Numba types for WIDTH floats that are worked on at once, and the few operations the SVM needs.

The solver's loops are a handful of vectors long, so an auto-vectorised loop spends most of its time in its
own prologue. These emit portable LLVM vector code, which LLVM fits to whatever the processor has.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
WIDE_WIDTH = 8
"""Of float64."""

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)


class Lanes(types.Type):
    def __init__(self, vector: ir.VectorType) -> None:
        super().__init__(name=f"Lanes({vector.element})")
        self.vector = vector


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


_LANES, _WIDE = Lanes(_FLOATS), Lanes(ir.VectorType(ir.DoubleType(), WIDE_WIDTH))
_EITHER = object()
"""In a signature, the kind of lanes that the first argument is."""


def _operation(*kinds: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a numba function from one that takes an IR builder and the arguments, and emits the result.

    `kinds` are the types of the result and of the arguments.
    """

    def wrap(emit: Callable[..., Any]) -> Any:
        def typed(first: Any) -> Any:
            result, *arguments = (first if kind is _EITHER else kind for kind in kinds)
            return result(*arguments), lambda context, builder, signature, values: emit(builder, *values)

        by_arity = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a),
            lambda _, a, b, c: typed(a),
            lambda _, a, b, c, d: typed(a),
        )
        return intrinsic(by_arity[len(kinds) - 2])

    return wrap


def _call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    element = values[0].type.element.intrinsic_name
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{values[0].type.count}{element}")
    return builder.call(function, values, **flags)


def _broadcast(builder: Any, scalar: Any, count: int = WIDTH) -> Any:
    empty = ir.VectorType(scalar.type, count)(ir.Undefined)
    zeros = ir.VectorType(ir.IntType(32), count)(0)
    return builder.shuffle_vector(builder.insert_element(empty, scalar, ir.IntType(32)(0)), empty, zeros)


def _lanes_of(array: Any) -> Lanes:
    return _WIDE if array.dtype == types.float64 else _LANES


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    row = builder.mul(values[1], builder.extract_value(array.shape, 1))
    place = builder.gep(array.data, [builder.add(row, values[2])])
    return builder.bitcast(place, _lanes_of(signature.args[0]).vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """array[row, column : column + WIDTH], of a C-ordered matrix of floats or of int32 tags."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_lanes_of(array).vector)

    return _lanes_of(array)(array, types.intp, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, column: Any, lanes: Any) -> Any:
    """array[row, column : column + WIDTH] = lanes"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.none(array, types.intp, types.intp, _lanes_of(array)), emit


splat = _operation(_LANES, types.float32)(_broadcast)
wide_splat = _operation(_WIDE, types.float64)(partial(_broadcast, count=WIDE_WIDTH))


@_operation(types.uintp, _WIDE, _WIDE, _WIDE)
def outside(builder: Any, values: Any, low: Any, high: Any) -> Any:
    """A bit for each value that is not between its limits."""
    beyond = builder.or_(builder.fcmp_ordered("<", values, low), builder.fcmp_ordered(">", values, high))
    return builder.zext(builder.bitcast(beyond, ir.IntType(WIDE_WIDTH)), ir.IntType(64))


@_operation(types.uintp, types.uintp)
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


@_operation(_EITHER, _EITHER, _EITHER, _EITHER)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "fmuladd", a.type, a, b, c)


@_operation(_LANES, _LANES, _LANES)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_operation(types.float32, _LANES)
def largest(builder: Any, lanes: Any) -> Any:
    return _call(builder, "vector.reduce.fmax", ir.FloatType(), lanes, fastmath=("nnan", "nsz"))


@_operation(_LANES, _LANES)
def nearest_whole(builder: Any, lanes: Any) -> Any:
    return _call(builder, "nearbyint", _FLOATS, lanes)


@_operation(_LANES, _LANES)
def two_to_the(builder: Any, whole: Any) -> Any:
    """2^x for whole numbers from -126 to 127."""
    return builder.bitcast(builder.shl(builder.add(builder.fptosi(whole, _INTS), _INTS(127)), _INTS(23)), _FLOATS)


# Argmax does not vectorise, but an integer maximum does, and positive floats are ordered as their bits are. So a
# value's low bits are replaced by its column's tag: the column's number, with the sign bit set if it is barred.


def _bits(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(lanes, _INTS)


@_operation(_LANES, types.int32, _LANES)
def tags_from(builder: Any, first: Any, lanes: Any) -> Any:
    """The tags of the columns from `first` on, barred where a value is not positive."""
    columns = builder.add(_broadcast(builder, first), _INTS(list(range(WIDTH))))
    signs = builder.select(builder.fcmp_ordered(">", lanes, _FLOATS(0.0)), _INTS(0), _INTS(-(2**31)))
    return builder.bitcast(builder.or_(columns, signs), _FLOATS)


@_operation(_LANES, types.int32)
def open_tags(builder: Any, first: Any) -> Any:
    """The tags of the columns from `first` on, with none barred."""
    return builder.bitcast(builder.add(_broadcast(builder, first), _INTS(list(range(WIDTH)))), _FLOATS)


@_operation(_LANES, _LANES, _LANES)
def unless_barred(builder: Any, lanes: Any, tags: Any) -> Any:
    """The values, or -inf."""
    return builder.select(builder.icmp_signed("<", _bits(builder, tags), _INTS(0)), _FLOATS(float("-inf")), lanes)


@_operation(_LANES, _LANES, _LANES, _LANES, types.int32)
def best_tagged(builder: Any, best: Any, lanes: Any, tags: Any, mask: Any) -> Any:
    """`best`, or in each lane the tagged value if that is positive, not barred and higher. Start from 0."""
    kept = builder.and_(_bits(builder, lanes), _broadcast(builder, builder.not_(mask)))
    new, old = builder.or_(kept, _bits(builder, tags)), _bits(builder, best)
    return builder.bitcast(builder.select(builder.icmp_signed(">", new, old), new, old), _FLOATS)


@_operation(types.uintp, _LANES, types.int32)
def winner(builder: Any, best: Any, mask: Any) -> Any:
    """The column of the highest of `best_tagged`, or 0 if none was positive."""
    highest = _call(builder, "vector.reduce.smax", ir.IntType(32), _bits(builder, best))
    return builder.zext(builder.and_(highest, mask), ir.IntType(64))


@_operation(_LANES, _LANES, _LANES)
def rank_of_ratio_to_root(builder: Any, a: Any, b: Any) -> Any:
    """Ordered as a / sqrt(b) is, to within 10%, since a float's bits are nearly its logarithm. b may be 0."""
    return builder.bitcast(builder.sub(_bits(builder, a), builder.lshr(_bits(builder, b), _INTS(1))), _FLOATS)


def _overload_arithmetic(symbol: Any, instruction: str) -> None:
    apply = _operation(_EITHER, _EITHER, _EITHER)(lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b and isinstance(a, Lanes) else None)


_overload_arithmetic(operator.add, "fadd")
_overload_arithmetic(operator.sub, "fsub")
_overload_arithmetic(operator.mul, "fmul")
