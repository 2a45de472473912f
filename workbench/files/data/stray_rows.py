"""Rows below the header that are no records: empty ones, repeated headers, totals, footnotes."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from workbench.engine.arrays import Ints
from workbench.files.data.text_table import TextColumn, TextTable

_FOOTER_ROWS = 10
_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(#|(sources?|notes?)\s*:|(generated|exported) )", re.IGNORECASE)


def stray_rows(table: TextTable) -> tuple[Ints, list[str]]:
    """Return the rows to leave out, and a note on those that hold any text."""
    if not len(table):
        return np.empty(0, np.intp), []
    empty = _rows_where(table, lambda column: column.texts == "")
    headers: Ints = np.empty(0, np.intp)
    if len(table.columns) > 1:
        headers = _rows_where(table, lambda c: c.texts == (c.name if c.named else ""))
        # Where every name is a common answer in its own column, such a row is a record.
        if all(
            c.tallies[c.codes[row]] > len(headers) for row in headers[:1] for c in table.columns
        ):
            headers = headers[:0]
    footer = _footer(table, set(empty[-100 * _FOOTER_ROWS :].tolist()))
    notes = [f"The header recurs in {table.unit} {table.lines[row]}." for row in headers[:1]]
    notes += [
        f"The text from {table.unit} {table.lines[row]} on is left out as a total or a footnote."
        for row in footer[:1]
    ]
    return np.concatenate([empty, headers, np.array(footer, np.intp)]), notes


def _rows_where(table: TextTable, test: Callable[[TextColumn], pl.Series]) -> Ints:
    rows: Ints | None = None
    for column in table.columns:
        passes = test(column).to_numpy()
        if not passes.any():
            return np.empty(0, np.intp)
        rows = np.flatnonzero(passes[column.codes]) if rows is None else rows
        rows = rows[passes[column.codes[rows]]]
    return np.empty(0, np.intp) if rows is None else rows


def _footer(table: TextTable, empty: set[int]) -> list[int]:
    """Return the last rows, if they are remarks: each starts with a text that no other has."""
    remarks: list[int] = []
    start = len(table)
    last = (row for row in reversed(range(1, len(table))) if row not in empty)
    for row, _ in zip(last, range(_FOOTER_ROWS), strict=False):
        filled = [(c, text) for c in table.columns if (text := c.texts[int(c.codes[row])])]
        column, text = filled[0]
        lone = len(filled) == 1 and len(table.columns) > 1
        total = _TOTAL.fullmatch(text) and all(
            c.readings.numeric[c.codes[row]] for c, _ in filled[1:]
        )
        if column.tallies[column.codes[row]] > 1 or not (lone or total):
            break
        remarks.append(row)
        set_off = row - 1 in empty or table.lines[row] > table.lines[row - 1] + 1
        if total or _FOOTNOTE.match(text) or (set_off and " " in text):
            start = row
    return sorted(row for row in remarks if row >= start)
