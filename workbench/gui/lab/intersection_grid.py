"""The grid of two sources' intersections, with the empty ones marked."""

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.engine.formatting import format_share, shortened
from workbench.gui import theme
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import plain_tip
from workbench.gui.widgets.uncut import UncutNumbers
from workbench.reports.lab.calculator_tables import Intersections

Role = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    grid = Intersections([], [], [])

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.grid.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        states, mass, is_empty = self.grid.cells[index.row()][index.column()]
        colors = theme.colors()
        answers: dict[int, object] = {
            Role.DisplayRole: _with_mass(states, mass),
            Role.ToolTipRole: plain_tip("Conflict: the sets do not meet" if is_empty else states),
            Role.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
            Role.ForegroundRole: colors.error if is_empty else None,
            Role.BackgroundRole: colors.error_fill if is_empty else None,
        }
        return answers.get(role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        sets = self.grid.columns if orientation == Qt.Orientation.Horizontal else self.grid.rows
        return _with_mass(*sets[section]) if role == Role.DisplayRole and sets[section:] else None


def _with_mass(states: str, mass: float) -> str:
    return f"{shortened(states, 24)}\n{format_share(mass)}"


class IntersectionGrid(QTableView):
    """One source's focal sets in rows, and the other's in columns."""

    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setAccessibleName("Intersections")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        UncutNumbers(self)

    def show_grid(self, grid: Intersections) -> None:
        """Replace the content."""
        self._cells.beginResetModel()
        self._cells.grid = grid
        self._cells.endResetModel()
        texts = [_with_mass(*each) for each in grid.columns]
        widest = max(self.fontMetrics().size(0, each).width() for each in ["0.00000", *texts])
        self.horizontalHeader().setMinimumSectionSize(widest + 18)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(38))
