"""Drawing exactly from a combination of box valuations, with no rejection and no signs.

The variables are drawn one at a time along the join tree. An undrawn variable's axis is
summed out with its usual weights, and a drawn one's with the Möbius row of the set that it
got. The message into the next variable is then its commonality function given the sets so
far. The drawn sets are not Markov, so each record carries its own messages, in one lane of
every slot that a draw has touched.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Floats, Indices, Words
from workbench.engine.exact.commonality.propagation import BoxNetwork
from workbench.engine.jointree.lanes import BOTH_OWN, LEFT_OWN, RIGHT_OWN, rescale, step_in_lanes
from workbench.engine.jointree.loops import Loops, Offsets, lay_out
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import inlined, kernel
from workbench.engine.vectors import LANES, aligned_rows

# What a line of a script does, if it is not a step.
_DRAW, _SHARE, _RESCALE = range(3, 6)
# A slot is rescaled once this many steps have gone into it, too few to leave a float's range.
_MOST_UNSCALED_STEPS = 12
WORKERS = min(os.cpu_count() or 1, 4)


class BoxDrawer:
    """Draws every variable of a `BoxNetwork`."""

    def __init__(self, boxes: BoxNetwork) -> None:
        self.boxes = boxes
        script = _script(boxes.schedule, len(boxes.lattices))
        self._script = np.array(script, np.int64).reshape(-1, 3)
        cells = boxes.schedule.step_cells.tolist()
        self.work: int = sum(cells[at] for action, at, _ in script if action < _DRAW)
        matrices = [
            np.zeros(0) if lattice.holds_masses else lattice.moebius for lattice in boxes.lattices
        ]
        self._moebius = np.concatenate([matrix.ravel() for matrix in matrices])
        self._moebius_starts = np.array([0, *(matrix.size for matrix in matrices)]).cumsum()

    @cached_property
    def _loops(self) -> Loops:
        return lay_out(self.boxes.schedule, sums_inside=True)

    def draw(
        self, shared: Floats, tilts: Floats, records: int, rng: np.random.Generator, *, noting: bool
    ) -> tuple[Indices, Floats]:
        """Return each variable's sets, as places in its lattice, and the masses that they had.

        `shared` holds every slot after propagation. Only an improper joint has negative masses,
        which are clipped. Each set's mass is multiplied by its entry in `tilts`, which is laid out
        like the variables' weights. With `noting`, the masses have a row for each such entry.
        """
        batches = -(-records // LANES)
        uniforms = rng.random((len(self.boxes.lattices), batches * LANES))
        codes = np.empty(uniforms.shape, np.int64)
        noted = np.empty((len(tilts) * noting, batches * LANES))
        fixed = *self._loops, self._script, self._moebius, self._moebius_starts, tilts, shared

        def fill(worker: int) -> None:
            first, last = (batches * each // WORKERS for each in (worker, worker + 1))
            _draw(*fixed, aligned_rows(len(shared)), uniforms, codes, noted, first, last)

        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(fill, range(WORKERS)))
        return codes[:, :records], noted[:, :records]


def _script(schedule: Schedule, variables: int) -> list[tuple[int, int, int]]:
    """Walk the tree, and list `(action, step or slot, variable)`.

    The costlier branch goes first, since the messages down to the first draw are shared.
    """
    steps, outside = schedule.steps.tolist(), schedule.outside.tolist()
    step_of = {out: at for at, (out, _, _) in enumerate(steps)}
    cost: dict[int, int] = {}
    inward_cells = schedule.step_cells[: schedule.inward].tolist()
    for (out, *below), cells in zip(steps, inward_cells, strict=False):
        cost[out] = cells + sum(cost.get(each, 0) for each in below)
    script: list[tuple[int, int, int]] = []
    own: dict[int, int] = {}  # The slots that differ by lane, with their unscaled steps.

    def redo(slot: int) -> None:
        _, left, right = steps[step_of[slot]]
        if left in own or right in own:
            action = RIGHT_OWN if left not in own else BOTH_OWN if right in own else LEFT_OWN
            script.append((action, step_of[slot], 0))
            own[slot] = own.get(left, 0) + own.get(right, 0) + 1
            if own[slot] >= _MOST_UNSCALED_STEPS:
                script.append((_RESCALE, slot, 0))
                own[slot] = 0

    waiting, drawn = [(schedule.total, False)], 0
    while drawn < variables:
        slot, returning = waiting.pop()
        message = outside[slot]
        if slot != schedule.total:
            redo(slot if returning else message)
        if slot < variables:
            script += [] if message in own else [(_SHARE, message, 0)]
            script.append((_DRAW, message, slot))
            own[slot] = 0
            drawn += 1
        elif not returning:
            below = [each for each in steps[step_of[slot]][1:] if outside[each] >= 0]
            below.sort(key=lambda each: cost.get(each, 0))
            waiting += [(slot, True), *((each, False) for each in below)]
    return script


@inlined
def _choose(
    message: Floats,
    moebius: Floats,
    tilts: Floats,
    uniforms: Floats,
    weights: Floats,
    codes: Indices,
    noted: Floats,
) -> None:
    """Draw a set in every lane, and set its weights."""
    size, lanes = message.shape
    for one in range(size):
        for lane in range(lanes):
            weights[one, lane] = message[one, lane]
        for other in range(one + 1, size if len(moebius) else 0):
            factor = moebius[one * size + other]
            if factor:
                for lane in range(lanes):
                    weights[one, lane] += factor * message[other, lane]
    for lane in range(lanes):
        for one in range(len(noted)):
            noted[one, lane] = weights[one, lane]
        total = 0.0
        for one in range(size):
            total += max(weights[one, lane], 0.0) * tilts[one]
        chosen, left = 0, uniforms[lane] * total
        for one in range(size):
            if weights[one, lane] > 0 and left >= 0:
                chosen = one
                left -= weights[one, lane] * tilts[one]
        codes[lane] = chosen
        for one in range(size):
            weights[one, lane] = moebius[chosen * size + one] if len(moebius) else one == chosen


@kernel
def _draw(
    starts: Words,
    steps: Indices,
    bounds: Words,
    offsets: Offsets,
    script: Indices,
    moebius: Floats,
    moebius_starts: Indices,
    tilts: Floats,
    shared: Floats,
    lanes: Floats,
    uniforms: Floats,
    codes: Indices,
    noted: Floats,
    first_batch: int,
    last_batch: int,
) -> None:
    factors = np.empty(LANES)
    for first in range(first_batch * LANES, last_batch * LANES, LANES):
        for line in range(len(script)):
            action, at, variable = script[line, 0], script[line, 1], script[line, 2]
            if action == _SHARE:
                for cell in range(starts[at], starts[at + 1]):
                    lanes[cell] = shared[cell]
            elif action == _DRAW:
                low, high = starts[variable], starts[variable + 1]
                _choose(
                    lanes[starts[at] : starts[at + 1]],
                    moebius[moebius_starts[variable] : moebius_starts[variable + 1]],
                    tilts[low:high],
                    uniforms[variable, first:],
                    lanes[low:high],
                    codes[variable, first:],
                    noted[low:high, first:],
                )
            elif action == _RESCALE:
                rescale(lanes[starts[at] : starts[at + 1]], factors)
            else:
                step_in_lanes(starts, steps[at], bounds[at], offsets, action, shared, lanes)
