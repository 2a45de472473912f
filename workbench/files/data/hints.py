"""Choices that the user has yet to make, where the cells suggest one."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

import numpy as np

from workbench.engine.formatting import listed
from workbench.engine.network.spelling import Spellings
from workbench.engine.records.dataset import GAP, Column
from workbench.files.data.columns.column import ColumnReport
from workbench.files.data.imported import Import

_OTHER_SEPARATORS = (";", ",", "/", "+")
_GAP_LIKE = ("null", "nan", "na", "<na>", "n.a.", "\\n")
_TICKS = ("x", "X", "✓", "✔", "1")
# A filter question has few answers and comes shortly before the one that it skips.
_MOST_ANSWERS, _NEAR_COLUMNS, _FEWEST_ROWS, _MOST_ROWS = 7, 8, 10, 5000


def hints(imported: Import) -> list[str]:
    """Return sentences on the columns that may mean something other than what was read."""
    said, near = defaultdict[str, list[str]](list), deque[Column](maxlen=_NEAR_COLUMNS)
    for report in imported.reports if imported.variables is None else ():
        own = [*_stray_codes(imported, report)] if report.bins else []
        if len(report.columns) == 1:
            declared = report.choices.states or imported.table.column(report.name).declared
            own += () if report.bins or declared else _odd_states(report)
            if report.gaps >= _FEWEST_ROWS and not report.choices.gaps:
                own += _skips(report.columns[0], near)
        for hint in own:
            said[hint].append(report.name)
        near += [each for each in report.columns if each.variable.size <= _MOST_ANSWERS]
    return [f"In {listed(names)}, {hint}." for hint, names in said.items()]


def _odd_states(report: ColumnReport) -> Iterator[str]:
    states = report.columns[0].variable.states
    folded, known = Counter(state.casefold() for state in states), Spellings(states)
    if twins := [state for state in states if folded[state.casefold()] > 1]:
        yield f"{', '.join(twins[:6])} differ only in case, and are kept apart"
    if blanks := [state for state in states if state.lower() in _GAP_LIKE]:
        yield f"{blanks[0]!r} is a state; if it means a gap, let it stand for “?”"
    if len(states) == 1 and states[0] in _TICKS and report.gaps:
        yield (
            f"every cell is {states[0]} or a gap; for a ticked box,"
            " `workbench data --skip none --map COLUMN '' no` reads blanks as no"
        )
    if lists := [s for s in states if s[0] == "[" and known.find(s[1:].split(",")[0])]:
        yield f"{lists[0]!r} is one state; a set is written a|b or {{a, b}}"
    for mark in _OTHER_SEPARATORS:
        if lists := [s for s in states if mark in s and all(map(known.find, s.split(mark)))]:
            yield f"{lists[0]!r} is one state; for a set, choose the separator {mark!r}"


def _stray_codes(imported: Import, report: ColumnReport) -> Iterator[str]:
    """Point out a number such as 99 or -9 that lies far from all the others."""
    column = imported.table.column(report.name)
    values = imported.table.likely_values(column)[column.readings.numeric]
    for end in (values.min(), values.max()) if len(values) else ():
        text, rest = f"{end:g}", values[values != end]
        is_code = not text.strip("-9") and text not in report.choices.answers and len(rest)
        if is_code and np.abs(rest - end).min() > np.ptp(rest):
            yield (
                f"{text} lies far from the other numbers; if it means no answer,"
                f" `workbench data --map COLUMN {text} '?'` makes it a gap"
            )


def _skips(column: Column, near: deque[Column]) -> Iterator[str]:
    """Point out gaps that follow from some answers to an earlier question."""
    if GAP not in column.sets:
        return
    gaps = column.codes[:_MOST_ROWS] == column.sets.index(GAP)
    for other in reversed(near):
        codes, size = other.codes[:_MOST_ROWS], len(other.sets)
        answered = np.array([mask.bit_count() == 1 for mask in other.sets])
        rows, blank = np.bincount(codes, minlength=size), np.bincount(codes[gaps], minlength=size)
        leading = answered & (blank == rows) & (rows > 0)
        skipped, asked = blank[leading].sum(), answered & ~leading
        if skipped >= _FEWEST_ROWS and 4 * blank[asked].sum() < min(rows[asked].sum(), 2 * skipped):
            states = other.variable.states
            names = [states[other.sets[at].bit_length() - 1] for at in np.flatnonzero(leading)]
            yield (
                f"there is a gap wherever {other.variable.name} is {listed(names)}; if it was not"
                " asked there, `workbench data --not-applicable COLUMN` makes the gaps a state"
            )
            # The same answer often skips the next question too.
            near.remove(other)
            near.append(other)
            return
