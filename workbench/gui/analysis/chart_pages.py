"""The pages that are a chart and a table: Sensitivity, Ignorance, Importance and Scenarios."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSpinBox, QWidget

from workbench.engine.analysis.ranking import SPREAD
from workbench.engine.formatting import format_share
from workbench.engine.progress import Progress
from workbench.gui.analysis.charts import CurveView, SpanView
from workbench.gui.analysis.page import AnalysisPage, Asked
from workbench.gui.widgets.layout import Card, column, row, scrolling
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import ElidedLabel, Label
from workbench.reports.analysis import SIGNED, AnalysisDescription

if TYPE_CHECKING:
    from workbench.reports.results.influences import (
        IgnoranceDescription,
        ImportanceDescription,
        SensitivityDescription,
    )
    from workbench.reports.results.scenarios import ScenariosDescription

Told = TypeVar("Told", bound=AnalysisDescription[Any])
_MOST_BARS = 60
# A sampled network pays for each variable in each scenario, so only a small one lists them all.
_FEW_VARIABLES = 60


class ChartPage(AnalysisPage[Told]):
    """`picked` has a row's `Number`, or the name of its variable, for the editor."""

    picked = Signal(object)

    def __init__(
        self, label: str, title: str, beside: QWidget, arrange: Callable[..., QBoxLayout] = row
    ) -> None:
        self.chart, self.caption = SpanView(title), Label(role="small", wrap=True)
        self._area = scrolling(column(self.chart, None))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.card = Card(title, self._area, self.caption)
        super().__init__(label, arrange(self.card, beside, stretch=(4, 3)))
        self.chart.picked.connect(self._pick)

    def fill(self, result: Told) -> None:
        self.banner.say(" ".join([result.headline().text, *result.notes()[:2]]))
        chart = result.chart(_MOST_BARS)
        assert chart
        self.chart.show_chart(chart)
        self.caption.setText(chart.caption)

    def subject(self, result: Told, at: int) -> object:
        """Return what a row stands for, or None."""
        return None

    def _pick(self, at: int) -> None:
        self._area.ensureVisible(0, int(self.chart.row_rect(at).center().y()), 0, 36)
        if self.result and (subject := self.subject(self.result, at)) is not None:
            self.picked.emit(subject)


class SensitivityPage(ChartPage["SensitivityDescription"]):
    """The tornado, and the curve of the number that is picked."""

    def __init__(self) -> None:
        self.curve, self.about = CurveView(), Label(role="small", wrap=True)
        self._name = ElidedLabel(role="heading")
        super().__init__(
            "Finding every slope", "Numbers", Card("", self._name, self.curve, self.about)
        )
        self.spread = QSpinBox(minimum=1, maximum=100, value=round(100 * SPREAD), singleStep=10)
        self.spread.setSuffix("%")
        self.spread.setKeyboardTracking(False)
        self.spread.setAccessibleName("Spread")
        self.spread.setToolTip("How far off each mass is taken to be, as a share of itself")
        self.spread.valueChanged.connect(self.reconsidered)
        self.card.header.addWidget(Label("Each off by", "muted"))
        self.card.header.addWidget(self.spread)
        self._kept = ""

    def ask(self, asked: Asked) -> None:
        spread = self.spread.value() / 100

        def work(progress: Progress) -> SensitivityDescription:
            from workbench.engine.analysis.sensitivity import sensitivity
            from workbench.reports.results.influences import SensitivityDescription

            found = sensitivity(asked.network, asked.statement, asked.findings, progress=progress)
            told = SensitivityDescription(found, spread)
            told.headline()  # The tornado is made here, off the window's thread.
            return told

        self.analyse_target(asked, work, spread)

    def fill(self, result: SensitivityDescription) -> None:
        super().fill(result)
        titles = [each.number.title for each in result.swings[:_MOST_BARS]]
        self.chart.current = titles.index(self._kept) if self._kept in titles else 0
        self._plot(result, self.chart.current)

    def subject(self, result: SensitivityDescription, at: int) -> object:
        self._plot(result, at)
        self._kept = result.swings[at].number.title
        return result.swings[at].number

    def _plot(self, result: SensitivityDescription, at: int) -> None:
        number = result.swings[at].number if result.swings else None
        self.curve.show_number(number)
        self._name.setText(number.title if number else "")
        self.about.setText("")
        if number:
            slopes = " and ".join(
                dict.fromkeys(map(SIGNED.show, (number.bel_slope, number.pl_slope)))
            )
            error = f" ± {number.standard_error:.1g}" if number.standard_error else ""
            self.about.setText(
                f"Bel and Pl of {result.found.statement} as this mass goes from 0 to 1. "
                f"It is now {format_share(number.mass, 3)}, with slope {slopes}{error}."
            )


class _ChartAndTable(ChartPage[Told]):
    def __init__(
        self, label: str, title: str, arrange: Callable[..., QBoxLayout], stretch: int
    ) -> None:
        self.table, self._stretch = ResultView(f"Table of {title.lower()}"), stretch
        super().__init__(label, title, self.table, arrange)

    def fill(self, result: Told) -> None:
        super().fill(result)
        self.table.show_table(result.shown(), stretch=self._stretch)


class IgnorancePage(_ChartAndTable["IgnoranceDescription"]):
    """Which table to pin down first."""

    def __init__(self) -> None:
        super().__init__("Making each table precise", "Tables to pin down", row, 1)
        self.table.row_selected.connect(self._pick)

    def ask(self, asked: Asked) -> None:
        def work(progress: Progress) -> IgnoranceDescription:
            from workbench.engine.analysis.ignorance import ignorance_sources
            from workbench.reports.results.influences import IgnoranceDescription

            question = asked.network, asked.statement, asked.findings
            return IgnoranceDescription(ignorance_sources(*question, progress=progress))

        self.analyse_target(asked, work)

    def fill(self, result: IgnoranceDescription) -> None:
        super().fill(result)
        if not result.found and not result.notes():
            advice = "To bring some in, use Widen chances or Add ignorance in Network's menu."
            self.banner.say(f"{result.headline().text} {advice}")

    def subject(self, result: IgnoranceDescription, at: int) -> object:
        return result.found[at].name


class ImportancePage(_ChartAndTable["ImportanceDescription"]):
    """Which input matters most."""

    def __init__(self) -> None:
        super().__init__("Setting each input", "Inputs", column, 1)
        self.table.row_selected.connect(self._pick)

    def ask(self, asked: Asked) -> None:
        def work(progress: Progress) -> ImportanceDescription:
            from workbench.engine.analysis.importance import importance
            from workbench.reports.results.influences import ImportanceDescription

            question = asked.network, asked.statement, asked.findings
            return ImportanceDescription(importance(*question, progress=progress))

        self.analyse_target(asked, work)

    def subject(self, result: ImportanceDescription, at: int) -> object:
        return list(result.found)[at]


class ScenariosPage(_ChartAndTable["ScenariosDescription"]):
    """The saved scenarios, beside the prior and the present findings."""

    def __init__(self) -> None:
        super().__init__("Trying each scenario", "Scenarios", column, 0)

    def ask(self, asked: Asked) -> None:
        network, target = asked.network, asked.finding
        names = [target.variable] if target else []
        names += network.by_name if len(network.variables) <= _FEW_VARIABLES else []

        def work(progress: Progress) -> ScenariosDescription:
            from workbench.engine.analysis.scenarios import compare_scenarios
            from workbench.reports.results.scenarios import ScenariosDescription

            found = compare_scenarios(network, names, asked.findings, progress=progress)
            return ScenariosDescription(found, target.states[0] if target else "")

        if names:
            self.analyse(asked, work, network.scenarios)
        else:
            self.lack_target()
