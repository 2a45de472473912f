"""Keeping shapes apart while moving them as little as possible from where they were put."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, product
from typing import TypeAlias

from workbench.engine.network.geometry.layout import (
    GAP,
    Node,
    automatic_layout,
    node_links,
    node_sizes,
    stored_positions,
    with_positions,
)
from workbench.engine.network.geometry.placing import Key, Size
from workbench.engine.network.network import Network, Note, Point

_Box: TypeAlias = tuple[float, float, float, float]
_CELL = 256.0
_MARGIN: Size = (20.0, 28.0)
# Up to this share of the shapes are moved one by one. With more, the whole drawing is stretched.
_STRAYS = 0.1
# Beyond this, a position is of no use, and adding a card's width to it may change nothing.
_REACH = 1e8


class Floor:
    """The room that shapes take up, in a grid so that a look-up does not visit them all."""

    def __init__(self, margin: Size = _MARGIN) -> None:
        self._margin = margin
        self._boxes: defaultdict[tuple[int, int], list[_Box]] = defaultdict(list)

    def take(self, centre: Point, size: Size) -> None:
        """Put a shape down."""
        box = (*centre, size[0] / 2 + self._margin[0], size[1] / 2 + self._margin[1])
        for cell in _cells(box):
            self._boxes[cell].append(box)

    def is_free(self, centre: Point, size: Size) -> bool:
        """Say whether a shape would keep the margin from all the others."""
        x, y, across, down = box = (*centre, size[0] / 2, size[1] / 2)
        return not any(
            abs(x - other[0]) < across + other[2] and abs(y - other[1]) < down + other[3]
            for cell in _cells(box)
            for other in self._boxes.get(cell, ())
        )

    def place(self, wanted: Point, size: Size) -> Point:
        """Put a shape down at the free point nearest to `wanted`, and return that point."""
        centre = next(
            point for point in _around(_within_reach(wanted)) if self.is_free(point, size)
        )
        self.take(centre, size)
        return centre


def _within_reach(point: Point) -> Point:
    return min(max(point[0], -_REACH), _REACH), min(max(point[1], -_REACH), _REACH)


def _cells(box: _Box) -> Iterator[tuple[int, int]]:
    x, y, across, down = box
    return product(
        range(int((x - across) // _CELL), int((x + across) // _CELL) + 1),
        range(int((y - down) // _CELL), int((y + down) // _CELL) + 1),
    )


def _around(centre: Point) -> Iterator[Point]:
    yield centre
    for ring in count(1):
        radius = 12 * ring + ring**3 / 20
        for step in range(16):
            angle = step * math.pi / 8
            yield (
                centre[0] + round(radius * math.cos(angle)),
                centre[1] + round(radius * math.sin(angle)),
            )


def arranged(network: Network, sizes: Mapping[Node, Size] | None = None) -> Network:
    """Return the network with a position for every node, and no two overlapping.

    Positions meant for smaller nodes are stretched, so the drawing keeps its shape.
    A network that needs no change is returned itself.
    """
    sizes = node_sizes(network) | dict(sizes or {})
    stored = {n: at for n, at in stored_positions(network).items() if at == _within_reach(at)}
    if len(stored) == len(sizes) and not _overlaps(stored, sizes, Floor((0.0, 0.0))):
        return network
    if 2 * len(set(stored.values())) <= len(sizes) - len(network.relations):
        return automatic_layout(network, sizes)
    across, down = _stretch(stored, sizes)
    floor, stretched = Floor(), _scaled(stored, across, down)
    placed = {node: floor.place(at, sizes[node]) for node, at in stretched.items()}
    neighbours = _neighbours(network)
    for node in sizes:
        if node not in placed:
            near = [placed[each] for each in neighbours[node] if each in placed] or [(0.0, 0.0)]
            x, y = (float(round(sum(axis) / len(near))) for axis in zip(*near, strict=True))
            placed[node] = floor.place((x, y + GAP[1] * (len(near) == 1)), sizes[node])
    notes = [Note(n.text, (n.position[0] * across, n.position[1] * down)) for n in network.notes]
    return with_positions(replace(network, notes=tuple(notes)), placed)


def parted(positions: Mapping[Key, Point], sizes: Mapping[Key, Size]) -> dict[Key, Point]:
    """Return the positions, stretched if that is needed to keep the shapes apart."""
    if not _overlaps(positions, sizes, Floor((0.0, 0.0))):
        return dict(positions)
    floor, stretched = Floor(), _scaled(positions, *_stretch(positions, sizes))
    return {node: floor.place(at, sizes[node]) for node, at in stretched.items()}


def _neighbours(network: Network) -> defaultdict[Node, list[Node]]:
    near: defaultdict[Node, list[Node]] = defaultdict(list)
    for one, other in node_links(network):
        near[one].append(other)
        near[other].append(one)
    return near


def _scaled(positions: Mapping[Key, Point], across: float, down: float) -> dict[Key, Point]:
    return {
        node: (float(round(x * across)), float(round(y * down)))
        for node, (x, y) in positions.items()
    }


def _overlaps(
    positions: Mapping[Key, Point], sizes: Mapping[Key, Size], floor: Floor, allowed: int = 0
) -> bool:
    """Say whether more than `allowed` shapes find their place taken."""
    for node, centre in positions.items():
        if floor.is_free(centre, sizes[node]):
            floor.take(centre, sizes[node])
        elif (allowed := allowed - 1) < 0:
            return True
    return False


def _stretch(positions: Mapping[Key, Point], sizes: Mapping[Key, Size]) -> tuple[float, float]:
    """Return the factors across and down that part nearly all the shapes in the least area."""
    piled = len(positions) - len(set(positions.values()))
    allowed = piled + max(1, int(_STRAYS * len(positions)))
    for area in (1.2**step for step in range(90)):
        for aspect in (1.0, 1.4, 0.7, 2.0):
            across, down = math.sqrt(area * aspect), math.sqrt(area / aspect)
            if min(across, down) >= 1 and not _overlaps(
                _scaled(positions, across, down), sizes, Floor(), allowed
            ):
                return across, down
    return 1.0, 1.0
