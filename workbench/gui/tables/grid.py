"""The grid of a table, with a spreadsheet's keys."""

from collections.abc import Callable

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QTableView

from workbench.engine.arrays import Floats
from workbench.engine.network.edits.table_draft import Sheet
from workbench.gui import theme
from workbench.gui.keys import is_enter, pressed_key
from workbench.gui.tables.cells import TYPING, TypingDelegate
from workbench.gui.tables.headers import CaseGrid, Level
from workbench.gui.tables.pasting import Area
from workbench.gui.tables.sheet_model import SheetModel
from workbench.reports.marginals import set_cell
from workbench.reports.table import TEXT

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class SheetGrid(CaseGrid):
    """Shows a sheet. What is typed goes to `take`, unless the cell is read-only."""

    typed_in_vain = Signal()

    def __init__(self, sheet: Sheet, take: Callable[[int, int, str], bool]) -> None:
        super().__init__("Table of masses", Qt.AlignmentFlag.AlignRight)
        self.cells = SheetModel(sheet)
        self._tabbed_from: int | None = None
        self._wrapped = False
        self.setModel(self.cells)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setEditTriggers(TYPING)
        self.setTabKeyNavigation(False)
        self._typing = TypingDelegate(self, take)
        self._typing.left.connect(self._step)
        self.setItemDelegate(self._typing)
        self.pressed.connect(self._edit_in_place)
        self.selectionModel().currentChanged.connect(self._follow_current)

    def show_sheet(self, sheet: Sheet, signed: Floats | None, *, afresh: bool) -> None:
        """Show a sheet, at the same place unless `afresh`."""
        old, table = self.cells.sheet, sheet.table
        place, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        row, column = (0, 0) if afresh else (max(place.row(), 0), max(place.column(), 0))
        self.cells.show_sheet(sheet, signed)
        if afresh or _layout(sheet) != _layout(old):
            pairs = zip(table.parents, table.cases, strict=True)
            self.show_levels(
                [
                    Level(p.name, [TEXT.text(set_cell(mask, p.states)) for mask in c])
                    for p, c in pairs
                ]
            )
        if afresh or not self.currentIndex().isValid():
            self.verticalScrollBar().setValue(0 if afresh else scrolled)
            self.go_to(min(row, table.row_count - 1), min(column, self.cells.columnCount() - 1))
        self.repaint_headers()

    def is_flagged(self, row: int) -> bool:
        return self.cells.is_over(row)

    def area(self) -> Area:
        """Return the selected block, or else the current cell."""
        here = self.currentIndex()
        spans = self.selected_blocks() or [QItemSelectionRange(here)]
        rows = range(min(s.top() for s in spans), max(s.bottom() for s in spans) + 1)
        return Area(rows, range(min(s.left() for s in spans), max(s.right() for s in spans) + 1))

    def select(self, area: Area) -> None:
        """Select the block that spans an area."""
        first = self.cells.index(area.rows[0], area.columns[0])
        block = QItemSelection(first, self.cells.index(area.rows[-1], area.columns[-1]))
        self.go_to(first.row(), first.column())
        self.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def go_to(self, row: int, column: int) -> None:
        """Make one cell current."""
        index = self.cells.index(row, column)
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self.scrollTo(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and pressed_key(event) and self.hasFocus():
            if event.key() == Qt.Key.Key_Escape:
                return self.focusPreviousChild()
            # Tab has already gone on to the next row, and Enter must not skip it.
            wrapped, self._wrapped = self._wrapped, False
            if (wrapped and is_enter(event)) or self._step(event):
                return True
            # As in a spreadsheet, any arrow ends a number that is typed over the old one.
            self._typing.leaves_sideways = event.key() != Qt.Key.Key_F2
        return super().event(event)

    def keyboardSearch(self, text: str) -> None:
        self.typed_in_vain.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(theme.colors().accent, 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, 0, 0))

    def _step(self, event: QKeyEvent) -> bool:
        """Move as Enter, Tab or an arrow says, and say whether the key was one of those."""
        key, modifiers, here = event.key(), event.modifiers(), self.currentIndex()
        if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            return self._tab(backwards=key == Qt.Key.Key_Backtab)
        row, column = here.row(), here.column()
        rows, columns = self.cells.values.shape
        shifted = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if is_enter(event) and rows == 1:
            self._tab(backwards=shifted)
            return True
        if is_enter(event):
            row += -1 if shifted else 1
            column = column if self._tabbed_from is None else self._tabbed_from
        elif key in _ARROWS and not shifted:
            far = max(rows, columns) if modifiers & Qt.KeyboardModifier.ControlModifier else 1
            down, right = _ARROWS[key]
            row, column = row + down * far, column + right * far
        else:
            return False
        self.go_to(min(max(row, 0), rows - 1), min(max(column, 0), columns - 1))
        return True

    def _tab(self, *, backwards: bool) -> bool:
        """Move through the cells that take typing, but not past the first or the last."""
        here, width = self.currentIndex(), self.cells.editable_columns
        row, column = here.row(), here.column()
        cell = row * width + min(column, width) + (-1 if backwards else column < width)
        if not 0 <= cell < width * self.cells.rowCount():
            return False
        origin = column if self._tabbed_from is None else self._tabbed_from
        self.go_to(*divmod(cell, width))
        self._tabbed_from = origin if cell // width == row else None
        self._wrapped = cell // width > row
        return True

    def _edit_in_place(self) -> None:
        self._typing.leaves_sideways = False

    def _follow_current(self) -> None:
        self._tabbed_from, self._wrapped = None, False
        self.viewport().update()
        self.repaint_headers()


def _layout(sheet: Sheet) -> tuple[object, ...]:
    return sheet.table.scope, sheet.table.cases, sheet.sets, sheet.table.support is None
