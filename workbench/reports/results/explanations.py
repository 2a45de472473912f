"""What each source adds to a belief, or to the conflict."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from workbench.engine.analysis.explanation import Explanation
from workbench.engine.analysis.outcome import Outcome, change
from workbench.engine.formatting import counted, format_share, percent
from workbench.reports import wording
from workbench.reports.analysis import belief_spans
from workbench.reports.blocks import Block, Heading, Headline, Paragraph
from workbench.reports.description import Description, ReportContext, describes, opening
from workbench.reports.marginals import BEL, PL, STANDARD_ERROR
from workbench.reports.results.networks import name_of, network_section, size_of
from workbench.reports.spans import SpanChart, SpanRow
from workbench.reports.table import BAR, CHANGE, SHARE, Bar, Cell, Column, ResultTable, Row

_MOST_REPORTED = 20
_AS_IT_STANDS = "(as it stands)"
_SOURCE, _KIND = Column("Source", key="source"), Column("Kind", key="kind")
_CONFLICT = Column("Conflict", SHARE, "conflict")
_NUMBERS = (BEL, PL, _CONFLICT, STANDARD_ERROR, Column("Its error", SHARE, "conflict_error"))


@describes(Explanation)
@dataclass
class ExplanationDescription(Description):
    """The result as it stands, then with each source weakened."""

    explanation: Explanation

    def title(self) -> str:
        return f"Explanation of {self.explanation.statement or 'the conflict'}"

    def headline(self) -> Headline:
        """Return the result as it stands, and how to read the influences."""
        result = self.explanation
        return Headline(
            _headline(result),
            [_summary(result)],
            "warning" if result.outcome.is_total_conflict else "info",
        )

    def table(self) -> ResultTable:
        def numbers(outcome: Outcome | None) -> Row:
            return [getattr(outcome, column.key, None) for column in _NUMBERS]

        result = self.explanation
        rows: list[Row] = [["none", "", 0.0, *numbers(result.outcome)]]
        rows += [[i.kind, i.name, result.rate, *numbers(i.outcome)] for i in result.influences]
        return ResultTable([_KIND, _SOURCE, Column("Discount", SHARE, "discount"), *_NUMBERS], rows)

    def influences(self, most: int | None = None) -> ResultTable:
        """Return the results as they stand, then a line for each source with that one weakened."""
        result = self.explanation
        shown = [
            *([BEL, PL] if result.statement else []),
            *([_CONFLICT] if result.findings else []),
        ]
        lines: list[tuple[str, str, Outcome | None]] = [(_AS_IT_STANDS, "", result.outcome)]
        lines += [(each.name, each.kind, each.outcome) for each in result.influences[:most]]
        rows = [
            [
                name,
                kind,
                Bar(*result.extent(after)) if after else None,
                *(cell for column in shown for cell in _changed(result.outcome, after, column)),
            ]
            for name, kind, after in lines
        ]
        bar = Column("Bel to Pl" if result.statement else "Conflict, from 0 to 1", BAR)
        numbers = [each for column in shown for each in (column, Column("Change", CHANGE))]
        return ResultTable([_SOURCE, _KIND, bar, *numbers], rows)

    def blocks(self) -> list[Block]:
        headline = self.headline()
        main = Headline(headline.title, (), headline.tone)
        return [main, self.influences(), *map(Paragraph, headline.lines)]

    def notes(self) -> list[str]:
        refused = [each for each in self.explanation.influences if each.refusal]
        return [f"There is no result for the {i.kind} {i.name}: {i.refusal}." for i in refused]

    def json(self) -> dict[str, object]:
        result = self.explanation
        influences = [
            {"kind": each.kind, "name": each.name}
            | (_outcome_json(each.outcome) if each.outcome else {"refusal": each.refusal})
            for each in result.influences
        ]
        return {
            "statement": result.statement or None,
            "discount": result.rate,
            **_outcome_json(result.outcome),
            "influences": influences,
        }

    def section(self) -> Iterator[Block]:
        result = self.explanation
        bars = "solid to Bel and lighter to Pl" if result.statement else "the conflict"
        shown = wording.cut_short(_MOST_REPORTED, len(result.influences), "largest")
        findings = wording.findings_text(result.findings)
        yield Heading(self.title())
        yield self.headline()
        yield Paragraph(f"Findings: {findings}. Bars are {bars}.{shown}", caption=True)
        yield self._chart().figure()
        yield self.influences(_MOST_REPORTED).without_bars()
        yield from map(Paragraph, self.notes())

    def report(self, context: ReportContext) -> Iterator[Block]:
        network = self.explanation.network
        yield from opening(
            f"Explanation from {name_of(network, context)}", {"Model": size_of(network)}
        )
        yield from self.section()
        yield from map(Paragraph, context.notes)
        yield from network_section(network, {}, context.progress)
        yield from context.sections()

    def _chart(self) -> SpanChart:
        result = self.explanation
        now, largest = result.extent(result.outcome), result.influences[:_MOST_REPORTED]
        rows = [SpanRow(_AS_IT_STANDS, belief_spans(*now, second=True))]
        rows += [
            SpanRow(f"{each.kind} {each.name}", belief_spans(*result.extent(each.outcome)))
            for each in largest
            if each.outcome
        ]
        return SpanChart("The result with each source weakened", rows, now)


def _changed(before: Outcome, after: Outcome | None, column: Column) -> tuple[Cell, Cell]:
    """Return a measure with a source weakened, and how far that moved it."""
    old, new = (getattr(each, column.key, None) for each in (before, after))
    value = "–" if new is None else new
    if after is before:
        return value, None
    if after is None or old is None or new is None:
        return value, "–"
    if not change(old, new):
        return value, 0.0
    unclear = abs(new - old) < after.margin(before, of_conflict=column is _CONFLICT)
    return value, "unclear" if unclear else new - old


def _outcome_json(outcome: Outcome) -> dict[str, object]:
    # JSON has no infinity.
    weight = None if outcome.is_total_conflict else outcome.log_plausibility
    return asdict(outcome) | {"conflict": outcome.conflict, "log_plausibility": weight}


def _headline(explanation: Explanation) -> str:
    """Return the belief and the conflict as they stand."""
    outcome = explanation.outcome
    if outcome.is_total_conflict:
        return "The conflict is total"
    conflict = format_share(outcome.conflict)
    if outcome.bel is None or outcome.pl is None:
        return f"Conflict {conflict}"
    belief = (
        f"{explanation.statement}: Bel {format_share(outcome.bel)}, Pl {format_share(outcome.pl)}"
    )
    return f"{belief}, conflict {conflict}" if explanation.findings else belief


def _summary(explanation: Explanation) -> str:
    """Say how to read the influences."""
    rate = explanation.rate
    weakened = "withdrawn" if rate == 1 else f"discounted by {percent(rate)}"
    text = f"Each line shows the result with that one source {weakened}."
    if explanation.idle:
        text += f" Not listed: {counted(explanation.idle, 'source')} with no bearing on it."
    outcomes = [explanation.outcome, *(i.outcome for i in explanation.influences if i.outcome)]
    if any(each.sampled for each in outcomes):
        error = max(max(each.standard_error, each.conflict_error) for each in outcomes)
        text += (
            f" Some results are sampled, with a standard error of at most {format_share(error)};"
            " a change that sampling could explain is marked unclear."
        )
    if any(each.is_pseudo for each in outcomes):
        text += " Some results come from a pseudo-belief function."
    return text
