"""Every single finding, worst first, and the worst variable under the selected one."""

from collections.abc import Callable
from functools import partial

from workbench.engine.network.findings import Finding
from workbench.engine.validation.sweep import Sweep
from workbench.gui.compare.side_by_side import SideBySide
from workbench.gui.compare.subject import Subject
from workbench.gui.compare.tables import VerdictTable
from workbench.gui.widgets.layout import Card, button, column, holder, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.reports import comparison_tables
from workbench.reports.results.comparisons import SweepDescription


class SweepPage(Page[Sweep]):
    """The sweep, which leaves the document's findings aside."""

    def __init__(self, enter: Callable[[Finding | None], object]) -> None:
        self.banner = Banner()
        self.table = VerdictTable("Findings, worst first", spare=[5, 4, 3])
        self.detail = SideBySide()
        tip = "Make this the only finding, and compare every variable under it"
        self.detail.header.addWidget(button("Use this finding", self._use, tip=tip))
        findings = Card(self.table.accessibleName(), self.table)
        self.splitter = split(findings, self.detail, sizes=(4_400, 5_600))
        layout = column(self.banner, self.splitter, stretch=(0, 1))
        super().__init__("Trying every single finding", holder(layout))
        self._enter = enter
        self.table.row_selected.connect(self._show_row)
        self.table.activated.connect(self._use)

    def sweep(self, subject: Subject, alpha: float) -> None:
        """Bring the page up to date."""
        self.request((subject, alpha), partial(subject.sweep, alpha))

    def fill(self, result: Sweep) -> None:
        headline = SweepDescription(result).headline()
        self.banner.say(headline.text, headline.tone)
        self.table.show_table(comparison_tables.sweep_table(result))
        self.table.selectRow(0)

    def _show_row(self, row: int) -> None:
        if self.result:
            trial = self.result.trials[row]
            title = f"{trial.worst.name}, under {trial.finding or 'no finding'}"
            self.detail.show_variable(trial.worst, title)

    def _use(self) -> None:
        if self.result and self.result.trials:
            self._enter(self.result.trials[self.table.currentIndex().row()].finding)
