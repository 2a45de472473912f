"""One variable's m, Bel, Pl and BetP, from the model and from the data."""

from collections.abc import Iterator

from PySide6.QtWidgets import QSplitter

from workbench.engine.progress import Progress
from workbench.engine.validation.comparison import VariableComparison
from workbench.engine.validation.estimates import MEASURES
from workbench.gui import theme
from workbench.gui.compare.tables import Fine, GroupedTable
from workbench.gui.jobs import LatestJob
from workbench.gui.widgets.bars import Bar
from workbench.gui.widgets.layout import Card
from workbench.gui.widgets.table import Cell, ResultTable
from workbench.gui.widgets.text import Label
from workbench.reports import tables, wording

_BARS = 2


class SideBySide(Card):
    """For each set, the model's line above the data's, and the intervals below."""

    def __init__(self) -> None:
        self.summary = Label(role="muted", wrap=True)
        self.table = GroupedTable("Model and data side by side", spare=[_BARS])
        super().__init__("Side by side", self.summary, self.table)
        self.heading.setWordWrap(True)
        self.heading.setMinimumWidth(1)
        self.header.setStretch(0, 100)
        self._job = LatestJob(self, "Computing intervals")

    def show_variable(self, variable: VariableComparison, title: str) -> None:
        """Show a variable. One with thousands of sets takes a moment, so it is done off-thread."""

        def work(progress: Progress) -> list[list[Cell]]:
            return list(_rows(variable))

        def done(rows: list[list[Cell]]) -> None:
            self.heading.setText(title)
            self.summary.setText(wording.variable_summary(variable))
            headers = "Set", "From", "Bel to Pl", *MEASURES
            self.table.show_rows(headers, rows, stretch=_BARS, numeric=range(3, len(headers)))

        self._job.start(work, done)


def _rows(variable: VariableComparison) -> Iterator[list[Cell]]:
    for (name, side, *texts), measures in tables.narrow_lines(variable):
        if measures and not texts[-1]:
            yield [name, side, None, measures.m.value, None, None, None]
        elif measures:
            m, bel, pl, betp = (each.value for each in measures)
            yield [name, side, Bar(bel, pl, betp, side == "data"), m, bel, pl, betp]
        else:
            yield [name, Fine(side), None, *map(Fine, texts)]


def beside(table: ResultTable, detail: SideBySide, share: float) -> QSplitter:
    """Return a list on the left, and the side-by-side view of its selected row on the right."""
    splitter = QSplitter()
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(theme.GAP)
    splitter.addWidget(Card(table.accessibleName(), table))
    splitter.addWidget(detail)
    splitter.setSizes([round(10_000 * each) for each in (share, 1 - share)])
    return splitter
