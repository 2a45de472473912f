"""Arcs that are added so that a DAG claims no independence that the data reject."""

import math
from itertools import combinations

from workbench.engine.graphs import reached_from
from workbench.engine.learning.structure.constraints import Constraints
from workbench.engine.learning.structure.orientation import causal_order, direct_along
from workbench.engine.learning.structure.partial_graph import (
    HEAD,
    Parents,
    PartialGraph,
    unshielded_triples,
)
from workbench.engine.learning.structure.skeleton import Judge, Pair, Skeleton
from workbench.engine.progress import Progress

# With more pairs than this the significance level falls in proportion, as in Bonferroni's
# correction, or chance alone would add many arcs.
_CLAIMS_AT_FULL_LEVEL = 10


def covering_dag(
    graph: PartialGraph,
    skeleton: Skeleton,
    judge: Judge,
    constraints: Constraints,
    progress: Progress,
) -> tuple[Parents, list[Pair]]:
    """Return a DAG for a partial ancestral graph, and the arcs that the constraints refuse it.

    Each variable's parents are its Markov blanket among the variables before it. Then each
    claim that it is independent of an earlier variable, given those parents, is tested.
    """
    ends = graph.ends
    hidden = [{b for b in near if near[b] == HEAD == ends[b][a]} for a, near in enumerate(ends)]
    direct = [set(near) - theirs for near, theirs in zip(ends, hidden, strict=True)]
    arcs = [(a, b) for a, b in graph.marked(HEAD) if b in direct[a]]
    arcs.sort(key=lambda arc: not graph.has_arc(*arc))
    colliders = {
        (x, middle, y): 1.0 if ends[x][middle] == ends[y][middle] == HEAD else -1.0
        for x, middle, y in unshielded_triples(direct)
    }
    order = causal_order(direct, arcs, colliders, constraints)
    places = {variable: place for place, variable in enumerate(order)}
    blankets = []
    for child in range(len(ends)):
        district = _district(child, hidden, places)
        causes = {b for a in district for b in direct[a] if places[b] < places[a]}
        blankets.append(district | causes)
    parents = direct_along(order, blankets, skeleton, constraints)

    threshold = _threshold(judge, len(order))
    refused: list[Pair] = []
    for place, child in enumerate(order):
        others = sorted(set(order[:place]) - parents[child])
        while others:
            given, surprises = tuple(sorted(parents[child])), {}
            for other in others:
                progress((place / len(order)) ** 2, "Testing what the network would claim")
                if threshold <= (surprise := judge.surprise(child, other, given)) < math.inf:
                    surprises[other] = surprise
            if not surprises:
                break
            worst = max(surprises, key=surprises.__getitem__)
            others.remove(worst)
            if constraints.admits(worst, child, parents[child]):
                parents[child].add(worst)
            else:
                refused.append((worst, child))
    return parents, refused


def add_chords(
    order: list[int], parents: Parents, judge: Judge, constraints: Constraints, progress: Progress
) -> None:
    """Join two parents of one child where the data reject their independence.

    A loop of relations has no collider, but every DAG on its edges has one. Chords mend that.
    """
    threshold = _threshold(judge, len(order))
    for done, child in enumerate(reversed(order)):
        progress(done / len(order), "Testing what the network would claim")
        for earlier, later in combinations(sorted(parents[child], key=order.index), 2):
            given = parents[later]
            if (
                earlier not in given
                and constraints.admits(earlier, later, given)
                and threshold <= judge.surprise(earlier, later, tuple(sorted(given))) < math.inf
            ):
                given.add(earlier)


def _threshold(judge: Judge, variables: int) -> float:
    return judge.threshold + math.log(max(math.comb(variables, 2) / _CLAIMS_AT_FULL_LEVEL, 1))


def _district(child: int, hidden: list[set[int]], places: dict[int, int]) -> set[int]:
    """Return `child` with the earlier variables that chains of hidden causes join to it."""
    return reached_from([child], lambda v: {w for w in hidden[v] if places[w] < places[child]})
