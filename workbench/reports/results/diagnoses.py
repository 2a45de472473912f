"""Ranked causes, the best explanations, and what to observe next."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from workbench.engine.analysis.best import BestExplanations, Configuration
from workbench.engine.analysis.causes import Causes
from workbench.engine.analysis.diagnosis import Diagnosis
from workbench.engine.analysis.observations import Observation, Observations
from workbench.engine.analysis.outcome import change
from workbench.engine.formatting import format_share, listed
from workbench.reports.analysis import (
    ERROR,
    MOST_SHOWN,
    RANK,
    AnalysisDescription,
    belief_spans,
    belief_text,
    report_of,
    tie_text,
)
from workbench.reports.blocks import Block, Heading, Headline, Paragraph
from workbench.reports.description import Description, ReportContext, describes
from workbench.reports.marginals import BEL, BELIEF_BAR, BETP, PL, STATE, VARIABLE
from workbench.reports.spans import Span, SpanChart, SpanRow
from workbench.reports.table import CHANGE, INTERVAL, SHARE, Bar, Column, ResultTable, Row

_CAUSE = Column("Cause", key="cause")


@describes(Causes)
class CausesDescription(AnalysisDescription[Causes]):
    """Each cause's belief, beside its prior."""

    def title(self) -> str:
        return "Causes"

    def headline(self) -> Headline:
        if not self.found:
            return Headline("No causes are chosen")
        first, names = self.found[0], [*map(str, self.found)]
        said = f"The belief in it is {belief_text(first.bel, first.pl)}"
        if self.found.findings:
            said += f"; before the findings it was {belief_text(first.prior_bel, first.prior_pl)}"
        tie = tie_text(names, self.found.ranks)
        return Headline(f"{first} is the most believed cause", [f"{said}.{tie}"])

    def table(self) -> ResultTable:
        priors = Column("Prior", INTERVAL, "prior")
        rows: list[Row] = [
            [
                rank,
                str(each),
                each.bel,
                each.pl,
                (each.prior_bel, each.prior_pl),
                each.standard_error,
            ]
            for rank, each in zip(self.found.ranks, self.found, strict=True)
        ]
        return ResultTable([RANK, _CAUSE, BEL, PL, priors, ERROR], rows)

    def shown(self) -> ResultTable:
        rows: list[Row] = [
            [
                rank,
                str(c),
                Bar(c.bel, c.pl),
                c.bel,
                c.pl,
                change(c.prior_bel, c.bel),
                c.standard_error,
            ]
            for rank, c in zip(self.found.ranks, self.found, strict=True)
        ]
        moved = Column("Bel moved", CHANGE)
        return self.for_people(ResultTable([RANK, _CAUSE, BELIEF_BAR, BEL, PL, moved, ERROR], rows))

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        rows = [
            SpanRow(
                str(c),
                [
                    *belief_spans(c.bel, c.pl),
                    *belief_spans(c.prior_bel, c.prior_pl, 1, second=True),
                ],
            )
            for c in self.found[:most]
        ]
        return SpanChart("Solid to Bel and lighter to Pl. Orange is before the findings.", rows)


@describes(BestExplanations)
class BestExplanationsDescription(AnalysisDescription[BestExplanations]):
    """The configurations, each told by how it differs from the usual one."""

    def title(self) -> str:
        return "The likeliest answers" if self.found.of_answers else "The best explanations"

    def headline(self) -> Headline:
        if not self.found or not self.found[0].states:
            return Headline("Nothing is left to explain", ["Every variable is observed."])
        first, unusual = self.found[0], self._unusual(self.found[0])
        said = f"{listed(unusual)}, with all else as usual" if unusual else "that all is as usual"
        measure = "mass" if self.found.of_answers else "plausibility"
        ties = self.found.ranks.count(1) - 1
        tie = f", which {ties} more of those listed share" if ties else ""
        grounds = f"Its {measure} is {format_share(first.plausibility, 3)}{tie}."
        return Headline(f"The best explanation is {said}", [grounds])

    def table(self) -> ResultTable:
        names = list(self.found[0].states) if self.found else []
        logs = Column("Log plausibility", SHARE, "log_plausibility")
        rows: list[Row] = [
            [rank, e.plausibility, e.log_plausibility, e.standard_error, *e.states.values()]
            for rank, e in zip(self.found.ranks, self.found, strict=True)
        ]
        return ResultTable([RANK, self._measure, logs, ERROR, *map(Column, names)], rows)

    def shown(self) -> ResultTable:
        rows: list[Row] = [
            [rank, ", ".join(self._unusual(e)) or "nothing", e.plausibility, e.standard_error]
            for rank, e in zip(self.found.ranks, self.found, strict=True)
        ]
        unusual = Column("What is not as usual")
        return self.for_people(ResultTable([RANK, unusual, self._measure, ERROR], rows))

    def json(self) -> dict[str, object]:
        rows = [
            {"rank": rank, **asdict(each)}
            for rank, each in zip(self.found.ranks, self.found, strict=True)
        ]
        return super().json() | {"of_answers": self.found.of_answers, "rows": rows}

    @property
    def _measure(self) -> Column:
        return Column("Mass" if self.found.of_answers else "Plausibility", SHARE, "plausibility")

    def _unusual(self, each: Configuration) -> list[str]:
        usual = self.found.usual
        return [f"{name}={state}" for name, state in each.states.items() if usual[name] != state]


@describes(Observations)
class ObservationsDescription(AnalysisDescription[Observations]):
    """What each candidate would say about the target."""

    def title(self) -> str:
        return f"What to observe next, to learn about {self.found.target}"

    def headline(self) -> Headline:
        found = self.found
        if not found or not found[0].information:
            return Headline(f"Nothing that is left to observe says more about {found.target}")
        first, tie = found[0], tie_text([each.variable for each in found], found.ranks)
        error = f" ± {first.standard_error:.1g}" if first.standard_error else ""
        grounds = (
            f"It should give {first.information:.3g}{error} of the {found.entropy:.3g} bits "
            f"that are unknown about {found.target}.{tie}"
        )
        return Headline(f"Observe {first.variable} next", [grounds])

    def table(self) -> ResultTable:
        rows: list[Row] = [
            [rank, each.variable, each.information, each.standard_error, each.width]
            for rank, each in zip(self.found.ranks, self.found, strict=True)
        ]
        bits, width = Column("Bits", SHARE, "information"), Column("Pl − Bel after", SHARE, "width")
        return ResultTable([RANK, VARIABLE, bits, ERROR, width], rows)

    def outcomes(self, observation: Observation, state: str) -> ResultTable:
        """Return one state of the target after each outcome of a candidate."""
        at, target = self.found.marginal.frame.index(state), self.found.target
        rows: list[Row] = [
            [f"{observation.variable}={s.state}", s.chance, bar, bar[:2], s.standard_error]
            for s in observation.outcomes
            for bar in [Bar(s.bel[at], s.pl[at], s.betp[at])]
        ]
        columns = [Column("Outcome"), Column("Chance", SHARE), BELIEF_BAR]
        columns += [Column(f"{target}={state}", INTERVAL), *[ERROR] * self.found.sampled]
        return ResultTable(columns, [row[: len(columns)] for row in rows])

    def chart(self, most: int = MOST_SHOWN) -> SpanChart:
        rows = [SpanRow(e.variable, [Span(0, e.information)]) for e in self.found[:most]]
        return SpanChart(f"Bars are bits of information about {self.found.target}.", rows)

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        for first in self.found[:1]:
            frame, target = self.found.marginal.frame, self.found.target
            rows: list[Row] = [
                [*((s.state, s.chance) if not at else ("", None)), state, *figures]
                for s in first.outcomes
                for at, (state, *figures) in enumerate(zip(frame, s.bel, s.pl, s.betp, strict=True))
            ]
            seen = Column(first.variable), Column("Chance", SHARE), replace(STATE, heading=target)
            yield ResultTable([*seen, BEL, PL, BETP], rows)

    def json(self) -> dict[str, object]:
        found = self.found
        rows = [
            row | {"outcomes": [sight._asdict() for sight in each.outcomes]}
            for row, each in zip(self.table().records(), found, strict=True)
        ]
        target = {"target": found.target, "states": found.marginal.frame, "entropy": found.entropy}
        return super().json() | target | {"rows": rows}


@describes(Diagnosis)
@dataclass
class DiagnosisDescription(Description):
    """The three together. Its table is that of the causes."""

    diagnosis: Diagnosis

    def title(self) -> str:
        return "Diagnosis"

    @property
    def observations(self) -> ObservationsDescription:
        """What to observe next."""
        return ObservationsDescription(self.diagnosis.observations)

    def parts(self) -> dict[str, AnalysisDescription[Any]]:
        """Return the descriptions of what was found, by their keys in JSON."""
        found, best = self.diagnosis, self.diagnosis.explanations
        parts: dict[str, AnalysisDescription[Any]] = {"causes": CausesDescription(found.causes)}
        parts |= {"explanations": BestExplanationsDescription(best)} if best is not None else {}
        return parts | {"observations": self.observations}

    def table(self) -> ResultTable:
        return self.parts()["causes"].table()

    def blocks(self) -> Iterator[Block]:
        for part in self.parts().values():
            yield Heading(part.title())
            yield from part.blocks()

    def section(self) -> Iterator[Block]:
        for part in self.parts().values():
            yield from part.section()
        yield from map(Paragraph, filter(None, [self.diagnosis.refusal]))

    def report(self, context: ReportContext) -> Iterator[Block]:
        return report_of(self.title(), self.section(), context)

    def notes(self) -> list[str]:
        notes = [note for part in self.parts().values() for note in part.notes()]
        return [*dict.fromkeys(notes), *filter(None, [self.diagnosis.refusal])]

    def json(self) -> dict[str, object]:
        return {key: part.json() for key, part in self.parts().items()}
