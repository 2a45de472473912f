"""What each record allows, found by join-tree propagation over Booleans.

A record is the intersection of its cells. Combination is AND and marginalization is OR, and
with a bit to a record each operation serves 64 records.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Indices, Words
from workbench.engine.errors import LimitError
from workbench.engine.jointree.loops import Loops, Offsets, lay_out
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import kernel
from workbench.engine.network.variable import Scope, configuration_count, scope_name
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import column_bits, everyone, word_count
from workbench.engine.records.dataset import Dataset, JointColumn

_MOST_LANES = 256
_CACHE_WORDS, _ROOM_WORDS = 1 << 19, 1 << 25


class Projector:
    """Projects records whose cells are on `cells` to each of `targets`.

    The target `()` has one configuration, which the records that are not empty allow.
    With `rests`, the results begin with what all the other cells allow on each cell's scope.
    """

    def __init__(
        self, cells: Sequence[Scope], targets: Sequence[Scope], *, rests: bool = False
    ) -> None:
        variables = list(dict.fromkeys(each for scope in (*cells, *targets) for each in scope))
        number = {variable: at for at, variable in enumerate(variables)}
        leaves = [tuple([number[each] for each in scope]) for scope in (*cells, *targets)]
        self._wanted = range(0 if rests else len(cells), len(leaves))
        self._schedule = Schedule(leaves, [each.size for each in variables], self._wanted)
        if 8 * self._schedule.size + self.work // 16 > limits.MEMORY_BYTES // 4:
            raise LimitError("records", "their joint columns tie too many variables together")
        self._loops: Loops = lay_out(self._schedule)

    @property
    def work(self) -> int:
        """The operations for each word of records."""
        return self._schedule.work

    def room(self) -> Words:
        """Return memory to reuse in many calls of `project`, since new memory is slow to touch."""
        return np.empty(
            max(min(self._schedule.size * _MOST_LANES, _ROOM_WORDS), self._schedule.size), np.uint64
        )

    def project(
        self, cells: Sequence[Words], progress: Progress = silent, room: Words | None = None
    ) -> list[Words]:
        """Return each target's bits, a row for each configuration."""
        schedule, loops, words = self._schedule, self._loops, cells[0].shape[1]
        size = int(loops.starts[-1])
        # Enough lanes to fill vector registers, if the slots then stay within the cache.
        lanes = max(min(words, _MOST_LANES, max(_CACHE_WORDS // size, 32), _ROOM_WORDS // size), 1)
        room = np.empty(size * lanes, np.uint64) if room is None else room
        slots = room[: size * lanes].reshape(size, lanes)
        slots[loops.span(len(cells)).start : loops.span(schedule.unit).stop] = ~np.uint64(0)
        inputs = [slots[loops.span(leaf)] for leaf in range(len(cells))]
        outputs = [slots[loops.span(schedule.outside[leaf])] for leaf in self._wanted]
        results = [np.empty((len(output), words), np.uint64) for output in outputs]
        for start in range(0, words, lanes):
            progress(start / words, "Labelling records")
            block, width = slice(start, start + lanes), min(lanes, words - start)
            for slot, bits in zip(inputs, cells, strict=True):
                slot[:, :width] = bits[:, block]
            _propagate(*loops, slots)
            for result, slot in zip(results, outputs, strict=True):
                result[:, block] = slot[:, :width]
        return results


_projector = lru_cache(maxsize=16)(Projector)


def projector_for(cells: Sequence[JointColumn], targets: Sequence[Scope]) -> Projector:
    """Return the projector for such cells. The latest few are kept."""
    return _projector(tuple(cell.scope for cell in cells), tuple(targets))


def projections(
    cells: Sequence[JointColumn], targets: Sequence[Scope], progress: Progress = silent
) -> list[Words]:
    """Return, for each target, the configurations that the intersection of `cells` allows."""
    return projector_for(cells, targets).project([cell.bits for cell in cells], progress)


def cells_on(data: Dataset, variables: Scope) -> list[JointColumn]:
    """Return the cells that say all that the records do about some variables."""
    linked = dict.fromkeys([*variables, *(each for joint in data.joints for each in joint.scope)])
    columns = [data.column(each.name) for each in linked if each.name in data.by_name]
    present = JointColumn((), everyone(len(data))[np.newaxis])
    return [present, *(JointColumn((c.variable,), column_bits(c)) for c in columns), *data.joints]


def check_projection_size(scope: Scope, records: int) -> None:
    """Refuse a projection whose bits would not fit in memory."""
    size = 8 * configuration_count(scope) * max(word_count(records), 32)
    limits.check_limit(size, limits.MEMORY_BYTES // 2, "bytes", where=scope_name(scope))


def project(data: Dataset, scope: Scope) -> Words:
    """Return each record's exact projection on `scope`. A gap allows every state."""
    check_projection_size(scope, len(data))
    return projections(cells_on(data, scope), [tuple(scope)])[0]


@kernel
def _propagate(
    starts: Words, steps: Indices, bounds: Words, offsets: Offsets, slots: Words
) -> None:
    lanes = slots.shape[1]
    for step in range(len(steps)):
        out, left, right = steps[step, 0], steps[step, 1], steps[step, 2]
        for cell in range(starts[out], starts[out + 1]):
            for lane in range(lanes):
                slots[cell, lane] = 0
        for outer in range(bounds[step, 0], bounds[step, 1]):
            for inner in range(bounds[step, 1], bounds[step, 2]):
                to = slots[starts[out] + offsets[outer, 0] + offsets[inner, 0]]
                one = slots[starts[left] + offsets[outer, 1] + offsets[inner, 1]]
                other = slots[starts[right] + offsets[outer, 2] + offsets[inner, 2]]
                for lane in range(lanes):
                    to[lane] |= one[lane] & other[lane]
