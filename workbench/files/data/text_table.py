"""A table as it was written: a header and text cells, with the line of each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import DataError, suggestion
from workbench.engine.network.cells import is_gap
from workbench.engine.records.alignment import in_runs
from workbench.engine.records.dataset import JointColumn
from workbench.engine.records.spelling import match_names
from workbench.files.data.choices import Conventions
from workbench.files.data.numbers import Readings, read_numbers

_FEW_TEXTS = 20
_NUMBER_LIKE = re.compile(r"\W*\d")


def tally(codes: Ints, size: int) -> Ints:
    """Return how often each of `size` codes occurs."""
    if size <= _FEW_TEXTS:
        # Comparing bytes is some 40 times as quick as `bincount`, which widens them first.
        return np.array([np.count_nonzero(codes == code) for code in range(size)], np.intp)
    tallies = np.zeros(size, np.intp)
    for run in in_runs(codes, size):
        tallies += np.bincount(run, minlength=size)
    return tallies


@dataclass(frozen=True, eq=False)
class TextColumn:
    """One column. Row i holds `texts[codes[i]]`, which has no space at either end.

    `declared` are the states that the source lists, and `question` is the text above
    the column in a header of two rows. A column with no header cell is not `named`.
    """

    name: str
    texts: pl.Series
    codes: Ints
    declared: tuple[str, ...] | None = None
    question: str = ""
    named: bool = True

    @cached_property
    def tallies(self) -> Ints:
        """How many rows hold each text."""
        return tally(self.codes, len(self.texts))

    @cached_property
    def readings(self) -> Readings:
        """What each text is worth as a number."""
        return read_numbers(self.texts)

    @cached_property
    def is_plain(self) -> bool:
        """Whether it has a few words that recur, and no number: the usual case, and a quick one."""
        if len(self.texts) > _FEW_TEXTS or any(map(_NUMBER_LIKE.match, self.texts)):
            return False
        pairs = zip(self.texts, self.tallies, strict=True)
        return any(count > 1 and text != "*" and not is_gap(text) for text, count in pairs)

    def cells(self) -> list[str]:
        """Return each row's text."""
        return self.texts.gather(self.codes).to_list()

    def first_row(self, places: Ints) -> int:
        """Return the first row that holds one of the texts at `places`."""
        return int(np.isin(self.codes, places).argmax())


@dataclass(frozen=True, eq=False)
class TextTable:
    """The cells of a source. `notes` say what was left out or taken for granted.

    `decimal` is the decimal mark if the user or the kind of source settles it, and `count` is
    the column in which its format keeps counts. `declares_all` is as in `Sheet`.
    """

    where: str
    columns: tuple[TextColumn, ...]
    lines: Ints
    unit: str = "line"
    notes: tuple[str, ...] = ()
    joints: tuple[JointColumn, ...] = ()
    separator: str = ""
    decimal: str | None = None
    sheets: tuple[str, ...] = ()
    count: str | None = None
    conventions: Conventions = "plain"
    declares_all: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def header(self) -> tuple[str, ...]:
        """The columns' names, which are distinct."""
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> TextColumn:
        """Return the column called `name`, in any letter case."""
        header = self.header
        if found := name if name in header else match_names([name], header).get(name):
            return self.columns[header.index(found)]
        hint = suggestion(name, header) or f"; the columns are {', '.join(header[:12])}"
        raise DataError(self.where, f"there is no column {name!r}{hint}")

    def rows(self) -> Iterator[tuple[str, ...]]:
        """Yield each row's cells."""
        return zip(*(column.cells() for column in self.columns), strict=True)

    def place(self, row: int, name: str = "") -> str:
        """Return where a row, counted from 0, or one of its cells is in the source."""
        return f"{self.where}, {self.unit} {self.lines[row]}" + (f", column {name}" if name else "")

    def refusal(self, column: TextColumn, places: Ints, what: str) -> DataError:
        """Return the error for the first cell that holds one of the texts at `places`."""
        row = column.first_row(places)
        text = column.texts[int(column.codes[row])]
        shown = repr(text[:60]) if text else "a blank"
        return DataError(self.place(row, column.name), f"{shown} {what}")

    def numbers(self, name: str, *, gaps: bool = False) -> Floats:
        """Return a column's numbers, with 25% as 0.25. A gap is NaN if `gaps` are allowed."""
        column = self.column(name)
        values = self.values(column)
        wrong = [
            at
            for at in np.flatnonzero(np.isnan(values))
            if not (gaps and is_gap(column.texts[int(at)]))
        ]
        if wrong:
            raise self.refusal(column, np.array(wrong), "is not a number")
        return np.where(column.texts.str.ends_with("%"), values / 100, values)[column.codes]

    def values(self, column: TextColumn) -> Floats:
        """Return the number in each of a column's texts, or NaN. Doubt is an error."""
        if (mark := self.decimal_mark(column)) is None:
            what = "may have a decimal mark or a thousands mark; name the decimal mark (--decimal)"
            raise self.refusal(column, np.flatnonzero(column.readings.doubtful), what)
        return column.readings.values(mark)

    def likely_values(self, column: TextColumn) -> Floats:
        """Return the `values`, for a proposal or a note. Doubt means a decimal point."""
        return column.readings.values(self.decimal_mark(column) or ".")

    def decimal_mark(self, column: TextColumn) -> str | None:
        """Return the mark by which to read such as `1,250` in a column, if anything shows it."""
        doubtful = np.flatnonzero(column.readings.doubtful)
        if self.decimal or not len(doubtful):
            return self.decimal or "."
        marks = column.readings.marks or self._marks
        if len(marks) == 1:
            return next(iter(marks))
        # Decimal commas go with semicolons, and a point alone is a decimal point elsewhere.
        commas = column.texts.gather(doubtful).str.contains(",").any()
        is_point = self.separator == "," or (self.separator != ";" and not commas)
        return "." if is_point and not marks else None

    @cached_property
    def _marks(self) -> set[str]:
        numeric = (each.readings for each in self.columns if each.readings.numeric.mean() > 0.5)
        return set[str]().union(*(readings.marks for readings in numeric))
