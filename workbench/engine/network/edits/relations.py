"""Edits to a network's relations."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.engine.errors import look_up
from workbench.engine.network.edits.focal_sets import rescoped_relation
from workbench.engine.network.edits.names import rekeyed
from workbench.engine.network.network import Caption, Network, Point
from workbench.engine.network.relation import Box, Relation


def relation_named(network: Network, name: str) -> Relation:
    """Return the relation called `name`."""
    by_name = {each.name: each for each in network.relations}
    return look_up(name, by_name, where=network.name or "network", kind="relation")


def add_relation(
    network: Network, name: str, scope: Sequence[str], position: Point | None = None
) -> Network:
    """Add a relation on some variables that says nothing yet."""
    variables = tuple(map(network.variable, scope))
    relation = Relation(name, variables, ((Box.whole(variables), 1.0),))
    placed = {name: Caption(position)} if position else {}
    return replace(
        network,
        relations=(*network.relations, relation),
        relation_captions={**network.relation_captions, **placed},
    )


def set_relation(network: Network, relation: Relation) -> Network:
    """Put a relation in the place of the one that has its name, or after the others."""
    relations = {each.name: each for each in network.relations}
    if relations.get(relation.name) == relation:
        return network
    relations[relation.name] = relation
    return replace(network, relations=tuple(relations.values()), training=None)


def set_scope(network: Network, name: str, scope: Sequence[str]) -> Network:
    """Tie a relation to other variables. It keeps what it says about those that stay."""
    variables = tuple(map(network.variable, scope))
    return set_relation(network, rescoped_relation(relation_named(network, name), variables))


def rename_relation(network: Network, old: str, new: str) -> Network:
    """Give a relation another name."""
    target = relation_named(network, old)
    if old == new:
        return network
    relations = tuple(replace(r, name=new) if r is target else r for r in network.relations)
    captions = rekeyed(network.relation_captions, old, new)
    return replace(network, relations=relations, relation_captions=captions)


def remove_relations(network: Network, names: Collection[str]) -> Network:
    """Remove some relations."""
    gone = {relation_named(network, name).name for name in names}
    if not gone:
        return network
    return replace(
        network,
        relations=tuple(each for each in network.relations if each.name not in gone),
        relation_captions={k: v for k, v in network.relation_captions.items() if k not in gone},
        training=None,
    )
