"""The edges and marks that the tests give a network whose arcs a score chose."""

import math
from dataclasses import replace
from functools import partial

from workbench.engine.learning.structure.partial_graph import Parents, neighbours_in, pattern
from workbench.engine.learning.structure.problem import Problem, Structure
from workbench.engine.learning.structure.skeleton import Skeleton, thin
from workbench.engine.learning.structure.triples import clear_triple
from workbench.engine.progress import Progress

# Few conditioning sets are tried, since the score has left few arcs that any set separates.
_SETS_OF_EACH_SIZE = 8


def tested_arcs(problem: Problem, parents: Parents, progress: Progress) -> Skeleton:
    """Return what PC's tests leave of a network's arcs."""
    both = zip(neighbours_in(parents), problem.pairs.neighbours, strict=True)
    near = tuple(frozenset(own & dependent) for own, dependent in both)
    if near not in problem.thinned:
        skeleton = Skeleton([*map(set, near)], problem.pairs.association)
        thin(skeleton, problem.judge, problem.constraints, progress, _SETS_OF_EACH_SIZE)
        problem.thinned[near] = skeleton
    return problem.thinned[near]


def confirmed(problem: Problem, scored: Structure, progress: Progress) -> Structure:
    """Keep as edges the arcs that the tests bear out, and mark them. The arcs stay as they are.

    PC's tests run on the arcs. One that they drop is still an edge if it is dependent given the
    child's other parents, since a parent that nearly copies another can hide it from PC.
    """
    judge, constraints, parents = problem.judge, problem.constraints, scored.parents
    skeleton = tested_arcs(problem, parents, progress)

    def is_edge(parent: int, child: int) -> bool:
        if parent in skeleton.neighbours[child]:
            return True
        # Labelling by an imprecise variable separates more than its answer does.
        separating = skeleton.weakest_test(parent, child)[1]
        imprecise = {each for each in separating if not problem.strata.precise[each]}
        given = tuple(sorted(parents[child] - {parent} | imprecise))
        return judge.threshold <= judge.surprise(parent, child, given) < math.inf

    edges = [{each for each in own if is_edge(each, child)} for child, own in enumerate(parents)]
    graph = pattern(edges, constraints, partial(clear_triple, skeleton, judge))
    return replace(scored, skeleton=skeleton, graph=graph)
