"""Names for the kinds of array that the engine passes around, and their precision."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Indices: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Words: TypeAlias = NDArray[np.uint64]

Array = TypeVar("Array", bound=NDArray[Any])

# Signed masses that cancel to less than this share of their sizes have cancelled exactly.
CANCELLED = 1e-13


def read_only(array: Array) -> Array:
    """Lock `array`, so that the value that holds it can be shared between threads."""
    array.setflags(write=False)
    return array


def flattened(lists: Sequence[Sequence[int]]) -> tuple[Indices, Indices]:
    """Return `starts` and `items` for a kernel: list i is `items[starts[i] : starts[i + 1]]`."""
    starts = np.fromiter(accumulate(map(len, lists), initial=0), np.int64)
    return starts, np.fromiter(chain.from_iterable(lists), np.int64)
