"""Which numbers, which ignorance and which parts matter to a belief."""

import math
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.analysis.ignorance import IgnoranceSources
from workbench.engine.analysis.importance import Importance
from workbench.engine.analysis.ranking import SPREAD
from workbench.engine.analysis.sensitivity import Sensitivity, Swing
from workbench.engine.formatting import format_share, percent
from workbench.reports.analysis import (
    ERROR,
    MOST_SHOWN,
    RANK,
    SIGNED,
    AnalysisDescription,
    belief_text,
    rank_texts,
    tie_text,
)
from workbench.reports.blocks import Headline
from workbench.reports.description import describes
from workbench.reports.marginals import BEL, PL, VARIABLE
from workbench.reports.spans import Span, SpanChart, SpanRow
from workbench.reports.table import NAMES, SHARE, Column, Kind, ResultTable, Row

_MOST_SWINGS = 200
_MASS = Column("Mass", SHARE, "mass")
_SLOPES = Column("Slope of Bel", SIGNED, "bel_slope"), Column("Slope of Pl", SIGNED, "pl_slope")
_ENDS = Kind(lambda ends: " | ".join(dict.fromkeys(map(SIGNED.show, ends))), parts=("_bel", "_pl"))
_FROM_TO = Kind(lambda ends: " → ".join(map(format_share, ends)), parts=("_low", "_high"))
_MEASURES = {
    "fussell_vesely": "Fussell–Vesely",
    "birnbaum": "Birnbaum",
    "achievement_worth": "Achievement worth",
    "reduction_worth": "Reduction worth",
}


@describes(Sensitivity)
@dataclass(frozen=True)
class SensitivityDescription(AnalysisDescription[Sensitivity]):
    """The tornado for people, and every slope for programs."""

    spread: float = SPREAD

    @cached_property
    def swings(self) -> list[Swing]:
        """The tornado's bars, widest first."""
        return self.found.tornado(self.spread, _MOST_SWINGS)

    def title(self) -> str:
        return f"Sensitivity of {self.found.statement}"

    def headline(self) -> Headline:
        found, swings = self.found, self.swings
        if not swings:
            return Headline(f"No small error in a number moves {found.statement}")
        number, _, bel, pl = swings[0]
        low, high = (format_share(end, 3) for end in number.span(self.spread))
        tie = tie_text([each.number.title for each in swings], [each.rank for each in swings])
        grounds = (
            f"Taking it from {low} to {high} takes the target from "
            f"{belief_text(bel[0], pl[0])} to {belief_text(bel[1], pl[1])}.{tie}"
        )
        return Headline(f"{found.statement} depends most on the mass of {number.title}", [grounds])

    def table(self) -> ResultTable:
        names = [VARIABLE, Column("Kind", key="kind")]
        names += [Column("Given", NAMES, "given"), Column("Set", NAMES, "set")]
        rows: list[Row] = [
            [
                *(rank, n.variable, n.kind, n.given, tuple(sorted(n.set)), n.title, n.mass),
                *(n.bel_slope, n.pl_slope, n.standard_error),
            ]
            for rank, n in zip(self.found.ranks, self.found, strict=True)
        ]
        return ResultTable(
            [RANK, *names, Column("Number", key="title"), _MASS, *_SLOPES, ERROR], rows
        )

    def shown(self) -> ResultTable:
        rows: list[Row] = [
            [rank, n.title, n.mass, bel, pl, n.bel_slope, n.pl_slope, n.standard_error]
            for n, rank, bel, pl in self.swings
        ]
        ends = (Column(f"{name} at ±{percent(self.spread)}", _FROM_TO) for name in ("Bel", "Pl"))
        columns = [RANK, Column("Number"), _MASS, *ends, *_SLOPES, ERROR]
        return self.for_people(ResultTable(columns, rows))

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        found, rows = self.found, []
        lanes = [found.bel] if math.isclose(found.bel, found.pl) else [found.bel, found.pl]
        for swing, rank in zip(
            self.swings[:most], rank_texts([s.rank for s in self.swings]), strict=False
        ):
            spans = [
                Span(0, end - now, lane, faint=lane == 1, second=not higher)
                for lane, (now, ends) in enumerate(zip(lanes, swing[2:], strict=False))
                for higher, end in enumerate(ends)
            ]
            rows.append(
                SpanRow(f"{rank}  {swing.number.title}", spans, format_share(swing.number.mass, 3))
            )
        moved = "Bel, and under it of Pl," if lanes[1:] else "the target"
        by = percent(self.spread)
        caption = f"The change of {moved} with a mass {by} higher (blue) or lower (orange)."
        return SpanChart(caption, rows, [0])

    def json(self) -> dict[str, object]:
        found = self.found
        return {"statement": found.statement, "bel": found.bel, "pl": found.pl} | super().json()


@describes(IgnoranceSources)
class IgnoranceDescription(AnalysisDescription[IgnoranceSources]):
    """The target's interval with each table made precise."""

    def title(self) -> str:
        return f"Sources of ignorance about {self.found.statement}"

    def headline(self) -> Headline:
        found = self.found
        now = belief_text(found.bel, found.pl)
        if not found or found[0].narrowing <= 0:
            why = (
                "no single table is seen to widen it"
                if found
                else "no table that bears on it has ignorance"
            )
            return Headline(
                "There is no table to pin down", [f"{found.statement} is {now}, and {why}."]
            )
        first, tie = found[0], tie_text([each.name for each in found], found.ranks)
        after = belief_text(first.bel, first.pl)
        grounds = (
            f"With it precise, {found.statement} goes from {now} to {after}, "
            f"which is {self._share(first.narrowing):.0%} narrower.{tie}"
        )
        return Headline(f"Pin down the table of {first.name} first", [grounds])

    def table(self) -> ResultTable:
        rows: list[Row] = [
            [rank, each.name, each.narrowing, each.standard_error, each.bel, each.pl]
            for rank, each in zip(self.found.ranks, self.found, strict=True)
        ]
        name, narrowing = Column("Table", key="name"), Column("Narrowing", SHARE, "narrowing")
        return ResultTable([RANK, name, narrowing, ERROR, BEL, PL], rows)

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        found = self.found
        rows = [
            SpanRow(
                each.name,
                [Span(found.bel, found.pl, faint=True), Span(each.bel, each.pl)],
                f"{-self._share(each.narrowing) + 0:+.1%}".replace("-", "−"),
            )
            for each in found[:most]
        ]
        caption = "Bel to Pl with one table precise (solid), and as it stands (light)."
        return SpanChart(caption, rows, [found.bel, found.pl])

    def notes(self) -> list[str]:
        return [*super().notes(), *self.found.refusals]

    def json(self) -> dict[str, object]:
        found = self.found
        return {"statement": found.statement, "bel": found.bel, "pl": found.pl} | super().json()

    def _share(self, narrowing: float) -> float:
        return narrowing / (self.found.pl - self.found.bel or 1)


@describes(Importance)
class ImportanceDescription(AnalysisDescription[Importance]):
    """The four measures of each input, at Bel and at Pl."""

    def title(self) -> str:
        return f"Importance of the inputs for {self.found.statement}"

    def headline(self) -> Headline:
        found = self.found
        first = next(iter(found.values()))
        if not first.fussell_vesely[1] > 0:
            return Headline(f"No input's failure adds to the plausibility of {found.statement}")
        grounds = (
            f"Without {first.name}={first.state}, the target's Pl would fall by "
            f"{first.fussell_vesely[1]:.0%}, from {format_share(first.top[1], 3)} to "
            f"{format_share(first.if_working[1], 3)}.{tie_text(list(found), found.ranks)}"
        )
        return Headline(f"{first.name} matters most to {found.statement}", [grounds])

    def table(self) -> ResultTable:
        rows: list[Row] = [
            [
                rank,
                name,
                part.state,
                *(getattr(part, key) for key in _MEASURES),
                part.standard_error,
            ]
            for rank, (name, part) in zip(self.found.ranks, self.found.items(), strict=True)
        ]
        names = Column("Input", key="name"), Column("Fails as", key="state")
        measures = (Column(heading, _ENDS, key) for key, heading in _MEASURES.items())
        return ResultTable([RANK, *names, *measures, ERROR], rows)

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        rows = [
            SpanRow(
                part.name,
                [
                    Span(0, share, at, at == 1)
                    for at, share in enumerate(shares)
                    if math.isfinite(share)
                ],
                f"{shares[1]:.1%}".replace("-", "−") if math.isfinite(shares[1]) else "",
            )
            for part in list(self.found.values())[:most]
            for shares in [part.fussell_vesely]
        ]
        caption = "The share of Bel (solid) and of Pl (light) that goes if an input never fails."
        return SpanChart(caption, rows, [0])

    def notes(self) -> list[str]:
        is_wide = any(len(set(part.top)) > 1 for part in self.found.values())
        ends = "Each measure is at Bel | at Pl: values at the two ends, not bounds."
        return [*super().notes(), *[ends] * is_wide]
