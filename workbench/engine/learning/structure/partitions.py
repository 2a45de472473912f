"""Records partitioned into cells by their answers to some variables, and the cells' evidence.

The loops avoid branches that depend on the records, since a mispredicted one costs more than the
work that it would save.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints, Words
from workbench.engine.kernels import ONE, bit_count, borrowing, inlined, lowest_bit

_KEPT = 8
# Cells of this many words are worth a loop each, which the compiler turns into vector operations.
_LONG_CELL = 24
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))


class Answers(NamedTuple):
    """Records with no gaps, as a bit for each record that gives an answer.

    Variable v's answers are rows `starts[v]` to `starts[v + 1]` of `bits` and `shares`. The last
    variable is a constant, which adds nothing to a set. `weights` may be empty.
    """

    weights: Floats
    starts: Ints
    bits: Words
    shares: Floats


class Partitions(NamedTuple):
    """The latest few partitions, a row each. The last row has all the records in one cell.

    Row r has `sizes[r]` cells, and is by the variables whose keys give `held[r]`. Its cell c has
    `priors[r, c]` prior records, and the bits `inside[r, bounds[r, c]:bounds[r, c + 1]]` of the
    words at those `places`. It lists no empty word, so many cells cost little more than few.
    `reached` and `scratch` are room to work in.
    """

    held: Words
    sizes: Ints
    bounds: Ints
    places: Ints
    inside: Words
    priors: Floats
    reached: Words
    scratch: Floats


def new_partitions(answers: Answers, prior: float) -> Partitions:
    """Return room for the partitions. Memory is taken only as it is written."""
    words = answers.bits.shape[1]
    shape = _KEPT + 1, 64 * words + 8
    made = Partitions(
        held=np.zeros(_KEPT + 1, np.uint64),
        sizes=np.ones(_KEPT + 1, np.int64),
        bounds=np.zeros(shape, np.uint32),
        places=np.zeros(shape, np.uint32),
        inside=np.zeros(shape, np.uint64),
        priors=np.zeros(shape),
        reached=np.zeros(shape[1], np.uint64),
        scratch=np.zeros((3, shape[1])),
    )
    made.bounds[-1, 1], made.priors[-1, 0] = words, prior
    made.places[-1, :words], made.inside[-1, :words] = np.arange(words), answers.bits[-1]
    return made


@borrowing
def partition_by(answers: Answers, kept: Partitions, keys: Words, parents: Ints, child: int) -> int:
    """Return the row of the partition by `parents`, and by `child` unless that is −1.

    It is split from the longest run of the first variables that is still kept.
    """
    count = len(parents) + (child >= 0)
    row, done, key, running = len(kept.held) - 1, 0, keys[-2], keys[-2]
    for depth in range(count):
        running ^= keys[parents[depth] if depth < len(parents) else child]
        if kept.held[_row_of(running, depth)] == running:
            row, done, key = _row_of(running, depth), depth + 1, running
    for depth in range(done, count):
        variable = parents[depth] if depth < len(parents) else child
        key ^= keys[variable]
        _split(answers, kept, row, variable, _row_of(key, depth))
        row = _row_of(key, depth)
        kept.held[row] = key
    return row


@inlined
def _row_of(key: np.uint64, depth: int) -> int:
    """Even and odd depths have rows of their own, so that no split overwrites its source."""
    return int(np.int64(key) & (_KEPT - 2)) + depth % 2


@borrowing
def _split(answers: Answers, kept: Partitions, row: int, variable: int, into: int) -> None:
    """Split each cell by its records' answers to one more variable."""
    _, starts, bits, shares = answers
    _, sizes, bounds, places, inside, priors, reached, _ = kept
    listed = np.int64(bounds[row, sizes[row]])
    count = to = np.uint64(0)
    for answer in range(starts[variable], starts[variable + 1]):
        last = to
        for at in range(listed):
            place = places[row, at]
            both = inside[row, at] & bits[answer, place]
            places[into, to], inside[into, to] = place, both
            to += np.uint64(both != 0)
            reached[at + 1] = to
        for cell in range(sizes[row]):
            bound = reached[bounds[row, cell + 1]]
            bounds[into, count + ONE] = bound
            priors[into, count] = priors[row, cell] * shares[answer]
            count += np.uint64(bound > last)
            last = bound
    sizes[into] = count


@borrowing
def evidence_with(answers: Answers, kept: Partitions, row: int, variable: int) -> float:
    """Return Σ log Γ(prior + count) / Γ(prior) over a partition's cells, split by `variable`."""
    _, starts, _, shares = answers
    _, sizes, bounds, _, _, priors, _, scratch = kept
    sums, counts, smaller = scratch[0], scratch[1], scratch[2]
    count = np.uint64(0)
    for answer in range(starts[variable], starts[variable + 1]):
        _count_up(answers, kept, row, answer, sums)
        last = 0.0
        for cell in range(sizes[row]):
            now = sums[bounds[row, cell + 1]]
            counts[count], smaller[count] = now - last, priors[row, cell] * shares[answer]
            count += np.uint64(now > last)
            last = now
    # Whole vectors of eight. What lies past the last count is not summed.
    for cell in range((np.int64(count) + 7) // 8 * 8):
        counts[cell] = _log_rising(max(smaller[cell], 1e-100), counts[cell])
    total = 0.0
    for cell in range(np.int64(count)):
        total += counts[cell]
    return total


@inlined
def _count_up(answers: Answers, kept: Partitions, row: int, answer: int, sums: Floats) -> None:
    """Write at each cell's end the records of it and the earlier cells that give this answer."""
    weights, bits, cells = answers.weights, answers.bits[answer], kept.sizes[row]
    bounds, places, inside = kept.bounds[row], kept.places[row], kept.inside[row]
    total, weight = 0, 0.0
    if len(weights):
        for at in range(np.int64(bounds[cells])):
            left = inside[at] & bits[places[at]]
            while left:
                weight += weights[64 * np.int64(places[at]) + lowest_bit(left)]
                left &= left - ONE
            sums[at + 1] = weight
    elif bounds[cells] < _LONG_CELL * cells:
        for at in range(np.int64(bounds[cells])):
            total += bit_count(inside[at] & bits[places[at]])
            sums[at + 1] = total
    else:
        for cell in range(cells):
            for at in range(bounds[cell], bounds[cell + 1]):
                total += bit_count(inside[at] & bits[places[at]])
            sums[bounds[cell + 1]] = total


@inlined
def _log_rising(prior: float, count: float) -> float:
    """Return log Γ(prior + count) / Γ(prior), to eight decimals.

    Unlike `lgamma`, this is plain arithmetic, which the compiler does for several cells at once.
    """
    x, y = prior + count, prior
    steps = x * (x + 1) * (x + 2) * (x + 3) / (y * (y + 1) * (y + 2) * (y + 3))
    return _stirling(x + 4) - _stirling(y + 4) - _log(steps)


@inlined
def _stirling(x: float) -> float:
    """Return log Γ(x), less a constant."""
    r = 1 / x
    s = r * r
    return (x - 0.5) * _log(x) - x + r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680))))


@inlined
def _log(x: float) -> float:
    """Return log x, from its binary exponent and the series for the inverse hyperbolic tangent."""
    word = np.float64(x).view(np.int64)
    power = (word - _BITS_OF_ROOT_HALF) >> 52
    near_one = np.int64(word - (power << 52)).view(np.float64)
    z = (near_one - 1) / (near_one + 1)
    s, series = z * z, 0.0
    for odd in range(19, 0, -2):
        series = series * s + 2 / odd
    return float(power * math.log(2) + z * series)
