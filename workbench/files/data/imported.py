"""A table as it was read: the records, and a report on each column."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import DataError
from workbench.engine.network.variable import Scope
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take
from workbench.engine.records.source import Source, SourceColumn
from workbench.files.data.choices import ImportChoices
from workbench.files.data.columns.column import NOT_IN_MODEL, ColumnReport
from workbench.files.data.columns.joint_columns import fitted_joints
from workbench.files.data.text_table import TextTable


@dataclass(frozen=True, eq=False)
class Import:
    """A table as read by some choices, with a report on each column.

    `choices.columns` are under the table's own spellings of their names.
    """

    table: TextTable
    choices: ImportChoices
    reports: tuple[ColumnReport, ...]
    variables: Scope | None
    counts: Floats | None
    unused_choices: tuple[str, ...]

    @cached_property
    def data(self) -> Dataset:
        """The records. Asking for them raises the first problem, if there is one."""
        for report in self.reports:
            if report.problem:
                raise report.problem
        columns = [column for report in self.reports for column in report.columns]
        if not columns:
            raise DataError(self.table.where, self._why_no_column())
        for name, count in Counter(column.variable.name for column in columns).items():
            if count > 1:
                raise DataError(self.table.where, f"{count} columns would be called {name}")
        if self.variables is not None:
            order = {variable.name: at for at, variable in enumerate(self.variables)}
            columns.sort(key=lambda column: order[column.variable.name])
        joints = fitted_joints(self.table, self.reports)
        left_out = tuple(report.name for report in self.reports if report.kind == "left_out")
        data = Dataset(tuple(columns), joints, self.counts, left_out, self._source())
        if self.counts is None or self.counts.all():
            return data
        return take(data, np.flatnonzero(self.counts))

    @property
    def absent(self) -> list[str]:
        """The model's variables that no column holds."""
        read = {column.variable.name for report in self.reports for column in report.columns}
        return [each.name for each in self.variables or () if each.name not in read]

    @property
    def settled_choices(self) -> ImportChoices:
        """The choices with all that was proposed for each column, to read another file alike."""
        choices = self.choices
        for report in self.reports:
            if report.kind != "counts" and report.reason != NOT_IN_MODEL:
                cuts = report.bins.cuts if report.bins else None
                settled = replace(report.choices, kind=report.kind, cuts=cuts)
                choices = choices.with_column(report.name, settled)
        return choices

    def _source(self) -> Source:
        became = {r.name: r.columns[0].variable.name for r in self.reports if len(r.columns) == 1}
        columns = self.table.columns
        written = (SourceColumn(c.name, c.texts, c.codes, became.get(c.name)) for c in columns)
        count = next((report.name for report in self.reports if report.kind == "counts"), None)
        return Source(tuple(written), count=count)

    def _why_no_column(self) -> str:
        first = self.reports[0]
        if self.variables is not None:
            found = ", ".join(self.table.header[:8])
            return f"no column is named after a variable of the model; the columns are {found}"
        why = f"no column is left to read ({first.name}: {first.reason or 'it holds the counts'})"
        return " ".join([f"{why}.", *self.table.notes]) if self.table.notes else why
