"""The ordered list of methods, and the loop that gives each the marginals still wanted.

A method takes a planner and a query, and returns what it found: all the marginals, some or
none. It may also raise `LimitError`, whose reason is shown if no later method succeeds.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from workbench.engine.errors import LimitError
from workbench.engine.exact.fault_tree.solver import MOST_STEPS
from workbench.engine.inference.exact_methods import (
    ancestors_alone,
    cut_loops,
    fault_tree,
    propagation,
)
from workbench.engine.inference.plan import LONG
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.pruning import pruned
from workbench.engine.inference.query import Asked, Found, Query
from workbench.engine.inference.sampled_methods import fault_tree_draws, sampling
from workbench.engine.network.variable import Scope, scope_name
from workbench.engine.results import Method, Result

Solver: TypeAlias = Callable[[Planner, Query], list[Found]]


def parts_apart(planner: Planner, query: Query) -> list[Found]:
    """Solve apart the parts that no arc, relation, finding or joint query joins."""
    network, targets = planner.network, planner.targets(query)
    links = [table.scope for table in network.tables]
    links += [relation.scope for relation in (*network.relations, *query.evidence)]
    parts = [part & network.by_name.keys() for part in _connected([*links, *targets])]
    if len(parts := [part for part in parts if part]) < 2:
        return []
    found: list[Found] = []
    log_share = error = 0.0
    for at, part in enumerate(sorted(parts, key=len)):
        own = tuple(scope for scope in targets if not part.isdisjoint(_names(scope)))
        parsed = [f for f in query.parsed if not part.isdisjoint(_names(f.relation.scope))]
        # Effort that a small part leaves goes to the larger ones.
        effort = (query.effort - sum(each.effort for each in found)) / (len(parts) - at)
        asked = replace(query, parsed=parsed, targets=query.targets and own, effort=effort)
        more = solve(planner.part(frozenset(part)), asked)
        log_share += _surest(more).log_plausibility
        error = math.hypot(error, _surest(more).log_plausibility_error)
        found += more
        _show(query, more)
    return [f._replace(log_plausibility=log_share, log_plausibility_error=error) for f in found]


METHODS: Sequence[tuple[Method | None, Solver]] = (
    ("exact", fault_tree),
    ("exact", pruned),
    ("exact", propagation),
    (None, parts_apart),
    ("exact", cut_loops),
    ("exact", ancestors_alone),
    ("sampled", fault_tree_draws),
    ("sampled", partial(sampling, patience=2 * LONG)),
    ("exact", partial(propagation, effort=LONG)),
    ("sampled", sampling),
)
ASKED: dict[Asked, Sequence[tuple[Method | None, Solver]]] = {
    "auto": METHODS,
    "exact": (
        *(each for each in METHODS if each[0] != "sampled"),
        ("exact", partial(fault_tree, gate_steps=MOST_STEPS)),
        ("exact", partial(propagation, effort=math.inf)),
    ),
    "sampled": (("sampled", sampling),),
}


def solve(planner: Planner, query: Query) -> list[Found]:
    """Return every wanted marginal, each by the first method that gives it."""
    found: list[Found] = []
    reasons: dict[Method | None, str] = {}
    for kind, solver in ASKED[query.method]:
        try:
            more = solver(planner, query)
        except LimitError as refusal:
            if kind is None:
                raise
            reasons[kind] = refusal.what
            continue
        if not more:
            continue
        found += more
        if len(more[0].names) == len(targets := planner.targets(query)):
            return found
        answered = {name for each in more for name in each.names}
        if not (left := tuple(s for s in targets if scope_name(s) not in answered)):
            return found
        query = replace(query, targets=left)
        _show(query, more)
    lacks = (f"no {kind} answer, as {why}" for kind, why in reasons.items())
    raise LimitError("network", f"it has {'; and '.join(lacks)}")


def result_of(names: Collection[str], found: Sequence[Found]) -> Result:
    """Return as one result what several methods found."""
    if len(found) == 1:
        (only,) = found
        return Result(
            names, only.read, only.method, only.log_plausibility, only.log_plausibility_error
        )
    readers = {name: each.read for each in found for name in each.names}
    method: Method = "exact" if all(each.method == "exact" for each in found) else "sampled"
    surest = _surest(found)
    total = surest.log_plausibility, surest.log_plausibility_error
    return Result(names, lambda name: readers[name](name), method, *total)


def _show(query: Query, found: Sequence[Found]) -> None:
    if query.preview:
        query.preview(result_of([name for each in found for name in each.names], found))


def _surest(found: Sequence[Found]) -> Found:
    """Every method finds the same plausibility of the findings, but some with less error."""
    return min(found, key=lambda each: each.log_plausibility_error)


def _names(scope: Scope) -> list[str]:
    return [variable.name for variable in scope]


def _connected(scopes: Iterable[Scope]) -> list[set[str]]:
    """Return the groups of variables that some scopes join."""
    groups: dict[str, set[str]] = {}
    for scope in scopes:
        largest, *others = sorted(
            (groups.setdefault(name, {name}) for name in _names(scope)), key=len, reverse=True
        )
        for other in others:
            if other is not largest:
                largest |= other
                groups |= dict.fromkeys(other, largest)
    return list({id(group): group for group in groups.values()}.values())
