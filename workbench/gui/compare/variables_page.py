"""The verdict, every variable's bars, and beside them the missed links or a variable's numbers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from workbench.engine.formatting import listed
from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Arc
from workbench.engine.validation.comparison import Comparison
from workbench.gui.compare.missed_links import MissedLinks
from workbench.gui.compare.paired_bars import Legend, PairedBars, entries_of
from workbench.gui.compare.side_by_side import SideBySide
from workbench.gui.compare.subject import Subject
from workbench.gui.compare.verdict_panel import VerdictPanel
from workbench.gui.widgets.layout import Card, button, column, holder, split
from workbench.gui.widgets.page import Page
from workbench.reports import wording


class VariablesPage(Page[Comparison]):
    """The comparison under the document's findings."""

    def __init__(self, hold_out: Callable[[], object], add_arc: Callable[[Arc], object]) -> None:
        tip = "Fit a copy of the model without some records, and compare it with those"
        self._hold_out = button("Hold records out", hold_out, primary=True, tip=tip)
        self.verdict, self.bars = VerdictPanel(self._hold_out), PairedBars()
        self.links, self.detail = MissedLinks(add_arc), SideBySide()
        close = button("Close", self.bars.clearSelection, tip="Close these numbers (Esc)")
        self.detail.header.addWidget(close, alignment=Qt.AlignmentFlag.AlignTop)
        cards = Card("Variables, worst first", self.bars)
        cards.header.addWidget(Legend())
        cards.body.setContentsMargins(8, 10, 4, 4)
        cards.body.setSpacing(4)
        cards.heading.setIndent(4)
        self.splitter = split(cards, self.links, self.detail, sizes=(9_000, 3_500, 7_500))
        layout = column(self.verdict, self.splitter, None, gap=6, stretch=(0, 1000))
        super().__init__("Comparing", holder(layout))
        self.selected = ""
        self._subject: Subject | None = None
        self.bars.chosen.connect(self._show_choice)

    def compare(self, subject: Subject, findings: tuple[AnyFinding, ...], alpha: float) -> None:
        """Bring the page up to date."""
        self._subject = subject
        self.request((subject, findings, alpha), partial(subject.compare, findings, alpha))

    def select(self, name: str) -> None:
        """Show this variable, now or once there is a result."""
        self.selected = name
        if self.result:
            self.bars.select(name)

    def fill(self, result: Comparison) -> None:
        assert self._subject
        notes = [wording.comparison_summary(result)]
        notes += [f"Conflict: {wording.conflict_summary(result)}."] if result.findings else []
        notes += [*self._subject.notes(), *wording.comparison_notes(result)]
        self.verdict.show_verdict(result, notes)
        self._hold_out.setVisible(result.on_training_data)
        self.splitter.setVisible(bool(result.variables))
        # A model that was learned again has other arcs than the document's.
        known = {*result.setting.data.by_name, *result.network.fit_options.hidden}
        complete = known.issuperset(result.network.by_name)
        can_refit = complete and not self._subject.relearn
        self.links.show_links(result.links, result.network, can_refit=can_refit)
        selected = self.selected
        self.bars.show_entries(entries_of(result))
        self.bars.select(selected)
        self._show_choice()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.bars.selected:
            self.bars.clearSelection()
        else:
            super().keyPressEvent(event)

    def _show_choice(self) -> None:
        entry = self.bars.selected
        self.selected = entry.variable.name if entry else ""
        self.links.setVisible(not entry and bool(self.result and self.result.links.missed))
        self.detail.setVisible(entry is not None)
        if entry and self.result:
            links = self.result.links.by_variable.get(self.selected, ())
            others = [k.second if k.first == self.selected else k.first for k in links]
            missed = f"Missed links: {listed(others)}." if others else ""
            self.detail.show_variable(entry.variable, entry.title, missed)
