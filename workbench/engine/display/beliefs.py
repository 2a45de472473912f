"""Mass functions, results and comparisons in a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import format_set, set_order, states_of
from workbench.engine.display.parts import DATA_COLOUR, Cell, bar, card, remark, table
from workbench.engine.formatting import counted, format_p_value, format_share
from workbench.engine.results import Marginal, Result

if TYPE_CHECKING:
    from workbench.engine.validation.comparison import Comparison

_PSEUDO = "Some masses are negative: this is a pseudo-belief function."


def shown_sets(masses: MassFunction) -> list[int]:
    """Return every state, then every other focal set."""
    singletons = {1 << at for at in range(len(masses.frame))}
    return sorted(singletons | {mask for mask, _ in masses.items()}, key=set_order)


def mass_function_html(masses: MassFunction) -> str:
    """Show m, Bel and Pl of each state and focal set."""

    def row(mask: int) -> list[Cell]:
        states = states_of(mask, masses.frame)
        bel, pl = masses.bel(states), masses.pl(states)
        name = format_set(mask, masses.frame) if mask else "∅"
        return [name, masses.mass(states), bel, pl, bar(bel, pl)]

    sets, title, error = shown_sets(masses), "Mass function", ""
    if isinstance(masses, Marginal):
        title, error = "Marginal", _error_note(masses.standard_error)
    rows = table(("Set", "m", "Bel", "Pl", ""), map(row, sets), len(sets))
    return card(title, rows, remark(error), remark(_PSEUDO if masses.is_pseudo else ""))


def result_html(result: Result) -> str:
    """Show Bel, Pl and BetP of each variable's states."""

    def rows() -> Iterator[list[Cell]]:
        for name, marginal in result.items():
            for at, (state, betp) in enumerate(marginal.betp().items()):
                bel, pl = marginal.bel([state]), marginal.pl([state])
                yield ["" if at else name, state, bel, pl, betp, bar(bel, pl)]

    count = sum(len(marginal.frame) for marginal in result.values())
    how = "From data" if result.method == "data" else result.method.capitalize()
    return card(
        f"{how}, conflict {format_share(result.conflict)}",
        table(("Variable", "State", "Bel", "Pl", "BetP", ""), rows(), count),
        remark(_error_note(result.standard_error)),
        remark(_PSEUDO if result.is_pseudo else ""),
    )


def comparison_html(comparison: Comparison) -> str:
    """Show each variable's verdict, with Bel to Pl of its states from model and data."""

    def rows() -> Iterator[list[Cell]]:
        for each in comparison.variables.values():
            p_value = format_p_value(each.adjusted_p_value)
            test = [each.name, str(each.verdict), format_share(each.distance), p_value]
            for at, state in enumerate(each.model.frame):
                model, data = ((m.bel([state]), m.pl([state])) for m in (each.model, each.data))
                sides = _interval(*model), bar(*model), _interval(*data), bar(*data, DATA_COLOUR)
                yield [*([""] * len(test) if at else test), state, *sides]

    headers = ("Variable", "Verdict", "Distance", "Corrected p", "State", "Model", "", "Data", "")
    variables = comparison.variables.values()
    training = "These are the model's own training data, so agreement is not validation."
    return card(
        f"Model against {counted(comparison.records, 'record')}: {comparison.verdict}",
        remark("; ".join(map(str, comparison.findings))),
        table(headers, rows(), sum(len(each.model.frame) for each in variables)),
        remark(training if comparison.on_training_data else ""),
        remark(
            "The model's marginals are sampled." if comparison.model.method == "sampled" else ""
        ),
        remark(_PSEUDO if any(each.model.is_pseudo for each in variables) else ""),
    )


def _interval(bel: float, pl: float) -> str:
    return f"{format_share(bel, 3)}\N{NBSP}to\N{NBSP}{format_share(pl, 3)}"


def _error_note(error: float) -> str:
    return f"The standard error of a mass is at most {format_share(error)}." if error else ""
