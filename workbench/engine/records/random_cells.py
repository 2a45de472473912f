"""Random cells for 64 records at once.

A word of random bits at a time is compared with the binary digits of a chance, until every
record's comparison is decided.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.engine.arrays import Bools, Floats, Indices, Words
from workbench.engine.kernels import ONE, inlined, kernel
from workbench.engine.records.bits import GOLDEN_GAMMA

Bits = TypeVar("Bits", np.uint64, Words)

_CERTAIN = ~np.uint64(0)


class Choices(NamedTuple):
    """Rows of masses, ready to draw from.

    `chances[row, column]` is the chance of a column given that no earlier one was drawn, in
    units of 2^-64. Column c holds the cells `cells[starts[c]:starts[c + 1]]`.
    """

    chances: Words
    starts: Indices
    cells: Indices
    width: int

    @classmethod
    def of(cls, masses: Floats, members: Bools) -> "Choices":
        later = masses[:, ::-1].cumsum(axis=1)[:, ::-1]
        shares = np.divide(masses, later, out=np.zeros_like(masses), where=later > 0)
        chances = (np.where(shares < 1, shares, 0) * 2.0**64).astype(np.uint64)
        chances[shares >= 1] = _CERTAIN
        starts = np.concatenate([[0], members.sum(axis=1).cumsum()])
        return cls(chances, starts, members.nonzero()[1].copy(), members.shape[1])

    def draw(
        self, present: Words, parents: Sequence[Words], rng: np.random.Generator, *, by_row: bool
    ) -> Words:
        """Return the cells drawn for the rows that the parents' states reach, each or together."""
        given = np.concatenate([present[np.newaxis], *parents])
        rows = len(self.chances) if by_row else 1
        drawn = np.zeros((rows * self.width, len(present)), np.uint64)
        shape, seed = np.array([*map(len, parents)], np.int64), int(rng.integers(1 << 63))
        _draw_rows(
            given, shape, self.chances, self.starts, self.cells, by_row * self.width, seed, drawn
        )
        return drawn


def random_word(state: Bits) -> Bits:
    """Return the random word of a state, or of each in an array. States step by `GOLDEN_GAMMA`.

    Reference: SplitMix64 (Steele, Lea and Flood, 2014).
    """
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


# The same, for kernels.
split_mix = inlined(random_word)


@inlined
def _toss(undecided: np.uint64, chance: np.uint64, state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Return those of the records that win with `chance`, and the generator's next state."""
    won = np.uint64(0)
    while undecided and chance:
        state += GOLDEN_GAMMA
        bits = split_mix(state)
        digit = np.uint64(0) - (chance >> np.uint64(63))
        won |= undecided & bits & digit
        undecided &= ~bits
        chance <<= ONE
    return won, state


@inlined
def _update_reach(given: Words, shape: Indices, row: int, reach: Words) -> None:
    """Make `reach[k]` the records that allow this row's states of the first k parents."""
    period, first = 1, 1
    for size in shape:
        period *= size
    for parent in range(len(shape)):
        period //= shape[parent]
        if row % period == 0:
            state = first + row // period % shape[parent]
            for word in range(given.shape[1]):
                reach[parent + 1, word] = reach[parent, word] & given[state, word]
        first += shape[parent]


@kernel
def _draw_rows(
    given: Words,
    shape: Indices,
    chances: Words,
    starts: Indices,
    cells: Indices,
    row_stride: int,
    seed: int,
    drawn: Words,
) -> None:
    words, state = given.shape[1], np.uint64(seed)
    reach = np.empty((len(shape) + 1, words), np.uint64)
    waiting, won = np.empty(words, np.uint64), np.empty(words, np.uint64)
    places = np.empty(words, np.uint64)
    for word in range(words):
        reach[0, word] = given[0, word]
    for row in range(len(chances)):
        _update_reach(given, shape, row, reach)
        # In a table of hundreds of rows, most words have no record that reaches this one.
        reached = 0
        for word in range(words):
            waiting[reached], places[reached] = reach[len(shape), word], word
            reached += waiting[reached] != 0
        for column in range(chances.shape[1] if reached else 0):
            chance = chances[row, column]
            if chance == 0:
                continue
            for at in range(reached):
                won[at] = waiting[at]
                if chance != _CERTAIN:
                    won[at], state = _toss(waiting[at], chance, state)
                waiting[at] &= ~won[at]
            for member in range(starts[column], starts[column + 1]):
                cell = drawn[row * row_stride + cells[member]]
                for at in range(reached):
                    cell[places[at]] |= won[at]
