"""The geometry of arrows between boxes. Points and sizes are arrays whose last axis is (x, y)."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF

from workbench.engine.arrays import Floats, Ints

HEAD_LENGTH = 11.0
# How far the middle of a curve may stray from the straight line, in the order tried.
_BENDS = np.array([0.0, 45, -45, 90, -90, 135, -135, 180, -180, 240, -240])
_CLEARANCE = 6.0


def border_points(centres: Floats, sizes: Floats, toward: Floats, gap: float = 0.0) -> Floats:
    """Return where the line from each box's centre toward a point leaves the box."""
    way = toward - centres
    reach = (np.abs(way) / (sizes / 2 + gap)).max(axis=-1, keepdims=True)
    return np.asarray(centres + way / np.maximum(reach, 1.0))


def directions(starts: Floats, ends: Floats) -> Floats:
    """Return the vectors of length 1 that point from `starts` to `ends`."""
    way = ends - starts
    return np.asarray(way / np.maximum(np.linalg.norm(way, axis=-1, keepdims=True), 1e-9))


def arrow_head(tip: QPointF, direction: QPointF, length: float = HEAD_LENGTH) -> QPolygonF:
    """Return the triangle at an arrow's tip. `direction` has length 1."""
    base = tip - direction * length
    side = QPointF(-direction.y(), direction.x()) * (0.4 * length)
    return QPolygonF([tip, base + side, base - side])


def control_points(starts: Floats, ends: Floats, bends: Floats) -> Floats:
    """Return the control points of the quadratic curves that stray by `bends` to one side."""
    side = directions(starts, ends)[..., ::-1] * (-1, 1)
    return np.asarray((starts + ends) / 2 + 2 * bends[..., np.newaxis] * side)


def along(starts: Floats, controls: Floats, ends: Floats, count: int) -> Floats:
    """Return `count` points on each quadratic curve, on a new axis before the last."""
    t = np.linspace(0, 1, count)[:, np.newaxis]
    start, control, end = (each[..., np.newaxis, :] for each in (starts, controls, ends))
    return np.asarray((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end)


def clear_bends(centres: Floats, sizes: Floats, links: Ints) -> Floats:
    """Return for each link the least bend that takes it past the other boxes.

    An arrow that runs behind a box seems to end there. One with no clear way stays straight.
    """
    bends = np.zeros(len(links))
    reach = sizes / 2 + _CLEARANCE
    blocked = np.arange(len(links))
    for bend in _BENDS:
        starts, ends = centres[links[blocked, 0]], centres[links[blocked, 1]]
        points = along(starts, control_points(starts, ends, np.asarray(bend)), ends, 24)
        low, high = points.min(axis=1)[:, np.newaxis], points.max(axis=1)[:, np.newaxis]
        near = ((low < centres + reach) & (high > centres - reach)).all(axis=2)
        near[np.arange(len(blocked))[:, np.newaxis], links[blocked]] = False
        link, box = np.nonzero(near)
        inside = np.abs(points[link] - centres[box, np.newaxis]) < reach[box, np.newaxis]
        hit = np.zeros(len(blocked), np.bool_)
        hit[link[(inside[..., 0] & inside[..., 1]).any(axis=1)]] = True
        bends[blocked[~hit]] = bend
        if not (blocked := blocked[hit]).size:
            break
    return bends
