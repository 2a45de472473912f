"""What each finding, table and relation adds to a belief and to the conflict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSpinBox

from workbench.engine.progress import Progress
from workbench.gui.analysis.page import AnalysisPage, Asked
from workbench.gui.widgets.layout import Card, column
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label

if TYPE_CHECKING:
    from workbench.reports.results.explanations import ExplanationDescription


class ExplainPage(AnalysisPage["ExplanationDescription"]):
    """The influences, largest first."""

    def __init__(self) -> None:
        self.table = ResultView("Sources, largest change first")
        self.rate = QSpinBox(minimum=1, maximum=100, value=100, singleStep=10, suffix="%")
        self.rate.setKeyboardTracking(False)
        self.rate.setAccessibleName("Discount")
        self.rate.setToolTip("100% withdraws a source; less moves that share of it to unknown")
        card = Card(self.table.accessibleName(), self.table)
        card.header.addWidget(Label("Discount each source by", "muted"))
        card.header.addWidget(self.rate)
        super().__init__("Weakening each source", column(card))
        self.rate.valueChanged.connect(self.reconsidered)

    def ask(self, asked: Asked) -> None:
        network, findings, statement, _ = asked
        rate = self.rate.value() / 100

        def work(progress: Progress) -> ExplanationDescription:
            from workbench.engine.analysis.explanation import explain
            from workbench.reports.results.explanations import ExplanationDescription

            found = explain(network, statement, findings, rate=rate, progress=progress)
            return ExplanationDescription(found)

        if statement or findings:
            self.analyse(asked, work, rate)
        else:
            self.lack(
                "crosshairs-question",
                "Choose a belief to explain",
                "You will see how it changes without each finding, table and relation. "
                "Add findings to see where their conflict comes from.",
            )

    def fill(self, result: ExplanationDescription) -> None:
        headline = result.headline()
        self.banner.say(" ".join([headline.text, *result.notes()[:1]]), headline.tone)
        self.table.show_table(result.influences(), stretch=2)
