"""The import summary in words, the same in the window and the terminal."""

import re
from collections.abc import Iterable
from itertools import islice

from workbench.engine.formatting import counted, listed
from workbench.engine.network.binning import format_cut
from workbench.files.data.choices import spell_lines
from workbench.files.data.columns.column import NOT_IN_MODEL, ColumnReport
from workbench.files.data.hints import hints
from workbench.files.data.imported import Import

_COUNT_NAME = re.compile(r"counts?|freq(uency)?|weights?|n|numcases|#", re.IGNORECASE)

_NAMES_SHOWN = 10


def read_as(report: ColumnReport) -> str:
    """Return a few words on what a column became."""
    if report.problem:
        return "cannot be read"
    if report.kind in ("left_out", "counts"):
        return report.kind.replace("_", " ")
    if len(report.columns) > 1:
        return f"{len(report.columns)} yes/no variables"
    return counted(report.columns[0].variable.size, "bin" if report.bins else "state")


def details(report: ColumnReport) -> str:
    """Return a column's states, cut points and merges, or why it has none."""
    if report.problem:
        return report.problem.what
    if not report.columns:
        return report.reason
    if report.bins:
        return f"cut at {_first_of(map(format_cut, report.bins.cuts))}"
    names = [column.variable.name for column in report.columns]
    states = _first_of(names if len(names) > 1 else report.columns[0].variable.states)
    return "; ".join([states, *_merges(report)])


def gap_count(imported: Import) -> int:
    """Return the number of cells that are gaps."""
    return sum(report.gaps for report in imported.reports)


def gap_notes(imported: Import, option: str) -> list[str]:
    """Say how many gaps were read in each way. `option` is what makes them unknown."""
    unknown = sum(report.gaps for report in imported.reports if report.gaps_read_as == "unknown")
    readings = {
        f"not recorded; {option} reads gaps as unknown": gap_count(imported) - unknown,
        "unknown": unknown,
    }
    return [f"{counted(gaps, 'gap')} read as {how}." for how, gaps in readings.items() if gaps]


def notes(imported: Import) -> list[str]:
    """Return what a user should know of how the columns were read, but for the gaps."""
    said = list(imported.table.notes)
    if imported.absent:
        said.append(f"No column for the model's {listed(imported.absent)}.")
    for sentence, items in _changes(imported).items():
        said += [sentence.format(_all_of(items))] if items else []
    if imported.unused_choices:
        said.append(f"No column for the saved choices on {listed(imported.unused_choices)}.")
    return said + hints(imported) + _count_notes(imported)


def _changes(imported: Import) -> dict[str, list[str]]:
    """Return a sentence for each way in which columns are changed, with those columns."""
    reports, chosen = imported.reports, imported.choices.column
    left_out = [r for r in reports if r.kind == "left_out"]
    stars = [r for r in reports if r.stars and not chosen(r.name).states]
    starred = counted(sum(r.stars for r in stars), "cell")
    return {
        "Not in the model, and left out: {}.": [
            r.name for r in left_out if r.reason == NOT_IN_MODEL
        ],
        "Left out as chosen: {}.": [r.name for r in left_out if chosen(r.name).kind == "left_out"],
        "Left out: {}. `workbench data --as-states COLUMN` or `--cuts` keeps one.": [
            f"{r.name} ({r.reason}{_span(imported, r, ': ')})"
            for r in left_out
            if r.reason != NOT_IN_MODEL and chosen(r.name).kind != "left_out"
        ],
        "Numbers are put in bins: {}. `workbench data --as-states COLUMN` keeps each value,"
        " and `--cuts` sets the bins.": [
            f"{r.name} ({_span(imported, r)})" for r in reports if r.bins
        ],
        "Spellings are merged: {}.": [f"{m} in {r.name}" for r in reports for m in _merges(r)],
        "Answers are put in the order of their scale: {}.": [
            r.name for r in reports if r.choices.order != chosen(r.name).order
        ],
        "Read as gaps: {}. `workbench data --map COLUMN NA NA` makes such a text a state.": [
            f"{text} in {r.name} ({counted(rows, 'row')})"
            for r in reports
            for text, rows in r.gap_spellings.items()
            if text[:1].isalpha()
            and r.choices.gaps != "not_applicable"
            and not _holds_numbers(imported, r)
        ],
        f"* is read as unknown in {starred} of {{}}. If it marks what was not recorded,"
        " `workbench data --map COLUMN '*' '?'` says so.": [r.name for r in stars],
    }


def _count_notes(imported: Import) -> list[str]:
    table, count = imported.table, imported.choices.count
    if imported.counts is None:
        names = (r.name for r in imported.reports if r.columns and _COUNT_NAME.fullmatch(r.name))
        return [
            f"{name} is read as a variable; if it counts records, name it as the counts."
            for name in names
            if table.column(name).readings.numeric.all()
        ]
    said = [f"{count} is read as the counts of records."] if count == table.count else []
    if zeros := table.lines[imported.counts == 0].tolist():
        said.append(f"Left out for a count of 0: {table.unit} {spell_lines(zeros, 8)}.")
    return said


def _holds_numbers(imported: Import, report: ColumnReport) -> bool:
    column = imported.table.column(report.name)
    return not column.is_plain and bool(column.readings.numeric.any())


def _span(imported: Import, report: ColumnReport, before: str = "") -> str:
    """Return the least and the greatest of a column's numbers, if most of its texts are such."""
    column = imported.table.column(report.name)
    values = imported.table.likely_values(column)[column.readings.numeric]
    if 2 * len(values) <= len(column.texts):
        return "" if before else "ranges"
    return f"{before}{values.min():.12g} to {values.max():.12g}"


def _all_of(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def undecided(imported: Import) -> list[str]:
    """Return the columns with several answers in a cell, whose meaning nobody has chosen."""
    asked = (report.name for report in imported.reports if report.several)
    return [name for name in asked if imported.choices.column(name).several is None]


def _first_of(names: Iterable[str]) -> str:
    shown = list(islice(names, _NAMES_SHOWN + 1))
    return ", ".join(shown[:_NAMES_SHOWN] + ["…"] * (len(shown) > _NAMES_SHOWN))


def _merges(report: ColumnReport) -> list[str]:
    return [f"{' and '.join(others)} → {state}" for state, others in report.merges.items()]
