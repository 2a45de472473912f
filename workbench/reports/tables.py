"""Results as tables of text, the same in the window, the terminal and reports."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from workbench.engine.formatting import format_count, format_p_value, format_share, percent
from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.estimates import MEASURES, Estimate, Measures, SetComparison
from workbench.engine.validation.explanation import Explanation, Outcome, change
from workbench.engine.validation.sweep import Sweep

NO_FINDING, AS_IT_STANDS = "(no finding)", "(as it stands)"
SET_HEADERS = ("Set", "From", *MEASURES)


@dataclass(frozen=True, slots=True)
class TextTable:
    """Cells to show. `numeric` lists the columns to align right; a verdict stays a `Verdict`."""

    headers: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    numeric: range = range(0)

    def groups(self) -> list[list[tuple[str, ...]]]:
        """Return each row with those that continue it, whose first cells are empty."""
        groups: list[list[tuple[str, ...]]] = []
        for row in self.rows:
            if row[0]:
                groups.append([])
            groups[-1].append(row)
        return groups


def variables_table(comparison: Comparison) -> TextTable:
    """Return a line for each variable, worst first."""
    rows = [
        (
            each.name,
            each.verdict,
            format_share(each.distance),
            format_p_value(each.adjusted_p_value),
            format_count(each.data.records),
        )
        for each in comparison.variables.values()
    ]
    headers = ("Variable", "Verdict", "Distance", "Corrected p", "Records")
    return TextTable(headers, rows, range(2, 5))


def sets_table(sets: Sequence[SetComparison]) -> TextTable:
    """Return the model's line and the data's for each set, with confidence intervals."""
    rows: list[tuple[str, ...]] = []
    for each in sets:
        for name, side, measures in _sides(each):
            rows.append((name, side, *_cells(each, measures, _with_interval)))
    return TextTable(SET_HEADERS, rows)


def narrow_lines(variable: VariableComparison) -> Iterator[tuple[tuple[str, ...], Measures | None]]:
    """Yield the lines of `sets_table` with the intervals on lines of their own, for a screen.

    A line of values comes with the measures that it shows.
    """
    level = f"{percent(1 - variable.alpha)} CI"
    for each in variable.sets:
        for name, side, measures in _sides(each):
            values = _cells(each, measures, lambda one: format_share(one.value))
            yield (name, side, *values), measures
            if measures.m.low < measures.m.high:
                yield ("", level, *_cells(each, measures, _interval)), None


def sweep_table(sweep: Sweep, most: int | None = None) -> TextTable:
    """Return a line for each finding, worst first."""
    rows = [
        (
            str(trial.finding or NO_FINDING),
            trial.worst.name,
            trial.worst.verdict,
            format_share(trial.worst.distance),
            format_p_value(trial.worst.adjusted_p_value),
            format_count(trial.worst.data.records),
        )
        for trial in sweep.trials[:most]
    ]
    headers = ("Finding", "Worst variable", "Verdict", "Distance", "Corrected p", "Records")
    return TextTable(headers, rows, range(3, 6))


def influences_table(explanation: Explanation, most: int | None = None) -> TextTable:
    """Return the results as they stand, then a line for each source with that one weakened."""
    shown = (*(("Bel", "Pl") if explanation.statement else ()), "Conflict")
    shown = shown if explanation.findings else shown[:-1]
    rows = [(AS_IT_STANDS, "", *_changes(explanation.outcome, explanation.outcome, shown))]
    rows += [
        (each.name, each.kind, *_changes(explanation.outcome, each.outcome, shown))
        for each in explanation.influences[:most]
    ]
    headers = ("Source", "Kind", *(text for name in shown for text in (name, "Change")))
    return TextTable(headers, rows, range(2, len(headers)))


def _sides(each: SetComparison) -> list[tuple[str, str, Measures]]:
    name = f"{each.text} (anything)" if each.is_whole_frame and each.text == "*" else each.text
    return [(name, "model", each.model), ("", "data", each.data)]


def _cells(each: SetComparison, measures: Measures, show: Callable[[Estimate], str]) -> list[str]:
    """Show each measure. The whole frame's Bel, Pl and BetP are always 1, and say nothing."""
    return [show(measures.m), "", "", ""] if each.is_whole_frame else list(map(show, measures))


def _with_interval(estimate: Estimate) -> str:
    value, low, high = map(format_share, estimate)
    return value if estimate.low == estimate.high else f"{value} ({low}–{high})"


def _interval(estimate: Estimate) -> str:
    """Round outwards, so that a narrow interval never shows as a point."""
    low, high = math.floor(round(estimate.low * 1e3, 6)), math.ceil(round(estimate.high * 1e3, 6))
    return f"{low / 1e3:.3f}–{high / 1e3:.3f}"


def _changes(before: Outcome, after: Outcome | None, shown: Sequence[str]) -> list[str]:
    cells = []
    for name in shown:
        old, new = (getattr(each, name.lower(), None) for each in (before, after))
        cells.append("–" if new is None else format_share(new))
        if after is before:
            cells.append("")
        elif old is None or new is None:
            cells.append("–")
        elif not change(old, new):
            cells.append("none")
        elif after and abs(new - old) < after.margin(before, of_conflict=name == "Conflict"):
            cells.append("unclear")
        else:
            cells.append(f"{'+' if new > old else '−'}{format_share(abs(new - old))}")
    return cells
