"""A DAG that covers a partial ancestral graph: it claims no independence that the data reject."""

import math

from workbench.engine.learning.constraints import Constraints
from workbench.engine.learning.marks import HEAD, Parents, PartialGraph, unshielded_triples
from workbench.engine.learning.orientation import causal_order, direct_along
from workbench.engine.learning.skeleton import Judge, Pair, Skeleton
from workbench.engine.progress import Progress

# Past this many claims the level falls in proportion, or chance alone would add many arcs.
_CLAIMS_AT_FULL_LEVEL = 10


def covering_dag(
    graph: PartialGraph,
    skeleton: Skeleton,
    judge: Judge,
    constraints: Constraints,
    progress: Progress,
) -> tuple[Parents, list[Pair]]:
    """Return the DAG, and the arcs that the data ask for but the constraints refuse.

    Each variable's parents are its Markov blanket among the variables before it. Then each
    claim that it is independent of an earlier variable, given those parents, is tested.
    """
    ends = graph.ends
    hidden = [{b for b in near if near[b] == HEAD == ends[b][a]} for a, near in enumerate(ends)]
    direct = [set(near) - theirs for near, theirs in zip(ends, hidden, strict=True)]
    arcs = [(a, b) for a, b in graph.marked(HEAD) if b in direct[a]]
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

    claims = max(math.comb(len(order), 2) / _CLAIMS_AT_FULL_LEVEL, 1)
    threshold = judge.threshold + math.log(claims)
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
            if constraints.allows(worst, child) and constraints.has_room(child, (*given, worst)):
                parents[child].add(worst)
            else:
                refused.append((worst, child))
    return parents, refused


def _district(child: int, hidden: list[set[int]], places: dict[int, int]) -> set[int]:
    """Return `child` with the earlier variables that chains of hidden causes join to it."""
    district, waiting = {child}, [child]
    while waiting:
        found = {each for each in hidden[waiting.pop()] - district if places[each] < places[child]}
        district |= found
        waiting.extend(found)
    return district
