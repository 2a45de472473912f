"""Tables with a row for each record. Rows are made when read, so their number does not matter."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, overload

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.progress import Progress, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.source import SourceColumn
from workbench.reports.marginals import set_cell
from workbench.reports.table import COUNT, RECORDS, Cell, Column, Kind, ResultTable, Row

_FEW_ROWS, _MANY_ROWS = 64, 4096


class Field(NamedTuple):
    """A column, and the function that gives its cells in some rows of the data."""

    column: Column
    cells: Callable[[Ints], Sequence[Cell]]


class _Rows(Sequence[Row]):
    def __init__(self, fields: Sequence[Field], rows: Ints, progress: Progress) -> None:
        self._fields, self._rows, self._progress = fields, rows, progress
        self._kept: tuple[int, Sequence[Row]] = -1, ()

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Row: ...

    @overload
    def __getitem__(self, at: slice) -> Sequence[Row]: ...

    def __getitem__(self, at: int | slice) -> Row | Sequence[Row]:
        if isinstance(at, slice):
            return list(zip(*(each.cells(self._rows[at]) for each in self._fields), strict=True))
        block, within = divmod(range(len(self))[at], _FEW_ROWS)
        if (kept := self._kept)[0] != block:
            self._kept = kept = block, self[block * _FEW_ROWS : (block + 1) * _FEW_ROWS]
        return kept[1][within]

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, len(self), _MANY_ROWS):
            self._progress(start / len(self), "Writing")
            yield from self[start : start + _MANY_ROWS]


def table_of(fields: Sequence[Field], rows: Ints, progress: Progress = silent) -> ResultTable:
    """Return the table of some rows of the data. Reading it through reports `progress`."""
    return ResultTable([each.column for each in fields], _Rows(fields, rows, progress))


def numbers(heading: str, kind: Kind, key: str, values: Floats | Ints) -> Field:
    """Return the field of a number for each row, where NaN is an empty cell."""

    def cells(rows: Ints) -> list[Cell]:
        return [value if value == value else None for value in values[rows].tolist()]

    return Field(Column(heading, kind, key), cells)


def row_numbers(data: Dataset) -> list[Field]:
    """Return each row's number from 1, and its count if rows have counts."""
    fields = [Field(Column("Row", COUNT, "row"), lambda rows: (rows + 1).tolist())]
    if data.counts is not None:
        fields.append(numbers("Records", RECORDS, "records", data.counts))
    return fields


def written_columns(data: Dataset) -> list[SourceColumn]:
    """Return the columns as they were written, or else as people would type them."""
    if data.source:
        return data.source.own_columns()
    return [
        SourceColumn(name, [c.variable.text(m) if m else "" for m in c.sets], c.codes, name)
        for name, c in zip(data.by_name, data.columns, strict=True)
    ]


def written(column: SourceColumn) -> Field:
    """Return the field of an original column."""
    return Field(Column(column.name), partial(_texts, column))


def shown(data: Dataset, column: SourceColumn) -> Field:
    """Return the same for people, who read “unknown” where `*` stood for all the states."""
    if column.variable is None or column.variable not in data.by_name:
        return written(column)
    read = data.column(column.variable)
    whole = read.variable.whole
    unknown = set_cell(whole, read.variable.states)

    def cells(rows: Ints) -> list[str]:
        pairs = zip(_texts(column, rows), read.codes[rows].tolist(), strict=True)
        return [
            unknown if text == unknown and read.sets[at] == whole else text for text, at in pairs
        ]

    return Field(Column(column.name), cells)


def records_table(data: Dataset, progress: Progress = silent) -> ResultTable:
    """Return the records as they were written, with the columns that the import left out."""
    fields = [*map(written, written_columns(data))]
    counts = [] if data.source else row_numbers(data)[1:]
    return table_of([*fields, *counts], np.arange(len(data)), progress)


def identifiers(data: Dataset) -> list[Field]:
    """Return the column that is likeliest to name the records, if one was left out."""
    unused = [each for each in written_columns(data) if each.name in data.left_out]
    return [written(each) for each in unused if len(each.texts) > len(data) / 2][:1]


def _texts(column: SourceColumn, rows: Ints) -> list[str]:
    codes = column.codes[rows].tolist()
    texts = {code: column.texts[code] for code in set(codes)}
    return [texts[code] for code in codes]
