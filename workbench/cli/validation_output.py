"""Printing comparisons, sweeps and explanations, as tables or as JSON."""

from collections.abc import Iterable
from dataclasses import asdict

import click

from workbench.cli.output import marginal_json, print_table
from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.estimates import Measures
from workbench.engine.validation.explanation import Explanation, Outcome
from workbench.engine.validation.sweep import Sweep
from workbench.reports import tables, wording

_MOST_LINES = 15


def print_side_by_side(variables: Iterable[VariableComparison]) -> None:
    """Print m, Bel, Pl and BetP from both sides, for each variable."""
    for each in variables:
        click.echo(f"{each.name}: {wording.variable_summary(each)}")
        _print(
            tables.TextTable(tables.SET_HEADERS, [line for line, _ in tables.narrow_lines(each)])
        )


def print_comparison(comparison: Comparison, sweep: Sweep | None = None) -> None:
    """Print each variable's verdict, the model's, and the worst findings of any sweep."""
    if comparison.variables:
        _print(tables.variables_table(comparison))
    if comparison.findings:
        click.echo(f"Conflict: {wording.conflict_summary(comparison)}.")
    click.echo(f"{wording.headline(comparison)}. {wording.comparison_summary(comparison)}")
    if sweep:
        click.echo()
        _print(tables.sweep_table(sweep, _MOST_LINES))
        click.echo(f"{wording.sweep_headline(sweep)}. {wording.sweep_summary(sweep)}")


def print_explanation(explanation: Explanation) -> None:
    """Print the result as it stands, then with each source weakened."""
    click.echo(f"{wording.explanation_headline(explanation)}\n")
    _print(tables.influences_table(explanation))
    click.echo(wording.explanation_summary(explanation))


def comparison_json(comparison: Comparison, sweep: Sweep | None = None) -> dict[str, object]:
    """Return the JSON of `workbench compare`."""
    return {
        "agrees": comparison.agrees,
        "verdict": comparison.verdict,
        "alpha": comparison.alpha,
        "records": comparison.records,
        "on_training_data": comparison.on_training_data,
        "method": comparison.model.method,
        "conflict": {"model": comparison.model.conflict, "data": comparison.data.conflict},
        "conflicts_differ": comparison.conflicts_differ,
        "variables": {name: _variable_json(each) for name, each in comparison.variables.items()},
        **({"sweep": _sweep_json(sweep)} if sweep else {}),
    }


def explanation_json(explanation: Explanation) -> dict[str, object]:
    """Return the JSON of `workbench explain`."""
    influences = [
        {"kind": each.kind, "name": each.name}
        | (_outcome_json(each.outcome) if each.outcome else {"refusal": each.refusal})
        for each in explanation.influences
    ]
    return {
        "statement": explanation.statement or None,
        "discount": explanation.rate,
        **_outcome_json(explanation.outcome),
        "influences": influences,
    }


def _print(table: tables.TextTable) -> None:
    print_table(table.headers, table.rows)
    click.echo()


def _test_json(each: VariableComparison) -> dict[str, object]:
    return {
        "agrees": each.agrees,
        "verdict": each.verdict,
        "p_value": each.p_value,
        "adjusted_p_value": each.adjusted_p_value,
        "distance": each.distance,
        "records": each.data.records,
    }


def _variable_json(each: VariableComparison) -> dict[str, object]:
    def intervals(measures: Measures) -> dict[str, object]:
        return {name: [one.low, one.high] for name, one in measures._asdict().items()}

    sets = [
        {"set": s.text, "model": intervals(s.model), "data": intervals(s.data)} for s in each.sets
    ]
    sides = {"model": marginal_json(each.model), "data": marginal_json(each.data)}
    return {**_test_json(each), **sides, "intervals": sets}


def _sweep_json(sweep: Sweep) -> dict[str, object]:
    trials = [
        {
            "finding": str(trial.finding) if trial.finding else None,
            "variable": trial.worst.name,
            **_test_json(trial.worst),
            "disagreeing": trial.disagreeing,
        }
        for trial in sweep.trials
    ]
    return {
        "agrees": sweep.agrees,
        "verdict": sweep.verdict,
        "comparisons": sweep.comparisons,
        "trials": trials,
        "skipped": list(map(str, sweep.skipped)),
    }


def _outcome_json(outcome: Outcome) -> dict[str, object]:
    # JSON has no infinity.
    weight = None if outcome.is_total_conflict else outcome.log_plausibility
    return asdict(outcome) | {"conflict": outcome.conflict, "log_plausibility": weight}
