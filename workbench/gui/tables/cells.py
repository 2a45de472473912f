"""Typing in a cell of a grid or a list."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.gui.keys import pressed_key
from workbench.gui.widgets.table import Index
from workbench.gui.widgets.text import restyle
from workbench.gui.widgets.uncut import UncutNumbers

_Trigger = QAbstractItemView.EditTrigger
TYPING = _Trigger.AnyKeyPressed | _Trigger.DoubleClicked | _Trigger.EditKeyPressed
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LEAVING = (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Up, Qt.Key.Key_Down)
_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


class TypingDelegate(UncutNumbers):
    """Hands typed text to `take(row, column, text)`, which says whether it was accepted.

    Refused text stays in its cell to be corrected. `left` tells which key ended the typing.
    Left and Right do so while `leaves_sideways` is set, until F2 or a click in the text.
    """

    left = Signal(QKeyEvent)

    def __init__(self, parent: QAbstractItemView, take: Callable[[int, int, str], bool]) -> None:
        super().__init__(parent)
        self._take = take
        self._cell, self._offered = (0, 0), ""
        self.leaves_sideways = False

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName("Cell")
        self._cell = index.row(), index.column()
        self._offered = index.data(Qt.ItemDataRole.EditRole)
        editor.setText(self._offered)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Leave the text alone, so that a refresh does not overwrite what is being typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        self._offer(editor)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        key = pressed_key(event)
        if key == Qt.Key.Key_F2 or event.type() == QEvent.Type.MouseButtonPress:
            self.leaves_sideways = False
        if key not in _LEAVING and not (self.leaves_sideways and key in _SIDEWAYS):
            return super().eventFilter(editor, event)
        assert isinstance(editor, QLineEdit)
        if self._offer(editor):
            self.closeEditor.emit(editor)
            self.left.emit(event)
        else:
            restyle(editor, "invalid", True)
            editor.selectAll()
            self.leaves_sideways = False
        return True

    def _offer(self, editor: QLineEdit) -> bool:
        text, before = editor.text(), self._offered
        if text == before:
            return True
        # Taking the text may close the editor, which offers it once more.
        self._offered = text
        if not (taken := self._take(*self._cell, text)):
            self._offered = before
        return taken


def type_in_rows(view: QAbstractItemView, take: Callable[[int, str], bool]) -> None:
    """Hand what is typed in a list to `take(row, text)`, and then move to the next row."""

    def step(event: QKeyEvent) -> None:
        here, back = view.currentIndex(), event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Backtab)
        if (there := here.siblingAtRow(here.row() + (-1 if back else 1))).isValid():
            view.setCurrentIndex(there)

    delegate = TypingDelegate(view, lambda row, _, text: take(row, text))
    delegate.left.connect(step)
    view.setItemDelegate(delegate)
    view.setEditTriggers(TYPING)


class OwnKeys(QObject):
    """Gives a view its commands' keys and its typing, though the window has uses for them."""

    def __init__(self, view: QAbstractItemView, commands: Sequence[QAction]) -> None:
        super().__init__(view)
        self._commands = commands
        view.installEventFilter(self)

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not isinstance(view, QWidget) or not view.hasFocus():
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(modifiers.value | event.key())
        command = next((each for each in self._commands if keys in each.shortcuts()), None)
        if event.type() == QEvent.Type.ShortcutOverride and (command or _is_for_cells(event)):
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and command:
            command.trigger()
            return True
        return False


def _is_for_cells(event: QKeyEvent) -> bool:
    modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    types = bool(event.text()) and event.text().isprintable() and not event.modifiers() & modifiers
    kept = (*_ENTER, Qt.Key.Key_F2, Qt.Key.Key_Escape, Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
    return types or event.key() in kept or event.matches(QKeySequence.StandardKey.SelectAll)
