"""A grid of records. It reads only the cells in view, so their number does not matter."""

from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.engine.arrays import Ints
from workbench.engine.beliefs.sets import states_of
from workbench.engine.network.variable import Variable
from workbench.engine.records.dataset import GAP, Dataset
from workbench.gui import theme
from workbench.gui.data.outcomes import Outcomes
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import LEFT, RIGHT, plain_tip
from workbench.reports import marginals
from workbench.reports.table import TEXT

_ROLE = Qt.ItemDataRole
_PADDING = 8
_WIDEST = 260
_SETS_MEASURED = 16
_COLUMNS_MEASURED = 100


class Cell(NamedTuple):
    """What a cell shows: its text, the theme's colours for it and behind it, and a tooltip.

    The `struck` text follows it, with a line through.
    """

    text: str
    ink: str = "text"
    fill: str = ""
    tip: str = ""
    struck: str = ""


def set_cell(mask: int, variable: Variable) -> Cell:
    """Return the cell of a set."""
    if mask == GAP:
        return Cell("–", "disabled", tip="Not recorded")
    states = states_of(mask, variable.states)
    if len(states) == 1:
        return Cell(states[0])
    tip = f"One of: {', '.join(states[:40])}{', …' if len(states) > 40 else ''}"
    if mask == variable.whole:
        return Cell(TEXT.text(marginals.set_cell(mask, variable.states)), "muted", "track", tip)
    return Cell(" | ".join(states[:40]), fill="selection", tip=tip)


@dataclass(frozen=True, eq=False)
class Listing:
    """The records of `data` at `rows`, or all of them.

    With `outcomes` each has its fate under the findings. With `origin` they are a labelled
    copy, and `before` holds the records that they came from.
    """

    data: Dataset
    rows: Ints | None = None
    outcomes: Outcomes | None = None
    origin: Ints | None = None
    before: Dataset | None = None
    leading: list[str] = field(init=False)

    def __post_init__(self) -> None:
        titles = ["Outcome"] if self.outcomes else []
        if self.data.counts is not None:
            titles.append("Count" if self.origin is None else "Weight")
        object.__setattr__(self, "leading", titles)

    def __len__(self) -> int:
        return len(self.data if self.rows is None else self.rows)

    def record(self, row: int) -> int:
        """Return the place in `data` of the record that a row shows."""
        return row if self.rows is None else int(self.rows[row])

    def number(self, row: int) -> int:
        """Return the number, from 1, of the record that a row shows or came from."""
        record = self.record(row)
        return 1 + (record if self.origin is None else int(self.origin[record]))

    def cell(self, row: int, at: int) -> Cell:
        """Return a cell. The leading columns come before the variables'."""
        record = self.record(row)
        if self.outcomes and at == 0:
            return Cell(*self.outcomes.describe(record))
        if self.data.counts is not None and at < len(self.leading):
            return Cell(f"{self.data.counts[record]:,.10g}", "muted")
        column = self.data.columns[at - len(self.leading)]
        mask = column.sets[column.codes[record]]
        cell = set_cell(mask, column.variable)
        if self.before is not None:
            source = self.before.column(column.variable.name)
            was = source.sets[source.codes[self.number(row) - 1]]
            if was != mask:
                earlier = set_cell(was, column.variable).text
                return Cell(cell.text, fill="warning_fill", tip=f"{cell.text}\nWas: {earlier}")
        own = self.outcomes.matched.get(column.variable.name) if self.outcomes else None
        if self.outcomes and own and (gone := self.outcomes.struck(record, own)):
            left = own.sets[own.codes[record]] & ~gone
            kept = set_cell(left, own.variable).text if left else ""
            struck = set_cell(gone, own.variable).text
            return Cell(kept, tip=f"{cell.text}\nStruck out: {struck}", struck=struck)
        return cell


class _Records(QAbstractTableModel):
    listing: Listing | None = None
    titles: tuple[str, ...] = ()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if self.listing is None else len(self.listing)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        if self.listing is None or role not in _CELL_ROLES:
            return None
        cell = self.listing.cell(index.row(), index.column())
        if role == _ROLE.ToolTipRole:
            return plain_tip(cell.tip or cell.text)
        return cell.text or cell.struck if role == _ROLE.DisplayRole else cell.tip or cell.text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> object:
        if self.listing is None or role not in _HEADER_ROLES:
            return None
        if orientation == Qt.Orientation.Vertical:
            shown = role == _ROLE.DisplayRole and section < len(self.listing)
            return f"{self.listing.number(section):,}" if shown else None
        title = self.titles[section] if section < len(self.titles) else ""
        return title if role == _ROLE.DisplayRole else plain_tip(title)


_CELL_ROLES = {_ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.AccessibleTextRole}
_HEADER_ROLES = {_ROLE.DisplayRole, _ROLE.ToolTipRole}


class _CellPainter(QStyledItemDelegate):
    def __init__(self, grid: "RecordGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        listing, colors = self._grid.listing, theme.colors()
        if listing is None:
            return
        cell, box = listing.cell(index.row(), index.column()), option.rect
        if index.row() == self._grid.currentIndex().row():
            painter.fillRect(box, colors.hover)
            if index == self._grid.currentIndex() and self._grid.hasFocus():
                painter.setPen(colors.accent)
                painter.drawRect(box.adjusted(0, 0, -1, -1))
        metrics, inner = option.fontMetrics, box.adjusted(_PADDING, 0, -_PADDING, 0)
        text = metrics.elidedText(cell.text, Qt.TextElideMode.ElideRight, inner.width())
        if cell.fill:
            width = metrics.horizontalAdvance(text) + 10
            chip = QRect(inner.left() - 5, box.top() + 3, width, box.height() - 6)
            _fill_rounded(painter, chip, getattr(colors, cell.fill))
        painter.setPen(getattr(colors, cell.ink))
        painter.drawText(inner, LEFT | Qt.TextFlag.TextSingleLine, text)
        if cell.struck:
            inner.setLeft(inner.left() + metrics.horizontalAdvance(text and f"{text}  "))
            struck = metrics.elidedText(cell.struck, Qt.TextElideMode.ElideRight, inner.width())
            painter.setPen(colors.error)
            place = painter.drawText(inner, LEFT | Qt.TextFlag.TextSingleLine, struck)
            painter.drawLine(place.left(), place.center().y(), place.right(), place.center().y())


def _widest(listing: Listing, title: str) -> list[str]:
    """Return texts as wide as any that a leading column is likely to show."""
    at = listing.leading.index(title)
    return ["not recorded", *(listing.cell(row, at).text for row in range(min(len(listing), 200)))]


def _fill_rounded(painter: QPainter, box: QRect, color: QColor) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(box, 4, 4)
    painter.restore()


class RecordGrid(QTableView):
    """Shows a listing. A set is a chip, and so is a cell that labelling changed."""

    row_selected = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._records = _Records(self)
        self.setModel(self._records)
        self.setItemDelegate(_CellPainter(self))
        self.setAccessibleName(name)
        # Qt asks every row for its flags when it paints the header over a selected column.
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.selectionModel().currentRowChanged.connect(self._announce)
        theme.changed.connect(self._fit)

    @property
    def listing(self) -> Listing | None:
        """What is shown."""
        return self._records.listing

    def show_listing(self, listing: Listing | None) -> None:
        """Replace the content."""
        self._records.beginResetModel()
        self._records.listing = listing
        self._records.titles = () if listing is None else (*listing.leading, *listing.data.by_name)
        self._records.endResetModel()
        self._fit()

    def _announce(self, current: QModelIndex) -> None:
        self.viewport().update()
        self.row_selected.emit(current.row())

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        if (listing := self.listing) is None:
            return
        measure, header = self.fontMetrics().horizontalAdvance, self.horizontalHeader()
        texts = [[title, *_widest(listing, title)] for title in listing.leading]
        for column in listing.data.columns[:_COLUMNS_MEASURED]:
            largest = nlargest(_SETS_MEASURED, column.sets[:1024], key=int.bit_count)
            sets = [set_cell(mask, column.variable) for mask in largest]
            if listing.outcomes and column.variable.whole in largest:
                # Striking a state out of “unknown” spells them all out.
                sets.append(Cell(" | ".join(column.variable.states[:40])))
            texts.append([column.variable.name, *(cell.text for cell in sets)])
        for at, shown in enumerate(texts):
            width = max(map(measure, shown)) + 2 * _PADDING + 4
            header.resizeSection(at, min(width, theme.scaled(_WIDEST)))
