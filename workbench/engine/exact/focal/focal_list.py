"""Mass functions over several variables, as lists of distinct focal sets."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self, TypeAlias

import numpy as np

from workbench.engine.arrays import Bools, Floats, Indices, Words
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.exact.focal import kernels
from workbench.engine.exact.focal.budget import Budget
from workbench.engine.network.table import Table
from workbench.engine.records.bits import everyone, pack, unpack, word_count

# A variable's number with its count of states, and some of those in order.
Axis: TypeAlias = tuple[int, int]
Axes: TypeAlias = tuple[Axis, ...]

_EFFORT_BETWEEN_REPORTS = 5_000_000
_NO_PROJECTION = np.zeros(0, np.int64)
_Fill: TypeAlias = Callable[[Words, Floats, kernels.Places, int, int, int], tuple[int, int, int]]


@dataclass(frozen=True, slots=True, eq=False)
class FocalList:
    """The sets `sets[i]` over `axes`, with masses `masses[i] · exp(log_scale)`.

    The empty set is never listed: conflict shows as mass that is missing from the total.
    """

    axes: Axes
    sets: Words
    masses: Floats
    log_scale: float = 0.0

    @classmethod
    def of(cls, axes: Axes, members: Bools, masses: Sequence[float] | Floats) -> Self:
        """Make a list from a row of flags for each set."""
        return cls(axes, pack(members), np.array(masses, np.float64))

    def by_mask(self) -> dict[int, float]:
        """Return each set as a mask, with its mass before scaling."""
        masks = masks_from(unpack(self.sets, cells_of(self.axes)))
        return dict(zip(masks, self.masses.tolist(), strict=True))

    def combined(self, other: "FocalList", keep: Axes, budget: Budget) -> "FocalList":
        """Return the conjunctive combination, marginalized to `keep`."""
        axes = keep if {*self.axes, *other.axes} <= {*keep} else _union(self.axes, other.axes, keep)
        pairs = len(self.masses) * len(other.masses)
        budget.foresee(pairs * (12 + 2 * word_count(cells_of(axes))))
        longer, shorter = sorted((self, other), key=lambda each: -len(each.masses))
        left, right = longer._extended(axes, budget), shorter._extended(axes, budget)
        images = _NO_PROJECTION if axes == keep else _images(axes, keep)
        fill = partial(kernels.intersect, left, longer.masses, right, shorter.masses, images)
        log_scale = self.log_scale + other.log_scale
        return _gathered(fill, len(left), keep, pairs + 1, log_scale, budget)

    def absorbed(self, table: Table, scope: Axes, keep: Axes, budget: Budget) -> "FocalList":
        """Return the combination with a `by_state` table on `scope`, marginalized to `keep`."""
        axes = _union(self.axes, scope, keep)
        source = self._extended(axes, budget)
        budget.reserve(8 * cells_of(scope) * word_count(cells_of(keep)))
        members = membership(table.sets, table.variable.size)
        entries, images = _images(axes, scope), _images(axes, keep)
        fill = partial(kernels.absorb, source, self.masses, table.masses, members, entries, images)
        return _gathered(fill, len(source), keep, 128, self.log_scale, budget)

    def _extended(self, axes: Axes, budget: Budget) -> Words:
        if axes == self.axes:
            return self.sets
        cells = cells_of(axes)
        budget.reserve(32 * cells + len(self.sets) * cells / 4)
        budget.spend(cells * (4 + len(self.sets) / 8))
        extended = np.zeros((len(self.sets), word_count(cells)), np.uint64)
        added = tuple(axis for axis in axes if axis not in self.axes)
        kernels.extend(self.sets, _images(self.axes, axes), _images(added, axes), extended)
        return extended


VACUOUS = FocalList((), everyone(1).reshape(1, 1), np.ones(1))


def cells_of(axes: Axes) -> int:
    """Return the number of configurations."""
    return math.prod([size for _, size in axes])


def _union(*several: Axes) -> Axes:
    return tuple(dict.fromkeys(axis for axes in several for axis in axes))


def _images(source: Axes, target: Axes) -> Indices:
    """Return each source cell's cell in `target`, at state 0 of any axis that it lacks."""
    strides, stride = {}, 1
    for axis in reversed(target):
        strides[axis] = stride
        stride *= axis[1]
    layout = tuple([(axis[1], strides.get(axis, 0)) for axis in source])
    return _small_offsets(layout) if cells_of(source) <= 4096 else _offsets(layout)


def _offsets(layout: tuple[tuple[int, int], ...]) -> Indices:
    offsets = np.zeros(1, np.int64)
    for size, stride in layout:
        offsets = np.add.outer(offsets, stride * np.arange(size)).ravel()
    return offsets


_small_offsets = lru_cache(maxsize=1024)(_offsets)


def _gathered(
    fill: _Fill, length: int, axes: Axes, expected: int, log_scale: float, budget: Budget
) -> FocalList:
    """Run a kernel over its whole input, with a larger table whenever it runs out of room."""
    words = word_count(cells_of(axes))
    room = 1 << min(expected, 2047).bit_length()
    sets, masses, places = _table(room, words, budget)
    count = done = 0
    while done < length:
        start = done
        count, done, spent = fill(sets, masses, places, count, start, _EFFORT_BETWEEN_REPORTS)
        budget.spend(spent)
        if spent > _EFFORT_BETWEEN_REPORTS and done > start:
            # Extrapolate the remaining cost, and halve it, as later sets may be smaller.
            budget.foresee(spent / (done - start) * (length - done) / 2)
        elif done < length:
            room *= 4
            if done == start:
                # One set overflowed the table. Its work is redone in a larger, slower one.
                budget.foresee(16 * spent)
            old_sets, old_masses = sets[:count], masses[:count]
            sets, masses, places = _table(room, words, budget)
            sets[:count], masses[:count] = old_sets, old_masses
            kernels.rehash(sets, masses, places, count)
    budget.hold(8 * count * (words + 1))
    total = float(np.abs(masses[:count]).sum()) or 1.0
    return FocalList(axes, sets[:count].copy(), masses[:count] / total, log_scale + math.log(total))


def _table(room: int, words: int, budget: Budget) -> tuple[Words, Floats, kernels.Places]:
    # A kernel may use three such tables.
    size = room * (8 * words + 16)
    budget.reserve(3 * size)
    budget.spend(size / 4)
    return np.empty((room, words), np.uint64), np.empty(room), np.zeros(2 * room, np.int32)
