"""The one way to compile a hot loop, and the bit tricks that kernels share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

from workbench.engine.arrays import CANCELLED

Function = TypeVar("Function", bound=Callable[..., Any])

ONE = np.uint64(1)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, except that a full disk only means compiling again the next time."""

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            # The index is written first, and may now lead to an older version's code.
            with suppress(OSError):
                self.flush()


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use, keep the result on disk if possible, and let other threads run."""
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # numba found no folder that it can write to.
        compiled._cache = _OptionalCache(function)
    return cast(Function, compiled)


def borrowing(function: Function) -> Function:
    """Compile a kernel that counts no references to its arrays, and so can make or return none.

    Where small kernels pass many arrays to one another, that counting takes half of their time.
    """
    return kernel(function, _nrt=False)


def cache_folder() -> str | None:
    """Return where the kernels of this folder are kept, or None if they cannot be."""
    return cast(str | None, cast(Any, kernel(cache_folder)).stats.cache_path)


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
