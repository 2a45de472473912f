"""Totals and subtotals, which show by their sums in any language."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.network.cells import is_gap
from workbench.files.data.text_table import TextColumn, TextTable

# A longer table is no table of frequencies, so only its last row may be a total.
_FREQUENCY_ROWS = 20_000
_LABEL_COLUMNS = 4
# 10, 20 and 30 may well be records. A sum is no coincidence once it is this many times the
# numbers' greatest common divisor, or fewer times in a row that lacks a label.
_PARTS, _PARTS_IF_UNLABELLED = 10, 4
_CALLED_TOTAL = re.compile(r"total|\bsum(\b|m[ae])|^all$", re.IGNORECASE)
_CALLED_MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)


def total_rows(table: TextTable, rows: Ints, count: str | None, notes: list[str]) -> Ints:
    """Return those of `rows` that sum others up. There are such only if the last is one."""
    columns = table.columns
    numbers = [c for c in columns if not c.is_plain and c.readings.numeric[c.codes[rows[-1]]]]
    labels = [column for column in columns if column not in numbers][:_LABEL_COLUMNS]
    texts = [column.texts[int(column.codes[rows[-1]])] for column in labels]
    vague = any(re.search(r"[*|{]", text) or is_gap(text) for text in texts if text)
    if len(rows) < 3 or not numbers or not labels or vague:
        return rows[:0]
    numbers = [column for column in numbers if column.name == count] or numbers
    is_mean = any(map(_CALLED_MEAN.fullmatch, texts))
    called = is_mean or any(map(_CALLED_TOTAL.search, texts))
    parts, by_chance = _PARTS_IF_UNLABELLED if "" in texts else _PARTS, False
    worth = {column: table.likely_values(column) for column in numbers}
    for marks in _alike_labelled(labels, rows):
        sums = []
        for column in numbers:
            values = worth[column][column.codes[rows]]
            values[-1] *= np.count_nonzero(~np.isnan(values[:-1])) if is_mean else 1
            values[np.isnan(values)] = 0
            # What is called a total may have been rounded. Shares such as 15, 35, 50 are none.
            is_share = not called and round(values.sum(), 6) in (1, 100)
            if not is_share and _add_up(values, marks, 0.02 if called else 1e-9):
                sums.append(marks.sum() > 2 or _is_no_coincidence(values, parts))
        if sums and (called or (any(sums) and 2 * len(sums) >= len(numbers))):
            return rows[marks]
        by_chance |= len(sums) == len(numbers)
    if by_chance:
        line = table.lines[rows[-1]]
        notes.append(
            f"{table.unit.title()} {line} is read as a record, though it equals a sum of those"
            f" above; --skip {line} leaves it out."
        )
    return rows[:0]


def _alike_labelled(labels: Sequence[TextColumn], rows: Ints) -> Iterator[Bools]:
    """Yield sets of rows that may be the totals: the last, and others that are labelled alike."""
    codes = [column.codes[rows] for column in labels]
    margins = np.zeros(len(rows), np.bool_)
    for column, own in zip(labels, codes, strict=True):
        margins |= (own == own[-1]) & bool(column.texts[int(own[-1])])
    margins[-1] = True
    candidates = [margins]
    if len(rows) <= _FREQUENCY_ROWS:
        for column, own in zip(labels, codes, strict=True):
            for alike in (own == own[-1], own == own[-2], column.tallies[own] == 1):
                candidates += [alike | margins, alike] if alike[-1] else [alike | margins]
    for marks in candidates:
        if not marks[0] and (len(rows) <= _FREQUENCY_ROWS or marks.sum() == 1):
            yield marks


def _add_up(values: Floats, marks: Bools, tolerance: float) -> bool:
    """Whether each marked row sums the run above it, or the last sums all and others share it."""
    running = np.where(marks, 0, values).cumsum()[marks]
    whole, totals = running[-1], values[marks]
    if not whole or np.count_nonzero(values[~marks]) < 2:
        return False
    if math.isclose(totals[-1], whole, rel_tol=tolerance):
        layers = totals.sum() / totals[-1]
        return math.isclose(layers, np.round(layers), rel_tol=tolerance)
    runs = np.diff(running, prepend=0)
    return len(values) > 2 * len(totals) and bool(
        (abs(totals - runs) <= tolerance * abs(runs)).all()
    )


def _is_no_coincidence(values: Floats, parts: int) -> bool:
    """Whether the last value is a usual sample size, or is large beside the common divisor."""
    cents = np.round(values.clip(-1e15, 1e15) * 100).astype(np.int64)
    return values[-1] in (100, 1000) or (
        values[-1] > 1 and cents[-1] >= parts * np.gcd.reduce(cents)
    )
