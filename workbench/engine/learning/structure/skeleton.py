"""The adjacency search of PC-stable: drop each edge that some set of neighbours separates."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from typing import Protocol, TypeAlias

import networkx as nx
import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.learning.counts.strata import Given
from workbench.engine.learning.structure.constraints import Constraints
from workbench.engine.learning.structure.partial_graph import reachable
from workbench.engine.progress import Progress, portion

Pair: TypeAlias = tuple[int, int]

# A hub has too many subsets of neighbours to try, so each end of an edge tries only the likeliest.
_MOST_SUBSETS = 64
# The size of the conditioning sets, and how many each end of an edge tries.
_QUICK_PASSES = (1, 2), (1, 4), (2, 2)


class Judge(Protocol):
    """Tells dependence from independence."""

    threshold: float
    most_given: int

    def surprise(self, x: int, y: int, given: Given) -> float:
        """Return a test's surprise, −log p. Below `threshold`, the two count as independent."""


def pair(one: int, other: int) -> Pair:
    """Return the key of an edge."""
    return (one, other) if one < other else (other, one)


@dataclass
class Skeleton:
    """An undirected graph, with the test that came closest to separating each pair.

    `association` holds the surprise of each test with nothing given. `weakest` holds the
    least surprise and its set, where some set did better than that. `doubted` edges passed
    their tests, but too narrowly to be kept.
    """

    neighbours: list[set[int]]
    association: Floats
    weakest: dict[Pair, tuple[float, Given]] = field(default_factory=dict)
    doubted: set[Pair] = field(default_factory=set)

    def edges(self) -> list[Pair]:
        """Return each edge once."""
        return [(x, y) for x, near in enumerate(self.neighbours) for y in sorted(near) if x < y]

    def blocks(self) -> dict[Pair, set[int]]:
        """Return, for each edge, the variables on some loop through it.

        No other can help to separate its ends, and holding one fixed only weakens a test.
        """
        blocks: dict[Pair, set[int]] = {}
        for edges in nx.biconnected_component_edges(nx.Graph(self.edges())):
            members = {end for edge in edges for end in edge}
            blocks.update((pair(*edge), members) for edge in edges)
        return blocks

    def weakest_test(self, x: int, y: int) -> tuple[float, Given]:
        """Return the least surprise for a pair, with the set that was given."""
        return self.weakest.get(pair(x, y)) or (float(self.association[x, y]), ())

    def strength(self, x: int, y: int) -> float:
        """Return the surprise of a pair's weakest test."""
        return self.weakest_test(x, y)[0]

    def is_separated(self, x: int, y: int, sets: Iterable[Given], judge: Judge) -> bool:
        """Test a pair given each set, until one separates it."""
        least, _ = self.weakest_test(x, y)
        for given in sets:
            surprise = judge.surprise(x, y, given)
            if surprise < least:
                least = surprise
                self.weakest[pair(x, y)] = surprise, given
            if surprise < judge.threshold:
                return True
        return False

    def subsets(
        self, x: int, y: int, pools: Sequence[set[int]], size: int, most: int = _MOST_SUBSETS
    ) -> Iterator[Given]:
        """Yield subsets of each pool, first those most associated with both `x` and `y`."""
        if all(len(pool) - (x in pool or y in pool) < size for pool in pools):
            return
        closeness = np.minimum(self.association[x], self.association[y]).tolist()
        for pool in pools:
            ranked = sorted(sorted(pool - {x, y}), key=closeness.__getitem__, reverse=True)
            subsets = (
                tuple(sorted((*others, ranked[last])))
                for last in range(size - 1, len(ranked))
                for others in combinations(ranked[:last], size - 1)
            )
            yield from islice(subsets, most)

    def remove(self, edges: Iterable[Pair]) -> None:
        """Drop these edges."""
        for x, y in edges:
            self.neighbours[x].discard(y)
            self.neighbours[y].discard(x)


def associations(judge: Judge, size: int, constraints: Constraints, progress: Progress) -> Skeleton:
    """Join the pairs that are dependent with nothing given, and those that must be."""
    skeleton = Skeleton([set() for _ in range(size)], np.zeros((size, size)))
    pairs = math.comb(size, 2)
    for done, (x, y) in enumerate(combinations(range(size), 2)):
        if not done % 16:
            progress(done / pairs, "Testing pairs")
        surprise = skeleton.association[x, y] = skeleton.association[y, x] = judge.surprise(
            x, y, ()
        )
        dependent = surprise >= judge.threshold and constraints.allows_edge(x, y)
        if dependent or constraints.requires_edge(x, y):
            skeleton.neighbours[x].add(y)
            skeleton.neighbours[y].add(x)
    return skeleton


def thin(
    skeleton: Skeleton,
    judge: Judge,
    constraints: Constraints,
    progress: Progress,
    most_sets: int = _MOST_SUBSETS,
) -> None:
    """Drop the edges that sets of neighbours separate, smaller sets first.

    Edges go only at the end of a pass, so the order of the edges has no effect. Quick passes
    with the likeliest sets clear most edges, which leaves fewer sets for the full passes.
    """
    near = skeleton.neighbours
    full_passes = ((size, most_sets) for size in range(1, judge.most_given + 1))
    for step, (size, most) in enumerate(chain(_QUICK_PASSES, full_passes)):
        if max(map(len, near)) <= size:
            continue
        report, waiting = portion(progress, 1 - 0.7**step, 1 - 0.7 ** (step + 1)), {}
        for (x, y), block in skeleton.blocks().items():
            report(0, "Choosing sets to test")
            sets = skeleton.subsets(x, y, (near[x] & block, near[y] & block), size, most)
            if not constraints.requires_edge(x, y):
                waiting[x, y] = list(dict.fromkeys(sets))
        separated, total = [], sum(map(len, waiting.values()))
        text, left = f"Testing {len(waiting):,} edges given sets of {size}", total
        # Each edge tries its next set. Tests that are given the same set share most of their work.
        while turn := sorted((sets.pop(0), edge) for edge, sets in waiting.items() if sets):
            for given, edge in turn:
                report(1 - left / total, text)
                left -= 1
                if skeleton.is_separated(*edge, [given], judge):
                    separated.append(edge)
                    left -= len(waiting.pop(edge))
        skeleton.remove(separated)


def drop_chance_loops(skeleton: Skeleton, judge: Judge, constraints: Constraints) -> None:
    """Drop the edges that close a loop and fail Benjamini and Hochberg's false discovery rule.

    Among many pairs, a share α of those that a path explains pass their tests by chance.
    """
    edges = sorted(skeleton.edges(), key=lambda edge: skeleton.strength(*edge))
    near, pairs = skeleton.neighbours, math.comb(len(skeleton.neighbours), 2)
    for weaker, (x, y) in enumerate(edges):
        if skeleton.strength(x, y) >= judge.threshold + math.log(pairs / (len(edges) - weaker)):
            return
        skeleton.remove([(x, y)])
        if y in reachable(x, near) and not constraints.requires_edge(x, y):
            skeleton.doubted.add((x, y))
        else:
            near[x].add(y)
            near[y].add(x)
