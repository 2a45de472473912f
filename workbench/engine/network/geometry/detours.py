"""The search for the shortest way round some boxes, from corner to corner."""

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import kernel

MOST_TURNS = 48
# Links that turn at the same corner take these lanes in turn, so that each can be followed.
_LANES = 4
_TURN_COST, _SHARING_COST = 2.0, 0.6
# Weighted A*: above 1, it finds a way that is nearly the shortest, and finds it much sooner.
_WEIGHT = 1.15


@kernel
def _first_in_the_way(x: float, y: float, to_x: float, to_y: float, boxes: Floats) -> int:
    """Return the first box, given by its centre and half its size, that a line enters, or -1."""
    first, nearest = -1, 1.0
    across, down = 1 / (to_x - x + 1e-9), 1 / (to_y - y + 1e-9)
    for box in range(len(boxes)):
        middle_x, half_x = (boxes[box, 0] - x) * across, boxes[box, 2] * abs(across)
        middle_y, half_y = (boxes[box, 1] - y) * down, boxes[box, 3] * abs(down)
        enters = max(middle_x - half_x, middle_y - half_y, 0.0)
        if enters < nearest and enters < min(middle_x + half_x, middle_y + half_y):
            first, nearest = box, enters
    return first


@kernel
def way_round(
    start: Floats, end: Floats, boxes: Floats, uses: Ints, room: Floats, berth: float, turns: Floats
) -> int:
    """Fill `turns` with the points at which to turn, last first, and return how many there are.

    This is A*, in which a point's successors are the corners of the boxes in its way. The way
    keeps within `room`, and `berth` off each corner. `uses` counts the links at each corner.
    """
    count = 4 * len(boxes)
    xs, ys, so_far = np.empty(count + 1), np.empty(count + 1), np.empty(count + 1)
    estimate, before = np.empty(count + 1), np.empty(count + 1, np.int64)
    met, waiting = np.empty(len(boxes), np.int64), np.empty(len(boxes), np.int64)
    for corner in range(count):
        box, out = corner // 4, berth * (1 + 0.4 * (uses[corner // 4, corner % 4] % _LANES))
        xs[corner] = boxes[box, 0] + (boxes[box, 2] + out) * (2 * (corner & 1) - 1)
        ys[corner] = boxes[box, 1] + (boxes[box, 3] + out) * ((corner & 2) - 1)
        inside = room[0] < xs[corner] < room[2] and room[1] < ys[corner] < room[3]
        so_far[corner], estimate[corner], met[box] = np.inf if inside else 0.0, np.inf, -1
    at, xs[count], ys[count], so_far[count] = count, start[0], start[1], 0.0
    while True:
        box = _first_in_the_way(xs[at], ys[at], end[0], end[1], boxes)
        if box < 0:
            return _retraced(at, before, xs, ys, uses, turns)
        met[box], waiting[0], left = at, box, 1
        while left:
            left -= 1
            box = waiting[left]
            for corner in range(4 * box, 4 * box + 4):
                cost = so_far[at] + np.hypot(xs[corner] - xs[at], ys[corner] - ys[at])
                cost += berth * (_TURN_COST + _SHARING_COST * uses[box, corner % 4])
                if cost >= so_far[corner]:
                    continue
                other = _first_in_the_way(xs[at], ys[at], xs[corner], ys[corner], boxes)
                if other < 0:
                    so_far[corner], before[corner] = cost, at
                    rest = np.hypot(end[0] - xs[corner], end[1] - ys[corner])
                    estimate[corner] = cost + _WEIGHT * rest
                elif met[other] != at:
                    met[other], waiting[left], left = at, other, left + 1
        so_far[at], estimate[at] = 0.0, np.inf
        at = int(estimate[:count].argmin())
        if estimate[at] == np.inf:
            return 0


@kernel
def _retraced(at: int, before: Ints, xs: Floats, ys: Floats, uses: Ints, turns: Floats) -> int:
    for found in range(len(turns)):
        if at == len(before) - 1:
            return found
        turns[found, 0], turns[found, 1] = xs[at], ys[at]
        uses[at // 4, at % 4] += 1
        at = before[at]
    return 0
