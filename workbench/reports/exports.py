"""Results as plain rows with every digit, for spreadsheets and data frames."""

from collections.abc import Iterator
from itertools import chain, product
from typing import TypeAlias

from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.estimates import Measures
from workbench.engine.validation.explanation import Explanation, Outcome
from workbench.engine.validation.sweep import Sweep
from workbench.files.data.result_tables import Cell, write_table
from workbench.files.disk import PathLike

Row: TypeAlias = list[Cell]
Validation: TypeAlias = Comparison | Sweep | Explanation

_TEST = ["variable", "verdict", "distance", "p_value", "adjusted_p_value", "records"]


def export_results(result: Validation, path: PathLike) -> None:
    """Write a comparison, a sweep or an explanation as CSV, TSV or Excel."""
    write_table(path, *result_rows(result))


def result_rows(result: Validation) -> tuple[list[str], list[Row]]:
    """Return the header, and a row for each set, each finding or each source."""
    if isinstance(result, Comparison):
        ends = product(("model", "data"), Measures._fields, ("", "_low", "_high"))
        measures = [f"{side}_{measure}{end}" for side, measure, end in ends]
        return [*_TEST, "set", *measures], list(_set_rows(result))
    if isinstance(result, Sweep):
        trials: list[Row] = [[str(t.finding or ""), *_test_cells(t.worst)] for t in result.trials]
        return ["finding", *_TEST], trials
    errors = "standard_error", "conflict_error"
    rows: list[Row] = [["none", "", 0.0, *_outcome_cells(result.outcome)]]
    rows += [[i.kind, i.name, result.rate, *_outcome_cells(i.outcome)] for i in result.influences]
    return ["kind", "source", "discount", "bel", "pl", "conflict", *errors], rows


def _set_rows(comparison: Comparison) -> Iterator[Row]:
    for variable in comparison.variables.values():
        test = _test_cells(variable)
        for each in variable.sets:
            yield [*test, each.text, *chain(*each.model, *each.data)]


def _test_cells(each: VariableComparison) -> Row:
    numbers = each.distance, each.p_value, each.adjusted_p_value, each.data.records
    return [each.name, each.verdict.value, *numbers]


def _outcome_cells(outcome: Outcome | None) -> Row:
    if outcome is None:
        return [None] * 5
    return [
        outcome.bel,
        outcome.pl,
        outcome.conflict,
        outcome.standard_error,
        outcome.conflict_error,
    ]
