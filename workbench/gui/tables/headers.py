"""The frozen headers of a grid whose rows are the cases of some variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from PySide6.QtCore import QItemSelectionRange, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workbench.gui import theme
from workbench.gui.widgets.text import LEFT, plain_tip

_PADDING = 8
_MEASURED = 50


@dataclass(frozen=True)
class Level:
    """One column of the row header: a variable's name and its cases."""

    title: str
    cases: Sequence[str]


class CaseGrid(QTableView):
    """A grid with a row for each combination of the levels' cases, the last level fastest."""

    def __init__(self, name: str, heading_alignment: Qt.AlignmentFlag) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.levels: Sequence[Level] = ()
        self.level_widths: list[int] = []
        self.is_cramped = False
        self._corner = _Corner(self)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalHeader(_Cases(self))
        self.setHorizontalHeader(_Headings(self, heading_alignment))
        # The top row on screen repeats its groups' names, so scrolling cannot just shift pixels.
        self.verticalScrollBar().valueChanged.connect(self.repaint_headers)
        theme.changed.connect(self._fit)

    def show_levels(self, levels: Sequence[Level]) -> None:
        """Set the row header, and size every header to its text."""
        self.levels = levels
        self._corner.setToolTip(plain_tip("\n".join(level.title for level in levels)))
        self._fit()

    def is_flagged(self, row: int) -> bool:
        """Whether a row's header is marked as a mistake."""
        return False

    def selected_blocks(self) -> list[QItemSelectionRange]:
        """Return the selection without listing its cells, which may be millions."""
        selection = self.selectionModel().selection()
        return [selection.at(at) for at in range(selection.count())]

    def repaint_headers(self) -> None:
        """Show a change of selection or of marks."""
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.viewport().update()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        edge, size = self.frameWidth(), self.viewportMargins()
        self._corner.setGeometry(edge, edge, size.left(), size.top())
        self._corner.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_levels()
        super().resizeEvent(event)

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        header, metrics = self.horizontalHeader(), QFontMetrics(theme.font(bold=True))
        header.setFixedHeight(theme.scaled(27))
        for column in range(header.count()):
            width = metrics.horizontalAdvance(self.heading(column)) + 2 * _PADDING + 2
            header.resizeSection(column, min(max(width, theme.scaled(98)), theme.scaled(220)))
        self._fit_levels()
        self.updateGeometries()
        self._corner.update()
        self.repaint_headers()

    def heading(self, column: int) -> str:
        """Return a column's heading."""
        return str(self.model().headerData(column, Qt.Orientation.Horizontal))

    def _fit_levels(self) -> None:
        metrics = QFontMetrics(theme.font(bold=True))
        texts = ([level.title, *level.cases[:_MEASURED]] for level in self.levels)
        widths = [max(map(metrics.horizontalAdvance, each)) + 2 * _PADDING + 2 for each in texts]
        room = max(self.width() * 0.6, self.width() - self.horizontalHeader().length() - 16)
        widest = theme.scaled(220)
        while widest > 4 and sum(min(width, widest) for width in widths) > room:
            widest -= 2
        self.is_cramped = max(widths, default=0) > widest
        self.level_widths = [min(width, widest) for width in widths]
        self.verticalHeader().setFixedWidth(sum(self.level_widths))

    def level_cells(self, rect: QRect) -> list[QRect]:
        """Return the part of a header row that each level takes."""
        cells, left = [], rect.left()
        for width in self.level_widths:
            cells.append(QRect(left, rect.top(), width, rect.height()))
            left += width
        return cells


class _Cases(QHeaderView):
    def __init__(self, grid: CaseGrid) -> None:
        super().__init__(Qt.Orientation.Vertical, grid)
        self._grid = grid
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(10)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(sum(self._grid.level_widths), 0)

    def paintSection(self, painter: QPainter, rect: QRect, row: int) -> None:
        grid, colors = self._grid, theme.colors()
        current, top = grid.currentIndex().row(), self.logicalIndexAt(0)
        span = prod(len(level.cases) for level in grid.levels)
        for level, cell in zip(grid.levels, grid.level_cells(rect), strict=True):
            span //= len(level.cases)
            holds_current = current // span == row // span
            flagged = span == 1 and grid.is_flagged(row)
            fill = colors.hover if holds_current else colors.window
            _paint_cell(
                painter, cell, colors.error_fill if flagged else fill, (row + 1) % span == 0
            )
            if row % span == 0 or row == top:
                text = level.cases[row // span % len(level.cases)]
                _paint_text(painter, cell, text, colors.error if flagged else colors.text, LEFT)


class _Headings(QHeaderView):
    def __init__(self, grid: CaseGrid, alignment: Qt.AlignmentFlag) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid)
        self._grid, self._alignment = grid, alignment | Qt.AlignmentFlag.AlignVCenter
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.scaled(27))

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        grid, colors = self._grid, theme.colors()
        is_current = grid.currentIndex().column() == column
        _paint_cell(painter, rect, colors.hover if is_current else colors.window, True)
        role = Qt.ItemDataRole.ForegroundRole
        color = grid.model().headerData(column, Qt.Orientation.Horizontal, role) or colors.text
        _paint_text(painter, rect, grid.heading(column), color, self._alignment, bold=True)


class _Corner(QWidget):
    def __init__(self, grid: CaseGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, colors = self._grid, theme.colors()
        with QPainter(self) as painter:
            for level, cell in zip(grid.levels, grid.level_cells(self.rect()), strict=True):
                _paint_cell(painter, cell, colors.window, True)
                _paint_text(painter, cell, level.title, colors.muted, LEFT, bold=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grid.setFocus()
        self._grid.selectAll()


def _paint_cell(painter: QPainter, rect: QRect, fill: QColor, closed: bool) -> None:
    painter.fillRect(rect, fill)
    painter.setPen(theme.colors().border)
    painter.drawLine(rect.topRight(), rect.bottomRight())
    if closed:
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())


def _paint_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    color: QColor,
    alignment: Qt.AlignmentFlag,
    *,
    bold: bool = False,
) -> None:
    padding = min(_PADDING, rect.width() // 8)
    inside = rect.adjusted(padding, 0, -padding // 2, 0)
    painter.setFont(theme.font(bold=bold))
    painter.setPen(color)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, inside.width())
    painter.drawText(inside, alignment | Qt.TextFlag.TextSingleLine, shown)
