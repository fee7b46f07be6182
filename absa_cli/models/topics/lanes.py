"""A numba type for a vector of sixteen floats, or *lanes*, to weigh sixteen topics at once.

LLVM compiles its operations to the processor's vector instructions. It cannot vectorise the
samplers' plain loops, which are short and keep running sums. No operation is reordered or fused, so
results are the same on every processor. Arrays must be contiguous int32 or float32, and indices are
not checked.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from absa_cli.support.arrays import Array
from absa_cli.support.kernels import compiled

WIDTH = 16
_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_INT, WIDTH)
_POSITIONS = ir.Constant(_INTS, list(range(WIDTH)))
_MANTISSA_BITS, _BIAS = 23, 127

# Kernels allocate nothing. Counting references to their arrays would cost more than the sampling.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
kernel = compiled(**_OPTIONS)
inlined = compiled(**_OPTIONS, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no load straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES = Lanes()


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _FLOATS)


def _operation(result: Any, arity: int) -> Callable[[Callable[..., Any]], Any]:
    """Make a numba function of `emit(builder, *arguments)`.

    An array arrives as the address of its first item, and a float as a float32.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def lowered(kind: Any, value: Any) -> Any:
                if isinstance(kind, types.Array):
                    address = context.make_array(kind)(context, builder, value).data
                    return address, context.get_data_type(kind.dtype)
                if isinstance(kind, types.Number):
                    wanted = types.float32 if isinstance(kind, types.Float) else types.int64
                    return context.cast(builder, value, kind, wanted)
                return value

            value = emit(builder, *map(lowered, signature.args, arguments))
            return context.get_dummy_value() if result is types.none else value

        # numba reads the number of arguments from the signature.
        typers = {
            1: lambda _, a: (result(a), generate),
            2: lambda _, a, b: (result(a, b), generate),
            3: lambda _, a, b, c: (result(a, b, c), generate),
        }
        return intrinsic(typers[arity])

    return define


def _shuffled(builder: Any, first: Any, order: list[int], second: Any = None) -> Any:
    return builder.shuffle_vector(first, second or first, ir.Constant(_INTS, order))


def _spread(builder: Any, value: Any) -> Any:
    """Copy a number into every lane. A vector is returned unchanged."""
    if value.type == _FLOATS:
        return value
    if isinstance(value.type, ir.IntType):
        value = builder.sitofp(value, ir.FloatType())
    return _shuffled(builder, builder.insert_element(_FLOATS(None), value, _INT(0)), [0] * WIDTH)


def _address(builder: Any, row: Any, start: Any, count: int) -> Any:
    first, item = row
    return builder.bitcast(builder.gep(first, [start]), ir.VectorType(item, count).as_pointer())


def _as_floats(builder: Any, values: Any) -> Any:
    return builder.sitofp(values, _FLOATS) if values.type == _INTS else values


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _folded(
    builder: Any, values: Any, combine: Callable[[Any, Any], Any], steps: Any = (8, 4, 2, 1)
) -> Any:
    for step in steps:
        values = combine(values, _shuffled(builder, values, [n ^ step for n in range(WIDTH)]))
    return values


@_operation(LANES, 1)
def spread(builder: Any, value: Any) -> Any:
    return _spread(builder, value)


@_operation(LANES, 1)
def one_at(builder: Any, position: Any) -> Any:
    """1 in that lane, if there is such a lane, and 0 in the others."""
    first = builder.insert_element(_INTS(None), builder.trunc(position, _INT), _INT(0))
    there = builder.icmp_signed("==", _shuffled(builder, first, [0] * WIDTH), _POSITIONS)
    return builder.select(there, _FLOATS(1.0), _FLOATS(0.0))


@_operation(LANES, 2)
def load(builder: Any, row: Any, start: Any) -> Any:
    return _as_floats(builder, builder.load(_address(builder, row, start, WIDTH), align=4))


@_operation(LANES, 1)
def alternating(builder: Any, row: Any) -> Any:
    """`row[0]` in the even lanes and `row[1]` in the odd ones."""
    pair = builder.load(_address(builder, row, _INT(0), 2), align=4)
    return _as_floats(builder, _shuffled(builder, pair, [0, 1] * (WIDTH // 2)))


@_operation(types.none, 3)
def store(builder: Any, row: Any, start: Any, values: Any) -> None:
    builder.store(values, _address(builder, row, start, WIDTH), align=4)


@_operation(types.none, 3)
def store_column(builder: Any, square: Any, column: Any, values: Any) -> None:
    """Write a column of a matrix of WIDTH x WIDTH."""
    for n in range(WIDTH):
        address = builder.gep(square[0], [builder.add(column, column.type(n * WIDTH))])
        builder.store(builder.extract_element(values, _INT(n)), address)


@_operation(types.none, 2)
def prefetch(builder: Any, row: Any, start: Any) -> None:
    """Start bringing `row[start]` into the cache."""
    address = builder.bitcast(builder.gep(row[0], [start]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, _INT(0), _INT(3), _INT(1)])


@_operation(types.float32, 1)
def total(builder: Any, values: Any) -> Any:
    return builder.extract_element(_folded(builder, values, builder.fadd), _INT(0))


@_operation(LANES, 1)
def alternating_totals(builder: Any, values: Any) -> Any:
    """The total of the even lanes in each of them, and likewise for the odd ones."""
    return _folded(builder, values, builder.fadd, (8, 4, 2))


@_operation(LANES, 1)
def largest(builder: Any, values: Any) -> Any:
    """The largest value, in every lane."""
    return _folded(builder, values, lambda a, b: _larger(builder, a, b))


@_operation(LANES, 2)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return _larger(builder, a, b)


@_operation(LANES, 2)
def at_most(builder: Any, a: Any, b: Any) -> Any:
    """1 where `a <= b`, else 0."""
    return builder.select(builder.fcmp_ordered("<=", a, b), _FLOATS(1.0), _FLOATS(0.0))


@_operation(LANES, 1)
def exponent(builder: Any, values: Any) -> Any:
    """A positive value is `mantissa * 2 ** (exponent - 127)`."""
    bits = builder.bitcast(values, _INTS)
    return builder.sitofp(builder.lshr(bits, _INTS(_MANTISSA_BITS)), _FLOATS)


@_operation(LANES, 1)
def mantissa(builder: Any, values: Any) -> Any:
    fraction = builder.and_(builder.bitcast(values, _INTS), _INTS((1 << _MANTISSA_BITS) - 1))
    return builder.bitcast(builder.or_(fraction, _INTS(_BIAS << _MANTISSA_BITS)), _FLOATS)


@_operation(LANES, 1)
def power_of_two(builder: Any, powers: Any) -> Any:
    """For whole powers up to 0. Below -64 it is 0, which keeps slow denormal numbers away."""
    biased = builder.add(builder.fptosi(powers, _INTS), _INTS(_BIAS))
    values = builder.bitcast(builder.shl(biased, _INTS(_MANTISSA_BITS)), _FLOATS)
    return builder.select(builder.fcmp_ordered("<", powers, _FLOATS(-64.0)), _FLOATS(0.0), values)


def _define_operator(symbol: Any, instruction: str) -> None:
    @_operation(LANES, 2)
    def apply(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(_spread(builder, a), _spread(builder, b))

    @overload(symbol, jit_options={"forceinline": True})
    def _for_lanes(a, b):  # type: ignore[no-untyped-def]
        return (lambda a, b: apply(a, b)) if LANES in (a, b) else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
