"""A grid in which configurations are ticked."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QKeyEvent

from workbench.engine.arrays import Bools
from workbench.engine.network.variable import Scope, shape_of
from workbench.gui.tables.headers import CaseGrid, Level
from workbench.gui.widgets.table import TOP, Index

_Role = Qt.ItemDataRole


def tuples_text(scope: Scope, first: Sequence[Sequence[int]], count: int) -> str:
    """Spell out the `first` of `count` configurations, each given as its states' places."""
    names = ", ".join(each.name for each in scope)
    shown = (", ".join(v.states[at] for v, at in zip(scope, each, strict=True)) for each in first)
    more = f" and {count - len(first):,} more" if count > len(first) else ""
    return f"({names}) is one of {' '.join(f'({each})' for each in shown)}{more}"


class _Ticks(QAbstractTableModel):
    def __init__(self, scope: Scope, members: Bools) -> None:
        super().__init__()
        self._last = scope[-1]
        self.ticked = members.reshape(-1, self._last.size).copy()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.ticked)

    def columnCount(self, parent: Index = TOP) -> int:
        return self._last.size

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role != _Role.CheckStateRole:
            return None
        ticked = self.ticked[index.row(), index.column()]
        return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return f"{self._last.name} = {self._last.states[section]}"
        return None


class TuplesGrid(CaseGrid):
    """A column for each state of the last variable. A click ticks a cell, and Space a block."""

    def __init__(self, scope: Scope, members: Bools) -> None:
        super().__init__("Configurations", Qt.AlignmentFlag.AlignLeft)
        self._shape, self._ticks = shape_of(scope), _Ticks(scope, members)
        self.setModel(self._ticks)
        self.setTabKeyNavigation(False)
        self.show_levels([Level(each.name, each.states) for each in scope[:-1]])
        self.setCurrentIndex(self._ticks.index(0, 0))
        self.clicked.connect(self._click)
        self.doubleClicked.connect(self._click)
        self.selectionModel().currentChanged.connect(self.repaint_headers)

    def members(self) -> Bools:
        """Say which configurations are ticked, with an axis for each variable."""
        return self._ticks.ticked.reshape(self._shape)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            super().keyPressEvent(event)

    def _click(self) -> None:
        spans = self.selected_blocks()
        if sum(span.width() * span.height() for span in spans) == 1:
            self._toggle()

    def _toggle(self) -> None:
        ticked = self._ticks.ticked
        spans = self.selected_blocks()
        blocks = [ticked[s.top() : s.bottom() + 1, s.left() : s.right() + 1] for s in spans]
        wanted = not all(block.all() for block in blocks)
        for block in blocks:
            block[...] = wanted
        self.viewport().update()
