"""How relations and findings follow a change to a variable, or its removal."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import states_of
from workbench.engine.errors import ModelError
from workbench.engine.network.edits.recoding import Recoding
from workbench.engine.network.findings import AnyFinding, Finding, MassFinding, RuleFinding
from workbench.engine.network.relation import Box, FocalSet, Relation, Tuples
from workbench.engine.network.rules.rule import Rule, quote
from workbench.engine.network.table import tidied
from workbench.engine.network.variable import (
    Scope,
    Variable,
    aligned,
    configuration_count,
    shape_of,
)


def listed(members: Bools) -> Tuples:
    """Return the configurations that `members` marks."""
    return Tuples(tuple(map(tuple, np.argwhere(members).tolist())))


def recoded_relation(relation: Relation, recoding: Recoding) -> Relation:
    """Return a relation after a change to a variable. An emptied set's mass is unknown."""
    if recoding.old not in relation.scope:
        return relation
    scope = recoding.scope(relation.scope)
    focal = [(_recoded(each, relation.scope, recoding), mass) for each, mass in relation.focal]
    return replace(relation, scope=scope, focal=_merged(focal, scope))


def rescoped_relation(relation: Relation, scope: Scope) -> Relation:
    """Return a relation on other variables: projected off those that go, silent on new ones."""
    if scope == relation.scope:
        return relation
    focal = [(rescoped(each, relation.scope, scope), mass) for each, mass in relation.focal]
    return replace(relation, scope=scope, focal=_merged(focal, scope))


def rescoped(focal: FocalSet, old: Scope, new: Scope) -> FocalSet:
    """Return what a set of configurations of `old` says about `new`."""
    if isinstance(focal, Box):
        masks = dict(zip(old, focal.masks, strict=True))
        return Box(tuple(masks.get(variable, variable.whole) for variable in new))
    if isinstance(focal, Rule) and set(focal.scope({each.name: each for each in old})) <= set(new):
        return focal
    members = _carried(focal.members(old), old, new)
    return Box.whole(new) if members.all() else listed(members)


def recoded_finding(
    finding: AnyFinding, recoding: Recoding, variables: Mapping[str, Variable]
) -> AnyFinding | None:
    """Return a finding after a change to one of `variables`, or None if nothing is left of it."""
    old, new = recoding.old, recoding.new
    if isinstance(finding, RuleFinding):
        scope = Rule(finding.rule).scope(variables)
        focal = (
            _recoded(Rule(finding.rule), scope, recoding) if old in scope else Rule(finding.rule)
        )
        if isinstance(focal, Rule):
            after = {each.name: each for each in recoding.scope(tuple(variables.values()))}
            focal = _unambiguous(focal, recoding.scope(scope), after)
        return _as_finding(finding, focal, recoding.scope(scope))
    if finding.variable != old.name:
        return finding
    if isinstance(finding, Finding):
        states = states_of(recoding.survivors(old.mask(finding.states)), new.states)
        return replace(finding, variable=new.name, states=states) if states else None
    masses: dict[tuple[str, ...], float] = {}
    for mask, mass in finding.masses.items():
        image = recoding.image(old.mask(states_of(mask, finding.masses.frame))) or new.whole
        states = states_of(image, new.states)
        masses[states] = masses.get(states, 0.0) + mass
    return replace(finding, variable=new.name, masses=MassFunction(new.states, masses))


def finding_without(
    finding: AnyFinding, names: Collection[str], variables: Mapping[str, Variable]
) -> AnyFinding | None:
    """Return what a finding says about the variables that stay, or None if that is nothing."""
    if isinstance(finding, Finding | MassFinding):
        return None if finding.variable in names else finding
    rule = Rule(finding.rule)
    scope = rule.scope(variables)
    kept = tuple(each for each in scope if each.name not in names)
    return _as_finding(finding, rescoped(rule, scope, kept), kept)


def finding_among(
    finding: AnyFinding, variables: Mapping[str, Variable], added: Mapping[str, Variable]
) -> AnyFinding | None:
    """Return a finding that means what it did, though `added` join the `variables`."""
    if not isinstance(finding, RuleFinding):
        return finding
    rule = Rule(finding.rule)
    scope = rule.scope(variables)
    return _as_finding(finding, _unambiguous(rule, scope, {**variables, **added}), scope)


def _unambiguous(rule: Rule, scope: Scope, variables: Mapping[str, Variable]) -> Rule | Tuples:
    # A word that named a state may now name a variable too.
    try:
        rule.scope(variables)
    except ModelError:
        return listed(rule.members(scope))
    return rule


def rule_for(focal: Box | Tuples, scope: Scope) -> Rule:
    """Return a rule that allows the same configurations."""
    if isinstance(focal, Box):
        boxes = [focal.masks]
    else:
        boxes = [tuple(1 << state for state in each) for each in focal.configurations]
    return Rule(" or ".join(" and ".join(map(_clause, scope, masks)) for masks in boxes))


def _clause(variable: Variable, mask: int) -> str:
    # Quoted throughout, so that no state passes for a variable and no name for a number.
    name = quote(variable.name, "`")
    states = [quote(state, '"') for state in states_of(mask, variable.states)]
    return f"{name} == {states[0]}" if len(states) == 1 else f"{name} in {{{', '.join(states)}}}"


def _as_finding(finding: RuleFinding, focal: FocalSet | None, scope: Scope) -> RuleFinding | None:
    if focal is None or focal == Box.whole(scope):
        return None
    return replace(
        finding, rule=(focal if isinstance(focal, Rule) else rule_for(focal, scope)).text
    )


def _recoded(focal: FocalSet, scope: Scope, recoding: Recoding) -> FocalSet | None:
    axis = scope.index(recoding.old)
    if isinstance(focal, Box):
        mask = recoding.image(focal.masks[axis])
        return Box((*focal.masks[:axis], mask, *focal.masks[axis + 1 :])) if mask else None
    positions = recoding.positions
    if isinstance(focal, Tuples):
        kept = (each for each in focal.configurations if each[axis] in positions)
        moved = tuple((*each[:axis], positions[each[axis]], *each[axis + 1 :]) for each in kept)
        return Tuples(moved) if moved else None
    before = focal.members(scope).take(list(positions), axis)
    if rule := _respelled(focal, scope, recoding, before):
        return rule
    # No wording of the rule says the same of the new states, so its configurations are listed.
    members = np.zeros([each.size for each in recoding.scope(scope)], np.bool_)
    np.moveaxis(members, axis, 0)[list(positions.values())] = np.moveaxis(before, axis, 0)
    return listed(members) if members.any() else None


def _respelled(rule: Rule, scope: Scope, recoding: Recoding, before: Bools) -> Rule | None:
    old, new, positions = recoding.old, recoding.new, recoding.positions
    new_scope = recoding.scope(scope)
    cells = configuration_count(new_scope)
    limits.check_limit(cells, limits.TABLE_CELLS, "configurations", where=f"rule {rule.text}")
    pairs = ((old.states[origin], new.states[at]) for origin, at in positions.items())
    states = {was: now for was, now in pairs if was != now}
    try:
        if states or old.name != new.name:
            rule = rule.renamed(scope, variables={old.name: new.name}, states={old.name: states})
        after = rule.members(new_scope)
    except ModelError:
        return None
    same = np.array_equal(before, after.take(list(positions.values()), scope.index(old)))
    return rule if same and after.any() else None


def _carried(members: Bools, old: Scope, new: Scope) -> Bools:
    cells = configuration_count(new)
    limits.check_limit(cells, limits.TABLE_CELLS, "configurations", where="relation")
    kept = [each for each in old if each in new]
    projected = np.asarray(members.any(tuple(at for at, each in enumerate(old) if each not in new)))
    return np.broadcast_to(aligned(projected, kept, new), shape_of(new))


def _merged(
    focal: Iterable[tuple[FocalSet | None, float]], scope: Scope
) -> tuple[tuple[FocalSet, float], ...]:
    merged: dict[FocalSet, float] = {}
    for each, mass in focal:
        key = each or Box.whole(scope)
        merged[key] = float(tidied(np.array(merged[key] + mass))) if key in merged else mass
    return tuple(merged.items())
