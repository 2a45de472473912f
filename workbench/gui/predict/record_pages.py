"""The pages that list records: every prediction, and the most surprising."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.prediction.predictions import Prediction
from workbench.engine.prediction.surprises import Surprises
from workbench.engine.records.dataset import Dataset
from workbench.gui.predict.record_list import Enter, RecordList
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.layout import column, holder, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.reports.prediction_tables import belief_table
from workbench.reports.results.predictions import PredictionDescription, SurprisesDescription
from workbench.reports.table import ResultTable

_VIEWS: dict[str, Callable[[Prediction], Ints]] = {
    "All, in order": lambda own: np.arange(len(own)),
    "Least sure first": lambda own: np.argsort(np.nan_to_num(own.betp.max(axis=1)), kind="stable"),
    "Several states kept": lambda own: np.flatnonzero(own.kept.sum(axis=1) > 1),
    "With a remark": lambda own: np.flatnonzero(own.has_remark),
}


class PredictionsPage(Page[Prediction]):
    """Every record's best state, and the selected record's belief in each state."""

    def __init__(self, enter: Enter) -> None:
        self.banner, self.beliefs = Banner(), ResultView("Belief in each state")
        self.view = Choice("Which records", {each: each for each in _VIEWS}, self._list)
        self.records = RecordList("Predictions", enter, self.view)
        self._heading, self._remark = Label(role="heading"), Label(role="warning", wrap=True)
        side = holder(column(self._heading, self._remark, self.beliefs))
        self.splitter = split(self.records, side, sizes=(860, 360))
        self._heading.setMinimumHeight(self.records.button.sizeHint().height())
        super().__init__("Predicting", holder(column(self.banner, self.splitter, stretch=(0, 1))))
        self.records.chosen.connect(self._show_record)

    def fill(self, result: Prediction) -> None:
        headline = PredictionDescription(result).headline()
        self.banner.say(" ".join([f"{headline.text}.", *result.notes]), headline.tone)
        self.records.clear()
        self._list(self.view.currentText())

    def _list(self, view: str) -> None:
        if self.result is not None:
            for each in (self._heading, self._remark):
                each.clear()
            self.beliefs.show_table(ResultTable())
            self.records.show_predictions(self.result, partial(_VIEWS[view], self.result))

    def _show_record(self, row: int) -> None:
        if self.result is not None:
            self._heading.setText(f"Row {row + 1:,}")
            self._remark.setText(self.result.remark(row))
            self._remark.setVisible(bool(self._remark.text()))
            self.beliefs.show_table(belief_table(self.result, row))


class SurprisesPage(Page[Surprises]):
    """The records that the model expects least. Entering one shows its oddest variable."""

    def __init__(self, enter: Callable[[Dataset, int, str], object]) -> None:
        self.banner, self._enter = Banner(), enter
        self.records = RecordList("Surprising records", self._enter_row)
        super().__init__("Looking for surprises", holder(column(self.banner, self.records)))

    def fill(self, result: Surprises) -> None:
        description = SurprisesDescription(result)
        headline, rows = description.headline(), np.array([each.row for each in result], np.intp)
        self.banner.say(" ".join([headline.text, *description.notes()]), headline.tone)
        caption = "Each with the cell that is most at odds with its other cells"
        self.records.show_records(caption, description.table(), result.cases.original, rows)

    def _enter_row(self, data: Dataset, row: int) -> None:
        blamed = (each.variable for each in self.result or () if each.row == row)
        self._enter(data, row, next(blamed, None) or "")
