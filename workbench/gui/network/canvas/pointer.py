"""The mouse on the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from workbench.gui.network.canvas.descriptions import describe
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.editing import Editing
from workbench.gui.network.canvas.gestures import Banding, Linking, Moving
from workbench.gui.network.canvas.pictures import READABLE_ZOOM
from workbench.gui.network.canvas.renaming import Renaming
from workbench.gui.network.canvas.view import HANDLE_PIXELS, Gesture
from workbench.gui.network.findings.observing import Click, click_for, click_state
from workbench.gui.widgets.text import plain_tip

_EXTEND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_LINK_PIXELS = 6


class Pointer(QObject):
    """A press prepares a click and a drag. Moving far enough starts the drag; else it clicks."""

    states_wanted = Signal(str)
    unfolding_wanted = Signal()

    def __init__(self, editing: Editing, renaming: Renaming) -> None:
        super().__init__(editing)
        self._editing, self._renaming, self._canvas = editing, renaming, editing.canvas
        self._pressed_at = QPointF()
        self._click: Callable[[], object] | None = None
        self._drag: Callable[[], Gesture] | None = None
        self._handlers = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseButtonDblClick: self._double_click,
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
        }
        self._canvas.installEventFilter(self)
        editing.document.network_changed.connect(self._forget_press)

    def part_at(self, point: QPointF) -> Part | None:
        """Return the shape or link under a point of the drawing."""
        diagram = self._canvas.diagram
        return diagram.shape_at(point) or diagram.link_at(point, _LINK_PIXELS / self._canvas.zoom)

    def click_row(self, part: Part, row: int, click: Click) -> None:
        """Act on a card's row: a state, or the offer of more states."""
        document, rows = self._canvas.document, self._canvas.faces.of(part.kind, part.name).rows
        if row < len(rows):
            click_state(document, document.network.by_name[part.name], rows[row].state, click)
        else:
            self.states_wanted.emit(part.name)

    def add_variable(self, point: QPointF | None = None, source: Part | None = None) -> None:
        """Add a variable, ready to be named."""
        self._renaming.start(self._editing.add_variable(point, source))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            point = self._canvas.to_content(QPointF(event.pos()))
            part = self.part_at(point)
            text = describe(self._canvas, part, self._canvas.row_at(part, point)) if part else ""
            QToolTip.showText(event.globalPos(), plain_tip(text), self._canvas)
            return True
        if isinstance(event, QMouseEvent) and not self._canvas.is_panning:
            ours = event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton)
            if ours and event.type() in self._handlers:
                self._handlers[event.type()](event, self._canvas.to_content(event.position()))
                return True
        return False

    def _press(self, event: QMouseEvent, point: QPointF) -> None:
        canvas = self._canvas
        self._renaming.finish()
        self._forget_press()
        self._pressed_at = event.position()
        canvas.hold_still()
        if canvas.gesture:
            self._press_during(canvas.gesture, point)
        elif source := self._handle_at(point):
            self._click = partial(canvas.select, [source])
            add = partial(self.add_variable, source=source)
            self._drag = partial(Linking, self._editing, source, add)
        elif event.modifiers() & Qt.KeyboardModifier.AltModifier:
            canvas.start_pan(event.position())
        else:
            self._press_on(self.part_at(point), point, event.modifiers())

    def _press_during(self, gesture: Gesture, point: QPointF) -> None:
        """The Arc command waits for a press on the parent, and then for the child."""
        if isinstance(gesture, Linking) and gesture.source is None:
            gesture.source = self._canvas.diagram.shape_at(point)
            if gesture.source:
                self._click = lambda: self._canvas.set_gesture(gesture)

    def _press_on(self, part: Part | None, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        canvas, extend = self._canvas, bool(keys & _EXTEND)
        kept = list(canvas.selection) if extend else []

        def band() -> Gesture:
            canvas.select(kept)
            return Banding(canvas, point)

        def move(lead: Part) -> Gesture:
            if lead not in canvas.selection:
                canvas.select([*kept, lead])
            return Moving(self._editing, lead, point)

        self._drag = band if part is None or part.to else partial(move, part)
        if part and (row := canvas.row_at(part, point)) is not None:
            self._click = partial(self.click_row, part, row, click_for(keys))
        elif part in kept:
            self._click = partial(canvas.select, [each for each in kept if each != part])
        else:
            self._click = partial(canvas.select, [*kept, *([part] if part else [])])

    def _double_click(self, event: QMouseEvent, point: QPointF) -> None:
        canvas, part = self._canvas, self.part_at(point)
        if canvas.gesture or event.modifiers() & _EXTEND or canvas.row_at(part, point) is not None:
            self._press(event, point)
        elif part is None:
            self.add_variable(point)
        elif part.kind == "group":
            canvas.select([part])
            self.unfolding_wanted.emit()
        elif canvas.zoom < READABLE_ZOOM:
            canvas.show_part(part)
        else:
            self._renaming.start(part)

    def _move(self, event: QMouseEvent, point: QPointF) -> None:
        canvas, distance = self._canvas, (event.position() - self._pressed_at).manhattanLength()
        if (self._click or self._drag) and distance >= QApplication.startDragDistance():
            drag = self._drag
            self._forget_press()
            if drag:
                canvas.set_gesture(drag())
        if canvas.gesture:
            if not canvas.rect().contains(event.position().toPoint()):
                canvas.reveal(QRectF(point, point))
            canvas.gesture.move(point)
            canvas.update()
        elif not event.buttons():
            self._hover(point)

    def _release(self, event: QMouseEvent, point: QPointF) -> None:
        canvas, click, gesture = self._canvas, self._click, self._canvas.gesture
        self._forget_press()
        if click:
            click()
        elif gesture:
            canvas.gesture = None
            gesture.move(point)
            gesture.finish(point)
            self._hover(point)
            canvas.content_changed()

    def _hover(self, point: QPointF) -> None:
        canvas, source = self._canvas, self._handle_at(point)
        part = source or canvas.diagram.shape_at(point)
        hovered = part, None if source else canvas.row_at(part, point)
        if source:
            canvas.setCursor(Qt.CursorShape.CrossCursor)
        elif hovered[1] is not None:
            canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            canvas.unsetCursor()
        if hovered != canvas.hovered:
            canvas.hovered = hovered
            canvas.update()

    def _handle_at(self, point: QPointF) -> Part | None:
        canvas, reach = self._canvas, HANDLE_PIXELS / self._canvas.zoom
        around = QRectF(point, point).adjusted(-reach, -reach, reach, reach)
        for shape in map(int, canvas.diagram.shapes_in(around)):
            part = canvas.diagram.shapes[shape]
            if any(
                (each - point).manhattanLength() <= 1.4 * reach for each in canvas.handles(part)
            ):
                return part
        return None

    def _forget_press(self) -> None:
        self._click = self._drag = None
