"""A schedule laid out for dense tables: where each slot lies, and which cells each step reads.

All the slots share one array. A step runs over the cells of its slots' joint domain as an
outer loop times an inner loop, and the offsets of both are listed beforehand, so that a
kernel needs no index arithmetic beyond a sum.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Indices, Words
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import kernel

Offsets: TypeAlias = NDArray[np.uint32]
_INNER_CELLS = 256  # An inner loop takes axes until it has this many cells.


class Loops(NamedTuple):
    """Slot s has the cells from `starts[s]` to `starts[s + 1]`.

    Step i reads and writes the slots `steps[i]`. Its outer loop is the rows of `offsets`
    from `bounds[i, 0]` to `bounds[i, 1]`, and its inner loop those from there to
    `bounds[i, 2]`. A row has an offset in each of the step's three slots.
    """

    starts: Words
    steps: Indices
    bounds: Words
    offsets: Offsets

    def span(self, slot: int) -> slice:
        """Return the cells of one slot."""
        return slice(int(self.starts[slot]), int(self.starts[slot + 1]))


def lay_out(schedule: Schedule, *, sums_inside: bool = False) -> Loops:
    """Return the loops of a schedule's steps.

    With `sums_inside`, the inner loop runs over the terms of one cell of the output.
    """
    steps, cells, sizes = schedule.steps, schedule.step_cells, schedule.sizes
    if sums_inside:
        outputs = schedule.cells[steps[:, 0]]
        room = (outputs + cells // outputs).sum()
    else:
        room = np.minimum(cells, _INNER_CELLS * sizes.max(initial=1)).sum()
        room += len(steps) + schedule.work // _INNER_CELLS
    bounds, offsets = np.empty((len(steps), 3), np.uint64), np.empty((room, 3), np.uint32)
    _list_offsets(steps, schedule.axes, schedule.spans, sizes, sums_inside, bounds, offsets)
    starts = np.zeros(len(schedule.cells) + 1, np.uint64)
    starts[1:] = schedule.cells.cumsum()
    return Loops(starts, steps, bounds, offsets)


@kernel
def _list_offsets(
    steps: Indices,
    axes: Indices,
    spans: Indices,
    sizes: Indices,
    sums_inside: bool,
    bounds: Words,
    offsets: Offsets,
) -> None:
    strides = np.zeros((len(sizes), 3), np.int64)
    # The axes from fastest to slowest, and the loop that runs over each: 0 outer, 1 inner.
    # Those of the output come first, so that successive products add into different cells.
    order, loop_of = np.zeros(len(sizes), np.int64), np.zeros(len(sizes), np.int64)
    end = 0
    for step in range(len(steps)):
        count, inner_cells = 0, 1
        for side in range(3):
            slot, stride = steps[step, side], 1
            for at in range(spans[slot, 1] - 1, spans[slot, 0] - 1, -1):
                axis = axes[at]
                if strides[axis, 0] + strides[axis, 1] + strides[axis, 2] == 0:
                    order[count] = axis
                    count += 1
                    loop_of[axis] = side > 0 if sums_inside else inner_cells < _INNER_CELLS
                    inner_cells *= sizes[axis] if loop_of[axis] else 1
                strides[axis, side] = stride
                stride *= sizes[axis]
        for loop in range(2):
            bounds[step, loop], length = end, 1
            offsets[end, 0] = offsets[end, 1] = offsets[end, 2] = 0
            for at in range(count):
                axis = order[at]
                if loop_of[axis] != loop:
                    continue
                for side in range(3):
                    for row in range(end + length, end + length * sizes[axis]):
                        offsets[row, side] = offsets[row - length, side] + strides[axis, side]
                    strides[axis, side] = 0
                length *= sizes[axis]
            end += length
        bounds[step, 2] = end
