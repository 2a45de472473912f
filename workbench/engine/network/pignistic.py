"""The pignistic approximation: a Bayesian network that stands in for a belief network.

Each table's row, and each relation, shares every mass equally among the members of its set.
The results are multiplied, as the originals were combined. This is not the pignistic
probability of the joint belief function, which no Bayesian network of the same size holds.
"""

from dataclasses import replace
from operator import itemgetter

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import ModelError
from workbench.engine.network.answers import answers_of, case_weights, mixed_rows, rows_by_state
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table, check_table_size, columns_of
from workbench.engine.network.variable import (
    Scope,
    Variable,
    aligned,
    configuration_count,
    shape_of,
)

# Non-negative numbers with an axis for each variable.
Factor = tuple[Scope, Floats]


def first_ignorance(network: Network) -> str:
    """Say where a network is first more than a Bayesian one, or nothing if it is one."""
    if network.relations:
        return f"{network.relations[0].name!r} is a relation"
    for variable in network.variables:
        table = network.table(variable.name)
        wide = [at for at, mask in enumerate(table.sets) if mask & (mask - 1)]
        if wide and (table.gate or rows_by_state(table)[:, wide].any()):
            return f"the table of {variable.name} has ignorance"
    return ""


def probabilities(table: Table) -> Floats:
    """Return the child's pignistic probabilities for each combination of the parents' states."""
    variable, rows = table.variable, rows_by_state(table)
    if table.sets == variable.singletons:
        return rows
    check_table_size(variable.name, len(rows), variable.size)
    members = membership(table.sets, variable.size)
    shared: Floats = rows @ (members / members.sum(axis=1, keepdims=True))
    return shared


def pignistic_network(network: Network) -> Network:
    """Return the approximation. Relations become arcs among their variables and ancestors."""
    tangled = {variable.name for relation in network.relations for variable in relation.scope}
    for variable in reversed(network.parents_first):
        if variable.name in tangled:
            tangled.update(parent.name for parent in network.parents(variable.name))
    tables, factors = [], [_potential(relation) for relation in network.relations]
    by_state = _tables_by_state(network)
    for variable in network.variables:
        table = by_state.get(variable.name) or network.table(variable.name)
        grid = probabilities(table)
        if variable.name in tangled:
            factors.append((table.scope, grid.reshape(shape_of(table.scope))))
        else:
            tables.append(Table.by_state(variable, table.parents, variable.singletons, grid))
    tables += _conditionals([v for v in network.variables if v.name in tangled], factors)
    return replace(network, tables=tuple(tables), relations=(), relation_captions={}, training=None)


def _tables_by_state(network: Network) -> dict[str, Table]:
    """Return the tables by answer as tables by state, in which a state mixes the answers' rows.

    Each answer counts by what it gives to the state's pignistic probability. The answers'
    chances are passed down as if parents were independent, which is exact without loops.
    """
    if all(table.kind != "by_answer" for table in network.tables):
        return {}
    answers = answers_of(network.parents_first, network.table_by_name)
    chances: dict[str, Floats] = {}
    made = {}
    for name, own in answers.items():
        table, overall, by_state = network.table(name), {}, {}
        for axis, parent in enumerate(table.parents):
            rows = case_weights(table, axis, answers[parent.name])
            members = membership(answers[parent.name], parent.size)
            shares = (members.T * chances[parent.name] / members.sum(axis=1)) @ rows
            impossible = ~shares.any(axis=1)
            shares[impossible] = case_weights(table, axis, parent.singletons)[impossible]
            overall[axis] = chances[parent.name][np.newaxis] @ rows
            by_state[axis] = shares / shares.sum(axis=1, keepdims=True)
        chances[name] = columns_of(table.sets, mixed_rows(table, overall), own)[0]
        if table.kind == "by_answer":
            masses = mixed_rows(table, by_state)
            made[name] = Table.by_state(table.variable, table.parents, table.sets, masses)
    return made


def _potential(relation: Relation) -> Factor:
    check_table_size(relation.name, configuration_count(relation.scope), 1)
    shares = np.zeros(shape_of(relation.scope))
    for focal, mass in relation.focal:
        members = focal.members(relation.scope)
        shares += members * (mass / members.sum())
    if shares.min() < -1e-12:
        what = "its negative masses leave it with no pignistic probability"
        raise ModelError(f"relation {relation.name}", what)
    return relation.scope, shares.clip(min=0)


def _conditionals(variables: list[Variable], factors: list[Factor]) -> list[Table]:
    """Sum out one variable at a time; what it was tied to then are its parents."""
    order = {variable: at for at, variable in enumerate(variables)}
    waiting = dict(enumerate(factors))
    factors_on: dict[Variable, list[int]] = {variable: [] for variable in variables}
    neighbours: dict[Variable, set[Variable]] = {variable: set() for variable in variables}
    for number, (scope, _) in waiting.items():
        for variable in scope:
            factors_on[variable].append(number)
            neighbours[variable].update(scope)
    # Among equals the last goes first, so that arcs tend to follow the variables' order.
    cost = {v: configuration_count(list(neighbours[v])) for v in reversed(variables)}
    tables = []
    for number in range(len(factors), len(factors) + len(variables)):
        child, _ = min(cost.items(), key=itemgetter(1))
        parents = tuple(sorted(neighbours[child] - {child}, key=order.__getitem__))
        check_table_size(child.name, configuration_count(parents), child.size)
        own = [waiting.pop(each) for each in factors_on[child] if each in waiting]
        joint = _product(own, (*parents, child))
        totals = joint.sum(axis=-1, keepdims=True)
        if not totals.any():
            raise ModelError("network", "its tables and relations leave nothing possible")
        grid = np.divide(joint, totals, out=np.full_like(joint, 1 / child.size), where=totals > 0)
        tables.append(
            Table.by_state(child, parents, child.singletons, grid.reshape(-1, child.size))
        )
        waiting[number] = parents, totals[..., 0] / totals.max()
        del cost[child]
        for parent in parents:
            factors_on[parent].append(number)
            neighbours[parent] = (neighbours[parent] | set(parents)) - {child}
            cost[parent] = configuration_count(list(neighbours[parent]))
    return tables


def _product(factors: list[Factor], scope: Scope) -> Floats:
    joint = np.ones(shape_of(scope))
    for own, values in factors:
        joint *= aligned(values, own, scope)
        joint /= joint.max() or 1
    return joint
