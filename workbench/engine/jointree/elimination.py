"""The order in which variables are summed out, which decides the size of every table."""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.engine.arrays import Indices, flattened
from workbench.engine.errors import LimitError
from workbench.engine.kernels import kernel

# Variables by number.
Domain: TypeAlias = tuple[int, ...]

_HOPELESS_CELLS = 1 << 40
MOST_NEIGHBOURS = 40  # No clique with more than this can fit, so its size is not worked out.
# Orders are tried until the search would cost more than the cells that it might save.
_CELLS_WORTH_ANOTHER_TRY = 5_000


class EliminationTree(NamedTuple):
    """The nodes are the leaves, a clique for each variable of `order`, and last a root.

    Node i sends a message on the variables `axes[starts[i] : starts[i + 1]]`, which have
    `cells[i]` configurations, to `parents[i]`. A leaf's message is on its domain, a clique's on
    its separator, and the root's on nothing.
    """

    order: Indices
    axes: Indices
    starts: Indices
    cells: Indices
    parents: Indices

    @property
    def cliques(self) -> range:
        """The nodes that are neither leaves nor the root."""
        return range(len(self.parents) - len(self.order) - 1, len(self.parents) - 1)

    def domain(self, node: int) -> list[int]:
        """Return the variables of a node's message."""
        return list(self.axes[self.starts[node] : self.starts[node + 1]].tolist())


def elimination_tree(leaves: Sequence[Domain], sizes: Sequence[int] | Indices) -> EliminationTree:
    """Return the tree of a good order for the variables of `leaves`, which have `sizes` values."""
    if max(map(len, leaves), default=0) > MOST_NEIGHBOURS + 1:
        raise LimitError("network", "a table or relation ties too many variables together")
    starts, axes = flattened(leaves)
    used = np.bincount(axes, minlength=len(sizes)).nonzero()[0]
    nodes, best, least = len(leaves) + len(used) + 1, None, inf
    for fill_weight in (inf, 1.0, 0.0):
        lengths = len(used), len(axes) + MOST_NEIGHBOURS * len(used), nodes + 1, nodes, nodes
        tree = EliminationTree(*[np.empty(length, np.int64) for length in lengths])
        tree.axes[: len(axes)], tree.starts[: len(starts)] = axes, starts
        cells = fill_tree(*tree, used, np.asarray(sizes, np.int64), fill_weight)
        if cells < least:
            best, least = tree, cells
        if least <= _CELLS_WORTH_ANOTHER_TRY * len(used) or least == inf:
            break
    if best is None:
        raise LimitError("network", "its loops tie too many variables together")
    return best


@kernel
def fill_tree(  # noqa: C901
    order: Indices,
    axes: Indices,
    starts: Indices,
    node_cells: Indices,
    parents: Indices,
    used: Indices,
    sizes: Indices,
    fill_weight: float,
) -> float:
    """Fill in a tree whose leaves are given, and return the cells of its cliques.

    The next variable is the one that adds the fewest links, or the smallest clique, or a blend.
    """
    n, root, first_clique = len(sizes), len(parents) - 1, len(parents) - len(used) - 1
    neighbours = [[0 for _ in range(0)] for _ in range(n)]
    # For each variable: the pairs of its neighbours that are not linked, the node at which it was
    # last scored, the node that sums it out, and a mark on the neighbours of the one at hand.
    missing, scored = np.zeros(n, np.int64), np.zeros(n, np.int64)
    clique_of, marks = np.zeros(n, np.int64), np.zeros(n, np.int64)
    touched = [used[at] for at in range(len(used))]
    queue, total = [(inf, inf, n, 0)], 0.0
    for node in range(root):
        chosen, start = -1, starts[node]
        if node >= first_clique:
            while touched:
                variable = touched.pop()
                if scored[variable] == node or clique_of[variable]:
                    continue
                scored[variable], fill, cost, cells = node, float(missing[variable]), inf, inf
                if len(neighbours[variable]) <= MOST_NEIGHBOURS:
                    cells = float(sizes[variable])
                    for each in neighbours[variable]:
                        cells *= float(sizes[each])
                    by_fill = fill == 0 or fill_weight == inf
                    cost = fill if by_fill else cells * (1 + fill_weight * fill)
                heappush(queue, (cost, cells, variable, node))
            # The queue still holds the scores that were replaced.
            while chosen < 0:
                _, cells, variable, when = heappop(queue)
                chosen = variable if scored[variable] == when else -1
            if cells > _HOPELESS_CELLS:
                return inf
            total += cells
            order[node - first_clique], clique_of[chosen], starts[node + 1] = chosen, node, start
            for each in neighbours[chosen]:
                axes[starts[node + 1]] = each
                starts[node + 1] += 1

        # Link each pair of the node's variables.
        for at in range(start + 1, starts[node + 1] if chosen < 0 or missing[chosen] else 0):
            one = axes[at]
            for each in neighbours[one]:
                marks[each] = at
            for other in axes[start:at]:
                if marks[other] == at:
                    continue
                missing[one] += len(neighbours[one])
                missing[other] += len(neighbours[other])
                for each in neighbours[other]:
                    if marks[each] == at:
                        missing[each] -= 1
                        missing[one] -= 1
                        missing[other] -= 1
                        if chosen >= 0:
                            touched.append(each)
                neighbours[one].append(other)
                neighbours[other].append(one)
                marks[other] = at

        for at in range(start, starts[node + 1] if chosen >= 0 else 0):
            missing[axes[at]] -= len(neighbours[axes[at]]) - len(neighbours[chosen])
            neighbours[axes[at]].remove(chosen)
            touched.append(axes[at])

    starts[root + 1] = starts[root]
    for node in range(root + 1):
        parents[node], node_cells[node] = root, 1
        for at in range(starts[node], starts[node + 1]):
            parents[node] = min(parents[node], clique_of[axes[at]])
            node_cells[node] *= sizes[axes[at]]
    return total
