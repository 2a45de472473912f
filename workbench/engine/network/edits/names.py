"""Names for new and renamed things."""

import re
from collections.abc import Container, Mapping
from itertools import count
from typing import TypeVar

T = TypeVar("T")


def unused_name(wanted: str, taken: Container[str]) -> str:
    """Return `wanted` if it is free, and otherwise the next of `Pump2`, `Pump3` and so on."""
    if wanted not in taken:
        return wanted
    ending = re.search(r"[0-9]{1,9}$", wanted)
    stem, first = (wanted[: ending.start()], int(ending[0]) + 1) if ending else (wanted, 2)
    return next(name for number in count(first) if (name := f"{stem}{number}") not in taken)


def rekeyed(values: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    """Return `values` with one key renamed in its place."""
    return {new if name == old else name: value for name, value in values.items()}
