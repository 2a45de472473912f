"""Documents with their links, and the arguments that these give for each document."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.engine import limits
from workbench.engine.errors import ModelError
from workbench.engine.graphs import reached_from

DOCUMENTS = 1_000_000
LINKS = 5_000_000

_PATHS_TRIED = 20_000

Link = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Argument:
    """The first document's own assumption, and the links from each document to the next."""

    path: tuple[str, ...]
    probability: float

    def __str__(self) -> str:
        return " → ".join(self.path)


class Arguments(NamedTuple):
    """Minimal arguments, strongest first, and whether there are no others."""

    strongest: list[Argument]
    complete: bool


class Citations:
    """Numbered documents, and their links sorted by tail, with no repeats and no loops."""

    def __init__(self, documents: Iterable[str], links: Iterable[Link]) -> None:
        numbers = {name: at for at, name in enumerate(dict.fromkeys(documents))}
        ends = []
        for number, link in enumerate(links, 1):
            if isinstance(link, str) or len(link) != 2:
                raise ModelError(f"link {number}", f"it needs two documents, not {link!r}")
            ends += [numbers.setdefault(name, len(numbers)) for name in link]
        limits.check_limit(len(numbers), DOCUMENTS, "documents", where="retrieval")
        limits.check_limit(len(ends) // 2, LINKS, "links", where="retrieval")
        self.numbers: Mapping[str, int] = numbers
        self.names = list(numbers)
        tails, heads = np.array(ends, np.int64).reshape(-1, 2).T
        codes = np.unique((tails * len(numbers) + heads)[tails != heads])
        self.tails, self.heads = np.divmod(codes, max(len(numbers), 1))
        self.starts = np.searchsorted(self.tails, np.arange(len(numbers) + 1))

    @cached_property
    def citing(self) -> list[list[int]]:
        """For each document, those that link to it."""
        citing: list[list[int]] = [[] for _ in self.names]
        for tail, head in zip(self.tails.tolist(), self.heads.tolist(), strict=True):
            citing[head].append(tail)
        return citing

    def cycle_count(self) -> int:
        """Return how many linked pairs must be cut to leave no cycle, whatever the directions."""
        linked = defaultdict(set)
        for tail, head in zip(self.tails.tolist(), self.heads.tolist(), strict=True):
            linked[tail].add(head)
            linked[head].add(tail)
        # Each component keeps a spanning tree, with one pair fewer than it has documents.
        cycles, left = sum(map(len, linked.values())) // 2, set(linked)
        while left:
            component = reached_from([left.pop()], linked.__getitem__)
            cycles -= len(component) - 1
            left -= component
        return cycles

    def arguments(
        self, document: int, priors: list[float], reliability: float, most: int
    ) -> Arguments:
        """Walk back along the links, strongest first, never to the same document twice."""
        highest, found = max(priors), list[Argument]()
        # An entry is an argument, or a path with a bound on all the arguments that end in it.
        queue: list[tuple[float, bool, tuple[int, ...]]] = [(-highest, True, (document,))]
        tried = 0
        while queue and len(found) <= most:
            strength, is_open, path = heapq.heappop(queue)
            if not is_open:
                found.append(Argument(tuple(self.names[at] for at in path), -strength))
                continue
            if (tried := tried + len(self.citing[path[0]])) > _PATHS_TRIED and len(path) > 1:
                continue
            carried = reliability ** (len(path) - 1)
            if priors[path[0]]:
                heapq.heappush(queue, (-carried * priors[path[0]], False, path))
            for tail in self.citing[path[0]] if reliability else ():
                if tail not in path:
                    heapq.heappush(queue, (-carried * reliability * highest, True, (tail, *path)))
        return Arguments(found[:most], len(found) <= most and tried <= _PATHS_TRIED)


def both_ways(links: Iterable[Link]) -> list[Link]:
    """Return each link with its reverse."""
    return [link for tail, head in links for link in ((tail, head), (head, tail))]
