"""Copying part of a network into another."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from workbench.engine.network.edits.captions import move
from workbench.engine.network.edits.focal_sets import finding_among
from workbench.engine.network.edits.names import unused_name
from workbench.engine.network.edits.relations import rename_relation
from workbench.engine.network.edits.scenarios import followed
from workbench.engine.network.edits.variables import remove_variables, rename_variable
from workbench.engine.network.network import Network, Point


def extract(network: Network, variables: Collection[str], notes: Collection[int] = ()) -> Network:
    """Return some variables and notes as a network, with the arcs and relations among them."""
    chosen = {network.variable(name).name for name in variables}
    inside = tuple(r for r in network.relations if {each.name for each in r.scope} <= chosen)
    kept_notes = tuple(network.notes[at] for at in sorted(notes))
    bare = replace(network, relations=inside, notes=kept_notes, scenarios=(), training=None)
    return remove_variables(bare, network.by_name.keys() - chosen)


def paste(network: Network, part: Network, offset: Point = (0.0, 0.0)) -> Network:
    """Add a part after all else, moved by `offset`. A name that is taken gets a number."""
    part = _shifted(replace(part, scenarios=()), offset)
    for old, new in _free_names(part.by_name, network.by_name):
        part = rename_variable(part, old, new)
    for old, new in _free_names(_relation_names(part), _relation_names(network)):
        part = rename_relation(part, old, new)
    return replace(
        network,
        variables=network.variables + part.variables,
        tables=network.tables + part.tables,
        relations=network.relations + part.relations,
        captions={**network.captions, **part.captions},
        relation_captions={**network.relation_captions, **part.relation_captions},
        notes=network.notes + part.notes,
        scenarios=followed(network, lambda f: finding_among(f, network.by_name, part.by_name)),
        training=None if part.variables else network.training,
    )


def _relation_names(network: Network) -> list[str]:
    return [relation.name for relation in network.relations]


def _free_names(names: Collection[str], present: Iterable[str]) -> list[tuple[str, str]]:
    clashing = set(present)
    taken, renames = clashing | set(names), []
    for name in names:
        if name in clashing:
            renames.append((name, free := unused_name(name, taken)))
            taken.add(free)
    return renames


def _shifted(part: Network, offset: Point) -> Network:
    def shift(point: Point) -> Point:
        return point[0] + offset[0], point[1] + offset[1]

    return move(
        part,
        {name: shift(c.position) for name, c in part.captions.items() if c.position},
        {name: shift(c.position) for name, c in part.relation_captions.items() if c.position},
        {at: shift(note.position) for at, note in enumerate(part.notes)},
    )
