"""The list itself: a line for each state, with the variable's name beside its lines."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from workbench.engine.network.geometry.layout import MOST_ROWS
from workbench.gui import theme
from workbench.gui.keys import is_enter
from workbench.gui.network.canvas.descriptions import describe_row
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.network.findings.observing import click_for
from workbench.gui.network.variables.blocks import (
    LINE_HEIGHT,
    NAME_SHARE,
    PIN_WIDTH,
    Block,
    picture_of,
)
from workbench.gui.network.variables.changes import Changes
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import plain_tip

_KEPT_PICTURES = 100


class Line(NamedTuple):
    """One of the `rows` of a variable's card."""

    name: str
    row: int
    rows: int


class _Lines(QAbstractListModel):
    def __init__(self, view: "VariableLines") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self._view.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        text = self._view.describe(self._view.lines[index.row()])
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Painter(QStyledItemDelegate):
    """Each line is a slice of its variable's picture, which is kept until it would differ."""

    def __init__(self, view: "VariableLines") -> None:
        super().__init__(view)
        self._view, self._picture_of = view, lru_cache(_KEPT_PICTURES)(picture_of)
        theme.changed.connect(self._forget)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, box = self._view, option.rect
        (name, row, _), canvas = view.lines[index.row()], view.canvas
        if name not in (network := canvas.diagram.network).by_name:
            return
        face, shifts = canvas.faces.of("variable", name), view.changes.of(name)
        block = Block(
            face,
            tuple(shifts.get(each.state, 0.0) for each in face.rows),
            network.caption(name).pinned,
            Part("variable", name) in canvas.selection,
            box.width(),
            ratio := view.devicePixelRatio(),
        )
        source = QRectF(0, row * box.height() * ratio, box.width() * ratio, box.height() * ratio)
        painter.drawPixmap(QRectF(box), self._picture_of(block), source)
        if view.hasFocus() and index.row() == view.currentIndex().row():
            painter.setPen(theme.colors().accent)
            painter.drawRect(box.adjusted(round(view.name_width()) - 3, 0, -1, -1))

    def _forget(self) -> None:
        self._picture_of.cache_clear()


class VariableLines(QTableView):
    """A click on a state, or Space, acts as on a card. One on a name, or Enter, picks the card."""

    state_clicked = Signal(str, int, str)
    name_clicked = Signal(str)
    pin_clicked = Signal(str)

    def __init__(self, canvas: Canvas, changes: Changes) -> None:
        super().__init__()
        self.canvas, self.changes = canvas, changes
        self.names: Sequence[str] = ()
        self.lines: list[Line] = []
        self._model = _Lines(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName("Variables and their states")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setMinimumHeight(2 * LINE_HEIGHT)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_variables(self, names: Sequence[str]) -> None:
        """List these variables. The keyboard stays on the state that it was on."""
        variables = self.canvas.document.network.by_name
        counts = [min(variables[name].size, MOST_ROWS) for name in names]
        if names != self.names or counts != [line.rows for line in self.lines if not line.row]:
            current = self.lines[at] if (at := self.currentIndex().row()) >= 0 else None
            self._model.beginResetModel()
            self.names = names
            self.lines = [
                Line(n, r, c) for n, c in zip(names, counts, strict=True) for r in range(c)
            ]
            self._model.endResetModel()
            if current and current in self.lines:
                self.setAutoScroll(False)
                self.setCurrentIndex(self._model.index(self.lines.index(current)))
                self.setAutoScroll(True)
        self.viewport().update()

    def scroll_to(self, name: str) -> None:
        """Bring all of a variable's lines into view, if it is listed."""
        own = [at for at, line in enumerate(self.lines) if line.name == name]
        if own and not all(
            0 <= self.rowViewportPosition(at) <= self.viewport().height() - self.rowHeight(at)
            for at in own
        ):
            self.scrollTo(self._model.index(own[0]), QTableView.ScrollHint.PositionAtTop)

    def name_width(self) -> float:
        """Return where the names end and the states begin."""
        return NAME_SHARE * self.viewport().width()

    def describe(self, line: Line) -> str:
        """Say what a line shows."""
        face = self.canvas.faces.of("variable", line.name)
        if line.row >= len(face.rows):
            return f"{face.title}\nList all the states"
        shift = self.changes.of(line.name).get(face.rows[line.row].state)
        moved = f"\nThe last change of findings moved it by {shift:+.3g}" if shift else ""
        return f"{face.title[:500]}\n{describe_row(face.rows[line.row])}{moved}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at, x = self.rowAt(round(event.position().y())), event.position().x()
        if at < 0 or event.button() != Qt.MouseButton.LeftButton:
            return
        name, row, _ = self.lines[at]
        if x >= self.name_width():
            self.state_clicked.emit(name, row, click_for(event.modifiers()))
        elif x < theme.scaled(PIN_WIDTH) and row == 0:
            self.pin_clicked.emit(name)
        else:
            self.name_clicked.emit(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = self.lines[at] if (at := self.currentIndex().row()) >= 0 else None
        if line and event.key() == Qt.Key.Key_Space:
            self.state_clicked.emit(line.name, line.row, click_for(event.modifiers()))
        elif line and event.key() == Qt.Key.Key_P:
            self.pin_clicked.emit(line.name)
        elif line and is_enter(event):
            self.name_clicked.emit(line.name)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """The field above the list does that."""

    def _restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.scaled(LINE_HEIGHT))
