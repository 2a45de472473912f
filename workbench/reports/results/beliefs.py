"""Mass functions, and the marginals that reasoning gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

from workbench.engine.beliefs.bounds import REMEDY, out_of_range, value_out_of_range
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.formatting import format_conflict, format_count, format_share, listed
from workbench.engine.results import Marginal, Result, SampledMarginal
from workbench.reports import marginals
from workbench.reports.blocks import Block, Headline, Paragraph
from workbench.reports.description import Description, describes
from workbench.reports.glossary import explained
from workbench.reports.marginals import (
    BEL,
    BELIEF_BAR,
    BETP,
    PL,
    SET,
    STANDARD_ERROR,
    STATE,
    VARIABLE,
    M,
    Q,
)
from workbench.reports.ranges import RANGES_REMARK, range_cells, range_columns, range_json
from workbench.reports.table import RECORDS, Column, ResultTable, Row

if TYPE_CHECKING:
    from workbench.engine.inference.queries import Answer
    from workbench.engine.inference.ranges.values import Ranges
    from workbench.engine.records.counting import Totals

_MOST_SETS = 1_000
_EXPORTED = (M, BEL, PL, BETP, STANDARD_ERROR, marginals.BEL_ERROR, marginals.PL_ERROR)


@describes(MassFunction)
@describes(Marginal)
@describes(SampledMarginal)
@dataclass
class MassDescription(Description):
    """A mass function or a marginal: each state and each other focal set."""

    masses: MassFunction

    def title(self) -> str:
        return "Marginal" if isinstance(self.masses, Marginal) else "Mass function"

    def table(self) -> ResultTable:
        return marginals.set_table(self.masses, self._masks(), _EXPORTED)

    def blocks(self) -> list[Block]:
        if isinstance(self.masses, Marginal) and (fault := out_of_range(self.masses)):
            return [_out_of_range([fault])]
        masks = self._masks()
        shown = marginals.set_table(self.masses, masks[:_MOST_SETS], (M, BEL, PL, BELIEF_BAR))
        return [replace(shown, omitted=len(masks) - len(shown.rows))]

    def notes(self) -> Iterator[str]:
        if isinstance(self.masses, Marginal) and (error := self.masses.standard_error):
            yield f"The standard error of a mass is at most {format_share(error)}."
        if self.masses.is_pseudo:
            yield "Some masses are negative: this is a pseudo-belief function."

    def json(self) -> dict[str, object]:
        return marginals.marginal_json(self.masses)

    def _masks(self) -> list[int]:
        return marginals.states_and_focal_sets(self.masses)


@describes(Result)
@dataclass
class InferenceDescription(Description):
    """A result, with whatever else was asked for. `by_set` lists focal sets in place of states."""

    result: Result
    by_set: bool = False
    joint: dict[str, Marginal] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)
    totals: Totals | None = None
    plan: str = ""
    ranges: Ranges | None = None

    def title(self) -> str:
        return "Marginals"

    def table(self) -> ResultTable:
        rows = [
            [name, *row]
            for name, marginal in {**self.result, **self.joint}.items()
            for row in MassDescription(marginal).table().rows
        ]
        return ResultTable([VARIABLE, SET, *_EXPORTED], rows)

    def blocks(self) -> Iterator[Block]:
        shown = {**self.result, **self.joint}
        faults = {name: out_of_range(marginal) for name, marginal in shown.items()}
        doubts = {text: value_out_of_range(a.bel, a.pl) for text, a in self.answers.items()}
        if lines := [f"{name}: {why}" for name, why in (*faults.items(), *doubts.items()) if why]:
            yield _out_of_range(lines)
        shown = {name: marginal for name, marginal in shown.items() if not faults[name]}
        crowded = {n: m for n, m in self.joint.items() if n in shown and m.set_count > _MOST_SETS}
        if usual := {name: marginal for name, marginal in shown.items() if name not in crowded}:
            yield self._marginals(usual)
        for name, marginal in crowded.items():
            yield Paragraph(f"{name} has {marginal.set_count:,} focal sets, so is listed by state.")
            yield marginals.state_table(marginal, (BEL, PL, BETP, *self._errors))
        if answers := {text: each for text, each in self.answers.items() if not doubts[text]}:
            width = 3 + any(answer.standard_error for answer in answers.values())
            rows = [(t, a.bel, a.pl, a.standard_error)[:width] for t, a in answers.items()]
            yield ResultTable([Column("Statement"), BEL, PL, STANDARD_ERROR][:width], rows)
        yield from map(Paragraph, self._remarks(shown))

    def json(self) -> dict[str, object]:
        result = self.result
        more = {
            "joint": {name: marginals.marginal_json(each) for name, each in self.joint.items()},
            "statements": {text: asdict(answer) for text, answer in self.answers.items()},
            "ranges": self.ranges and {name: range_json(r) for name, r in self.ranges.items()},
            "labelling": self.totals and self.totals._asdict(),
            "plan": self.plan,
        }
        return {
            "method": result.method,
            "conflict": result.conflict,
            "log_plausibility": result.log_plausibility,
            "marginals": {name: marginals.marginal_json(each) for name, each in result.items()},
            **{key: value for key, value in more.items() if value},
        }

    @property
    def _errors(self) -> list[Column]:
        is_sampled = "sampled" in {self.result.method, *(m.method for m in self.joint.values())}
        return [marginals.BEL_ERROR, marginals.PL_ERROR] * is_sampled

    def _marginals(self, shown: dict[str, Marginal]) -> ResultTable:
        counted = [Column("Records", RECORDS)] if self.result.method == "data" else []
        first, *measures = (
            (SET, M, BEL, PL, Q) if self.by_set else (STATE, BEL, PL, BETP, BELIEF_BAR)
        )
        measures += self._errors
        ends = range_columns(self.ranges) if self.ranges else []
        rows: list[Row] = []
        for name, marginal in shown.items():
            if self.by_set:
                own = marginals.set_table(marginal, marginals.focal_sets(marginal), measures)
            else:
                own = marginals.state_table(marginal, measures)
            for at, row in enumerate(own.rows):
                records = [None if at else marginal.records] if counted else []
                found = self.ranges and self.ranges.get(name)
                bounds = range_cells(found, str(row[0]), ends) if found else [None] * len(ends)
                rows.append(["" if at else name, *row, *bounds, *records])
        return ResultTable([VARIABLE, first, *measures, *ends, *counted], rows)

    def _remarks(self, shown: dict[str, Marginal]) -> Iterator[str]:
        result = self.result
        error = format_share(max((each.standard_error for each in shown.values()), default=0.0))
        how = "Sampled" if self._errors else "From the data" * (result.method == "data")
        yield f"{how}, with a standard error of at most {error}." if how else "Exact."
        if how and (exact := [name for name, each in shown.items() if each.method == "exact"]):
            yield f"Exact for {listed(exact)}."
        if result.log_plausibility:
            log = f"{result.log_plausibility:.4g}"
            yield f"Conflict {format_conflict(result.log_plausibility)} (log plausibility {log})."
        if shown:
            yield explained(["Q" if self.by_set else "BetP"])
        if self.ranges:
            are_drawn = self.ranges.method == "sampled"
            yield RANGES_REMARK + " Ranges with a ± above 0 are sampled." * are_drawn
        if self.totals:
            counts = (f"{format_count(n)} {what}" for what, n in self.totals._asdict().items())
            yield f"Records: {', '.join(counts)}."
        if pseudo := [name for name, marginal in shown.items() if marginal.is_pseudo]:
            yield f"Pseudo-belief functions, with negative masses: {', '.join(pseudo)}."
        if self.plan:
            yield self.plan


def _out_of_range(faults: list[str]) -> Headline:
    return Headline("Out of range", [*faults, REMEDY], "error")
