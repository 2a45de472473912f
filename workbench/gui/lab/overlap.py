"""Sensors on overlapping frames."""

from dataclasses import dataclass
from functools import partial

from workbench.engine.applications.overlapping import fusion_of
from workbench.engine.beliefs.source_table import SourceSheet
from workbench.engine.progress import Progress
from workbench.gui.lab.panel import EXAMPLES, Outcome, Results, show_evenly
from workbench.gui.lab.sheet_panel import SheetPanel
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.layout import Card, column
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.reports.lab.application_tables import fusion_summary, fusion_table

_HINT = (
    "A sensor knows the states of the sets that it has a number for, even 0. "
    "What is left goes to its own frame, *."
)


@dataclass(frozen=True, eq=False)
class _Answer(Outcome):
    summary: str


class OverlapPanel(SheetPanel[_Answer]):
    """Opens on the paper's table 5."""

    def __init__(self) -> None:
        super().__init__("Sensors", EXAMPLES / "sensors.csv", _HINT)
        self.table, self.figure = ResultView("Fused masses"), FigureView("Fused belief")
        self.summary = Label(role="muted", wrap=True)
        masses = Card("Fused masses", self.summary, self.table)
        cards = column(Card("", self.figure), masses, stretch=(4, 5))
        self.lay_out(self.editor, Results("Fusing", cards, self._show), 310)

    def compute(self) -> None:
        if (sheet := self.editor.sheet).columns:
            self.results.request(sheet, partial(_answer, sheet))

    def _show(self, answer: _Answer) -> None:
        self.summary.setText(answer.summary)
        show_evenly(self.table, answer.listing, self.results)
        self.figure.show_figure(answer.draw)


def _answer(sheet: SourceSheet, progress: Progress) -> _Answer:
    from workbench.reports.lab.source_figures import draw_fusion

    sensors = sheet.sources(own_frames=True)
    fusion = fusion_of(sensors.values(), progress=progress)
    draw = partial(draw_fusion, sensors, fusion)
    return _Answer(fusion_table(sensors, fusion), draw, fusion_summary(fusion))
