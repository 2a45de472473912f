"""Ranked causes, the best explanations, and what to observe next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence

from workbench.engine.network.findings import Finding
from workbench.engine.progress import Progress
from workbench.gui.analysis.page import AnalysisPage, Asked
from workbench.gui.widgets.layout import Card, button, column, row
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.ticks import ask_to_tick
from workbench.gui.widgets.tools import command
from workbench.reports.table import ResultTable

if TYPE_CHECKING:
    from workbench.reports.results.diagnoses import DiagnosisDescription

_EXPLANATIONS = 10


class DiagnosePage(AnalysisPage["DiagnosisDescription"]):
    """`observed` has an outcome that was clicked, and `aimed` a cause that is to be the target."""

    observed = Signal(object)
    aimed = Signal(str)

    def __init__(self) -> None:
        self.causes, self.explanations = ResultView("Causes"), ResultView("Best explanations")
        self.candidates, self.outcomes = ResultView("Observe next"), ResultView("Outcomes")
        self._best = Label(role="small", wrap=True)
        causes, self._next = Card("Causes", self.causes), Card("Observe next", self.candidates)
        left = column(
            causes, Card("Best explanations", self._best, self.explanations), stretch=(1, 1)
        )
        right = column(self._next, Card("Click what you saw", self.outcomes), stretch=(3, 2))
        super().__init__("Diagnosing", row(left, right, stretch=(9, 8)))
        self._asked: Asked | None = None
        # The variables that the user ticked as causes, and as observable.
        self.chosen: dict[str, list[str]] = {}
        causes.header.addWidget(button("Choose causes…", self._choose_causes))
        self._next.header.addWidget(button("Choose tests…", self._choose_tests))
        self.causes.setToolTip("Click a cause to make it the target")
        self.outcomes.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.candidates.row_selected.connect(self._show_outcomes)
        for view, run in ((self.outcomes, self._observe), (self.causes, self._aim)):
            view.clicked.connect(run)
            enter = command(self, "Use", partial(_use_current, view, run), "")
            enter.setShortcuts([QKeySequence("Return"), QKeySequence("Enter")])
            view.addAction(enter)

    def choose(self, chosen: Mapping[str, Iterable[str]]) -> None:
        """Take the variables that are `Causes` and `Tests`. Either may be left to the usual."""
        self.chosen = {title: [*map(str, names)] for title, names in dict(chosen).items()}
        self.reconsidered.emit()

    def ask(self, asked: Asked) -> None:
        self._asked, network = asked, asked.network
        target = asked.finding.variable if asked.finding else None
        causes, tests = (
            [name for name in self.chosen.get(key, ()) if name in network.by_name] or None
            for key in ("Causes", "Tests")
        )

        def work(progress: Progress) -> DiagnosisDescription:
            from workbench.engine.analysis.diagnosis import diagnose
            from workbench.reports.results.diagnoses import DiagnosisDescription

            found = diagnose(
                network,
                target,
                asked.findings,
                causes=causes,
                candidates=tests,
                count=_EXPLANATIONS,
                progress=progress,
            )
            return DiagnosisDescription(found)

        self.analyse(asked, work, causes, tests)

    def fill(self, result: DiagnosisDescription) -> None:
        parts = result.parts()
        causes, seen, best = parts["causes"], parts["observations"], parts.get("explanations")
        self.banner.say("\n".join([causes.headline().text, seen.headline().text, *seen.notes()]))
        self.causes.show_table(causes.shown(), stretch=2)
        self.candidates.show_table(seen.shown(), stretch=1)
        self._next.heading.setText(f"Observe next, for {result.diagnosis.observations.target}")
        self._best.setText(best.headline().text if best else result.diagnosis.refusal)
        self.explanations.show_table(best.shown() if best else ResultTable(), stretch=1)
        self.outcomes.show_table(ResultTable())
        self.candidates.selectRow(0)

    def _show_outcomes(self, at: int) -> None:
        if self.result and self._asked:
            found, target = self.result.diagnosis.observations, self._asked.finding
            state = target.states[0] if target else self.result.diagnosis.causes[0].states[0]
            self.outcomes.show_table(self.result.observations.outcomes(found[at], state), stretch=2)

    def _observe(self, index: QModelIndex) -> None:
        if self.result and index.isValid():
            seen = self.result.diagnosis.observations[self.candidates.currentIndex().row()]
            self.observed.emit(Finding(seen.variable, (seen.outcomes[index.row()].state,)))

    def _aim(self, index: QModelIndex) -> None:
        if self.result and index.isValid():
            self.aimed.emit(str(self.result.diagnosis.causes[index.row()]))

    def _choose_causes(self) -> None:
        shown = [each.variable for each in self.result.diagnosis.causes] if self.result else []
        self._choose("Causes", "Tick the variables whose unusual states are to be ranked.", shown)

    def _choose_tests(self) -> None:
        every = list(self._asked.network.by_name) if self._asked else []
        self._choose("Tests", "Tick the variables that can be observed.", every)

    def _choose(self, title: str, text: str, usual: list[str]) -> None:
        def keep(ticked: list[str]) -> None:
            self.choose(self.chosen | {title: ticked})

        names = list(self._asked.network.by_name) if self._asked else []
        ask_to_tick(self, title, text, names, keep, "Choose", set(self.chosen.get(title, usual)))


def _use_current(view: ResultView, use: Callable[[QModelIndex], None]) -> None:
    use(view.currentIndex())
