"""Tables for the drawn arcs, with the records behind each row."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.formatting import counted
from workbench.engine.network import edits
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset
from workbench.gui.learn.fit_form import FitRequest
from workbench.gui.widgets.layout import Card, button, column, holder, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.table import ResultView
from workbench.reports.learning_tables import support_table
from workbench.reports.marginals import set_cell
from workbench.reports.record_tables import Field, numbers, table_of
from workbench.reports.table import RECORDS, SHARE, TEXT, Column, ResultTable

_MOST_SETS = 64


class Fitted(NamedTuple):
    """The fitted network, what to know of it, and a line on each table."""

    network: Network
    notes: list[str]
    summary: ResultTable


def without_relations(network: Network) -> Network:
    """Return the network that is fitted: the records already hold what its relations say."""
    return edits.remove_relations(network, [each.name for each in network.relations])


def fitted(network: Network, data: Dataset, request: FitRequest, progress: Progress) -> Fitted:
    """Fit the tables. This is the work of a job."""
    from workbench.engine.learning.misfit import fit_notes, update_notes
    from workbench.engine.learning.parameters.fitting import fit

    options, part = asdict(request.options), portion(progress, 0, 0.7)
    result = fit(without_relations(network), data, **options, update=request.update, progress=part)
    notes = fit_notes(result, data, portion(progress, 0.7, 1))
    notes += update_notes(network, result) if request.update else []
    if network.relations:
        relations = counted(len(network.relations), "relation")
        notes.append(
            f"Using these tables removes {relations}, which would count the evidence twice."
        )
    return Fitted(result, notes, support_table(result))


def _rows_table(table: Table) -> ResultTable:
    """Return a table's rows, each spelled out only when it comes into view."""
    assert table.support is not None

    def cases(at: int, rows: Ints) -> list[str]:
        return [set_cell(table.given(row)[at], table.parents[at].states) for row in rows.tolist()]

    fields = [Field(Column(p.name), partial(cases, at)) for at, p in enumerate(table.parents)]
    fields.append(numbers("Records", RECORDS, "", table.support))
    for at, mask in enumerate(table.sets[:_MOST_SETS]):
        heading = TEXT.text(set_cell(mask, table.variable.states))
        fields.append(numbers(heading, SHARE, "", table.masses[:, at]))
    return table_of(fields, np.arange(table.row_count))


class FitPage(Page[Fitted]):
    """A line for each table, and the rows of the selected one."""

    def __init__(self, use: Callable[[], object]) -> None:
        self.banner = Banner()
        self.tables, self.rows = ResultView("Fitted tables"), ResultView("Rows")
        self._rows_card, tables_card = Card("Rows", self.rows), Card("Fitted tables", self.tables)
        tip = "Replace the model's tables by these. Undo brings the old ones back"
        tables_card.header.addWidget(button("Use these tables", use, primary=True, tip=tip))
        self.splitter = split(tables_card, self._rows_card, sizes=(5500, 4500))
        layout = column(self.banner, self.splitter, stretch=(0, 1))
        super().__init__("Fitting tables", holder(layout))
        self.tables.row_selected.connect(self._show_rows)

    def fill(self, result: Fitted) -> None:
        chosen = min(max(self.tables.currentIndex().row(), 0), len(result.summary.rows) - 1)
        self.banner.say(" ".join(result.notes), "warning")
        self.tables.show_table(result.summary, stretch=1)
        self.tables.selectRow(chosen)

    def _show_rows(self, at: int) -> None:
        if self.result:
            table = [each for each in self.result.network.tables if not each.gate][at]
            self._rows_card.heading.setText(f"Rows of {table.variable.name}")
            self.rows.show_table(_rows_table(table), stretch=-1)
