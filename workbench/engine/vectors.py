"""A row of floats held in vector registers, for kernels.

numba keeps an array of running sums in memory, and reads and writes it for every term.
A `Vector` is a value, so that its sums stay in registers until they are stored.
"""

from collections.abc import Callable
from typing import Any, NewType

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from workbench.engine.arrays import Floats

LANES = 32
Vector = NewType("Vector", object)

_IN_LLVM = ir.VectorType(ir.DoubleType(), LANES)
_VectorType = type(
    "VectorType", (types.Type,), {"__module__": __name__, "__qualname__": "_VectorType"}
)
_vector = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _IN_LLVM))


def aligned_rows(count: int) -> Floats:
    """Return room for some rows, each starting on a cache line."""
    room = np.empty(count * LANES + 8)
    start = -room.ctypes.data // 8 % 8
    return room[start : start + count * LANES].reshape(count, LANES)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    rows = cgutils.create_struct_proxy(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(rows.data, _IN_LLVM.as_pointer()), [arguments[1]])


def _load(_typing: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=8)

    return _vector(rows, types.int64), emit


def _store(_typing: Any, rows: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=8)

    return types.void(rows, types.int64, _vector), emit


def _repeat(_typing: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_IN_LLVM(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _vector(types.float64), emit


def _add_product(_typing: Any, sums: Any, left: Any, right: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[1], arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _vector(_vector, _vector, _vector), emit


# `rows` must be C-contiguous, with `LANES` columns.
load: Callable[[Floats, int], Vector] = intrinsic(_load)
store: Callable[[Floats, int, Vector], None] = intrinsic(_store)
repeat: Callable[[float], Vector] = intrinsic(_repeat)
add_product: Callable[[Vector, Vector, Vector], Vector] = intrinsic(_add_product)
