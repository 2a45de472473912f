"""Verdicts in the theme's colours."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.engine.validation.verdicts import Verdict
from workbench.gui import theme
from workbench.gui.widgets.notices import Tone
from workbench.gui.widgets.table import Index, ResultTable
from workbench.reports.tables import TextTable

TONES: dict[Verdict, Tone] = {
    Verdict.AGREES: "good",
    Verdict.DISAGREES: "error",
    Verdict.TOO_FEW: "warning",
}


class VerdictTable(ResultTable):
    """A result table in which verdicts stand out."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setItemDelegate(_Colouring(self))

    def show_table(self, table: TextTable, selected: int = 0) -> None:
        """Replace the content, and select a row."""
        self.show_rows(table.headers, table.rows, numeric=table.numeric)
        self.selectRow(selected)


class _Colouring(QStyledItemDelegate):
    def __init__(self, table: VerdictTable) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if isinstance(cell := self._table.rows[index.row()][index.column()], Verdict):
            palette = option.palette
            for role in (QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText):
                palette.setColor(role, getattr(theme.colors(), TONES[cell]))
            option.palette = palette
