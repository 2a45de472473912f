"""The grid in which sources are typed: sets in rows, and sources in columns."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from workbench.engine.beliefs.sets import EMPTY_SET, WHOLE_FRAME, split_set
from workbench.engine.beliefs.source_table import SYMBOLS, SourceSheet
from workbench.engine.errors import WorkbenchError
from workbench.files.data.cells import safe_json
from workbench.gui import theme
from workbench.gui.tables.numbers import cell_text, exact_text, read_mass
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import LEFT, RIGHT, plain_tip

Role = Qt.ItemDataRole


class SheetModel(QAbstractTableModel):
    """The sheet's rows, then the whole frame with what is left, then a row for a new set."""

    edited = Signal(SourceSheet)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self.names = SourceSheet((), {}), list[str]()

    def show_sheet(self, sheet: SourceSheet) -> None:
        """Replace the content. The current cell stays if the shape does."""
        old = self.sheet
        same_shape = len(sheet.rows) == len(old.rows) and len(sheet.columns) == len(old.columns)
        if not same_shape:
            self.beginResetModel()
        self.sheet, self.names = sheet, list(sheet.columns)
        if same_shape:
            self.dataChanged.emit(self.index(0, 0), self.index(len(sheet.rows), len(self.names)))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.names))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.sheet.rows) + 2

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.names) + 1

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section > len(self.names):
            return None
        title = self.names[section - 1] if section else "Set"
        answers: dict[int, object] = {
            Role.DisplayRole: title,
            Role.ToolTipRole: plain_tip(title),
            Role.TextAlignmentRole: RIGHT if section else LEFT,
        }
        return answers.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        beyond = index.row() - len(self.sheet.rows)
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        editable = beyond < 0 or (beyond == 1 and not index.column())
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        beyond = index.row() - len(self.sheet.rows)
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else LEFT
        if role == Role.ForegroundRole and beyond >= 0:
            return theme.colors().error if (self._mass(index) or 0) < 0 else theme.colors().muted
        if role == Role.ToolTipRole and not beyond:
            return "Unknown (*) takes whatever the other sets leave"
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        if index.column():
            mass, as_text = self._mass(index), exact_text if role == Role.EditRole else cell_text
            return "" if mass is None else as_text(mass)
        if beyond < 0:
            return _typed(self.sheet.rows[index.row()])
        if role == Role.EditRole:
            return "" if beyond else WHOLE_FRAME
        return "Add a set…" if beyond else "unknown (*)"

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        text, sheet = str(value).strip(), self.sheet
        at = min(index.row(), len(sheet.rows))
        if text == self.data(index, Role.EditRole):
            return False
        if index.column():
            name = self.names[index.column() - 1]
            return self._try(
                lambda: sheet.with_mass(name, sheet.rows[at], read_mass(text) if text else None)
            )
        return self._try(lambda: sheet.with_row(at, text) if text else sheet.without_row(at))

    def _try(self, edit: Callable[[], SourceSheet]) -> bool:
        try:
            after = edit()
        except WorkbenchError as error:
            self.refused.emit(str(error))
            return False
        self.edited.emit(after)
        return True

    def _mass(self, index: Index) -> float | None:
        rows = self.sheet.rows
        if not index.column() or index.row() > len(rows):
            return None
        column = self.sheet.columns[self.names[index.column() - 1]]
        return column.get(rows[index.row()]) if index.row() < len(rows) else column.get(None, 0.0)


def _typed(states: tuple[str, ...]) -> str:
    text = "|".join(states)
    reads_back = text not in SYMBOLS and tuple(split_set(text)) == states
    return (text if reads_back else safe_json(states)) if states else EMPTY_SET
