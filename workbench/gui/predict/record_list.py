"""Records with their predictions, of which one can be entered as the findings."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.arrays import Ints
from workbench.engine.formatting import counted
from workbench.engine.prediction.predictions import Prediction
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.gui import theme
from workbench.gui.entering import ENTER, ENTER_TIP
from workbench.gui.jobs import LatestJob
from workbench.gui.widgets.layout import button, column, row
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import ElidedLabel
from workbench.reports.prediction_tables import shown_fields
from workbench.reports.record_tables import table_of
from workbench.reports.table import BAR, ResultTable

# Called with the data and a row of them.
Enter: TypeAlias = Callable[[Dataset, int], object]


class RecordList(QWidget):
    """A caption, the button, and the table. `chosen` gives a row of the data."""

    chosen = Signal(int)

    def __init__(self, name: str, enter: Enter, *controls: QWidget) -> None:
        super().__init__()
        self._enter, self._listing = enter, LatestJob(self, "Listing records")
        self._data: Dataset | None = None
        self.rows: Ints = np.zeros(0, np.intp)
        self.caption, self.table = ElidedLabel(role="heading"), ResultView(name)
        self.button = button(ENTER, self._enter_current, icon="login-variant", tip=ENTER_TIP)
        top = row(self.caption, *controls, self.button, stretch=(1,))
        self.setLayout(column(top, self.table))
        self.table.activated.connect(self._enter_current)
        self.table.row_selected.connect(lambda at: self.chosen.emit(int(self.rows[at])))

    def show_predictions(
        self, prediction: Prediction, pick: Callable[[], Ints], caption: str = ""
    ) -> None:
        """List the rows that `pick` returns. It runs off the window's thread."""

        def work(progress: Progress) -> tuple[str, ResultTable, Dataset, Ints]:
            rows = pick()
            table = table_of(shown_fields(prediction, with_cells=True), rows)
            return caption or counted(len(rows), "row"), table, prediction.cases.original, rows

        self._listing.start(work, lambda listed: self.show_records(*listed))

    def clear(self) -> None:
        """List nothing."""
        self._listing.drop()
        self.table.show_table(ResultTable())
        self.caption.clear()

    def show_records(self, caption: str, table: ResultTable, data: Dataset, rows: Ints) -> None:
        """Show a table that has a line for each of `rows`."""
        self._data, self.rows = data, rows
        self.caption.setText(caption)
        self.table.show_table(table, stretch=len(table.columns) - 1)
        for at, each in enumerate(table.columns[:-1]):
            words = min(self.table.columnWidth(at), theme.scaled(270))
            self.table.setColumnWidth(at, theme.scaled(90) if each.kind is BAR else words)
        self.button.setEnabled(bool(len(rows)))
        self.table.selectRow(0)

    def _enter_current(self) -> None:
        if self._data is not None and (at := self.table.currentIndex().row()) >= 0:
            self._enter(self._data, int(self.rows[at]))
