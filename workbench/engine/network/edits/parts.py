"""Copying part of a network into another."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from workbench.engine.network.edits.captions import move, note_at, restyle
from workbench.engine.network.edits.focal_sets import finding_among, recoded_relation
from workbench.engine.network.edits.names import unused_name
from workbench.engine.network.edits.recoding import Recoding
from workbench.engine.network.edits.scenarios import followed
from workbench.engine.network.edits.variables import remove_variables
from workbench.engine.network.network import Network, Point
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable


def extract(network: Network, variables: Collection[str], notes: Collection[int] = ()) -> Network:
    """Return some variables and notes as a network, with the arcs and relations among them.

    Parameters
    ----------
    network
        The model.
    variables
        The names of the variables.
    notes
        The positions of the notes, from 0.

    Raises
    ------
    ModelError
        If a name or a note is unknown.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable(name, ("yes", "no")) for name in "AB"])
    >>> [variable.name for variable in wb.edits.extract(net, ["B"]).variables]
    ['B']
    """
    chosen = {network.variable(name).name for name in variables}
    inside = tuple(r for r in network.relations if {each.name for each in r.scope} <= chosen)
    kept_notes = tuple(note_at(network, at) for at in sorted(notes))
    bare = replace(network, relations=inside, notes=kept_notes, scenarios=(), training=None)
    # A group comes along only if all of it does.
    whole = {g: e for g, e in network.groups.items() if set() < set(network.members([g])) <= chosen}
    groups = {g: e if e.within in whole else replace(e, within="") for g, e in whole.items()}
    strays = [name for name in chosen if network.caption(name).group not in groups]
    bare = restyle(bare.annotated(groups=groups), strays, group="")
    return remove_variables(bare, network.by_name.keys() - chosen)


def paste(network: Network, part: Network, offset: Point = (0.0, 0.0)) -> Network:
    """Add a part after all else, moved by `offset`. A name that is taken gets a number.

    Parameters
    ----------
    network
        The model.
    part
        Another network, such as `extract` returns.
    offset
        How far to move it on the canvas, as (x, y).

    Raises
    ------
    LimitError
        If the network would have too many variables.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> [variable.name for variable in wb.edits.paste(net, net).variables]
    ['Rain', 'Rain2']
    """
    part = _shifted(part, offset)
    names = _free_names(part.by_name, network.by_name)
    titles = _free_names([r.name for r in part.relations], {r.name for r in network.relations})
    copies = {each.name: Variable(names[each.name], each.states) for each in part.variables}
    added = {each.name: each for each in copies.values()}
    relations = (_relation_on(replace(r, name=titles[r.name]), copies) for r in part.relations)
    homes = {"": ""} | _free_names(part.groups, network.groups)
    captions = {
        names[k]: replace(c, group=homes.get(c.group, "")) for k, c in part.captions.items()
    }
    groups = {homes[k]: replace(g, within=homes[g.within]) for k, g in part.groups.items()}
    return replace(
        network,
        variables=(*network.variables, *copies.values()),
        tables=(*network.tables, *(_table_on(table, copies) for table in part.tables)),
        relations=(*network.relations, *relations),
        captions={**network.captions, **captions},
        groups={**network.groups, **groups},
        relation_captions={
            **network.relation_captions,
            **{titles[k]: v for k, v in part.relation_captions.items()},
        },
        notes=network.notes + part.notes,
        scenarios=followed(network, lambda each: finding_among(each, network.by_name, added)),
        training=None if part.variables else network.training,
    )


def _table_on(table: Table, copies: Mapping[str, Variable]) -> Table:
    parents = tuple(copies[each.name] for each in table.parents)
    if table.gate:
        return Table.of_gate(copies[table.variable.name], parents, table.gate)
    return replace(table, variable=copies[table.variable.name], parents=parents)


def _relation_on(relation: Relation, copies: Mapping[str, Variable]) -> Relation:
    for old in relation.scope:
        if (new := copies[old.name]) != old:
            relation = recoded_relation(relation, Recoding(old, new, tuple(range(old.size))))
    return relation


def _free_names(names: Collection[str], present: Collection[str]) -> dict[str, str]:
    taken, free = {*present, *names}, {}
    latest: dict[str, str] = {}
    for name in names:
        free[name] = name
        if name in present:
            # Going on from the last number given saves counting past V1 to V500 for each.
            stem = name.rstrip("0123456789")
            free[name] = latest[stem] = unused_name(latest.get(stem, name), taken)
            taken.add(free[name])
    return free


def _shifted(part: Network, offset: Point) -> Network:
    def shift(point: Point) -> Point:
        return point[0] + offset[0], point[1] + offset[1]

    groups = {
        k: replace(g, position=g.position and shift(g.position)) for k, g in part.groups.items()
    }
    return move(
        part.annotated(groups=groups),
        {name: shift(c.position) for name, c in part.captions.items() if c.position},
        {name: shift(c.position) for name, c in part.relation_captions.items() if c.position},
        {at: shift(note.position) for at, note in enumerate(part.notes)},
    )
