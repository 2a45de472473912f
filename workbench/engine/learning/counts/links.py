"""Many projections of the same records, through their joint columns.

The join tree is calibrated once. A projection then needs only the cliques between its
variables, and the messages along the way serve the next one too. `records/projection.py`, which
calibrates it, would pass over the whole tree for each.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from math import prod

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Ints, Words
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import kernel
from workbench.engine.learning.counts.bit_cache import Store
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.records.bits import everyone, word_count
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.projection import cells_on, projections

_KEPT_BYTES = 64 << 20
# Enough for the processor to read ahead, and few enough for a message to stay in its cache.
_WORDS_AT_ONCE = 1024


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
        self._no_message = frozenset[int](), everyone(len(data))[np.newaxis]
        self._messages = Store(_KEPT_BYTES)

    def project(self, wanted: Sequence[int]) -> Words:
        """Return the records that allow each configuration of `wanted`."""
        members, asked = self._members, frozenset(wanted)
        # Of the cliques that hold most of them, the nearest to the rest needs the fewest messages.
        root = max(self._homes[wanted[-1]], key=lambda clique: len(members[clique] & asked))
        if outside := asked - members[root]:
            held, path = asked - outside, self._path(root, self._homes[min(outside)][0])
            *_, root = takewhile(lambda clique: held <= members[clique], path)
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
                if (message := self._messages.recall((sender, receiver, scope))) is not None:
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
        bits = bits.reshape(*(self._sizes[each] for each in rising), self._words)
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
        scope, bits = self._members[clique], self._bits[clique]
        for done, (their_scope, theirs) in enumerate(messages or [self._no_message], 1):
            both = scope | their_scope
            kept = both & keep.union(*[later for later, _ in messages[done:]])
            cells = self._configurations(both)
            limits.check_limit(cells, limits.TABLE_CELLS, "cells", where="the joint columns")
            axes = [(self._sizes[v], v in scope, v in their_scope, v in kept) for v in sorted(both)]
            result = np.empty((self._configurations(kept), self._words), np.uint64)
            _intersect_and_project(bits, theirs, result, np.array(axes, np.int64).reshape(-1, 4))
            scope, bits = kept, result
        return bits

    def _configurations(self, variables: frozenset[int]) -> int:
        return prod([self._sizes[each] for each in variables])


@kernel
def _intersect_and_project(one: Words, other: Words, result: Words, axes: Ints) -> None:
    """A row of `axes` has a variable's size, and whether each of the three arrays has it."""
    count = 1
    for size in axes[:, 0]:
        count *= size
    rows = np.zeros((count, 3), np.int64)
    for side in range(3):
        listed = stride = 1
        for axis in range(len(axes) - 1, -1, -1):
            size, has = axes[axis, 0], axes[axis, side + 1]
            for cell in range(listed, listed * size):
                rows[cell, side] = rows[cell - listed, side] + stride * has
            listed, stride = listed * size, stride * size if has else stride
    for start in range(0, result.shape[1], _WORDS_AT_ONCE):
        words = range(np.uint64(start), np.uint64(min(start + _WORDS_AT_ONCE, result.shape[1])))
        begun = np.zeros(len(result), np.bool_)
        for cell in range(len(rows)):
            first, second, to = rows[cell, 0], rows[cell, 1], rows[cell, 2]
            if begun[to]:
                for word in words:
                    result[to, word] |= one[first, word] & other[second, word]
            else:
                for word in words:
                    result[to, word] = one[first, word] & other[second, word]
            begun[to] = True
