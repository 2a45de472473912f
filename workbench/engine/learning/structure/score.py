"""Score search: the Bayesian network over the answers that has the best BDe score."""

import math
from dataclasses import replace
from functools import partial

from networkx.utils import UnionFind

from workbench.engine.errors import DataError
from workbench.engine.learning.structure.answer_codes import answer_codes
from workbench.engine.learning.structure.completion import Completion
from workbench.engine.learning.structure.confirming import tested_arcs
from workbench.engine.learning.structure.evidence import answers_of
from workbench.engine.learning.structure.order_search import OrderSearch
from workbench.engine.learning.structure.partial_graph import (
    Parents,
    first_equivalent,
    neighbours_in,
    pattern,
)
from workbench.engine.learning.structure.pc import by_colliders
from workbench.engine.learning.structure.problem import Problem, Structure
from workbench.engine.learning.structure.pruning import narrow_join_tree
from workbench.engine.learning.structure.skeleton import Skeleton
from workbench.engine.learning.structure.tree import best_tree
from workbench.engine.learning.structure.triples import clear_triple
from workbench.engine.progress import Progress, portion


def score_search(problem: Problem, progress: Progress) -> Structure:
    """Improve on the best tree by score. Each distinct set of a column is one of its answers.

    Gaps are filled from the tree, and then from better and better networks (structural EM).
    """
    if problem.has_joints:
        raise DataError("data", "a score cannot see the links in joint columns; use auto or pc")
    strata, constraints, pairs = problem.strata, problem.constraints, problem.pairs
    tree = best_tree(problem, portion(progress, 0, 0.1)).parents
    search_on = partial(
        OrderSearch, start=tree, association=pairs.association, constraints=constraints
    )
    codes, weights = answer_codes(strata, pairs.association), strata.weights
    if has_gaps := codes.min() < 0:
        completion = Completion(codes, weights)
        codes, weights = completion.drawn(tree, portion(progress, 0.1, 0.15)), completion.weights
        for report in (portion(progress, 0.15, 0.3), portion(progress, 0.3, 0.45)):
            codes = completion.drawn(search_on(answers_of(codes, weights)).sketch(report), report)
    search = search_on(answers_of(codes, weights))
    pulse = portion(progress, 0, 0)

    def by_pc(arcs: Parents) -> Parents:
        return by_colliders(problem, tested_arcs(problem, arcs, pulse), pulse).parents

    found = search.run(by_pc, portion(progress, 0.45 if has_gaps else 0.1, 1))
    _join_parts(found, problem)
    refused = narrow_join_tree(
        found, lambda a, b: search.gain(a, b, found[b]), constraints, portion(progress, 1, 1)
    )
    parents = first_equivalent(found, constraints)
    skeleton = Skeleton(neighbours_in(parents), pairs.association)
    graph = pattern(parents, constraints, partial(clear_triple, skeleton, problem.judge))
    return replace(problem.solved(skeleton, parents, graph, refused), scored=True)


def _join_parts(parents: Parents, problem: Problem) -> None:
    """Join unconnected parts by their strongest pair, if it passes Bonferroni's correction.

    A column with very many answers can be plainly dependent, and still cost the score too much.
    """
    pairs = problem.pairs
    parts: UnionFind[int] = UnionFind()
    for child, family in enumerate(parents):
        parts.union(child, *family)
    strict = problem.judge.threshold + math.log(max(math.comb(len(parents), 2), 1))
    strong = [edge for edge in pairs.edges() if pairs.strength(*edge) >= strict]
    for edge in sorted(strong, key=lambda edge: -pairs.strength(*edge)):
        for parent, child in sorted((edge, edge[::-1]), key=lambda arc: len(parents[arc[1]])):
            apart = parts[parent] != parts[child]
            if apart and problem.constraints.admits(parent, child, parents[child]):
                parents[child].add(parent)
                parts.union(parent, child)
