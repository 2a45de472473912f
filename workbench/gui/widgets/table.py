"""A read-only table of results, which copies to a spreadsheet."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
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

from workbench.engine.formatting import format_share
from workbench.files.data.result_tables import table_text
from workbench.gui import theme
from workbench.gui.widgets.bars import Bar, paint_bar
from workbench.gui.widgets.text import LEFT, RIGHT, plain_tip

Cell: TypeAlias = str | int | float | Bar | None
Index: TypeAlias = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
_WIDEST, _SQUEEZED = 340, 110


def cell_text(cell: Cell) -> str:
    """Return a cell as it is shown."""
    if isinstance(cell, Bar):
        return f"[{format_share(cell.bel)}, {format_share(cell.pl)}]"
    if isinstance(cell, float):
        return format_share(cell)
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


class _Rows(QAbstractTableModel):
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    numeric: Collection[int] = ()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in _ANSWERED:
            return None
        cell = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return "" if isinstance(cell, Bar) else cell_text(cell)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(0 if index.column() in self.numeric else cell)
        return (
            plain_tip(cell_text(cell)) if role == Qt.ItemDataRole.ToolTipRole else cell_text(cell)
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            first = self.rows[0][section] if self.rows else ""
            return _alignment(0 if section in self.numeric else first)
        return self.headers[section] if role == Qt.ItemDataRole.DisplayRole else None


_ANSWERED = {
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.AccessibleTextRole,
}


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, int | float) else LEFT


class _BarDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _Rows)
        if isinstance(cell := model.rows[index.row()][index.column()], Bar):
            inset = option.rect.height() * 0.3
            paint_bar(painter, QRectF(option.rect).adjusted(6, inset, -6, -inset), cell)


class ResultTable(QTableView):
    """Shows text, counts (`int`), shares (`float`) and belief bars (`Bar`)."""

    row_selected = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows, self._bars = _Rows(self), _BarDelegate(self)
        self._stretch = self._least = 0
        self.setModel(self._rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._announce)
        theme.changed.connect(self._fit)

    @property
    def rows(self) -> Sequence[Sequence[Cell]]:
        """The cells, as they were given."""
        return self._rows.rows

    def show_rows(
        self,
        headers: Sequence[str],
        rows: Sequence[Sequence[Cell]],
        *,
        stretch: int = 0,
        numeric: Collection[int] = (),
    ) -> None:
        """Replace the content. Column `stretch` takes the spare width.

        Text in the `numeric` columns is aligned as numbers are.
        """
        self._rows.beginResetModel()
        self._rows.headers, self._rows.rows, self._stretch = headers, rows, stretch
        self._rows.numeric = numeric
        self._rows.endResetModel()
        self._fit()

    def texts(self) -> list[list[str]]:
        """Return every cell as it is shown."""
        return [[cell_text(cell) for cell in row] for row in self.rows]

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
        spans = self.selectionModel().selection()
        chosen = sorted(
            {
                r
                for span in map(spans.at, range(spans.count()))
                for r in range(span.top(), span.bottom() + 1)
            }
        )
        rows = [self.rows[r] for r in chosen] or self.rows
        cells = ([cell_text(c) if isinstance(c, Bar) else c for c in row] for row in rows)
        QGuiApplication.clipboard().setText(table_text(self._rows.headers, cells, "\t"))

    def _announce(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_selected.emit(current.row())

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        header, metrics, first = self.horizontalHeader(), QFontMetrics(theme.font()), self.rows[:60]
        for at, title in enumerate(self._rows.headers):
            cells = [row[at] for row in first]
            has_bars = any(isinstance(cell, Bar) for cell in cells)
            self.setItemDelegateForColumn(at, self._bars if has_bars else self.itemDelegate())
            width = max(metrics.horizontalAdvance(cell_text(each)) for each in [title, *cells])
            header.resizeSection(at, min(width + 18, theme.scaled(_WIDEST)))
        self._least = min(header.sectionSize(self._stretch), theme.scaled(_SQUEEZED))
        self._share_width()

    def _share_width(self) -> None:
        # Qt's own stretching would squeeze the column to nothing before it scrolled.
        header = self.horizontalHeader()
        spare = self.viewport().width() - header.length() + header.sectionSize(self._stretch)
        header.resizeSection(self._stretch, max(spare, self._least))
