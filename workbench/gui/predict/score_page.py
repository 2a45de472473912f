"""Scores of one model or several: measures, the confusion matrix, curves, and a cell's records."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget

from workbench.engine.prediction.contest import Contest
from workbench.engine.prediction.scores import Score
from workbench.gui.predict.matrix import Matrix, cell_title
from workbench.gui.predict.record_list import Enter, RecordList
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.layout import column, holder, row, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import ElidedLabel, Label
from workbench.reports.blocks import Headline
from workbench.reports.prediction_figures import draw_curves, usual_state
from workbench.reports.results.predictions import ContestDescription
from workbench.reports.table import ResultTable

_CURVES, _RECORDS = range(2)
_MOST_ROWS = 5


class Scores(NamedTuple):
    """A contest, with what the page says of it."""

    contest: Contest
    headline: Headline
    notes: list[str]
    measures: ResultTable


def scores_of(contest: Contest) -> Scores:
    """Work out the measures. This reads every record, and so is the work of a job."""
    told = ContestDescription(contest)
    return Scores(contest, told.headline(), list(told.notes()), told.table())


class ScorePage(Page[Scores]):
    """The matrix and the records are those of the model that is selected among the measures."""

    def __init__(self, label: str, enter: Enter, banner: Banner) -> None:
        self.banner, self.measures, self.matrix = banner, ResultView("Measures"), Matrix()
        self.records = RecordList("Records of the cell", enter)
        self.figure = FigureView("ROC and calibration curves")
        self.state = Choice[str]("State of the ROC curve", {}, self._show_curves)
        self._caption, self._shown = ElidedLabel(role="muted"), ""
        self.side = QTabWidget(documentMode=True)
        choosing = row(Label("ROC of", "muted"), self.state, None)
        self.side.addTab(holder(column(choosing, self.figure, margin=4)), "Curves")
        self.side.addTab(holder(column(self.records, margin=4)), "Records of the cell")
        self.splitter = split(holder(column(self._caption, self.matrix, gap=4)), self.side)
        layout = column(self.banner, self.measures, self.splitter, None, stretch=(0, 0, 1000))
        super().__init__(label, holder(layout))
        self.measures.row_selected.connect(self._select)
        self.matrix.cell_chosen.connect(self._choose_cell)

    @property
    def score(self) -> Score | None:
        """The selected model's score."""
        return self.result.contest.get(self._shown) if self.result else None

    def fill(self, result: Scores) -> None:
        contest, headline, notes, table = result
        self.banner.say(" ".join([headline.text.rstrip(".") + ".", *notes]), headline.tone)
        self.records.clear()
        self.measures.show_table(table)
        line = self.measures.verticalHeader().defaultSectionSize()
        headings = self.measures.horizontalHeader().sizeHint().height()
        self.measures.setFixedHeight(headings + line * min(len(table.rows), _MOST_ROWS) + 4)
        leader = contest[contest.best]
        self.splitter.setVisible(leader.prediction is not None)
        self.measures.selectRow(list(contest).index(contest.best))
        if leader.prediction is not None:
            self.state.offer({state: state for state in leader.prediction.states})
            self._show_curves(usual_state(leader.performance))
            self.side.setCurrentIndex(_CURVES)
            self._share_width()

    def _share_width(self) -> None:
        matrix, whole = self.matrix, self.width()
        wanted = (
            matrix.horizontalHeader().length() + matrix.verticalHeader().sizeHint().width() + 24
        )
        left = min(max(wanted, whole // 3), whole * 3 // 5)
        self.splitter.setSizes([left, whole - left])

    def _select(self, at: int) -> None:
        if not self.result or at >= len(self.result.contest):
            return
        self._shown = list(self.result.contest)[at]
        if (score := self.result.contest[self._shown]).prediction is None:
            return
        own = score.performance
        self._caption.setText(
            f"{self._shown}: true ↓ (and share right), predicted →. Click a cell."
        )
        self.matrix.show_counts(own)
        wrong = own.counts.copy()
        wrong[:, :-1][own.truth.members_of_sets] = 0
        self._list(*divmod(int(wrong.argmax()), wrong.shape[1]))

    def _choose_cell(self, true: int, best: int) -> None:
        self._list(true, best)
        self.side.setCurrentIndex(_RECORDS)
        if self.score and self.score.prediction and true < len(self.score.prediction.states):
            self._show_curves(self.score.prediction.states[true])

    def _list(self, true: int, best: int) -> None:
        if (score := self.score) and score.prediction:
            own = score.performance
            pick = partial(own.rows_in, true, best)
            self.records.show_predictions(score.prediction, pick, cell_title(own, true, best))

    def _show_curves(self, state: str) -> None:
        if self.result:
            self.state.show_value(state)
            performances = ContestDescription(self.result.contest).performances()
            self.figure.show_figure(partial(draw_curves, performances, state))
