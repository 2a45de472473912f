"""Typing over a name, a state or a note where it stands."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.engine.network import edits
from workbench.engine.network.geometry.folding import with_room
from workbench.engine.network.network import Caption, Network, Point
from workbench.gui import theme
from workbench.gui.keys import is_enter
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.editing import Editing, floor_of, moved
from workbench.gui.network.canvas.shapes import note_size, title_rect


def retitled(network: Network, part: Part, text: str) -> Network:
    """Change what a shape shows: a note's text, a label if it has one, or else its name."""
    if part.kind == "note":
        at = int(part.name)
        note = replace(network.notes[at], text=text)
        return edits.set_note(network, at, note) if text else edits.remove_notes(network, [at])
    if part.kind == "relation":
        caption = network.relation_captions.get(part.name, Caption())
        if caption.label:
            return edits.set_relation_caption(network, part.name, replace(caption, label=text))
        return edits.rename_relation(network, part.name, text)
    if part.kind == "group":
        return edits.rename_group(network, part.name, text) if text != part.name else network
    caption, changed = network.caption(part.name), network
    title, _, listed = text.partition(":")
    # A title that already has a colon, as many a survey's question has, is only being edited.
    if "," in listed and ":" not in (caption.label or part.name):
        text, changed = title.strip(), _with_states(network, part.name, listed)
    if caption.label:
        return with_room(
            network, edits.set_caption(changed, part.name, replace(caption, label=text))
        )
    return with_room(network, edits.rename_variable(changed, part.name, text))


def _with_states(network: Network, name: str, listed: str) -> Network:
    """Set the states. As many new names as there were states rename them, and keep the masses."""
    states, old = [*filter(None, map(str.strip, listed.split(",")))], network.by_name[name].states
    renames = len(states) == len(old) and set(states).isdisjoint(old)
    return edits.set_states(network, name, states, range(len(old)) if renames else None)


class Renaming(QObject):
    """Enter or a click elsewhere keeps the text, and Escape drops it."""

    def __init__(self, editing: Editing) -> None:
        super().__init__(editing)
        self._editing, self._canvas = editing, editing.canvas
        self._line, self._box = QLineEdit(self._canvas), QPlainTextEdit(self._canvas)
        self._line.setAccessibleName("Name")
        self._line.setToolTip("A variable takes its states too, as in Weather: sun, rain, snow")
        self._box.setAccessibleName("Note")
        self._box.setToolTip("Shift+Enter starts a new line")
        self._box.setTabChangesFocus(True)
        self._keep: Callable[[], bool] | None = None
        self._place = QRectF()
        for field in (self._line, self._box):
            field.hide()
            field.installEventFilter(self)
        self._canvas.view_changed.connect(self._position)
        editing.document.network_changed.connect(self._close)

    def start(self, part: Part | None, row: int | None = None) -> None:
        """Type over a shape's title, or over the state in one of a card's rows."""
        self.finish()
        canvas = self._canvas
        if part is None or part not in canvas.diagram.number:
            return
        face, box = canvas.faces.of(part.kind, part.name), canvas.rect_of(part)
        state = face.rows[row].state if row is not None and row < len(face.rows) else None
        old = face.title if state is None else state
        field = self._box if part.kind == "note" else self._line
        read = self._box.toPlainText if part.kind == "note" else self._line.text
        (self._box.setPlainText if part.kind == "note" else self._line.setText)(old)
        shown = read()

        def change(network: Network) -> Network:
            if part.kind == "note" and read().strip():
                network = moved(network, {part: self._room_for_note(part, read().strip())})
            if state is None:
                return retitled(network, part, read().strip())
            return edits.rename_state(network, part.name, state, read().strip())

        label = "Edit note" if part.kind == "note" else "Rename"
        self._keep = lambda: read() == shown or self._editing.attempt(label, change)
        title = title_rect(box, canvas.row_count(part))
        self._place = title if row is None or state is None else canvas.row_rect(part, row)
        canvas.reveal(self._place)
        self._position()
        field.show()
        field.selectAll()
        field.setFocus()

    def finish(self, *, insist: bool = False) -> None:
        """Keep what was typed. With `insist`, a refused text stays to be corrected."""
        keep, self._keep = self._keep, None
        if keep and not keep() and insist:
            self._keep = keep
        else:
            self._close()

    def _room_for_note(self, part: Part, text: str) -> Point:
        diagram = self._canvas.diagram
        others = (at for at, each in enumerate(diagram.shapes) if each != part)
        return floor_of(diagram, others).place(diagram.centre(part), note_size(text))

    def _close(self) -> None:
        self._keep = None
        if self._line.hasFocus() or self._box.hasFocus():
            self._canvas.setFocus()
        self._line.hide()
        self._box.hide()

    def _position(self) -> None:
        if self._keep is None:
            return
        shown = self._canvas.transform().mapRect(self._place).toRect()
        for field, width, height in ((self._line, 150, 28), (self._box, 270, 96)):
            box = shown.adjusted(0, 0, 0, 0)
            box.setWidth(max(shown.width(), theme.scaled(width)))
            box.setHeight(max(shown.height(), theme.scaled(height)))
            box.moveCenter(shown.center())
            box.moveTo(max(0, box.left()), max(0, box.top()))
            field.setGeometry(box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Escape:
                self._close()
                return True
            if is_enter(event) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.finish(insist=True)
                return True
        return False
