"""The methods that give exact answers. Each raises `LimitError` where it cannot."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from workbench.engine.errors import LimitError
from workbench.engine.exact.fault_tree.solver import USUAL_STEPS
from workbench.engine.exact.method import ExactMethod, Reader
from workbench.engine.inference.plan import GLANCE, TRIAL
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Found, ParsedFinding, Query
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.conflict import total_conflict
from workbench.engine.network.evidence import pool
from workbench.engine.network.relation import Relation

_ROUNDING = 1e-14
# The effort of making a plan, for each of its variables.
_PLANNING = 3e5
_ANCESTORS_EFFORT = TRIAL / 2


def propagation(planner: Planner, query: Query, effort: float = TRIAL) -> list[Found]:
    """Propagate commonality tables or focal lists, within `effort`."""
    progress = query.progress
    plan, base, findings = planner.prepare(query)
    log_prior = base.log_prior(effort, progress) if query.parsed else None

    def propagate(method: ExactMethod) -> tuple[float, Reader | None]:
        log_total = method.log_total(findings, progress)
        return log_total, method.marginals(findings, progress) if log_total > -math.inf else None

    log_total, read = plan.exactly(propagate, effort)
    if read is None or log_prior == -math.inf:
        raise total_conflict(
            query.evidence, lambda some: _possible(planner, some, query), "the network"
        )
    log_share = 0.0 if log_prior is None else _unrounded(planner, log_total - log_prior)
    return [Found(planner.names(query), read, log_share, plan.chosen, plan)]


def cut_loops(planner: Planner, query: Query) -> list[Found]:
    """Propagate where the prior is out of reach, but certain findings may cut its loops."""
    is_cut = any(len(each.relation.focal) == 1 for each in query.parsed)
    return propagation(planner, query, GLANCE) if is_cut else []


def fault_tree(planner: Planner, query: Query, gate_steps: int = USUAL_STEPS) -> list[Found]:
    """Answer the variables of a fault tree, under findings on single ones of them."""
    local, wanted = planner.in_fault_tree(query)
    if not wanted or not (tree := planner.fault_tree):
        return []
    log_share, marginals = tree.answer(local, wanted, gate_steps, query.progress)

    def is_possible(findings: Sequence[Relation]) -> bool:
        some = [each.local for each in map(ParsedFinding.of, findings) if each.local]
        return tree.answer(pool(some), (), 0, query.progress)[0] > -math.inf

    if log_share == -math.inf:
        raise total_conflict(query.evidence, is_possible, "the network")
    log_share, how = _unrounded(planner, log_share), "a decision diagram of the fault tree"
    found = Found(marginals.keys(), marginals.__getitem__, log_share, how)
    return [found] if marginals else []


def ancestors_alone(planner: Planner, query: Query) -> list[Found]:
    """Answer each variable that can be solved with only its own and the findings' ancestors.

    Those with the fewest loops above them go first, until one fails or the budget is spent.
    """
    if query.is_joint:
        return []
    wanted = {scope[0].name: scope for scope in planner.targets(query)}
    everything, shared = (planner.bearing(each, query.parsed) for each in (query.targets, ()))
    found: list[Found] = []
    spent = 0.0
    for group in _easiest_first(planner.compiled, shared):
        if not (asked := [name for name in group if name in wanted]):
            continue
        names = planner.compiled.ancestry([*asked, *shared])
        if names == everything or spent > _ANCESTORS_EFFORT:
            break
        spent += _PLANNING * len(names)
        targets = tuple(scope for name, scope in wanted.items() if name in names)
        try:
            found += propagation(planner, replace(query, targets=targets), GLANCE)
        except LimitError:
            break
        wanted = {name: scope for name, scope in wanted.items() if name not in names}
    return found


def _easiest_first(compiled: CompiledNetwork, shared: frozenset[str]) -> Iterator[Collection[str]]:
    """Yield groups of variables to be solved together with the `shared` ones."""
    parents = {t.variable.name: [p.name for p in t.parents] for t in compiled.tables}
    # Only an arc from an imprecise variable makes sets that are not boxes.
    loose: set[str] = set()
    for name, own in parents.items():
        if not compiled.precise.issuperset(own) or not loose.isdisjoint(own):
            loose.add(name)
    yield shared if shared & loose else [name for name in compiled.number if name not in loose]
    # Each variable's ancestors as a mask, and the variables with each number of parents.
    above = {name: 1 << at for name, at in compiled.number.items()}
    by_parents, base = defaultdict[int, int](int), sum(above[name] for name in shared)
    for name, own in parents.items():
        by_parents[len(own)] |= above[name]
        above[name] = reduce(or_, map(above.__getitem__, own), above[name])

    def difficulty(name: str) -> tuple[int, int]:
        size = (mask := above[name] | base).bit_count()
        arcs = sum(count * (mask & each).bit_count() for count, each in by_parents.items())
        return arcs - size, -size

    yield from ([name] for name in sorted(above, key=difficulty))


def _unrounded(planner: Planner, log_plausibility: float) -> float:
    gained = log_plausibility > 0 and not planner.compiled.signed
    return 0.0 if gained or abs(log_plausibility) < _ROUNDING else log_plausibility


def _possible(planner: Planner, findings: Sequence[Relation], query: Query) -> bool:
    part = replace(query, parsed=[*map(ParsedFinding.of, findings)], targets=())
    plan, _, pooled = planner.prepare(part, also=query.parsed)
    log_total = plan.exactly(lambda method: method.log_total(pooled, query.progress), math.inf)
    return log_total > -math.inf
