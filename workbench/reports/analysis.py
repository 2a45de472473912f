"""What the descriptions of the analyses share."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from workbench.engine.formatting import format_share, listed
from workbench.engine.network.findings import AnyFinding
from workbench.reports.blocks import Block, Heading, Headline, Paragraph
from workbench.reports.description import Description, ReportContext, opening
from workbench.reports.spans import Span, SpanChart
from workbench.reports.table import SHARE, Column, Kind, ResultTable, Row
from workbench.reports.wording import findings_text

MOST_SHOWN = 15
RANK = Column("Rank", Kind(str, int), "rank")
ERROR = Column("± error", SHARE, "standard_error")


def _signed(value: float) -> str:
    text = f"{value + 0.0:.4g}".replace("e-0", "e-").replace("inf", "∞")
    return "–" if math.isnan(value) else text.replace("-", "−", value < 0)


SIGNED = Kind(_signed)


class _Analysis(Protocol):
    @property
    def findings(self) -> tuple[AnyFinding, ...]: ...
    @property
    def sampled(self) -> bool: ...


_Found = TypeVar("_Found", bound=_Analysis, covariant=True)


@dataclass(frozen=True)
class AnalysisDescription(Description, Generic[_Found]):
    """A plain sentence on the top line, then a chart and the table that people read."""

    found: _Found

    @abstractmethod
    def headline(self) -> Headline:
        """Say what the top line means."""

    def shown(self) -> ResultTable:
        """Return the table for people."""
        return self.for_people(self.table())

    def chart(self, most: int = MOST_SHOWN) -> SpanChart | None:
        """Return the chart of the first rows, if there is one."""
        return None

    def blocks(self) -> Iterator[Block]:
        yield self.headline()
        if (chart := self.chart()) and chart.rows:
            yield chart.figure()
        if (table := self.shown()).rows:
            yield table.first(2 * MOST_SHOWN)

    def notes(self) -> list[str]:
        sampled = "These figures are sampled. A rank marked = is a tie that the draws cannot break."
        return [sampled] if self.found.sampled else []

    def section(self) -> Iterator[Block]:
        yield Heading(self.title())
        yield from self.on_paper()

    def report(self, context: ReportContext) -> Iterator[Block]:
        return report_of(self.title(), self.on_paper(), context)

    def on_paper(self) -> Iterator[Block]:
        """Tell it to a reader who cannot see the findings, or ask how to read the chart."""
        findings, chart = findings_text(self.found.findings), self.chart()
        yield Paragraph(f"Findings: {findings}. {chart.caption if chart else ''}", caption=True)
        yield from self.blocks()
        yield from map(Paragraph, self.notes())

    def json(self) -> dict[str, object]:
        method = "sampled" if self.found.sampled else "exact"
        return {"method": method, "summary": self.headline().text, **super().json()}

    def for_people(self, table: ResultTable) -> ResultTable:
        """Mark the ties in a table that starts with ranks, and drop errors that are all 0."""
        kept = [at for at, c in enumerate(table.columns) if c != ERROR or self.found.sampled]
        marks = rank_texts([row[0] for row in table.rows])
        rows: list[Row] = [
            [mark, *(row[at] for at in kept[1:])]
            for mark, row in zip(marks, table.rows, strict=True)
        ]
        return replace(table, columns=[table.columns[at] for at in kept], rows=rows)


def report_of(title: str, body: Iterable[Block], context: ReportContext) -> Iterator[Block]:
    """Yield a report of its own around an analysis."""
    yield from opening(title, {"Model": context.model_name})
    yield from body
    yield from map(Paragraph, context.notes)
    yield from context.sections()


def rank_texts(ranks: Sequence[object]) -> list[str]:
    """Return `1`, `2=`, `2=`, `4`."""
    counts = Counter(ranks)
    return [f"{rank}{'=' * (counts[rank] > 1)}" for rank in ranks]


def tie_text(names: Sequence[str], ranks: Sequence[int]) -> str:
    """Say, after a sentence, which others share the first rank."""
    others = [name for name, rank in zip(names[1:], ranks[1:], strict=False) if rank == 1]
    return f" It ties with {listed(others)}." if others else ""


def belief_text(bel: float, pl: float) -> str:
    """Show Bel to Pl in a sentence."""
    ends = dict.fromkeys(format_share(end, 3) for end in (bel, pl))
    return ("[{},\N{NBSP}{}]" if len(ends) > 1 else "{}").format(*ends)


def belief_spans(bel: float, pl: float, lane: int = 0, *, second: bool = False) -> list[Span]:
    """Return a belief bar: solid to Bel, and faint to Pl."""
    return [Span(0, bel, lane, second=second), Span(bel, pl, lane, True, second)]
