"""The configurations with the largest products of some factors, best first.

One inward pass keeps the largest term of every sum. A configuration is then a choice of one term
at each step, and the next best departs from an earlier one at a single step.

Nilsson, "An efficient algorithm for finding the M most probable configurations in probabilistic
expert systems", 1998.
"""

import heapq
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Indices, Words
from workbench.engine.errors import LimitError
from workbench.engine.jointree.elimination import Domain
from workbench.engine.jointree.loops import Offsets, lay_out
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import kernel

_MOST_WORK = 2_000_000_000
# In a kernel, `int` leaves an unsigned number unsigned.
_signed = cast(Callable[[object], int], np.int64)


class MaxProduct:
    """Factors on `domains`, given as logarithms, of variables with `sizes` states each."""

    def __init__(
        self, sizes: Sequence[int], domains: Sequence[Domain], logs: Sequence[Floats]
    ) -> None:
        self._count = len(sizes)
        own = [(each,) for each in range(len(sizes))]
        self._schedule = schedule = Schedule([*own, *domains], sizes, (), early=len(sizes))
        if schedule.work > _MOST_WORK or 24 * schedule.size > limits.MEMORY_BYTES:
            raise LimitError("network", "its loops tie too many variables together")
        self._loops = lay_out(schedule, sums_inside=True)
        self._factors = np.concatenate([*(each.ravel() for each in logs), [0.0]])
        self.firsts: list[int] = self._loops.starts[: len(sizes) + 1].tolist()

    def best(self, weights: Floats, count: int) -> list[tuple[float, list[int]]]:
        """Return up to `count` possible configurations, each after the logarithm of its product.

        `weights` are further logarithms for the states: variable v's begin at `firsts[v]`.
        """
        loops, total = self._loops, self._schedule.total
        slots = np.empty(int(loops.starts[-1]))
        np.concatenate([weights, self._factors], out=slots[: len(weights) + len(self._factors)])
        _maximize(*loops, slots)
        found: list[tuple[float, list[int]]] = []
        steps = len(loops.steps)
        waiting = [(-slots.item(int(loops.starts[total])), tuple[int, ...]())]
        while waiting and len(found) < count and waiting[0][0] < np.inf:
            cost, departures = heapq.heappop(waiting)
            ranks = np.bincount(np.array(departures, np.int64), minlength=steps)
            cells, regrets = np.zeros(len(loops.starts), np.int64), np.empty(steps)
            _trace(*loops, slots, ranks, cells, regrets)
            found.append((-cost, cells[: self._count].tolist()))
            # Lawler's partition: branch only up to the last changed step, so none is found twice.
            regrets = regrets[: departures[-1] + 1 if departures else steps]
            for step in regrets.argsort(kind="stable")[: count - len(found)].tolist():
                heapq.heappush(waiting, (cost + regrets.item(step), (*departures, step)))
        return found


@kernel
def _maximize(
    starts: Words, steps: Indices, bounds: Words, offsets: Offsets, slots: Floats
) -> None:
    for step in range(len(steps)):
        out, left, right = starts[steps[step, 0]], starts[steps[step, 1]], starts[steps[step, 2]]
        for outer in range(bounds[step, 0], bounds[step, 1]):
            one, other, best = left + offsets[outer, 1], right + offsets[outer, 2], -np.inf
            for inner in range(bounds[step, 1], bounds[step, 2]):
                best = max(best, slots[one + offsets[inner, 1]] + slots[other + offsets[inner, 2]])
            slots[out + offsets[outer, 0]] = best


@kernel
def _trace(
    starts: Words,
    steps: Indices,
    bounds: Words,
    offsets: Offsets,
    slots: Floats,
    ranks: Indices,
    cells: Indices,
    regrets: Floats,
) -> None:
    """Take each step's term of the given rank, from the root down, and note what the next costs."""
    for step in range(len(steps) - 1, -1, -1):
        out, left, right = steps[step, 0], steps[step, 1], steps[step, 2]
        outer = _signed(bounds[step, 0]) + cells[out]
        first, end = _signed(bounds[step, 1]), _signed(bounds[step, 2])
        one, other = starts[left] + offsets[outer, 1], starts[right] + offsets[outer, 2]
        ceiling, taken = np.inf, first - 1
        for rank in range(ranks[step] + 2):
            best, place = -np.inf, first
            for inner in range(first, end):
                term = slots[one + offsets[inner, 1]] + slots[other + offsets[inner, 2]]
                if term > best and (term < ceiling or (term == ceiling and inner > taken)):
                    best, place = term, inner
            if rank > ranks[step]:
                regrets[step] = ceiling - best
            else:
                ceiling, taken = best, place
        cells[left] = offsets[outer, 1] + offsets[taken, 1]
        cells[right] = offsets[outer, 2] + offsets[taken, 2]
