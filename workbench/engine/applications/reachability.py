"""The hot loops of retrieval: random graphs in which each link and assumption may hold."""

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.kernels import kernel
from workbench.engine.records.bits import GOLDEN_GAMMA
from workbench.engine.records.random_cells import split_mix


@kernel
def toss(chances: Floats, state: Words, coins: Words) -> None:
    """Fill each row of `coins` with bits that are set with that row's chance.

    Each bit compares a random binary fraction with the chance, digit by digit, until they
    differ. `state` has a SplitMix64 counter for each column.
    """
    width = coins.shape[1]
    undecided = np.empty(width, np.uint64)
    for row in range(len(chances)):
        rest, left = chances[row], np.uint64(1)
        undecided[:] = ~np.uint64(0)
        coins[row] = 0
        while left and rest > 0:
            rest *= 2
            digit = ~np.uint64(0) if rest >= 1 else np.uint64(0)
            rest -= 1 if rest >= 1 else 0
            left = np.uint64(0)
            for word in range(width):
                state[word] += GOLDEN_GAMMA
                bits = split_mix(state[word])
                coins[row, word] |= undecided[word] & digit & ~bits
                undecided[word] &= ~(digit ^ bits)
                left |= undecided[word]


@kernel
def spread(starts: Ints, heads: Ints, holds: Words, reached: Words) -> None:
    """Pass each document's bits along the links that hold, until nothing changes.

    Document d's links are those from `starts[d]` up to `starts[d + 1]`.
    """
    waiting = np.ones(len(reached), np.bool_)
    while waiting.any():
        for tail in range(len(reached)):
            if waiting[tail]:
                waiting[tail] = False
                for link in range(starts[tail], starts[tail + 1]):
                    head, news = heads[link], np.uint64(0)
                    for word in range(reached.shape[1]):
                        new = reached[tail, word] & holds[link, word] & ~reached[head, word]
                        reached[head, word] |= new
                        news |= new
                    if news:
                        waiting[head] = True


@kernel
def redraw_causes(starts: Ints, tails: Ints, wanted: Bools, holds: Bools, proofs: Ints) -> None:
    """Set each cause to `wanted`, unless its document would then have no argument left.

    Document d's causes are those from `starts[d]` up to `starts[d + 1]`. A cause is a link
    from its tail or, where the tail is −1, the document's own assumption. `proofs` has a cause
    that holds for each document, with no cycle among them. Only the loss of one needs a search.
    """
    met = np.full(len(proofs), -1)
    queue, ways = np.empty(len(proofs), np.int64), np.empty(len(proofs), np.int64)
    heads = np.repeat(np.arange(len(proofs)), np.diff(starts))
    for cause, document in enumerate(heads):
        holds[cause] = wanted[cause]
        if holds[cause] or proofs[document] != cause:
            continue
        # Walk back over the documents whose proofs pass through this one, to a cause outside.
        queue[0], met[document] = document, cause
        done, queued, found = 0, 1, -1
        while done < queued and found < 0:
            for other in range(starts[queue[done]], starts[queue[done] + 1]):
                tail = root = tails[other]
                if not holds[other] or (tail >= 0 and met[tail] == cause):
                    continue
                while root >= 0 and met[root] != cause:
                    root = tails[proofs[root]]
                if root < 0:
                    found = other
                    break
                queue[queued], met[tail], ways[tail] = tail, cause, other
                queued += 1
            done += 1
        holds[cause] = found < 0
        while found >= 0:
            head = heads[found]
            proofs[head], found = found, -1 if head == document else ways[head]
