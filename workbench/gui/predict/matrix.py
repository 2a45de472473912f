"""The confusion matrix, whose cells can be chosen."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.engine.formatting import counted, format_count, shortened
from workbench.engine.prediction.performance import Performance
from workbench.gui import theme
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import RIGHT, plain_tip
from workbench.reports.prediction_tables import NO_ANSWER, confusion_headings, confusion_table
from workbench.reports.table import PERCENT

_ROLE = Qt.ItemDataRole
_short = partial(shortened, most=21)
_DIGIT_SPACE = "\N{FIGURE SPACE}"


def cell_title(performance: Performance, true: int, best: int) -> str:
    """Say which records a cell counts."""
    predicted = [*(f"predicted {s}" for s in performance.truth.target.states), NO_ANSWER.lower()]
    records = counted(performance.counts.item(true, best), "record")
    return f"{records}: {performance.truth.names[true]}, {predicted[best]}"


class _Counts(QAbstractTableModel):
    def __init__(self, performance: Performance) -> None:
        super().__init__()
        self.performance, self.table = performance, confusion_table(performance)
        self._names = confusion_headings(performance), performance.truth.names
        self._totals = performance.counts.sum(axis=1).tolist()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns) - 2

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        true, best = index.row(), index.column()
        count = self.performance.counts.item(true, best)
        match role:
            case _ROLE.DisplayRole:
                return format_count(count) if count else ""
            case _ROLE.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case _ROLE.BackgroundRole if count:
                return self._fill(true, best, count / self._totals[true])
            case _ROLE.ToolTipRole:
                share = f"\n{count / self._totals[true]:.1%} of the row" if count else ""
                return plain_tip(cell_title(self.performance, true, best) + share)
            case _ROLE.AccessibleTextRole:
                return cell_title(self.performance, true, best)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> object:
        is_row = orientation == Qt.Orientation.Vertical
        if section >= len(self._names[is_row]):
            return None
        name = self._names[is_row][section]
        if not is_row:
            shown, tip = _short(self.table.headings[section + 1]), f"Predicted: {name}"
        else:
            title, *_, recall = self.table.rows[section]
            right = PERCENT.text(recall) or "–"
            shown = f"{_short(str(title))} {right.rjust(4, _DIGIT_SPACE)}"
            tip = f"True: {name}\n{counted(self._totals[section], 'record')}, {right} right"
        if role == _ROLE.ToolTipRole:
            return plain_tip(tip)
        return shown if role == _ROLE.DisplayRole else None

    def _fill(self, true: int, best: int, share: float) -> QColor:
        colors, is_right = theme.colors(), self.performance.truth.sets[true] >> best & 1
        return theme.faded(colors.model if is_right else colors.error, 0.14 + 0.3 * share)


class _Framing(QStyledItemDelegate):
    """Frames the chosen cell. The usual blue fill would make a wrong cell look right."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        plain = QStyleOptionViewItem(option)
        plain.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        super().paint(painter, plain, index)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(theme.colors().text, 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))


class Matrix(QTableView):
    """True states down, predicted across. Right cells are blue, and wrong ones red."""

    cell_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self._counts: _Counts | None = None
        self.setAccessibleName("Confusion matrix")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setItemDelegate(_Framing(self))
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.setMinimumSectionSize(16)
            header.setStyleSheet("QHeaderView::section { padding: 0 3px; }")
        self.clicked.connect(self._announce)
        theme.changed.connect(self._fit)

    def show_counts(self, performance: Performance) -> None:
        """Replace the content."""
        counts = _Counts(performance)
        self.setModel(counts)
        self._counts = counts
        self.selectionModel().selectionChanged.connect(lambda: self._announce(self.currentIndex()))
        self._fit()

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.cell_chosen.emit(index.row(), index.column())

    def _fit(self) -> None:
        if not self._counts:
            return
        table, measure = self._counts.table, self.fontMetrics().horizontalAdvance
        states = len(table.columns) - 2
        height, least = min(max(270 // states, 19), 40), min(max(360 // states, 22), 84)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(height))
        largest = self._counts.performance.counts.max(axis=0).tolist()
        for at, (heading, count) in enumerate(zip(table.headings[1:-1], largest, strict=False)):
            width = max(measure(_short(heading)), measure(format_count(count)))
            self.setColumnWidth(at, max(width + 8, theme.scaled(least)))
