"""From a skeleton to a DAG: colliders by test, and the other directions by likelihood."""

import math
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from workbench.engine.arrays import Words
from workbench.engine.learning.counts.kernels import tabulate
from workbench.engine.learning.counts.strata import Strata
from workbench.engine.learning.structure.constraints import Constraints
from workbench.engine.learning.structure.partial_graph import (
    OPEN,
    Parents,
    PartialGraph,
    reachable,
    unshielded_triples,
)
from workbench.engine.learning.structure.skeleton import Judge, Pair, Skeleton
from workbench.engine.progress import Progress

# For x – middle – y with x < y: above 0 for a collider, below for none, and the further the surer.
Colliders = dict[tuple[int, int, int], float]

_SUREST = 50.0


def weigh_colliders(skeleton: Skeleton, judge: Judge, progress: Progress) -> Colliders:
    """Test the ends of each unshielded triple with and without its middle."""
    triples = list(unshielded_triples(skeleton.neighbours))
    colliders: Colliders = {}
    for x, middle, y in triples:
        progress(len(colliders) / len(triples), "Looking for colliders")
        surprise, given = skeleton.weakest_test(x, y)
        if surprise >= judge.threshold and (x, y) not in skeleton.doubted:  # a forbidden edge
            colliders[x, middle, y] = 0.0
            continue
        other = judge.surprise(x, y, tuple(sorted({*given} ^ {middle})))
        if math.isinf(other):  # too few records hold all three to tell, or to fit a collider
            colliders[x, middle, y] = -1.0
        elif middle in given:
            colliders[x, middle, y] = -max(min(other, _SUREST) - surprise, 1.0)
        else:
            # Along a weak chain the ends pass as independent with or without the middle.
            colliders[x, middle, y] = min(other, _SUREST) - max(judge.threshold, surprise)
    return colliders


def collider_arcs(colliders: Colliders) -> list[Pair]:
    """Return the arcs that point into colliders, those of the surest first."""
    ranked = sorted((each for each in colliders if colliders[each] > 0), key=colliders.__getitem__)
    return [(end, middle) for x, middle, y in reversed(ranked) for end in (x, y)]


def _consistent(
    neighbours: list[set[int]], arcs: list[Pair], constraints: Constraints
) -> list[set[int]]:
    """Return each variable's children: by constraint, by `arcs`, and onward from those.

    An arc is passed over if it would close a cycle with those before it.
    """
    children: list[set[int]] = [set() for _ in neighbours]
    every = [(a, b) for a, near in enumerate(neighbours) for b in sorted(near)]
    waiting = [(a, b) for a, b in every if a in constraints.required[b]]
    waiting += [(a, b) for a, b in every if not constraints.allows(b, a)]
    waiting += arcs
    for parent, child in waiting:
        if child not in children[parent] and parent not in reachable(child, children):
            children[parent].add(child)
            onward = neighbours[child] - neighbours[parent] - {parent}
            waiting += [(child, each) for each in sorted(onward)]
    return children


def causal_order(
    neighbours: list[set[int]],
    arcs: list[Pair],
    colliders: Colliders,
    constraints: Constraints,
) -> list[int]:
    """Return an order, causes first, that keeps `arcs` and adds no collider, as far as it can.

    This is Dor and Tarsi's peeling of sinks. The directions kept make no cycle, so there is
    always a sink. Of several, it takes one of the last tier, and the least doubtful.
    """
    near, tiers = [set(each) for each in neighbours], constraints.tiers
    children = _consistent(neighbours, arcs, constraints)

    def flaws(sink: int) -> tuple[int, float]:
        """What speaks against it as the last: its children, and colliders that tests deny."""
        parents = sorted(near[sink])
        return (
            len(children[sink] & near[sink]),
            -sum(min(colliders.get((x, sink, y), 0), 0) for x, y in combinations(parents, 2)),
        )

    left = {variable: flaws(variable) for variable in reversed(range(len(near)))}
    order = []
    while left:
        last = max((tier for each, tier in tiers.items() if each in left), default=0)
        sink = min(left, key=lambda v: (left[v][0], tiers.get(v, last) < last, left[v]))
        order.append(sink)
        del left[sink]
        for parent in near[sink]:
            near[parent].remove(sink)
            left[parent] = flaws(parent)
    return order[::-1]


def direct_along(
    order: list[int], wanted: list[set[int]], skeleton: Skeleton, constraints: Constraints
) -> Parents:
    """Give each variable the earlier of its `wanted` parents, the strongest while there is room."""
    parents = [set(each) for each in constraints.required]
    earlier: set[int] = set()
    for child in order:
        offered = sorted(wanted[child] & earlier)
        offered.sort(key=lambda parent: -skeleton.strength(parent, child))
        for parent in offered:
            if constraints.admits(parent, child, parents[child]):
                parents[child].add(parent)
        earlier.add(child)
    return parents


def _log_likelihood(strata: Strata, child: int, parents: set[int], known: Words) -> float:
    """Return Σ_records Σ_(x still possible) log m_x(the child's set given x)."""
    given = tuple(sorted(parents))
    counts = tabulate(strata.of(given), strata.classes(child, given), known, strata.weights)
    totals = counts.sum(axis=1)
    return float(np.sum(xlogy(counts, counts)) - np.sum(xlogy(totals, totals)))


def turn_open_arcs(
    parents: Parents,
    graph: PartialGraph,
    strata: Strata,
    constraints: Constraints,
    progress: Progress,
) -> None:
    """Reverse open arcs that are covered while the likelihood rises: no independence changes."""
    turned = True
    while turned:
        turned = False
        for child in range(len(parents)):
            progress(child / len(parents), "Choosing directions by likelihood")
            for parent in sorted(parents[child]):
                shared = parents[parent]
                is_open = graph.ends[parent].get(child) == OPEN
                is_covered = parents[child] == shared | {parent}
                if not (is_open and is_covered and constraints.admits(child, parent, shared)):
                    continue
                known = strata.known(child, parent, *shared)
                now, reverse = (
                    _log_likelihood(strata, first, shared, known)
                    + _log_likelihood(strata, second, shared | {first}, known)
                    for first, second in ((parent, child), (child, parent))
                )
                if reverse - now > 1e-9 * abs(now):
                    parents[child], parents[parent] = set(shared), shared | {child}
                    turned = True
