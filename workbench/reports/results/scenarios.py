"""Scenarios side by side."""

import math
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.analysis.scenarios import Scenarios
from workbench.engine.formatting import format_conflict, format_share
from workbench.engine.results import Result
from workbench.reports.analysis import MOST_SHOWN, AnalysisDescription, belief_spans, belief_text
from workbench.reports.blocks import Headline
from workbench.reports.description import describes
from workbench.reports.marginals import BEL, BETP, PL, STANDARD_ERROR, STATE, VARIABLE, bars_of
from workbench.reports.spans import SpanChart, SpanRow
from workbench.reports.table import INTERVAL, SHARE, Bar, Column, ResultTable, Row


@describes(Scenarios)
@dataclass(frozen=True)
class ScenariosDescription(AnalysisDescription[Scenarios]):
    """The sentence and the chart are of the first target's `state`, or of what varies most."""

    state: str = ""

    @cached_property
    def _results(self) -> list[tuple[str, Result]]:
        return [(each.name, each.result) for each in self.found.scenarios if each.result]

    @cached_property
    def _bars(self) -> dict[tuple[str, str], list[Bar]]:
        """Each target's and state's bar under each scenario."""
        bars = {}
        for name in self.found.targets:
            columns = [bars_of(result[name]) for _, result in self._results]
            for at, state in enumerate(self.found.network.variable(name).states):
                bars[name, state] = [each[at] for each in columns]
        return bars

    def title(self) -> str:
        return "Scenarios"

    def headline(self) -> Headline:
        if len(self._results) < 2:
            advice = (
                "Enter some findings, or save them as a scenario, to set them beside the prior."
            )
            return Headline("There is nothing to compare yet", [advice])
        statement, bars = self._focus()
        order = sorted(range(len(bars)), key=lambda at: bars[at].bel + bars[at].pl)
        (least, low), (most, high) = (
            (self._results[at][0], bars[at]) for at in (order[0], order[-1])
        )
        if math.isclose(low.bel + low.pl, high.bel + high.pl):
            return Headline(f"The scenarios agree on {statement}")
        there, against = belief_text(high.bel, high.pl), belief_text(low.bel, low.pl)
        grounds = f"There it is {there}, against {against} under “{least}”."
        return Headline(f"{statement} is believed most under “{most}”", [grounds])

    def table(self) -> ResultTable:
        rows: list[Row] = [
            [scenario, name, state, *bar[:3], result[name].standard_error, result.conflict]
            for (name, state), bars in self._bars.items()
            for (scenario, result), bar in zip(self._results, bars, strict=True)
        ]
        first, last = Column("Scenario", key="scenario"), Column("Conflict", SHARE, "conflict")
        return ResultTable([first, VARIABLE, STATE, BEL, PL, BETP, STANDARD_ERROR, last], rows)

    def shown(self) -> ResultTable:
        results = [result for _, result in self._results]
        rows: list[Row] = [
            [name, state, *(bar[:2] for bar in bars)] for (name, state), bars in self._bars.items()
        ]
        notes: list[Row] = [
            ["Conflict", "", *(format_conflict(r.log_plausibility) for r in results)]
        ]
        if self.found.sampled:
            notes.append(["± error", "", *(format_share(r.standard_error) for r in results)])
        columns = (Column(name, INTERVAL) for name, _ in self._results)
        return ResultTable([VARIABLE, STATE, *columns], [*notes, *rows])

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        statement, bars = self._focus()
        rows = [
            SpanRow(name, belief_spans(bar.bel, bar.pl), belief_text(bar.bel, bar.pl))
            for (name, _), bar in zip(self._results[:most], bars, strict=False)
        ]
        return SpanChart(f"{statement}: solid to Bel, and lighter to Pl.", rows)

    def notes(self) -> list[str]:
        refused = (each for each in self.found.scenarios if each.refusal)
        return [f"“{each.name}” has no result. {each.refusal}" for each in refused]

    def _focus(self) -> tuple[str, list[Bar]]:
        def variety(key: tuple[str, str]) -> tuple[float, float]:
            middles = [bar.bel + bar.pl for bar in self._bars[key]] or [0.0]
            # Where two states change by the same amount, show the rarer.
            return round(max(middles) - min(middles), 9), -middles[0]

        key = self.found.targets[0], self.state
        if key not in self._bars:
            observed = {
                getattr(f, "variable", "") for s in self.found.scenarios for f in s.findings
            }
            key = max(
                [each for each in self._bars if each[0] not in observed] or self._bars, key=variety
            )
        return "=".join(key), self._bars[key]
