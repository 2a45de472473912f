"""The loops over focal lists. A set is a row of words, with a bit for each configuration.

Results are gathered in a hash table, `(sets, masses, places)`, which merges equal sets.
The kernels that fill one work through their input from `start` and stop when the table
is full or their `effort` is spent. They return how many sets the table holds, how far
they got, and their effort, in about nanoseconds.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Bools, Floats, Indices, Words
from workbench.engine.kernels import ONE, bit_count, inlined, kernel, lowest_bit, net_sum
from workbench.engine.records.bits import GOLDEN_GAMMA

Places: TypeAlias = NDArray[np.int32]  # A set's row plus 1, or 0 where there is none.


@inlined
def _set_bit(sets: Words, row: int, cell: int) -> None:
    sets[row, cell >> 6] |= ONE << np.uint64(cell & 63)


@inlined
def _gather(sets: Words, masses: Floats, places: Places, size: int, count: int, mass: float) -> int:
    """Add `mass` to the set just written in row `count`, and return the new count."""
    code = np.uint64(0)
    for word in range(sets.shape[1]):
        code = (code ^ sets[count, word]) * GOLDEN_GAMMA
        code ^= code >> np.uint64(32)
    place = np.int64((code * GOLDEN_GAMMA) >> np.uint64(33)) & (size - 1)
    while places[place]:
        row, same = places[place] - 1, True
        for word in range(sets.shape[1]):
            same &= sets[row, word] == sets[count, word]
        if same:
            masses[row] = net_sum(masses[row], mass)
            return count
        place = (place + 1) & (size - 1)
    places[place], masses[count] = count + 1, mass
    return count + 1


@kernel
def rehash(sets: Words, masses: Floats, places: Places, count: int) -> None:
    """Enter `count` distinct sets in a new table."""
    for row in range(count):
        _gather(sets, masses, places, len(places), row, masses[row])


@kernel
def extend(sets: Words, corners: Indices, shifts: Indices, extended: Words) -> None:
    """Extend sets vacuously: cell c becomes the cells `corners[c] + shifts`."""
    for row in range(len(sets)):
        for word in range(sets.shape[1]):
            bits = sets[row, word]
            while bits:
                corner = corners[64 * word + lowest_bit(bits)]
                bits &= bits - ONE
                for shift in range(len(shifts)):
                    _set_bit(extended, row, corner + shifts[shift])


@kernel
def intersect(
    left: Words,
    left_masses: Floats,
    right: Words,
    right_masses: Floats,
    images: Indices,
    sets: Words,
    masses: Floats,
    places: Places,
    count: int,
    start: int,
    effort: int,
) -> tuple[int, int, int]:
    """Gather every pair's intersection, projected by `images` unless that is empty."""
    spent = 0
    for one in range(start, len(left)):
        if count + len(right) >= len(sets) or spent > effort:
            return count, one, spent
        for other in range(len(right)):
            for word in range(sets.shape[1]):
                sets[count, word] = 0
            met = False
            for word in range(left.shape[1]):
                bits = left[one, word] & right[other, word]
                met |= bits != 0
                if len(images) == 0:
                    sets[count, word] = bits
                    continue
                while bits:
                    _set_bit(sets, count, images[64 * word + lowest_bit(bits)])
                    bits &= bits - ONE
                    spent += 1
            if met:
                mass = left_masses[one] * right_masses[other]
                count = _gather(sets, masses, places, len(places), count, mass)
        spent += len(right) * (12 + 2 * left.shape[1])
    return count, len(left), spent


@inlined
def _split_by_row(
    source: Words,
    at: int,
    entries: Indices,
    images: Indices,
    states: int,
    pieces: Words,
    rows: Indices,
) -> int:
    """Project each (row, child state) slice of a set into `pieces`; list and count its rows.

    `rows[1]` remembers which set last met each row.
    """
    met = 0
    for word in range(source.shape[1]):
        bits = source[at, word]
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - ONE
            row = entries[cell] // states
            if rows[1, row] != at + 1:
                rows[1, row], rows[0, met] = at + 1, row
                met += 1
                for piece in range(row * states, (row + 1) * states):
                    for part in range(pieces.shape[1]):
                        pieces[piece, part] = 0
            _set_bit(pieces, entries[cell], images[cell])
    return met


@inlined
def _row_outcomes(
    pieces: Words, row: int, table: Floats, members: Bools, outcomes: Words, chances: Floats
) -> int:
    """List the distinct sets that one row can add to the result, with their masses."""
    count, states = 0, members.shape[1]
    for column in range(len(members)):
        if table[row, column] == 0:
            continue
        for word in range(outcomes.shape[1]):
            union = np.uint64(0)
            for state in range(states):
                union |= pieces[row * states + state, word] * np.uint64(members[column, state])
            outcomes[count, word] = union
        chances[count] = 0.0
        for twin in range(count + 1):
            same = True
            for word in range(outcomes.shape[1]):
                same &= outcomes[twin, word] == outcomes[count, word]
            if same:
                chances[twin] += table[row, column]
                count += twin == count
                break
    return count


@inlined
def _unite(
    unions: Words,
    weights: Floats,
    held: int,
    outcomes: Words,
    chances: Floats,
    options: int,
    sets: Words,
    masses: Floats,
    places: Places,
) -> int:
    """Gather the union of each held set with each outcome. Return −1 if there is no room."""
    size, count = 4, 0
    while size < min(2 * held * options, len(places)):
        size *= 2
    for place in range(size):
        places[place] = 0
    for one in range(held):
        if count + options >= len(sets):
            return -1
        for other in range(options):
            for word in range(sets.shape[1]):
                sets[count, word] = unions[one, word] | outcomes[other, word]
            count = _gather(sets, masses, places, size, count, weights[one] * chances[other])
    for one in range(count):
        weights[one] = masses[one]
        for word in range(sets.shape[1]):
            unions[one, word] = sets[one, word]
    return count


@kernel
def absorb(
    source: Words,
    source_masses: Floats,
    table: Floats,
    members: Bools,
    entries: Indices,
    images: Indices,
    sets: Words,
    masses: Floats,
    places: Places,
    count: int,
    start: int,
    effort: int,
) -> tuple[int, int, int]:
    """Combine sets with a `by_state` table and project them, without expanding the table.

    The rows are independent, so each incoming set yields a union of independent random
    sets, one for each row that it meets. Their distribution is built a row at a time.
    `entries` gives each cell's place in the table's own scope.
    """
    states, words = members.shape[1], sets.shape[1]
    pieces, rows = (
        np.zeros((len(table) * states, words), np.uint64),
        np.zeros((2, len(table)), np.int64),
    )
    outcomes, chances = np.zeros((len(members), words), np.uint64), np.zeros(len(members))
    unions, weights = np.empty_like(sets), np.empty_like(masses)
    spare_sets, spare_masses, spare_places = (
        np.empty_like(sets),
        np.empty_like(masses),
        np.empty_like(places),
    )
    spent = 0
    for at in range(start, len(source)):
        held, weights[0] = 1, source_masses[at]
        for word in range(words):
            unions[0, word] = 0
        for met in range(_split_by_row(source, at, entries, images, states, pieces, rows)):
            options = _row_outcomes(pieces, rows[0, met], table, members, outcomes, chances)
            spent += (2 * members.size + 20 * held * options + 30) * words
            held = _unite(
                unions,
                weights,
                held,
                outcomes,
                chances,
                options,
                spare_sets,
                spare_masses,
                spare_places,
            )
            if held < 0:
                return count, at, spent
        spent += held * (8 * words + 40)
        for word in range(source.shape[1]):
            spent += 1 + 4 * bit_count(source[at, word])
        if count + held >= len(sets):
            return count, at, spent
        for one in range(held):
            filled = False
            for word in range(words):
                sets[count, word] = unions[one, word]
                filled |= unions[one, word] != 0
            if filled:
                count = _gather(sets, masses, places, len(places), count, weights[one])
        if spent > effort:
            return count, at + 1, spent
    return count, len(source), spent
