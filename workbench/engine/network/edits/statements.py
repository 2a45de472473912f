"""A relation as it is typed: some statements with masses, and the rest unknown."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from workbench.engine.beliefs.mass import SUM_TOLERANCE
from workbench.engine.errors import ModelError, item_at
from workbench.engine.network.edits.focal_sets import rescoped
from workbench.engine.network.edits.relations import relation_named, set_relation
from workbench.engine.network.edits.table_draft import left_over
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Box, FocalSet, Relation
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.variable import Scope

Statement: TypeAlias = tuple[FocalSet, float]


def statements_of(relation: Relation) -> list[Statement]:
    """Return a relation's focal sets and masses, but for the whole frame."""
    whole = Box.whole(relation.scope)
    return [(focal, mass) for focal, mass in relation.focal if focal != whole]


def unknown_mass(relation: Relation) -> float:
    """Return a relation's mass on the whole frame."""
    whole = Box.whole(relation.scope)
    return sum((mass for focal, mass in relation.focal if focal == whole), 0.0)


def widened_scope(network: Network, relation: Relation, rule: Rule) -> Scope:
    """Return a relation's scope, followed by any other variables that a rule names."""
    try:
        rule.scope({each.name: each for each in relation.scope})
    except ModelError:
        return tuple(dict.fromkeys(relation.scope + rule.scope(network.by_name)))
    return relation.scope


def set_focal_set(
    network: Network, name: str, index: int | None, focal: FocalSet, mass: float
) -> Network:
    """Replace one of a relation's statements, or with no index add one.

    The mass comes out of the unknown. A rule brings the variables that it names into the scope.

    Parameters
    ----------
    network
        The model.
    name
        The relation's name.
    index
        The statement's position, from 0, or None.
    focal
        A focal set, such as one from another relation's `focal`.
    mass
        Its mass.

    Raises
    ------
    ModelError
        If the relation or the statement is unknown, or the masses would sum to over 1.

    Examples
    --------
    >>> import workbench as wb
    >>> both = tuple(wb.Variable(name, ("yes", "no")) for name in "AB")
    >>> net = wb.Network(both, relations=[wb.Relation.from_rules("Link", both, {"A == B": 1})])
    >>> rule, mass = net.relations[0].focal[0]
    >>> wb.ask(wb.edits.set_focal_set(net, "Link", 0, rule, 0.5), "A == B").bel
    0.5
    """
    relation = relation_named(network, name)
    stated = statements_of(relation)
    if index is not None and _statement_at(relation, index) == (focal, mass):
        return network
    if isinstance(focal, Rule):
        scope = widened_scope(network, relation, focal)
        stated = [(rescoped(each, relation.scope, scope), share) for each, share in stated]
    else:
        scope = relation.scope
    at = len(stated) if index is None else index
    stated[at : at + 1] = [(focal, mass)]
    return set_relation(network, _stating(relation, scope, stated))


def remove_focal_set(network: Network, name: str, index: int) -> Network:
    """Remove one of a relation's statements. Its mass becomes unknown.

    Parameters
    ----------
    network
        The model.
    name
        The relation's name.
    index
        The statement's position, from 0.

    Raises
    ------
    ModelError
        If the relation is unknown, or has no such statement.

    Examples
    --------
    >>> import workbench as wb
    >>> both = tuple(wb.Variable(name, ("yes", "no")) for name in "AB")
    >>> net = wb.Network(both, relations=[wb.Relation.from_rules("Link", both, {"A == B": 1})])
    >>> wb.ask(wb.edits.remove_focal_set(net, "Link", 0), "A == B").bel
    0.0
    """
    relation = relation_named(network, name)
    stated = statements_of(relation)
    _statement_at(relation, index)
    del stated[index]
    return set_relation(network, _stating(relation, relation.scope, stated))


def _statement_at(relation: Relation, index: int) -> Statement:
    return item_at(
        index, statements_of(relation), where=f"relation {relation.name}", kind="statement"
    )


def _stating(relation: Relation, scope: Scope, stated: list[Statement]) -> Relation:
    rest = float(left_over(np.array([[mass for _, mass in stated]]))[0])
    if rest < -SUM_TOLERANCE and not relation.signed:
        what = f"the masses would sum to {1 - rest:.10g}; lower another one first"
        raise ModelError(f"relation {relation.name}", what)
    unknown = [(Box.whole(scope), rest)] if rest > 0 or rest < -SUM_TOLERANCE else []
    return replace(relation, scope=scope, focal=(*stated, *unknown))
