"""A schedule's steps for many records side by side, each in one lane of a row of floats.

A slot is either in `lanes`, where each record has its own numbers, or in `shared`.
"""

from workbench.engine.arrays import Floats, Indices, Words
from workbench.engine.jointree.loops import Offsets
from workbench.engine.kernels import inlined
from workbench.engine.vectors import add_product, load, repeat, store

# Which of a step's two inputs are in the lanes.
BOTH_OWN, LEFT_OWN, RIGHT_OWN = range(3)


@inlined
def step_in_lanes(
    starts: Words,
    slots: Indices,
    bounds: Words,
    offsets: Offsets,
    action: int,
    shared: Floats,
    lanes: Floats,
) -> None:
    """Do one step of loops that have their sums inside."""
    first, second = (2, 1) if action == RIGHT_OWN else (1, 2)
    for outer in range(bounds[0], bounds[1]):
        one = starts[slots[first]] + offsets[outer, first]
        other = starts[slots[second]] + offsets[outer, second]
        sums = repeat(0.0)
        for inner in range(bounds[1], bounds[2]):
            cell = other + offsets[inner, second]
            factors = load(lanes, cell) if action == BOTH_OWN else repeat(shared[cell])
            sums = add_product(sums, load(lanes, one + offsets[inner, first]), factors)
        store(lanes, starts[slots[0]] + offsets[outer, 0], sums)


@inlined
def rescale(slot: Floats, factors: Floats) -> None:
    """Bring each lane's largest cell back to 1, and note the `factors` that did so."""
    for lane in range(len(factors)):
        factors[lane] = 1e-300
    for cell in range(len(slot)):
        for lane in range(len(factors)):
            factors[lane] = max(factors[lane], abs(slot[cell, lane]))
    for lane in range(len(factors)):
        factors[lane] = 1 / factors[lane]
    for cell in range(len(slot)):
        for lane in range(len(factors)):
            slot[cell, lane] *= factors[lane]
