"""The one way to compile a hot loop, and the bit tricks that kernels share."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
import numpy as np
from numba.core.caching import FunctionCache

from workbench.engine.arrays import CANCELLED
from workbench.engine.graphs import reached_from

Function = TypeVar("Function", bound=Callable[..., Any])

ONE = np.uint64(1)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, except that a full disk only means compiling again the next time.

    It also notices a change in the files of the kernels that this one calls. numba looks at a
    kernel's own file alone, and would run the older code of the others after an update.
    """

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        modules = {each.__module__ for each in reached_from([self._py_func], _called_by)}
        others = sorted(modules - {self._py_func.__module__})
        return *super()._index_key(signature, codegen), *map(_digest, others)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            # The index is written first, and may now lead to an older version's code.
            with suppress(OSError):
                self.flush()


def _called_by(function: Any) -> set[Any]:
    named = map(function.__globals__.get, function.__code__.co_names)
    wrapped = (getattr(each, "__wrapped__", None) for each in named)
    return set(filter(inspect.isfunction, wrapped))


@cache
def _digest(module: str) -> int:
    return crc32(inspect.getsource(sys.modules[module]).encode())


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
