"""The pignistic approximation: a Bayesian network that stands in for a belief network.

Each table's row, and each relation, shares every mass equally among the members of its set.
The results are multiplied, as the originals were combined. This is not the pignistic
probability of the joint belief function, which no Bayesian network of the same size holds.
"""

from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import ModelError
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import Scope, Variable, configuration_count, shape_of

# Non-negative numbers with an axis for each variable.
Factor = tuple[Scope, Floats]


def first_ignorance(network: Network) -> str:
    """Say where a network is first more than a Bayesian one, or nothing if it is one."""
    if network.relations:
        return f"{network.relations[0].name!r} is a relation"
    for variable in network.variables:
        table = network.table(variable.name)
        wide = [at for at, mask in enumerate(table.sets) if mask & (mask - 1)]
        if wide and _rows_by_state(table)[:, wide].any():
            return f"the table of {variable.name} has ignorance"
    return ""


def probabilities(table: Table) -> Floats:
    """Return the child's pignistic probabilities for each combination of the parents' states."""
    variable, rows = table.variable, _rows_by_state(table)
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
    for variable in network.variables:
        table = network.table(variable.name)
        grid = probabilities(table)
        if variable.name in tangled:
            factors.append((table.scope, grid.reshape(shape_of(table.scope))))
        else:
            tables.append(Table.by_state(variable, table.parents, variable.singletons, grid))
    tables += _conditionals([v for v in network.variables if v.name in tangled], factors)
    return replace(network, tables=tuple(tables), relations=(), relation_captions={}, training=None)


def _rows_by_state(table: Table) -> Floats:
    """Return the masses for precise parents: each state uses the smallest case that holds it."""
    if table.kind == "by_state":
        return table.masses
    check_table_size(table.variable.name, configuration_count(table.parents), len(table.sets))
    rows = np.zeros(1, np.intp)
    for parent, cases in zip(table.parents, table.cases, strict=True):
        members = membership(cases, parent.size)
        sizes = np.where(members, members.sum(axis=1, keepdims=True), parent.size + 1)
        rows = np.add.outer(rows * len(cases), sizes.argmin(axis=0)).ravel()
    return table.masses[rows]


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
    neighbours: dict[Variable, set[Variable]] = {variable: set() for variable in variables}
    for scope, _ in factors:
        for variable in scope:
            neighbours[variable].update(scope)
    # Among equals the last goes first, so that arcs tend to follow the variables' order.
    cost = {v: configuration_count(list(neighbours[v])) for v in reversed(variables)}
    tables = []
    while cost:
        child = min(cost, key=cost.__getitem__)
        parents = tuple(sorted(neighbours[child] - {child}, key=order.__getitem__))
        check_table_size(child.name, configuration_count(parents), child.size)
        joint = _product([each for each in factors if child in each[0]], (*parents, child))
        totals = joint.sum(axis=-1, keepdims=True)
        if not totals.any():
            raise ModelError("network", "its tables and relations leave nothing possible")
        grid = np.divide(joint, totals, out=np.full_like(joint, 1 / child.size), where=totals > 0)
        tables.append(
            Table.by_state(child, parents, child.singletons, grid.reshape(-1, child.size))
        )
        factors = [each for each in factors if child not in each[0]]
        factors.append((parents, totals[..., 0] / totals.max()))
        del cost[child]
        for parent in parents:
            neighbours[parent] = (neighbours[parent] | set(parents)) - {child}
            cost[parent] = configuration_count(list(neighbours[parent]))
    return tables


def _product(factors: list[Factor], scope: Scope) -> Floats:
    joint = np.ones(shape_of(scope))
    for own, values in factors:
        aligned = values.transpose([own.index(variable) for variable in scope if variable in own])
        joint *= aligned.reshape([variable.size if variable in own else 1 for variable in scope])
        joint /= joint.max() or 1
    return joint
