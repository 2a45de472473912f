"""A read-only table of results, which copies to a spreadsheet."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.engine.progress import Progress
from workbench.gui import theme
from workbench.gui.copying import CopyingJob
from workbench.gui.widgets.bars import paint_bar
from workbench.gui.widgets.text import LEFT, RIGHT, plain_tip
from workbench.gui.widgets.uncut import UncutNumbers
from workbench.reports.exports import clipboard_text
from workbench.reports.glossary import MEANINGS
from workbench.reports.table import BAR, Bar, ResultTable, Row

Index: TypeAlias = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
_WIDEST, _SQUEEZED = 340, 110


class _Rows(QAbstractTableModel):
    table = ResultTable()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in _ANSWERED:
            return None
        kind = self.table.columns[index.column()].kind
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if kind.align_right else LEFT
        text = kind.text(self.table.rows[index.row()][index.column()])
        if role == Qt.ItemDataRole.DisplayRole:
            return "" if kind is BAR else text
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if column.kind.align_right else LEFT
        if role == Qt.ItemDataRole.ToolTipRole:
            return MEANINGS.get(column.heading)
        if role == Qt.ItemDataRole.FontRole and column.heading in MEANINGS:
            font = theme.font()
            font.setUnderline(True)
            return font
        return column.heading if role == Qt.ItemDataRole.DisplayRole else None


_ANSWERED = {
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.AccessibleTextRole,
}


class _BarDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _Rows)
        if isinstance(cell := model.table.rows[index.row()][index.column()], Bar):
            inset = option.rect.height() * 0.3
            paint_bar(painter, QRectF(option.rect).adjusted(6, inset, -6, -inset), cell)


class ResultView(QTableView):
    """Shows a `ResultTable`."""

    row_selected = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows, self._bars = _Rows(self), _BarDelegate(self)
        self._stretch = self._least = 0
        self._copying = CopyingJob(self)
        self.setModel(self._rows)
        UncutNumbers(self)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        # A header asks every selected row whether it is in each column, whenever it is painted.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._rows, self))
        self.selectionModel().currentRowChanged.connect(self._announce)
        theme.changed.connect(self._fit)

    @property
    def rows(self) -> Sequence[Row]:
        """The cells, as they were given."""
        return self._rows.table.rows

    @property
    def least_width(self) -> int:
        """The width at which no column has to be scrolled to."""
        header = self.horizontalHeader()
        return header.length() - header.sectionSize(self._stretch) + self._least

    def show_table(self, table: ResultTable, *, stretch: int = 0) -> None:
        """Replace the content. Column `stretch` takes the spare width."""
        self._rows.beginResetModel()
        self._rows.table, self._stretch = table, stretch
        self._rows.endResetModel()
        self._fit()

    def texts(self) -> list[list[str]]:
        """Return every cell as it is shown."""
        return self._rows.table.texts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """Copy the selected rows, or all, under their headers and with every digit."""
        table, selection = self._rows.table, self.selectionModel().selection()
        blocks = map(selection.at, range(selection.count()))
        spans = [range(each.top(), each.bottom() + 1) for each in blocks]
        work = partial(_copied, table, spans or [range(len(table.rows))])
        self._copying.start(work, QGuiApplication.clipboard().setText)

    def _announce(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_selected.emit(current.row())

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        header, metrics, first = self.horizontalHeader(), QFontMetrics(theme.font()), self.rows[:60]
        for at, column in enumerate(self._rows.table.columns):
            self.setItemDelegateForColumn(
                at, self._bars if column.kind is BAR else self.itemDelegate()
            )
            texts = {*column.heading.split("\n"), *(column.kind.text(row[at]) for row in first)}
            width = max(map(metrics.horizontalAdvance, texts))
            header.resizeSection(at, min(width + 18, theme.scaled(_WIDEST)))
        self._least = min(header.sectionSize(self._stretch), theme.scaled(_SQUEEZED))
        self._share_width()

    def _share_width(self) -> None:
        # Qt's own stretching would squeeze the column to nothing before it scrolled.
        header = self.horizontalHeader()
        spare = self.viewport().width() - header.length() + header.sectionSize(self._stretch)
        header.resizeSection(self._stretch, max(spare, self._least))


def _copied(table: ResultTable, spans: Sequence[range], progress: Progress) -> str:
    def rows(chosen: Sequence[int]) -> Iterator[Row]:
        for done, at in enumerate(chosen):
            progress(done / len(chosen), "")
            yield table.rows[at]

    return clipboard_text(table.columns, rows(sorted({at for span in spans for at in span})))
