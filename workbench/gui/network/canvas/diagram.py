"""Where everything on the canvas is, held in arrays so that thousands of nodes stay quick."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from workbench.engine.arrays import Floats, Ints
from workbench.engine.network.geometry import routes
from workbench.engine.network.geometry.layout import (
    COMPACT_SIZE,
    Node,
    node_sizes,
    shown_as,
    stored_positions,
)
from workbench.engine.network.geometry.placing import Size
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.network import Network, Point
from workbench.engine.progress import Progress
from workbench.gui.network.canvas.shapes import note_size

_ARC_GAP = 2.0


class Part(NamedTuple):
    """Something to select. A note's name is its index, and a group is a folded one.

    An arc runs from the variable `name`, and a tie from the relation `name`, to the variable `to`.
    """

    kind: Literal["variable", "relation", "group", "note", "arc", "tie"]
    name: str
    to: str = ""


class Excerpt(NamedTuple):
    """Some nodes, shown alone and in places that are not saved."""

    title: str
    positions: Mapping[Node, Point]
    sizes: Mapping[Node, Size]


def names_of(parts: Iterable[Part], kind: str) -> list[str]:
    """Return the names of the parts of one kind."""
    return [part.name for part in parts if part.kind == kind]


class Diagram:
    """A network's shapes (variables, relations, folded groups, notes) and links (arcs, ties).

    Shapes are numbered in the order in which they are painted. Links are straight until
    `set_detours`, and while either end is away from where it then was.
    """

    def __init__(self, network: Network, excerpt: Excerpt | None = None) -> None:
        self.network, self.excerpt = network, excerpt
        sizes = excerpt.sizes if excerpt else node_sizes(network)
        positions = excerpt.positions if excerpt else stored_positions(network)
        self.is_stored = len(positions) == len(sizes)
        if not self.is_stored:
            positions = stored_positions(arranged(network))
        notes = () if excerpt else network.notes
        self.shapes = [Part("note", str(at)) for at in range(len(notes))]
        self.shapes += [Part(*node) for node in sizes]
        self.number = {part: at for at, part in enumerate(self.shapes)}
        self.centres = _pairs([*(n.position for n in notes), *map(positions.get, sizes)])
        self.sizes = _pairs([*(note_size(n.text) for n in notes), *sizes.values()])
        numbers = {node: at for at, node in enumerate(sizes, len(notes))}
        # The shape that stands for each variable.
        self.shape_of = {n: numbers[at] for n, at in shown_as(network).items() if at in numbers}
        self._link(numbers)
        self.set_detours({})

    def _link(self, numbers: Mapping[Node, int]) -> None:
        """Join the shapes. Of several arcs to or from a folded group, the first is drawn."""
        network, shape = self.network, self.shape_of.get
        links: dict[tuple[int, int], Part] = {}

        def join(tail: int | None, head: int | None, link: Part) -> None:
            if tail is not None and head is not None and tail != head:
                links.setdefault((tail, head), link)

        for parent, child in network.arcs:
            join(shape(parent), shape(child), Part("arc", parent, child))
        self.arc_count = len(links)
        for relation in network.relations:
            for name in (each.name for each in relation.scope):
                tie = Part("tie", relation.name, name)
                join(numbers.get(("relation", relation.name)), shape(name), tie)
        self.links, self.ends = list(links.values()), np.array([*links], np.intp).reshape(-1, 2)
        self.link_number = {part: at for at, part in enumerate(self.links)}

    def __contains__(self, part: Part) -> bool:
        return part in self.number or part in self.link_number

    def routing(self) -> Callable[[Progress], dict[int, Floats]]:
        """Return the work of finding the links' detours, which any thread may do."""
        inputs = self.centres.copy(), self.sizes, self.ends, _ARC_GAP, routes.BERTH
        return partial(routes.detours, *inputs)

    def set_detours(self, detours: Mapping[int, Floats], centres: Floats | None = None) -> None:
        """Bend some links, as `routing` gave them for some centres, by default the present."""
        self._detours, self._routed_at = (
            detours,
            self.centres.copy() if centres is None else centres,
        )
        self._polygons: dict[int, QPolygonF] = {}
        self._is_routed = np.zeros(len(self.links), bool)
        # Each detour's first, last but one and last point, and the corners of its box.
        self._outline = np.zeros((5, len(self.links), 2))
        if detours:
            links, points = list(detours), np.concatenate(list(detours.values()))
            ends = np.cumsum([len(each) for each in detours.values()])
            starts, self._is_routed[links] = np.append(0, ends[:-1]), True
            corners = (each.reduceat(points, starts) for each in (np.minimum, np.maximum))
            self._outline[:, links] = points[starts], points[ends - 2], points[ends - 1], *corners
        self._trace()

    def has_geometry_of(self, other: "Diagram") -> bool:
        """Say whether the same links join boxes of the same sizes in the same places."""
        pairs = (self.centres, other.centres), (self.sizes, other.sizes), (self.ends, other.ends)
        return self.links == other.links and all(np.array_equal(*pair) for pair in pairs)

    def keep_detours(self, before: "Diagram") -> None:
        """Take over the detours whose ends have not moved, until the new ones are found."""
        old = [at for at in before._detours if before.links[at] in self.link_number]
        new = [self.link_number[before.links[at]] for at in old]
        same = before._routed_at[before.ends[old]] == self.centres[self.ends[new]]
        same &= before.sizes[before.ends[old]] == self.sizes[self.ends[new]]
        kept = np.flatnonzero(same.all(axis=(1, 2))).tolist()
        self.set_detours({new[at]: before._detours[old[at]] for at in kept})

    def path(self, link: int) -> Floats:
        """Return a link's points, from its tail to its tip."""
        return (
            self._detours[link]
            if self.bent[link]
            else np.array([self.tails[link], self.tips[link]])
        )

    def polygon(self, link: int) -> QPolygonF:
        """Return a bent link's points, less its tip."""
        if link not in self._polygons:
            points = self._detours[link][:-1].T.tolist()
            self._polygons[link] = QPolygonF(list(map(QPointF, *points)))
        return self._polygons[link]

    def move(self, shapes: Ints, centres: Floats) -> None:
        """Show some shapes elsewhere, as during a drag."""
        self.centres[shapes] = centres
        self._trace()

    def rect(self, shape: int) -> QRectF:
        """Return a shape's box."""
        (x, y), (width, height) = self.centres[shape].tolist(), self.sizes[shape].tolist()
        return QRectF(x - width / 2, y - height / 2, width, height)

    def centre(self, part: Part) -> Point:
        """Return a shape's position."""
        x, y = self.centres[self.number[part]].tolist()
        return x, y

    def is_compact(self, part: Part) -> bool:
        """Say whether a part is a variable that is shown as its name alone."""
        return part.kind == "variable" and bool(self.sizes[self.number[part], 0] == COMPACT_SIZE[0])

    def links_of(self, shapes: Sequence[int]) -> Ints:
        """Return the links that start or end at some shapes."""
        return np.flatnonzero(np.isin(self.ends, shapes).any(axis=1))

    def shapes_in(self, rect: QRectF) -> Ints:
        """Return the shapes that touch a box."""
        return _touching(self.low, self.high, rect)

    def links_in(self, rect: QRectF) -> Ints:
        """Return the links that may cross a box."""
        return _touching(self._link_low, self._link_high, rect)

    def shape_at(self, point: QPointF, but: Part | None = None) -> Part | None:
        """Return the topmost shape under a point."""
        under = (self.shapes[at] for at in self.shapes_in(QRectF(point, point))[::-1])
        return next((part for part in under if part != but), None)

    def link_at(self, point: QPointF, reach: float) -> Part | None:
        """Return the nearest link within `reach` of a point."""
        near = self.links_in(QRectF(point, point).adjusted(-reach, -reach, reach, reach)).tolist()
        at = routes.nearest_path([*map(self.path, near)], (point.x(), point.y()), reach)
        return None if at is None else self.links[near[at]]

    def neighbour(self, part: Part, across: int, down: int) -> Part | None:
        """Return the shape that an arrow key leads to."""
        way = self.centres - self.centre(part)
        ahead, aside = way @ (across, down), np.abs(way @ (down, across))
        cost = np.where(ahead > 0, ahead + 2.5 * aside + 1e6 * (aside > 3 * ahead), np.inf)
        return self.shapes[int(cost.argmin())] if np.isfinite(cost.min()) else None

    def _trace(self) -> None:
        self.low, self.high = self.centres - self.sizes / 2, self.centres + self.sizes / 2
        is_home = (self.centres == self._routed_at).all(axis=1)
        self.bent = self._is_routed & is_home[self.ends].all(axis=1)
        tails, tips = routes.straight(self.centres, self.sizes, self.ends, _ARC_GAP)
        # A relation is not a box, so its ties start behind it.
        tails[self.arc_count :] = self.centres[self.ends[self.arc_count :, 0]]
        outline = tails, tails, tips, np.minimum(tails, tips), np.maximum(tails, tips)
        self.tails, self.turns, self.tips, self._link_low, self._link_high = np.where(
            self.bent[:, np.newaxis], self._outline, outline
        )
        self.headings = routes.directions(self.turns, self.centres[self.ends[:, 1]])
        self.bounds = QRectF()
        if self.shapes:
            self.bounds = QRectF(QPointF(*self.low.min(axis=0)), QPointF(*self.high.max(axis=0)))


def _pairs(values: Sequence[Point | None]) -> Floats:
    return np.array(values, np.float64).reshape(-1, 2)


def _touching(low: Floats, high: Floats, rect: QRectF) -> Ints:
    across = (low[:, 0] <= rect.right()) & (high[:, 0] >= rect.left())
    return np.flatnonzero(across & (low[:, 1] <= rect.bottom()) & (high[:, 1] >= rect.top()))
