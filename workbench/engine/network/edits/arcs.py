"""Edits to a network's tables, and so to its arcs."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.beliefs.sets import SetLike
from workbench.engine.errors import ModelError
from workbench.engine.network.edits.answering import with_tables
from workbench.engine.network.edits.reshaping import with_cases, with_kind, with_parents
from workbench.engine.network.network import Network
from workbench.engine.network.table import Kind, Table


def set_table(network: Network, table: Table) -> Network:
    """Give a variable this table, and so its parents. Only a fitted table keeps `training`.

    Parameters
    ----------
    network
        The model.
    table
        A table on the network's variables.

    Raises
    ------
    ModelError
        If it does not fit the variables, makes a cycle, or must stay by answer for a table below
        it.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> table = wb.fillers.from_interval(net.variable("Rain"), "yes", 0.25, 0.5)
    >>> wb.infer(wb.edits.set_table(net, table))["Rain"].pl("yes")
    0.5
    """
    name = table.variable.name
    edited = _with_table(network, table)
    if edited.table(name).kind != table.kind:
        raise ModelError(
            f"table of {name}",
            f"it must stay by answer, because a table below it is by answer and a parent of {name} "
            "can be unknown; change the kind of the tables below first",
        )
    return edited


def _with_table(network: Network, table: Table) -> Network:
    name = table.variable.name
    if table == network.table(name):
        return network
    tables = {**network.table_by_name, name: table}
    training = None if table.support is None else network.training
    return with_tables(network, tables.values(), training=training)


def set_kind(network: Network, name: str, kind: Kind) -> Network:
    """Switch a table among `by_state`, `by_set` and `by_answer`.

    Parameters
    ----------
    network
        The model.
    name
        The variable's name.
    kind
        The new kind. A new row for a set starts as the mean of its states' rows.

    Raises
    ------
    ModelError
        If the name is unknown, or a table below needs this one to stay by answer.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> wb.edits.set_kind(wb.edits.add_arc(net, "A", "B"), "B", "by_set").table("B").kind
    'by_set'
    """
    return set_table(network, with_kind(network.table(name), kind))


def set_cases(network: Network, name: str, cases: Sequence[Sequence[int]]) -> Network:
    """Choose the sets of each parent that have rows in a `by_set` table.

    Parameters
    ----------
    network
        The model.
    name
        The child's name.
    cases
        For each parent, its sets as masks, such as `variable.mask("a|b")`.

    Raises
    ------
    ModelError
        If the name is unknown, the table is not by set, or a mask is no set of its parent's states.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> net = wb.edits.set_kind(wb.edits.add_arc(net, "A", "B"), "B", "by_set")
    >>> a = net.variable("A")
    >>> wb.edits.set_cases(net, "B", [[a.mask("yes"), a.mask("*")]]).table("B").row_count
    2
    """
    table, where = network.table(name), f"table of {name}"
    if table.kind != "by_set":
        raise ModelError(where, "only a table by set lets you choose its parents' sets")
    if len(cases) != len(table.parents):
        raise ModelError(where, f"it needs sets for each of its {len(table.parents)} parents")
    for axis, (parent, masks) in enumerate(zip(table.parents, cases, strict=True)):
        if not all(0 < mask <= parent.whole for mask in masks):
            raise ModelError(where, f"a set of {parent.name} is empty, or has states that it lacks")
        if {*masks, parent.whole} != set(table.cases[axis]):
            table = with_cases(table, axis, masks)
    return set_table(network, table)


def set_parents(network: Network, name: str, parents: Sequence[str]) -> Network:
    """Add, remove and reorder a variable's parents.

    Parameters
    ----------
    network
        The model.
    name
        The child's name.
    parents
        The names of all its parents, in order.

    Raises
    ------
    ModelError
        If a name is unknown or listed twice, or an arc would make a cycle.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> wb.edits.set_parents(net, "B", ["A"]).arcs
    [('A', 'B')]
    """
    table = network.table(name)
    had = {parent.name for parent in table.parents}
    if len(set(parents)) < len(parents):
        raise ModelError(f"table of {name}", "a parent is listed twice")
    for parent in parents:
        if parent not in had and (cycle := cycle_through(network, parent, name)):
            raise ModelError(" → ".join(cycle), "this arc would make a cycle")
    edited = _with_table(network, with_parents(table, [network.variable(p) for p in parents]))
    return replace(edited, training=network.training) if had == set(parents) else edited


def add_arc(network: Network, parent: str, child: str) -> Network:
    """Add an arc. The parent joins a gate; a table's rows are repeated for each of its cases.

    Parameters
    ----------
    network
        The model.
    parent, child
        The names of the arc's ends.

    Raises
    ------
    ModelError
        If a name is unknown, or the arc is already there or would make a cycle.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> wb.edits.add_arc(net, "A", "B").arcs
    [('A', 'B')]
    """
    parents = [each.name for each in network.parents(child)]
    if parent in parents:
        raise ModelError(f"{parent} → {child}", "this arc is already there")
    return set_parents(network, child, [*parents, parent])


def remove_arc(network: Network, parent: str, child: str) -> Network:
    """Remove an arc. The parent leaves a gate; a table keeps what held in all its cases.

    Parameters
    ----------
    network
        The model.
    parent, child
        The names of the arc's ends.

    Raises
    ------
    ModelError
        If there is no such arc.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> wb.edits.remove_arc(wb.edits.add_arc(net, "A", "B"), "A", "B").arcs
    []
    """
    parents = [each.name for each in network.parents(child)]
    if parent not in parents:
        raise ModelError(f"{parent} → {child}", "there is no such arc")
    return set_parents(network, child, [each for each in parents if each != parent])


def intervene(network: Network, name: str, state: SetLike) -> Network:
    """Set a variable by force: its table becomes certain of `state`, and its parents' arcs go.

    Unlike a finding, this says nothing of its causes. Relations that name it stay.

    Parameters
    ----------
    network
        The model.
    name, state
        The variable, and its state or set of states.

    Raises
    ------
    ModelError
        If the variable or state is unknown.

    References
    ----------
    Pearl, "Causality", 2009, section 1.3.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> net = wb.Network((rain, grass), (wb.Table.vacuous(grass, [rain]),))
    >>> hosed = wb.edits.intervene(net, "Grass", "wet")
    >>> hosed.arcs, wb.infer(hosed)["Grass"].bel("wet")
    ([], 1.0)
    """
    variable = network.variable(name)
    if not (mask := variable.mask(state)):
        raise ModelError(name, "an intervention needs a state")
    return _with_table(network, Table.by_state(variable, (), [mask], np.ones((1, 1))))


def cycle_through(network: Network, parent: str, child: str) -> list[str]:
    """Return the shortest cycle that this arc would close, from `parent` back to it, or []."""
    following = {parent: parent}
    waiting = deque([parent])
    while waiting and child not in following:
        name = waiting.popleft()
        for each in network.parents(name):
            if each.name not in following:
                following[each.name] = name
                waiting.append(each.name)
    if child not in following:
        return []
    path = [parent, child]
    while path[-1] != parent:
        path.append(following[path[-1]])
    return path
