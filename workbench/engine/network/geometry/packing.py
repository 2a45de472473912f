"""Seating the nodes of a graph on a grid, by simulated annealing, so that arcs are short.

Cells are numbered row by row, with enough unused ones after each row that the difference of two
numbers tells the rows and the columns between them. An arc's cost is then one look-up.
"""

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import inlined, kernel
from workbench.engine.progress import Progress

# A sweep tries to move each node once. Twice as many shorten the arcs by about 2%.
_STAGES, _SWEEPS_PER_STAGE, _MOST_MOVES_PER_STAGE = 40, 90, 400_000
# The first temperature is a share of the grid's rows and columns.
_HOTTEST, _COLDEST = 0.3, 0.25
# What an arc costs beyond its length, in cells.
_LEVEL, _UPWARD, _DETOUR = 3.0, 7.0, 0.6
_EMPTY, _UNUSED = -1, -2


def seats(count: int, arcs: Ints, rows: int, columns: int, wide: float, progress: Progress) -> Ints:
    """Return each node's row and column. A cell is `wide` times as wide as it is high."""
    costs, stride = _arc_costs(rows, columns, wide), 2 * columns - 1
    ends = np.vstack([arcs, arcs[:, ::-1]])
    order = np.argsort(ends[:, 0], kind="stable")
    starts = np.searchsorted(ends[order, 0], np.arange(count + 1))
    others, signs = ends[order, 1], np.repeat([1, -1], len(arcs))[order]
    linked, alone = np.flatnonzero(np.diff(starts)), np.flatnonzero(np.diff(starts) == 0)
    grid = np.where(np.arange(rows * stride) % stride < columns, _EMPTY, _UNUSED)
    cells = np.zeros(count, np.int64)
    cells[linked] = np.flatnonzero(grid == _EMPTY)[: len(linked)]
    grid[cells[linked]] = linked
    sweeps = min(_SWEEPS_PER_STAGE, _MOST_MOVES_PER_STAGE // count)
    for stage, heat in enumerate(np.geomspace(_HOTTEST * (rows + columns), _COLDEST, _STAGES)):
        progress(stage / _STAGES, "Laying out")
        reach = 1 + int(heat / 4 + 0.8)
        span = np.arange(-reach, reach + 1)
        steps = np.add.outer(span * stride, span).ravel()
        movers = np.tile(linked, sweeps)
        _anneal(grid, cells, starts, others, signs, costs, movers, steps, heat, stage)
    cells[alone] = np.flatnonzero(grid == _EMPTY)[: len(alone)]
    return np.column_stack(np.divmod(cells, stride))


def _arc_costs(rows: int, columns: int, wide: float) -> Floats:
    """Return the cost of an arc by the difference of its cells, with 0 in the middle."""
    down, across = np.ogrid[1 - rows : rows, 1 - columns : columns]
    length = np.hypot(across * wide**0.5, down / wide**0.5)
    in_line = (down * across == 0) & (abs(down + across) > 1)
    return np.ravel(length**1.3 + _LEVEL * (down == 0) + _UPWARD * (down < 0) + _DETOUR * in_line)


@inlined
def _rise(
    node: int, to: int, cells: Ints, starts: Ints, others: Ints, signs: Ints, costs: Floats
) -> float:
    """Return how much more a node's arcs cost if it changes places with whatever is at `to`."""
    total, here, middle = 0.0, cells[node], len(costs) // 2
    for at in range(starts[node], starts[node + 1]):
        end, sign = cells[others[at]], signs[at]
        # An arc between the two that change places is met from both its ends.
        moved, share = (here, 0.5) if end == to else (end, 1.0)
        # Unsigned indices spare numba the test for negative ones.
        new, old = np.uint64(middle + sign * (moved - to)), np.uint64(middle + sign * (end - here))
        total += share * (costs[new] - costs[old])
    return total


@kernel
def _anneal(
    grid: Ints,
    cells: Ints,
    starts: Ints,
    others: Ints,
    signs: Ints,
    costs: Floats,
    movers: Ints,
    steps: Ints,
    heat: float,
    seed: int,
) -> None:
    """Try a random one of the `steps` for each of the `movers`, by Metropolis's rule."""
    np.random.seed(seed)
    for node in movers:
        draw = np.random.random() * len(steps)
        here = cells[node]
        to = here + steps[int(draw)]
        if to == here or to < 0 or to >= len(grid) or grid[to] == _UNUSED:
            continue
        other = grid[to]
        rise = _rise(node, to, cells, starts, others, signs, costs)
        if other != _EMPTY:
            rise += _rise(other, here, cells, starts, others, signs, costs)
        # The draw's fraction is a second random number.
        if rise <= 0 or (rise < 10 * heat and draw - int(draw) < np.exp(-rise / heat)):
            grid[to], grid[here], cells[node] = node, other, to
            if other != _EMPTY:
                cells[other] = here
