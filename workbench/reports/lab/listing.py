"""A table of results."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

# An int is a count, a float is a share, and None is an empty cell.
Cell: TypeAlias = str | int | float | None


class Listing(NamedTuple):
    """Headers, and rows with every digit."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
