"""The edits that the canvas makes. Each is one undo step, and a refusal is shown on the canvas."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from PySide6.QtCore import QObject, QPointF, QRectF

from workbench.engine.errors import ModelError, WorkbenchError
from workbench.engine.network import edits
from workbench.engine.network.geometry.layout import GAP, RELATION_SIZE, card_size, with_positions
from workbench.engine.network.geometry.placing import Size
from workbench.engine.network.geometry.spacing import Floor
from workbench.engine.network.network import Network, Note, Point
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress
from workbench.gui.jobs import LatestJob
from workbench.gui.network.canvas.diagram import Diagram, Part, names_of
from workbench.gui.network.canvas.shapes import note_size
from workbench.gui.network.canvas.view import Canvas

Change: TypeAlias = Callable[[Network], Network]
NEW_STATES = ("yes", "no")
# No new shape has to go this far to find room.
_FAR = 4000


def moved(network: Network, places: Mapping[Part, Point]) -> Network:
    """Return the network with some shapes in new positions."""

    def of(kind: str) -> dict[str, Point]:
        return {part.name: point for part, point in places.items() if part.kind == kind}

    notes = {int(index): point for index, point in of("note").items()}
    if groups := of("group"):
        network = with_positions(network, {("group", name): at for name, at in groups.items()})
    return edits.move(network, of("variable"), of("relation"), notes)


def floor_of(diagram: Diagram, shapes: Iterable[int]) -> Floor:
    """Return the room that some shapes take up."""
    floor, at = Floor(), list(shapes)
    for centre, size in zip(diagram.centres[at].tolist(), diagram.sizes[at].tolist(), strict=True):
        floor.take(centre, size)
    return floor


def link_between(source: Part | None, target: Part | None) -> Part | None:
    """Return the arc or tie that would join two shapes, if any can."""
    if source is None or target is None or source == target:
        return None
    if source.kind == "variable" == target.kind:
        return Part("arc", source.name, target.name)
    relation, variable = sorted((source, target))
    is_tie = (relation.kind, variable.kind) == ("relation", "variable")
    return Part("tie", relation.name, variable.name) if is_tie else None


def linked(network: Network, *links: Part) -> Network:
    """Return the network with more arcs or ties. Each table is widened only once."""
    parents: defaultdict[str, list[str]] = defaultdict(list)
    for kind, name, to in links:
        if kind == "tie":
            scope = [each.name for each in edits.relation_named(network, name).scope]
            network = edits.set_scope(network, name, list(dict.fromkeys([*scope, to])))
        elif cycle := edits.cycle_through(network, name, to):
            raise ModelError("This arc would make a cycle", " → ".join(cycle))
        else:
            parents[to].append(name)
    for child, new in parents.items():
        network = edits.set_parents(
            network, child, [*(p.name for p in network.parents(child)), *new]
        )
    return network


def without(network: Network, parts: Iterable[Part]) -> Network:
    """Return the network without some parts. A relation goes with its last tie.

    A folded group goes with all that is in it.
    """
    parts = list(parts)
    variables, relations = set(names_of(parts, "variable")), set(names_of(parts, "relation"))
    variables.update(network.members(names_of(parts, "group")))
    for kind, name, to in parts:
        if kind == "arc" and not variables & {name, to}:
            network = edits.remove_arc(network, name, to)
        elif kind == "tie" and name not in relations and to not in variables:
            scope = edits.relation_named(network, name).scope
            if rest := [each.name for each in scope if each.name != to]:
                network = edits.set_scope(network, name, rest)
            else:
                relations.add(name)
    if notes := {int(index) for index in names_of(parts, "note")}:
        network = edits.remove_notes(network, notes)
    if relations:
        network = edits.remove_relations(network, relations)
    network = edits.remove_variables(network, variables)
    for name in [name for name in network.groups if not network.members([name])]:
        network = edits.remove_group(network, name)
    return network


class Editing(QObject):
    """Adds, links, moves and deletes."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.canvas, self.document = canvas, canvas.document
        self._job = LatestJob(self, "Editing")
        self.document.replaced.connect(self._job.drop)

    def attempt(self, label: str, change: Change, *, merge: str = "") -> bool:
        """Make a change, and say whether it was accepted."""
        diagram = self.canvas.diagram

        def pinned(network: Network) -> Network:
            # Positions that only the canvas knows are stored first, so that nothing jumps.
            return change(moved(network, {part: diagram.centre(part) for part in diagram.shapes}))

        self.canvas.hold_still()
        try:
            self.document.edit(label, change if diagram.is_stored else pinned, merge=merge)
        except WorkbenchError as error:
            self.canvas.refused.emit(str(error))
            return False
        return True

    def in_background(
        self,
        label: str,
        work: Callable[[Network, Progress], Network],
        then: Callable[[Network], object],
    ) -> None:
        """Make a slow change that leaves the findings alone; `then` gets the network before it."""
        before = self.document.network

        def done(after: Network) -> None:
            if self.document.network is not before:
                self.in_background(label, work, then)
                return
            self.document.edit(label, lambda _: after, findings=self.document.findings)
            then(before)

        self._job.label = label
        self._job.start(
            lambda progress: work(before, progress),
            done,
            lambda error: self.canvas.refused.emit(str(error)),
        )

    def add_variable(self, point: QPointF | None = None, source: Part | None = None) -> Part | None:
        """Add a variable near a point, by default under the selection, linked from `source`."""
        name = edits.unused_name("Node1", self.document.network.by_name)
        # Two variables in a row with the same states start a series, as in a fault tree.
        latest = [each.states for each in self.document.network.variables[-2:]]
        states = latest[0] if len(latest) == 2 and latest[0] == latest[1] else NEW_STATES
        part, position = Part("variable", name), self._free(point, card_size(len(states)))

        def add(network: Network) -> Network:
            network = edits.add_variable(network, Variable(name, states), position)
            link = link_between(source, part)
            return linked(network, link) if link else network

        return self._added("Add variable", add, part)

    def add_relation(self, scope: list[str]) -> Part | None:
        """Add a relation that says nothing yet, among its variables."""
        name = edits.unused_name("Relation1", {r.name for r in self.document.network.relations})
        self.canvas.show_excerpt(None)
        diagram = self.canvas.diagram
        middle = diagram.centres[[diagram.number[Part("variable", v)] for v in scope]].mean(axis=0)
        position = self._free(QPointF(*middle), RELATION_SIZE)
        return self._added(
            "Add relation",
            lambda network: edits.add_relation(network, name, scope, position),
            Part("relation", name),
        )

    def add_note(self, point: QPointF | None = None) -> Part | None:
        """Add a note near a point."""
        note = Note("Note", self._free(point, note_size("Note")))
        part = Part("note", str(len(self.document.network.notes)))
        return self._added("Add note", lambda network: edits.add_note(network, note), part)

    def link(self, links: list[Part]) -> None:
        """Add arcs or ties, and select what they lead to, whose table now needs numbers."""
        new, last = [link for link in links if link not in self.canvas.diagram], links[-1]
        if not new:
            self.canvas.refused.emit(f"{last.name} is already linked to {last.to}")
        elif self.attempt(f"Add {last.kind}", lambda network: linked(network, *new)):
            is_arc = last.kind == "arc"
            self.canvas.select(
                [Part("variable", last.to) if is_arc else Part("relation", last.name)]
            )

    def reverse(self) -> None:
        """Turn the selected arc round."""
        if (arc := self.canvas.current) and arc.kind == "arc":
            back = Part("arc", arc.to, arc.name)
            if self.attempt("Reverse arc", lambda network: linked(without(network, [arc]), back)):
                self.canvas.select([back])

    def delete(self, label: str = "Delete") -> None:
        """Remove what is selected."""
        parts = list(self.canvas.selection)
        if parts and self.attempt(label, lambda network: without(network, parts)):
            self.canvas.select([])

    def move(self, label: str, places: Mapping[Part, Point], *, merge: str = "") -> None:
        """Put shapes in new positions. In an excerpt, those last only as long as it does."""
        if excerpt := self.canvas.diagram.excerpt:
            shown = {node: places.get(Part(*node), at) for node, at in excerpt.positions.items()}
            self.canvas.show_excerpt(excerpt._replace(positions=shown))
            return
        self.attempt(label, lambda network: moved(network, places), merge=merge)

    def _added(self, label: str, change: Change, part: Part) -> Part | None:
        if not self.attempt(label, change):
            return None
        self.canvas.show_part(part)
        return part

    def _free(self, point: QPointF | None, size: Size) -> Point:
        canvas = self.canvas
        if canvas.diagram.excerpt:
            canvas.show_excerpt(None)
            point = None
        if point is None:
            point = canvas.visible_rect().center()
            if shapes := canvas.selected_shapes:
                box = canvas.diagram.rect(shapes[-1])
                point = QPointF(box.center().x(), box.bottom() + GAP[1] + size[1] / 2)
        around = QRectF(point, point).adjusted(-_FAR, -_FAR, _FAR, _FAR)
        floor = floor_of(canvas.diagram, canvas.diagram.shapes_in(around).tolist())
        return floor.place((round(point.x(), 0), round(point.y(), 0)), size)
