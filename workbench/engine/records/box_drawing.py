"""Drawing exactly from a combination of box valuations, with no rejection and no signs.

The variables are drawn one at a time along the join tree. An undrawn variable's axis is
summed out with its usual weights, and a drawn one's with the Möbius row of the set that it
got. The message into the next variable is then its commonality function given the sets so
far. The drawn sets are not Markov, so each record carries its own messages.
"""

from collections.abc import Iterator

import numpy as np

from workbench.engine.arrays import Floats, Words
from workbench.engine.inference.commonality import BoxNetwork, CommonalityWay
from workbench.engine.inference.evidence import NO_FINDINGS
from workbench.engine.inference.loops import Indices, Offsets
from workbench.engine.inference.schedule import Schedule
from workbench.engine.kernels import inlined, kernel
from workbench.engine.progress import silent

_LANES = 32


class BoxDrawer:
    """Draws every variable of a `BoxNetwork`. `exact` is the same network's propagation."""

    def __init__(self, boxes: BoxNetwork) -> None:
        self.boxes, self.exact = boxes, CommonalityWay(boxes)
        schedule, lattices = boxes.schedule, boxes.lattices
        self.exact.log_total(NO_FINDINGS, silent)
        self._script = np.array(list(_script(schedule, len(lattices))), np.int64).reshape(-1, 2)
        matrices = [np.zeros(0) if each.precise else each.moebius.ravel() for each in lattices]
        self._moebius = np.concatenate(matrices)
        self._moebius_starts = np.array([0, *map(len, matrices)]).cumsum()

    @staticmethod
    def memory_for(boxes: BoxNetwork) -> int:
        """Return the bytes that drawing from a network needs."""
        return boxes.memory + 8 * _LANES * sum(boxes.schedule.cells)

    def draw(self, records: int, rng: np.random.Generator) -> tuple[Indices, float]:
        """Return each variable's sets, as places in its lattice, and the mass clipped per record.

        Only an improper joint has negative masses to clip.
        """
        loops, variables = self.boxes.loops, len(self.boxes.lattices)
        uniforms = rng.random((variables, -(-records // _LANES) * _LANES))
        codes = np.empty(uniforms.shape, np.int64)
        lanes = np.empty((len(self.exact.slots), _LANES))
        arrays = (self._script, self._moebius, self._moebius_starts, self.exact.slots, lanes)
        clipped = _draw(*loops, *arrays, uniforms, codes)
        return codes[:, :records], clipped / codes.shape[1]


def _script(schedule: Schedule, variables: int) -> Iterator[tuple[int, int]]:
    """Walk the tree. Yield `(step, −1)` to redo a step, and `(message, variable)` to draw."""
    step_of = {step.out: at for at, step in enumerate(schedule.steps)}
    waiting = [(schedule.total, False)]
    while waiting:
        slot, returning = waiting.pop()
        if returning:
            yield step_of[slot], -1
            continue
        if slot != schedule.total:
            yield step_of[schedule.outside[slot]], -1
        if slot < variables:
            yield schedule.outside[slot], slot
            continue
        # What lies last in the walk is never asked for again.
        if any(not again for _, again in waiting):
            waiting.append((slot, True))
        _, *below = schedule.steps[step_of[slot]]
        waiting += [(each, False) for each in below if each in schedule.outside]


@inlined
def _step(
    starts: Words,
    slots: Indices,
    bounds: Words,
    offsets: Offsets,
    shared: Floats,
    lanes: Floats,
    own: Indices,
) -> None:
    """Do one step for each lane. A slot that no draw has touched is read from `shared`."""
    out, left = slots[0], slots[1]
    for cell in range(starts[out], starts[out + 1]):
        for lane in range(lanes.shape[1]):
            lanes[cell, lane] = 0.0
    first, second = (1, 2) if own[left] else (2, 1)
    if not own[slots[first]]:
        for cell in range(starts[slots[first]], starts[slots[first] + 1]):
            for lane in range(lanes.shape[1]):
                lanes[cell, lane] = shared[cell]
    for outer in range(bounds[0], bounds[1]):
        for inner in range(bounds[1], bounds[2]):
            to = starts[out] + offsets[outer, 0] + offsets[inner, 0]
            one = starts[slots[first]] + offsets[outer, first] + offsets[inner, first]
            other = starts[slots[second]] + offsets[outer, second] + offsets[inner, second]
            if own[slots[second]]:
                for lane in range(lanes.shape[1]):
                    lanes[to, lane] += lanes[one, lane] * lanes[other, lane]
            else:
                factor = shared[other]
                for lane in range(lanes.shape[1]):
                    lanes[to, lane] += lanes[one, lane] * factor
    own[out] = 1


@inlined
def _rescale(lanes: Floats, start: int, end: int, largest: Floats) -> None:
    for lane in range(lanes.shape[1]):
        largest[lane] = 1e-300
    for cell in range(start, end):
        for lane in range(lanes.shape[1]):
            largest[lane] = max(largest[lane], abs(lanes[cell, lane]))
    for cell in range(start, end):
        for lane in range(lanes.shape[1]):
            lanes[cell, lane] /= largest[lane]


@inlined
def _choose(message: Floats, moebius: Floats, uniform: float, weights: Floats) -> tuple[int, float]:
    """Draw a set for one lane and set its weights. Return it, with the share that was clipped."""
    size, total, negative = len(message), 0.0, 0.0
    for one in range(size):
        mass = message[one]
        if len(moebius):
            for other in range(one + 1, size):
                mass += moebius[one * size + other] * message[other]
        negative += max(-mass, 0.0)
        total += max(mass, 0.0)
        weights[one] = total
    chosen = 0
    for one in range(size - 1):
        chosen += weights[one] <= uniform * total
    for one in range(size):
        weights[one] = moebius[chosen * size + one] if len(moebius) else one == chosen
    return chosen, negative / (total + negative + 1e-300)


@kernel
def _draw(
    starts: Words,
    steps: Indices,
    bounds: Words,
    offsets: Offsets,
    script: Indices,
    moebius: Floats,
    moebius_starts: Indices,
    shared: Floats,
    lanes: Floats,
    uniforms: Floats,
    codes: Indices,
) -> float:
    own, largest, clipped = np.zeros(len(starts), np.int64), np.empty(lanes.shape[1]), 0.0
    for first in range(0, codes.shape[1], lanes.shape[1]):
        own[:] = 0
        for line in range(len(script)):
            at, variable = script[line, 0], script[line, 1]
            if variable < 0:
                _step(starts, steps[at], bounds[at], offsets, shared, lanes, own)
                _rescale(lanes, starts[steps[at, 0]], starts[steps[at, 0] + 1], largest)
                continue
            matrix = moebius[moebius_starts[variable] : moebius_starts[variable + 1]]
            for lane in range(lanes.shape[1]):
                codes[variable, first + lane], lost = _choose(
                    lanes[starts[at] : starts[at + 1], lane],
                    matrix,
                    uniforms[variable, first + lane],
                    lanes[starts[variable] : starts[variable + 1], lane],
                )
                clipped += lost
            own[variable] = 1
    return clipped
