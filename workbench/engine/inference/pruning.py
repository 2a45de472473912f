"""Smaller join trees for a Bayesian network whose whole tree is costly.

An observed variable is a constant, so the arcs that leave it can be cut, which opens loops. And a
marginal depends only on the ancestors of its variable and of the findings, so that many small
trees may stand in for a large one.

Darwiche, "Modeling and Reasoning with Bayesian Networks", 2009, section 6.9.
"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.engine.errors import TotalConflictError
from workbench.engine.inference.exact_methods import propagation
from workbench.engine.inference.plan import LONG
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Found, Query
from workbench.engine.network.evidence import Pooled

# Planning may take this share of the effort that it could save.
_SHARE_FOR_PLANNING = 0.25
_PLANNING_A_VARIABLE = 3e4


def pruned(planner: Planner, query: Query) -> list[Found]:
    """Propagate on one pruned tree or on several, if either costs less than the whole tree."""
    plan, _, findings = planner.prepare(query)
    price = min(plan.box_effort, LONG)
    if len(plan.compiled.variables) > _worth_planning(price) or not plan.is_bayesian:
        return []
    chosen: Sequence[Query] = ()
    cut = planner.given(_observed(findings, planner.compiled.precise))
    if (own := _price(cut, [query])) < price:
        chosen, price = [query], own
    apart = _by_ancestors(cut, query, _worth_planning(price))
    if apart and _price(cut, apart) < price:
        chosen = apart
    try:
        return [found for each in chosen for found in propagation(cut, each)]
    except TotalConflictError:
        # To name the findings at odds, some are left out, and so their arcs are needed again.
        return propagation(planner, replace(query, targets=()))


def _worth_planning(price: float) -> float:
    """Return how many variables may be planned for, in the hope of saving on `price`."""
    return _SHARE_FOR_PLANNING * price / _PLANNING_A_VARIABLE


def _observed(findings: Pooled, precise: set[str]) -> dict[str, int]:
    """Return the position of each precise variable's state, where the findings leave only one."""
    return {
        name: focal[0][0].bit_length() - 1
        for name, focal in findings.by_name.items()
        if name in precise and len(focal) == 1 and focal[0][0].bit_count() == 1
    }


def _price(planner: Planner, queries: Sequence[Query]) -> float:
    total = 0.0
    for done, query in enumerate(queries):
        query.progress(done / len(queries), "Planning")
        total += planner.prepare(query)[0].box_effort
    return total


def _by_ancestors(planner: Planner, query: Query, most_variables: float) -> list[Query]:
    """Split a query into one for each wanted variable that is no ancestor of another."""
    if query.is_joint:
        return []
    wanted = {scope[0].name: scope for scope in planner.targets(query)}
    queries = []
    for variable in reversed(planner.network.parents_first):
        if variable.name in wanted:
            names = planner.bearing([(variable,)], query.parsed)
            if (most_variables := most_variables - len(names)) < 0:
                return []
            targets = tuple(wanted.pop(name) for name in list(wanted) if name in names)
            queries.append(replace(query, targets=targets))
    return queries
