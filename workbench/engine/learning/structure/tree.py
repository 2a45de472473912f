"""The best tree: Chow and Liu's method, on sets. It needs only pairs, so few records will do."""

import numpy as np
from networkx.utils import UnionFind
from scipy.special import xlogy

from workbench.engine.arrays import Floats
from workbench.engine.learning.counts.kernels import tabulate
from workbench.engine.learning.structure.partial_graph import unshielded_triples
from workbench.engine.learning.structure.pc import directed
from workbench.engine.learning.structure.problem import Problem, Structure
from workbench.engine.progress import Progress, portion


def best_tree(problem: Problem, progress: Progress) -> Structure:
    """Keep the required edges, and the most informative others that close no loop."""
    skeleton, strata, constraints = problem.dependent_pairs(), problem.strata, problem.constraints
    edges, ranks = skeleton.edges(), {}
    for done, (x, y) in enumerate(edges):
        progress(0.9 * done / len(edges), "Weighing pairs")
        counts = tabulate(strata.classes(x)[0], strata.classes(y), strata.everyone, strata.weights)
        ranks[x, y] = constraints.requires_edge(x, y), _information(counts)
    parts: UnionFind[int] = UnionFind()
    for x, y in sorted(edges, key=ranks.__getitem__, reverse=True):
        if parts[x] == parts[y] and not constraints.requires_edge(x, y):
            skeleton.remove([(x, y)])
        parts.union(x, y)
    no_colliders = dict.fromkeys(unshielded_triples(skeleton.neighbours), -1.0)
    return directed(problem, skeleton, no_colliders, portion(progress, 0.9, 1))


def _information(counts: Floats) -> float:
    """Return the mutual information, less what chance gives a table of this size."""
    rows, columns, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    own, by_row, by_column = (np.sum(xlogy(each, each)) for each in (counts, rows, columns))
    chance = (np.count_nonzero(rows) - 1) * (np.count_nonzero(columns) - 1) / 2
    return float((own - by_row - by_column + xlogy(total, total) - chance) / (total or 1))
