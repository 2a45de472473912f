"""Numbers as states: bins between cut points."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import DataError

USUAL_BINS = 4


@dataclass(frozen=True, slots=True)
class Bins:
    """The number line, cut at `cuts`. A number on a cut point is in the bin above it."""

    cuts: tuple[float, ...]

    def __post_init__(self) -> None:
        limits.check_limit(len(self.cuts) + 1, limits.STATES, "bins", where="cut points")
        rising = all(low < high for low, high in pairwise(self.cuts))
        if not (self.cuts and rising and all(map(math.isfinite, self.cuts))):
            raise DataError("cut points", "give one or more numbers, each above the last")

    @classmethod
    def balanced(cls, values: Floats, weights: Floats) -> Self:
        """Return bins that hold about as many records each, cut at round numbers."""
        distinct, places = np.unique(values, return_inverse=True)
        if len(distinct) < 2:
            return cls((float(distinct[0]) if len(distinct) else 0.0,))
        below = np.bincount(places, weights).cumsum()
        slack = below[-1] / (8 * USUAL_BINS)
        cuts = set()
        for share in range(1, USUAL_BINS):
            misses = np.abs(below[:-1] - below[-1] * share / USUAL_BINS)
            near = np.flatnonzero(misses <= max(misses.min(), slack))
            cuts.add(_roundest(float(distinct[near[0]]), float(distinct[near[-1] + 1])))
        return cls(tuple(sorted(cuts)))

    @classmethod
    def named(cls, states: Sequence[str]) -> Self | None:
        """Return the bins that have these names, if there are any. So a model keeps its cuts."""
        starts = [re.fullmatch(r"(-?\d[\d.e+-]*) (?:to <.*|or more)", each) for each in states]
        try:
            bins = cls(tuple(sorted(float(start[1]) for start in starts if start)))
        except ValueError:
            return None
        return bins if set(bins.names) == set(states) else None

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each bin, from the lowest up."""
        cuts = [format_cut(cut) for cut in self.cuts]
        between = (f"{low} to <{high}" for low, high in pairwise(cuts))
        return f"below {cuts[0]}", *between, f"{cuts[-1]} or more"

    def holding(self, values: Floats) -> Ints:
        """Return the position of the bin that holds each value."""
        return np.searchsorted(self.cuts, values, side="right")


def format_cut(cut: float) -> str:
    """Return the shortest text that reads back as `cut`."""
    return repr(cut + 0.0).removesuffix(".0")


def _roundest(low: float, high: float) -> float:
    """Return a number with few digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}e}") for digits in range(16))
    return next((cut for cut in rounded if low < cut <= high), high)
