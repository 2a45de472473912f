"""The canvas: the document's network as cards and arrows, and what is selected in it."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPen

from workbench.engine.arrays import Floats, Ints
from workbench.engine.network.geometry.layout import TITLE_HEIGHT, card_size, node_sizes
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.jobs import LatestJob
from workbench.gui.network.canvas.diagram import Diagram, Excerpt, Part, names_of
from workbench.gui.network.canvas.faces import Faces, Look
from workbench.gui.network.canvas.halos import paint_halos
from workbench.gui.network.canvas.lens import LENS_ZOOM, paint_lens
from workbench.gui.network.canvas.links import paint_all_links, paint_links
from workbench.gui.network.canvas.pictures import READABLE_ZOOM, Pictures, paint_blocks
from workbench.gui.network.canvas.shapes import RADIUS, hexagon, row_rect
from workbench.gui.widgets.zoom_view import ZoomView

# Bars that dimmed for less time than this would only flicker.
DIM_AFTER_MS = 80
HANDLE_PIXELS = 6.0
# Below this zoom, a row is too thin to aim at.
CLICKABLE_ZOOM = 0.2
_SHARPEN_AFTER_MS = 90
_MOST_ROUNDED_RINGS = 60
# The links of up to this many selected shapes are lit. More would light most of the network.
_MOST_LIT = 12
# With more links than this in view, the others fade while some are lit.
_FEW_LINKS = 30


class Gesture(Protocol):
    """Something under way with the pointer. Points are in the drawing's units."""

    def move(self, point: QPointF) -> None:
        """Follow the pointer."""

    def finish(self, point: QPointF) -> None:
        """Make the change."""

    def cancel(self) -> None:
        """Put back whatever was shown differently."""

    def paint(self, painter: QPainter) -> None:
        """Show what finishing would do."""


class Canvas(ZoomView):
    """Shows the document and changes nothing in it. `cursor_row` is the keyboard's state row."""

    selection_changed = Signal()
    faces_changed = Signal()
    excerpt_changed = Signal()
    refused = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.diagram = Diagram(document.network)
        self.faces = Faces(document)
        self.selection: dict[Part, None] = {}
        self.highlighted: tuple[Part, ...] = ()
        self.hovered: tuple[Part | None, int | None] = None, None
        self.cursor_row: int | None = None
        self.gesture: Gesture | None = None
        self._pictures, self._painted_zoom = Pictures(), self.zoom
        self._dim = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._dim.timeout.connect(self._show_stale)
        self._dimmed = False
        self._zooming = QTimer(self, singleShot=True, interval=_SHARPEN_AFTER_MS)
        self._zooming.timeout.connect(self.update)
        self._next_frame = QTimer(self, singleShot=True, interval=0)
        self._next_frame.timeout.connect(self.update)
        self._lives = document.model_result, document.data_result, document.comparison
        self.setAccessibleName("Canvas")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 140)
        document.changed.connect(self._follow)
        for live in self._lives:
            live.changed.connect(self._follow_results)
        document.ranges.changed.connect(self._follow_results)
        document.model_result.previewed.connect(self._follow_results)
        theme.changed.connect(self._restyle)
        self._routing = LatestJob(self, "Routing the arcs")
        self._route()

    @property
    def current(self) -> Part | None:
        """The part that was selected last."""
        return next(reversed(self.selection), None)

    @property
    def selected_variables(self) -> list[str]:
        """The selected variables' names, in the order of selection."""
        return names_of(self.selection, "variable")

    @property
    def covered_variables(self) -> list[str]:
        """The selected variables, and those in the selected groups."""
        hidden = self.diagram.network.members(names_of(self.selection, "group"))
        return [*self.selected_variables, *hidden]

    @property
    def selected_shapes(self) -> list[int]:
        """The numbers of the selected variables, relations and notes."""
        return [self.diagram.number[part] for part in self.selection if part in self.diagram.number]

    def select(self, parts: Iterable[Part]) -> None:
        """Select those of `parts` that exist, and nothing else."""
        chosen = dict.fromkeys(part for part in parts if part in self.diagram)
        if list(chosen) != list(self.selection):
            self.selection, self.cursor_row = chosen, None
            self.selection_changed.emit()
            self.update()

    def show_part(self, part: Part) -> None:
        """Select a shape, and bring it into view at a zoom at which it can be read."""
        if part in self.diagram.number:
            self.select([part])
            if self.zoom < READABLE_ZOOM:
                self.centre_on(self.rect_of(part).center(), 0.8)
            self.reveal(self.rect_of(part))

    def show_excerpt(self, excerpt: Excerpt | None) -> None:
        """Show only some nodes, or with None all of them."""
        if excerpt != self.diagram.excerpt:
            self._show_diagram(excerpt)

    def set_look(self, look: Look) -> None:
        """Change the bars' scale, the arcs' thickness or the cards' tints."""
        self.faces = Faces(self.document, dim=self._dimmed, before=self.faces)
        self.faces.look = look
        self.view_changed.emit()
        self.faces_changed.emit()
        self.update()

    def set_gesture(self, gesture: Gesture | None) -> None:
        """Start a gesture, or with None cancel the one under way."""
        before, self.gesture = self.gesture, None
        if before:
            before.cancel()
        self.gesture = gesture
        self.unsetCursor()
        self.update()

    def rect_of(self, part: Part) -> QRectF:
        """Return a shape's box."""
        return self.diagram.rect(self.diagram.number[part])

    def row_rect(self, part: Part, row: int) -> QRectF:
        """Return the box of a card's row."""
        return row_rect(self.rect_of(part), row, self.row_count(part))

    def row_count(self, part: Part | None) -> int:
        """Return how many rows a shape shows."""
        if part is None or part.kind != "variable" or self.diagram.is_compact(part):
            return 0
        return self.faces.of(part.kind, part.name).row_count

    def row_at(self, part: Part | None, point: QPointF) -> int | None:
        """Return the row of a card that is under a point, if rows can be aimed at."""
        if part is None or self.zoom < CLICKABLE_ZOOM:
            return None
        rows = range(self.row_count(part))
        return next((at for at in rows if self.row_rect(part, at).contains(point)), None)

    def handles(self, part: Part | None) -> list[QPointF]:
        """Return the points on a shape's edge from which to drag an arc."""
        if part is None or part.kind in ("note", "group") or part not in self.diagram.number:
            return []
        box = self.rect_of(part)
        level = box.top() + min(box.height(), TITLE_HEIGHT + 6) / 2
        sides = (box.center().x(), box.bottom()), (box.left(), level), (box.right(), level)
        return [QPointF(*side) for side in sides if self.zoom >= READABLE_ZOOM]

    def content_rect(self) -> QRectF:
        return self.diagram.bounds

    def paint_content(self, painter: QPainter, visible: QRectF) -> None:
        colors, diagram = theme.colors(), self.diagram
        near = visible.adjusted(-12, -12, 12, 12)
        painter.fillRect(near, colors.canvas)
        links, shapes = diagram.links_in(near), diagram.shapes_in(near)
        paint_halos(painter, diagram, near, colors)
        self._paint_links(painter, links)
        if chosen := [diagram.link_number[p] for p in self.selection if p.to]:
            paint_links(painter, diagram, np.intersect1d(chosen, links), colors.accent, 2.6)
        self.ring(painter, self.highlighted, theme.faded(colors.accent, 0.35), 5)
        # A ring goes under a card's badges, but the tint of a crowd goes over the cards.
        if is_few := len(self.selection) <= _MOST_ROUNDED_RINGS:
            self.ring(painter, self.selection, colors.accent, 2)
        if self.zoom != self._painted_zoom:
            self._painted_zoom = self.zoom
            self._zooming.start()
        still = not self._zooming.isActive()
        if not self._pictures.paint(painter, diagram, self.faces, shapes, sharpen=still) and still:
            self._next_frame.start()
        if not is_few:
            self.ring(painter, self.selection, colors.accent, 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.gesture:
            self.gesture.paint(painter)
        else:
            self._paint_pointer_and_cursor(painter)

    def _paint_links(self, painter: QPainter, links: Ints) -> None:
        """Light the selected shapes' links, and the shapes that they lead to."""
        colors, diagram = theme.colors(), self.diagram
        lit = diagram.links_of(self.selected_shapes if len(self.selection) <= _MOST_LIT else [])
        is_faint = self.zoom <= CLICKABLE_ZOOM or (lit.size and len(links) > _FEW_LINKS)
        rest = np.setdiff1d(links, lit, assume_unique=True)
        paint_all_links(
            painter, diagram, self.faces, rest, colors.disabled if is_faint else colors.muted
        )
        if lit.size:
            paint_all_links(
                painter, diagram, self.faces, np.intersect1d(lit, links), colors.accent, 2.0
            )
            near = (diagram.shapes[at] for at in np.unique(diagram.ends[lit]).tolist())
            self.ring(painter, near, theme.faded(colors.accent, 0.4), 3)

    def ring(self, painter: QPainter, parts: Iterable[Part], color: QColor, pixels: float) -> None:
        """Outline those of some parts that are shapes."""
        diagram, out = self.diagram, (pixels / 2 + 1) / self.zoom
        numbers = np.array([at for at in map(diagram.number.get, parts) if at is not None], np.intp)
        shapes = numbers[np.isin(numbers, diagram.shapes_in(self.visible_rect()), kind="table")]
        if len(shapes) > _MOST_ROUNDED_RINGS:
            paint_blocks(painter, diagram, shapes, theme.faded(color, 0.3))
            return
        painter.setPen(QPen(color, pixels / self.zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in shapes.tolist():
            box = diagram.rect(shape).adjusted(-out, -out, out, out)
            if diagram.shapes[shape].kind == "relation":
                painter.drawPolygon(hexagon(box))
            else:
                painter.drawRoundedRect(box, RADIUS + out, RADIUS + out)

    def _paint_pointer_and_cursor(self, painter: QPainter) -> None:
        colors, (part, row) = theme.colors(), self.hovered
        if part and row is not None:
            painter.fillRect(self.row_rect(part, row), theme.faded(colors.accent, 0.12))
        painter.setPen(QPen(colors.accent, 1.5 / self.zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.current and self.cursor_row is not None and self.hasFocus():
            line = self.row_rect(self.current, self.cursor_row)
            painter.drawRoundedRect(line.adjusted(4, 0, -4, 0.5), 3, 3)
        painter.setBrush(colors.surface)
        radius = (HANDLE_PIXELS - 1.5) / self.zoom
        for point in self.handles(part):
            painter.drawEllipse(point, radius, radius)
        if part and part.kind == "variable" and (self.zoom < LENS_ZOOM or not self.row_count(part)):
            face = self.faces.of(part.kind, part.name)
            size = QSizeF(*card_size(len(face.rows) + face.more, face.title))
            paint_lens(painter, face, self.rect_of(part), size, row, QRectF(self.rect()))

    def _follow(self) -> None:
        network, diagram = self.document.network, self.diagram
        if network is diagram.network:
            self._follow_results()
        elif diagram.excerpt and node_sizes(network) == node_sizes(diagram.network):
            self._show_diagram(diagram.excerpt)
        else:
            self._show_diagram(None)

    def _show_diagram(self, excerpt: Excerpt | None) -> None:
        self.set_gesture(None)
        before, self.diagram = self.diagram, Diagram(self.document.network, excerpt)
        self.diagram.keep_detours(before)
        if self._routing.running or not self.diagram.has_geometry_of(before):
            self._route()
        self.faces = Faces(self.document, dim=self._dimmed, before=self.faces)
        self.hovered, self.cursor_row = (None, None), None
        self.select([self._heir(part, before) for part in self.selection])
        self.content_changed()
        if bool(excerpt) != bool(before.excerpt):
            self.excerpt_changed.emit()

    def _route(self) -> None:
        diagram, centres = self.diagram, self.diagram.centres.copy()

        def bend(detours: dict[int, Floats]) -> None:
            diagram.set_detours(detours, centres)
            self.update()

        if diagram.links:
            self._routing.start(diagram.routing(), bend)

    def _heir(self, part: Part, before: Diagram) -> Part:
        """A rename, or its undoing, leaves a shape in its place under a new name."""
        if part in self.diagram or part.to or len(before.shapes) != len(self.diagram.shapes):
            return part
        heir = self.diagram.shapes[before.number[part]]
        return part if heir in before else heir

    def _follow_results(self) -> None:
        stale = any(live.stale for live in self._lives)
        if not stale:
            self._dim.stop()
            self._dimmed = False
        elif not self._dim.isActive() and not self._dimmed:
            self._dim.start()
        if self.document.network is self.diagram.network:
            self.faces = Faces(self.document, dim=self._dimmed, before=self.faces)
            # Painting the old bars once more would only delay a result that is about to come.
            model = self.document.model_result
            if self._dimmed or model.preview or not model.stale:
                self.faces_changed.emit()
                self.update()

    def _show_stale(self) -> None:
        self._dimmed = True
        self._follow_results()

    def _restyle(self) -> None:
        self._pictures.clear()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # The release of the button may never come.
        self.set_gesture(None)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None, None
        self.update()
