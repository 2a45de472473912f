"""One variable's m, Bel, Pl and BetP, from the model and from the data."""

from workbench.engine.progress import Progress
from workbench.engine.validation.comparison import VariableComparison
from workbench.gui.compare.tables import GroupedTable
from workbench.gui.jobs import LatestJob
from workbench.gui.widgets.layout import Card
from workbench.gui.widgets.text import Label
from workbench.reports import wording
from workbench.reports.comparison_tables import side_by_side_table
from workbench.reports.table import ResultTable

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

    def show_variable(self, variable: VariableComparison, title: str, more: str = "") -> None:
        """Show a variable. One with thousands of sets takes a moment, so it is done off-thread."""

        def work(progress: Progress) -> ResultTable:
            return side_by_side_table(variable)

        def done(table: ResultTable) -> None:
            self.heading.setText(title)
            self.summary.setText(f"{wording.variable_summary(variable)} {more}".strip())
            self.table.show_table(table, stretch=_BARS)

        self._job.start(work, done)
