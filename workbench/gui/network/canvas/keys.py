"""The keys that move about the canvas and enter findings. The others are the menus' shortcuts."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent

from workbench.gui.keys import is_enter
from workbench.gui.network.canvas.descriptions import describe
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.editing import Editing
from workbench.gui.network.canvas.gestures import Linking
from workbench.gui.network.canvas.pointer import Pointer
from workbench.gui.network.findings.observing import click_for

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_WAYS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_NUDGE, _PAN_PIXELS = 10, 80


class Keys(QObject):
    """Arrows go from shape to shape. Space steps into a card's states, and Escape out."""

    edit_wanted = Signal()

    def __init__(self, editing: Editing, pointer: Pointer) -> None:
        super().__init__(editing)
        self._editing, self._pointer, self._canvas = editing, pointer, editing.canvas
        self._canvas.installEventFilter(self)
        self._canvas.selection_changed.connect(self._announce)
        self._round: list[Part] = []

    def next_link(self) -> None:
        """Select the next arc or tie of the shape that was selected before them."""
        canvas, part = self._canvas, self._canvas.current
        if part is None:
            return
        if not part.to:
            touching = canvas.diagram.links_of([canvas.diagram.number[part]])
            self._round = [*(canvas.diagram.links[at] for at in touching), part]
        if part in self._round:
            canvas.select([self._round[(self._round.index(part) + 1) % len(self._round)]])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._press(event)
        return False

    def _press(self, event: QKeyEvent) -> bool:
        canvas, key = self._canvas, event.key()
        if key in _WAYS:
            # Otherwise the table editor, as it opens, would shrink a fitted view.
            canvas.hold_still()
            self._arrow(*_WAYS[key], event.modifiers())
        elif key == Key.Key_Escape:
            if not self._escape():
                return False
        elif isinstance(linking := canvas.gesture, Linking) and is_enter(event):
            self._confirm(linking)
        elif is_enter(event):
            self.edit_wanted.emit()
        elif key == Key.Key_Space and canvas.current and canvas.row_count(canvas.current):
            if canvas.cursor_row is None:
                canvas.show_part(canvas.current)
                canvas.cursor_row = 0
            else:
                self._pointer.click_row(
                    canvas.current, canvas.cursor_row, click_for(event.modifiers())
                )
        elif canvas.current and 0 <= key - Key.Key_1 < self._state_count(canvas.current):
            self._pointer.click_row(canvas.current, key - Key.Key_1, "observe")
        else:
            return False
        self._announce()
        canvas.update()
        return True

    def _state_count(self, part: Part) -> int:
        """Digits reach the states of a compact card too."""
        return (
            self._canvas.faces.of(part.kind, part.name).row_count if part.kind == "variable" else 0
        )

    def _arrow(self, across: int, down: int, keys: Qt.KeyboardModifier) -> None:
        canvas, diagram = self._canvas, self._canvas.diagram
        if keys & Modifier.AltModifier:
            canvas.pan_by(QPointF(across, down) * -_PAN_PIXELS)
        elif isinstance(linking := canvas.gesture, Linking):
            if target := self._step(linking.target or linking.source, across, down):
                linking.aim(target)
        elif canvas.cursor_row is not None and down:
            canvas.cursor_row = (canvas.cursor_row + down) % canvas.row_count(canvas.current)
        elif keys & Modifier.ControlModifier:
            parts = (diagram.shapes[at] for at in canvas.selected_shapes)
            places = ((part, diagram.centre(part)) for part in parts)
            nudged = {part: (x + across * _NUDGE, y + down * _NUDGE) for part, (x, y) in places}
            self._editing.move("Move", nudged, merge="nudge")
        elif part := self._step(canvas.current, across, down):
            kept = canvas.selection if keys & Modifier.ShiftModifier else {}
            canvas.select([*(each for each in kept if each != part), part])

    def _step(self, start: Part | None, across: int, down: int) -> Part | None:
        canvas, diagram = self._canvas, self._canvas.diagram
        if start is None:
            in_view = [diagram.shapes[at] for at in diagram.shapes_in(canvas.visible_rect())]
            part = min(
                in_view or diagram.shapes, key=lambda p: diagram.centre(p)[::-1], default=None
            )
        else:
            head = diagram.shapes[diagram.shape_of[start.to]] if start.to else None
            part = head or diagram.neighbour(start, across, down)
        if part:
            canvas.reveal(canvas.rect_of(part))
        return part

    def _confirm(self, linking: Linking) -> None:
        if linking.source is None:
            linking.source = linking.target
            return
        self._canvas.set_gesture(None)
        if linking.link:
            self._editing.link([linking.link])

    def _escape(self) -> bool:
        """Step out of whatever is innermost, and say whether there was anything."""
        canvas = self._canvas
        if canvas.gesture:
            canvas.set_gesture(None)
        elif canvas.cursor_row is not None:
            canvas.cursor_row = None
        elif canvas.selection:
            canvas.select([])
        elif canvas.diagram.excerpt is not None:
            canvas.show_excerpt(None)
        else:
            return False
        return True

    def _announce(self) -> None:
        canvas = self._canvas
        text = describe(canvas, canvas.current, canvas.cursor_row) if canvas.current else ""
        canvas.setAccessibleDescription(text)
        if text and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(canvas, text))
