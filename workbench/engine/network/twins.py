"""Tables by answer as an ordinary Bayesian network, whose states are the answers.

A variable's twin is precise, and has a state for each of its answers. The twins carry the
tables, and each variable is a deterministic child of its twin.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from workbench.engine.network.answers import are_states, rows_for
from workbench.engine.network.chains import chains_of
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable


def twinned_tables(network: Network) -> Iterator[Table]:
    """Yield tables that mean the same as a network's, parents first, with none by answer.

    Only the imprecise parents of tables by answer get twins. Gates become their chains.
    """
    chains = chains_of(network)
    tables = network.table_by_name
    asked = {p.name: p for t in network.tables if t.kind == "by_answer" for p in t.parents}
    twins: dict[str, _Twin] = {}
    for name, parent in asked.items():
        if not are_states(answers := network.table(name).drawn_sets):
            title = f"answer of {name}"
            while title in network.by_name:
                title = f"the {title}"
            twins[name] = _twin(parent, answers, title)
    for variable in network.parents_first:
        if variable.name not in tables and variable.name not in asked:
            continue
        table = tables.get(variable.name) or Table.vacuous(variable)
        if twin := twins.get(variable.name):
            yield _twin_table(table, twins)
            yield Table.unchecked(
                variable, (twin.variable,), twin.answers, np.eye(len(twin.answers))
            )
        elif variable.name in chains:
            yield from chains[variable.name]
        else:
            yield _under_twins(table, twins) if table.kind == "by_answer" else table


class _Twin(NamedTuple):
    variable: Variable
    answers: tuple[int, ...]


def _twin(variable: Variable, answers: tuple[int, ...], name: str) -> _Twin:
    states = [variable.text(mask) for mask in answers]
    if len(set(states)) < len(states):
        states = [f"{number}: {state}" for number, state in enumerate(states, 1)]
    return _Twin(Variable(name, tuple(states)), answers)


def _under_twins(table: Table, twins: Mapping[str, _Twin]) -> Table:
    """Return the `by_state` table under the parents' twins. A precise parent is its own."""
    parents = [twins.get(each.name) or _Twin(each, each.singletons) for each in table.parents]
    masses = np.ascontiguousarray(rows_for(table, [each.answers for each in parents]))
    scope = tuple(each.variable for each in parents)
    return Table.unchecked(table.variable, scope, table.sets, masses)


def _twin_table(table: Table, twins: Mapping[str, _Twin]) -> Table:
    twin, answers = twins[table.variable.name]
    table = _under_twins(table, twins)
    masses = table.masses if table.sets == answers else table.columns(answers)
    return Table.unchecked(twin, table.parents, twin.singletons, masses)
