"""Many projections of the same records, through their joint columns.

The join tree is calibrated once. A projection then needs only the cliques between its
variables, and the messages along the way serve the next one too.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Words
from workbench.engine.inference.schedule import Schedule
from workbench.engine.learning.store import Store
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.records.bits import word_count
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.projection import cells_on, projections

_KEPT_BYTES = 200 << 20
_WORDS_AT_ONCE = 1 << 17


class Links:
    """Projects on `variables`, which are named by their places."""

    def __init__(self, data: Dataset, variables: Scope, progress: Progress) -> None:
        cells = cells_on(data, variables)
        linked = list(dict.fromkeys([*variables, *(v for cell in cells for v in cell.scope)]))
        places = {variable: place for place, variable in enumerate(linked)}
        self._sizes, self._words = [each.size for each in linked], word_count(len(data))
        leaves = [tuple(places[each] for each in cell.scope) for cell in cells]
        cliques = Schedule(leaves, self._sizes, (), whole_cliques=True).cliques
        numbers = {id(clique): number for number, clique in enumerate(cliques)}
        # A clique's number is below its parent's.
        self._above = {numbers[id(c)]: numbers[id(p)] for p in cliques for c in p.children}
        self._members = [frozenset(clique.variables) for clique in cliques]
        self._homes: list[list[int]] = [[] for _ in linked]
        for number, members in enumerate(self._members):
            for variable in members:
                self._homes[variable].append(number)
        size = 8 * self._words * sum(map(self._configurations, self._members))
        limits.check_limit(size, limits.MEMORY_BYTES // 2, "bytes", where="the joint columns")
        scopes = [tuple(linked[each] for each in sorted(members)) for members in self._members]
        self._bits = projections(cells, scopes, progress)
        self._messages = Store(_KEPT_BYTES)

    def project(self, wanted: Sequence[int]) -> Words:
        """Return the records that allow each configuration of `wanted`."""
        members, asked = self._members, frozenset(wanted)
        root = max(self._homes[wanted[-1]], key=lambda clique: len(members[clique] & asked))
        carried: dict[int, frozenset[int]] = {}
        senders: dict[int, set[int]] = {}
        for variable in asked - members[root]:
            path = self._path(root, self._homes[variable][0])
            for receiver, sender in pairwise(path):
                if variable in members[receiver]:
                    break
                carried[sender] = carried.get(sender, frozenset()) | {variable}
                senders.setdefault(receiver, set()).add(sender)

        inboxes: dict[int, list[tuple[frozenset[int], Words]]] = {root: []}
        to_send, receivers = [], [root]
        for receiver in receivers:
            for sender in senders.get(receiver, ()):
                scope = carried[sender] | (members[sender] & members[receiver])
                if (message := self._messages.get((sender, receiver, scope))) is not None:
                    inboxes[receiver].append((scope, message))
                else:
                    inboxes[sender] = []
                    receivers.append(sender)
                    to_send.append((sender, receiver, scope))
        for key in reversed(to_send):
            sender, receiver, scope = key
            message = self._messages.keep(key, self._absorb(sender, inboxes.pop(sender), scope))
            inboxes[receiver].append((scope, message))

        rising = sorted(asked)
        bits = self._absorb(root, inboxes[root], asked)
        return bits.transpose([*map(rising.index, wanted), -1]).reshape(-1, self._words)

    def _path(self, start: int, end: int) -> list[int]:
        up, down = [start], [end]
        while up[-1] != down[-1]:
            lower = up if up[-1] < down[-1] else down
            lower.append(self._above[lower[-1]])
        return up + down[-2::-1]

    def _absorb(
        self, clique: int, messages: list[tuple[frozenset[int], Words]], keep: frozenset[int]
    ) -> Words:
        """Intersect a clique with its messages, and forget all but `keep`."""
        parts = [(self._members[clique], self._bits[clique]), *messages]
        axes = sorted(frozenset[int]().union(*(scope for scope, _ in parts)))
        sizes, words = self._sizes, self._words
        arrays = [
            bits.reshape([*(sizes[each] if each in scope else 1 for each in axes), words])
            for scope, bits in parts
        ]
        forgotten = tuple(axis for axis, each in enumerate(axes) if each not in keep)
        result = np.empty([*(sizes[each] for each in sorted(keep)), words], np.uint64)
        step = max(_WORDS_AT_ONCE // self._configurations(frozenset(axes)), 64)
        for start in range(0, words, step):
            block = slice(start, start + step)
            product = arrays[0][..., block]
            for array in arrays[1:]:
                product = product & array[..., block]
            np.bitwise_or.reduce(product, forgotten, out=result[..., block])
        return result

    def _configurations(self, variables: frozenset[int]) -> int:
        return prod([self._sizes[each] for each in variables])
