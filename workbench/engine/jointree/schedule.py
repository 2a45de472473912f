"""Shenoy–Shafer propagation, written out once as a list of steps.

Every kind of valuation runs the same list. A step combines the valuations in two slots
and marginalizes the result to the domain of a third. The inward steps climb a binary
join tree to the total mass; the outward steps then bring to a slot everything else
that is known.

Shenoy, "Binary join trees for computing marginals in the Shenoy–Shafer architecture", 1997.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Indices
from workbench.engine.jointree.elimination import (
    MOST_NEIGHBOURS,
    Domain,
    EliminationTree,
    elimination_tree,
)
from workbench.engine.kernels import kernel

_CROWD = 16


@dataclass(slots=True, eq=False)
class Clique:
    """A node of the join tree. Its message to its parent, on `separator`, is in slot `sends`."""

    separator: set[int]
    sends: int
    variables: set[int] = field(default_factory=set)
    leaves: list[int] = field(default_factory=list)
    children: list["Clique"] = field(default_factory=list)


class Schedule:
    """The steps that bring to each `wanted` leaf the combination of all other leaves.

    A row of `steps` has the slot that gets a combination, and the two that are combined. Slot s
    is on the variables `axes[spans[s, 0] : spans[s, 1]]`, which have `cells[s]` configurations.

    Slots `0 … len(leaves) − 1` hold the leaves, and slot `unit` the neutral valuation.
    After the first `inward` steps, slot `total` holds everything, on no variables. After
    all of them, slot `outside[s]` holds the leaves that are not in slot s, on the domain of s.
    It is −1 unless s holds a wanted leaf.

    With `whole_cliques`, variables are summed out only between maximal cliques. That
    suits valuations that put off their work; dense tables do better to sum at once.
    The `early` first leaves, each on one variable, join the first clique that has it, not the last.
    """

    def __init__(
        self,
        leaves: Sequence[Domain],
        sizes: Sequence[int],
        wanted: Iterable[int],
        *,
        whole_cliques: bool = False,
        early: int = 0,
    ) -> None:
        self.sizes, self.unit = np.array(sizes, np.int64), len(leaves)
        self._tree = tree = elimination_tree(leaves, self.sizes)
        if early:
            _move_down(tree, early)
        nodes, into = _whole_cliques(tree) if whole_cliques else _smallest_first(tree, early)

        # A node adds one step on the way in, at most, and each of those two on the way out.
        slots = self.unit + 1 + 3 * (most := len(tree.parents))
        self.axes = np.empty(tree.starts[-1] + (MOST_NEIGHBOURS + 1) * most, np.int64)
        self._sends, self.outside = np.full(most, self.unit), np.full(slots, -1)
        self.outside[np.fromiter(wanted, np.int64)] = 0
        steps, spans = np.empty((3 * most, 3), np.int64), np.empty((slots, 2), np.int64)
        step_cells, cells = np.empty(3 * most, np.int64), np.empty(slots, np.int64)
        results = self._sends, steps, step_cells, self.axes, spans, cells, self.outside
        self.inward, count = _list_steps(*tree[1:], self.sizes, self.unit, nodes, into, *results)
        self.total: int = self._sends.item(-1)
        self.steps, self.step_cells = steps[:count], step_cells[:count]
        self.spans, self.cells = spans[: self.unit + 1 + count], cells[: self.unit + 1 + count]
        # The products that dense tables need for all the steps, and the cells of all the slots.
        self.work, self.size = int(self.step_cells.sum()), int(self.cells.sum())

    @cached_property
    def domains(self) -> list[Domain]:
        """The variables of each slot."""
        axes = self.axes[: self.spans.max()].tolist()
        return [tuple(axes[start:end]) for start, end in self.spans.tolist()]

    @cached_property
    def cliques(self) -> list[Clique]:
        """The cliques, children first. The last has no variables and joins the parts."""
        sends, parents = self._sends.tolist(), self._tree.parents.tolist()
        nodes = [node for node in range(self.unit, len(sends)) if parents[node] >= 0]
        cliques = {node: Clique(set(self.domains[sends[node]]), sends[node]) for node in nodes}
        for leaf in range(self.unit):
            cliques[parents[leaf]].leaves.append(leaf)
            cliques[parents[leaf]].variables.update(self.domains[leaf])
        for node in nodes[:-1]:
            cliques[parents[node]].children.append(cliques[node])
            cliques[parents[node]].variables.update(cliques[node].separator)
        return list(cliques.values())


def _move_down(tree: EliminationTree, count: int) -> None:
    """Give each of the first leaves to the first clique that has its one variable."""
    leaf_of = {variable: leaf for leaf, variable in enumerate(tree.axes[:count].tolist())}
    for clique in tree.cliques:
        for variable in tree.domain(clique):
            if (leaf := leaf_of.pop(variable, None)) is not None:
                tree.parents[leaf] = min(tree.parents[leaf], clique)


def _smallest_first(tree: EliminationTree, early: int) -> tuple[Indices, Indices]:
    """Return the nodes in the order in which they are combined, and what each is combined into."""
    parents = tree.parents[:-1]
    ties = np.arange(len(parents), dtype=np.float64)
    if early:
        # Between the other leaves and the cliques, in the order of their variables.
        ties[:early] = tree.cliques.start - 1 / (tree.axes[:early] + 2)
    crowded = (np.bincount(parents)[parents] > _CROWD).nonzero()[0]
    if len(crowded):
        # Shuffled against underflow: hundreds of findings in a row for one state would
        # round the others to 0 before the findings that favour those were combined.
        ties[crowded] = np.random.default_rng(0).random(len(crowded))
    nodes = np.lexsort((ties, tree.cells[:-1], parents))
    return nodes, parents[nodes]


def _whole_cliques(tree: EliminationTree) -> tuple[Indices, Indices]:
    """Merge cliques into maximal ones, and return the same as `_smallest_first`.

    A merged clique's parent becomes −1. Nodes on equal domains are combined before the others,
    and then the largest go first.
    """
    parents, widths = tree.parents.tolist(), np.diff(tree.starts).tolist()
    superset: dict[int, int] = {}
    for clique in tree.cliques:
        if widths[clique] > widths[parents[clique]]:
            superset.setdefault(parents[clique], clique)
    merged = set(superset.values())
    for node in reversed(range(len(parents))):
        if parents[node] in merged:
            parents[node] = parents[parents[node]]
    tree.parents[:] = parents
    nodes = [node for node in _smallest_first(tree, 0)[0].tolist() if node not in merged]
    tree.parents[list(merged)] = -1
    first: dict[tuple[int, frozenset[int]], int] = {}
    equal = {n: first.setdefault((parents[n], frozenset(tree.domain(n))), n) for n in nodes}
    cells = tree.cells.tolist()
    nodes.sort(key=lambda node: (parents[node], equal[node] == node, -cells[node]))
    into = [parents[node] if equal[node] == node else equal[node] for node in nodes]
    return np.array(nodes, np.int64), np.array(into, np.int64)


@kernel
def _list_steps(  # noqa: C901
    node_axes: Indices,
    node_starts: Indices,
    node_cells: Indices,
    parents: Indices,
    sizes: Indices,
    unit: int,
    nodes: Indices,
    into: Indices,
    sends: Indices,
    steps: Indices,
    step_cells: Indices,
    axes: Indices,
    spans: Indices,
    cells: Indices,
    outside: Indices,
) -> tuple[int, int]:
    """Fill the arrays from `sends` on, and return the number of inward steps and of all.

    `outside` comes with 0 for each wanted leaf. Step i fills the slot `unit + 1 + i`.
    """
    held, seen = np.zeros(len(parents), np.int64), np.zeros(len(sizes), np.int64)
    end = node_starts[unit]
    for at in range(end):
        axes[at] = node_axes[at]
    for node in range(len(parents)):
        held[node] = node if node < unit else unit
    for leaf in range(unit):
        spans[leaf, 0], spans[leaf, 1] = node_starts[leaf], node_starts[leaf + 1]
        cells[leaf] = node_cells[leaf]
    spans[unit, 0], spans[unit, 1], cells[unit] = 0, 0, 1

    count, out = 0, unit
    for turn in range(len(nodes)):
        clique, left, right = parents[nodes[turn]], held[into[turn]], held[nodes[turn]]
        is_last = turn + 1 == len(nodes) or parents[nodes[turn + 1]] != clique
        if left == unit:
            held[into[turn]], left, right = right, right, unit
            if not is_last:
                continue
        out += 1
        held[into[turn]] = sends[clique] = out
        start, size, product = end, 1, 1
        for at in range(node_starts[clique], node_starts[clique + 1]):
            seen[node_axes[at]] = -out
        for slot in (left, right):
            for at in range(spans[slot, 0], spans[slot, 1]):
                variable = axes[at]
                if seen[variable] == out:
                    continue
                product *= sizes[variable]
                if not is_last or seen[variable] == -out:
                    size *= sizes[variable]
                    place, end = end, end + 1
                    while place > start and axes[place - 1] > variable:
                        axes[place] = axes[place - 1]
                        place -= 1
                    axes[place] = variable
                seen[variable] = out
        steps[count, 0], steps[count, 1], steps[count, 2] = out, left, right
        spans[out, 0], spans[out, 1], cells[out], step_cells[count] = start, end, size, product
        outside[out] = max(outside[left], outside[right])
        count += 1

    inward, outside[out] = count, unit
    for step in range(inward - 1, -1, -1):
        for side in (1, 2):
            slot = steps[step, side]
            if outside[slot] == 0:
                out += 1
                outside[slot], cells[out], step_cells[count] = out, cells[slot], step_cells[step]
                spans[out, 0], spans[out, 1] = spans[slot, 0], spans[slot, 1]
                steps[count, 0], steps[count, 1] = out, outside[steps[step, 0]]
                steps[count, 2] = steps[step, 3 - side]
                count += 1
    return inward, count
