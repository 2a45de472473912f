"""A chart of labelled horizontal spans, which the window paints and a report draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from workbench.engine.formatting import shortened
from workbench.reports import palette
from workbench.reports.blocks import Figure
from workbench.reports.figures import chart

if TYPE_CHECKING:
    import matplotlib.figure

FAINT = 0.35
_LONGEST_LABEL = 60


class Span(NamedTuple):
    """A bar in one of a row's lanes. The `second` colour is for what goes the other way."""

    start: float
    end: float
    lane: int = 0
    faint: bool = False
    second: bool = False


class SpanRow(NamedTuple):
    """A row, with the `figure` that is written beside it."""

    label: str
    spans: Sequence[Span]
    figure: str = ""


@dataclass(frozen=True, slots=True)
class SpanChart:
    """Rows on one axis, with a line at each of `marks`. The `caption` says how to read them."""

    caption: str
    rows: Sequence[SpanRow]
    marks: Sequence[float] = ()

    @property
    def lanes(self) -> int:
        """The number of bars that share a row's height."""
        return 1 + max((span.lane for row in self.rows for span in row.spans), default=0)

    @property
    def extent(self) -> tuple[float, float]:
        """The ends of the axis."""
        ends = [*self.marks, *(end for row in self.rows for s in row.spans for end in s[:2])]
        low, high = min(ends, default=0.0), max(ends, default=1.0)
        return (low, high) if high > low else (min(low, 0.0), max(high, 1.0))

    def figure(self) -> Figure:
        """Return the chart as a block."""
        return chart(self.caption, self._draw)

    def _draw(self, figure: matplotlib.figure.Figure) -> None:
        axes, height = figure.add_subplot(), 0.7 / self.lanes
        for at, row in enumerate(self.rows):
            for span in row.spans:
                axes.barh(
                    at - 0.35 + height * (span.lane + 0.5),
                    span.end - span.start,
                    height * 0.9,
                    span.start,
                    color=palette.DATA if span.second else palette.MODEL,
                    alpha=FAINT if span.faint else 1,
                )
        for mark in self.marks:
            axes.axvline(mark, color=palette.INK, linewidth=0.8)
        labels = [shortened(row.label, _LONGEST_LABEL) for row in self.rows]
        axes.set_yticks(range(len(labels)), labels)
        axes.invert_yaxis()
