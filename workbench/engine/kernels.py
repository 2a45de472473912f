"""The one way to compile a hot loop, and the bit tricks that kernels share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from workbench.engine.arrays import CANCELLED

Function = TypeVar("Function", bound=Callable[..., Any])

ONE = np.uint64(1)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """Mark a small helper of kernels, to be compiled into each kernel that calls it."""
    return cast(Function, numba.njit(inline="always")(function))


def _count_bits(_context: Any, word: Any) -> Any:
    return numba.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


bit_count: Callable[[np.uint64], int] = numba.extending.intrinsic(_count_bits)


@inlined
def net_sum(total: float, term: float) -> float:
    """Add signed masses, dropping the rounding error that is left where they cancel."""
    total += term
    return total if abs(total) > CANCELLED * abs(term) else 0.0


@inlined
def lowest_bit(word: np.uint64) -> int:
    """Return the position of the lowest set bit."""
    return bit_count(~word & (word - ONE))
