"""The kernels that count records, which are stored a bit each.

A variable's *classes* are the records that hold each of its sets, as `[stratum, set, word]`.
Where the sets are the same in every stratum, that axis has length 1. `weights` is empty
when every record counts once.
"""

import math

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.kernels import ONE, bit_count, borrowing, kernel, lowest_bit

# Visiting one record takes about as long as counting this many words, and passing over
# the words as counting this many cells.
_WORDS_PER_RECORD = 64
_FREE_CELLS = 16
# The permutation variance needs this many records in a stratum.
_SMALLEST_STRATUM = 4


@borrowing
def _intersect(first: Words, second: Words, both: Words) -> int:
    """Write the records that are in `first` and `second`, and return their number."""
    count = 0
    for word in range(len(both)):
        both[word] = first[word] & second[word]
        count += bit_count(both[word])
    return count


@kernel
def _cross(
    rows: Words, columns: Words, inside: Words, count: int, weights: Floats, table: Floats
) -> None:
    """Cross-tabulate the `count` records `inside`, by words or one by one as is quicker."""
    words = len(inside)
    if (
        len(weights) == 0
        and (len(rows) * len(columns) - _FREE_CELLS) * words <= _WORDS_PER_RECORD * count
    ):
        for row in range(len(rows)):
            for column in range(len(columns)):
                total = 0
                for word in range(words):
                    total += bit_count(inside[word] & rows[row, word] & columns[column, word])
                table[row, column] = total
        return
    table.fill(0)
    row_of = np.empty(64, np.int64)
    for word in range(words):
        if not inside[word]:
            continue
        placed = np.uint64(0)
        for row in range(len(rows)):
            left = inside[word] & rows[row, word]
            placed |= left
            while left:
                row_of[lowest_bit(left)] = row
                left &= left - ONE
        for column in range(len(columns)):
            left = placed & columns[column, word]
            while left:
                bit = lowest_bit(left)
                table[row_of[bit], column] += weights[64 * word + bit] if len(weights) else 1.0
                left &= left - ONE


@borrowing
def _margins(table: Floats, row_totals: Floats, column_totals: Floats) -> float:
    row_totals.fill(0)
    column_totals.fill(0)
    total = 0.0
    for row in range(len(row_totals)):
        for column in range(len(column_totals)):
            row_totals[row] += table[row, column]
            column_totals[column] += table[row, column]
        total += row_totals[row]
    return total


@borrowing
def _traces(totals: Floats, n: float) -> tuple[float, float, float, float]:
    """Return tr A, tr A² and one margin's two factors of the permutation variance.

    A is the centred matrix that pairs the records of each set (Kazi-Aoual et al., 1995).
    """
    least = math.sqrt(n)
    trace = square = centre = diagonal = 0.0
    for total in totals:
        weight, share = total / max(total, least), total / n
        trace += weight * (1 - share)
        square += weight * weight * (1 - 2 * share)
        centre += weight * share
    square += centre * centre
    for total in totals:
        diagonal += total * ((1 - 2 * total / n) / max(total, least) + centre / n) ** 2
    uneven = n * (n + 1) * diagonal - (n - 1) * (trace * trace + 2 * square)
    return trace, square, (n - 1) * square - trace * trace, uneven


@borrowing
def _moments(row_totals: Floats, column_totals: Floats, n: float) -> tuple[float, float, float]:
    """Return a stratum's mean, variance and spread, or zeros if it can show nothing."""
    if n < _SMALLEST_STRATUM:
        return 0.0, 0.0, 0.0
    x_trace, x_square, x_spread, x_uneven = _traces(row_totals, n)
    y_trace, y_square, y_spread, y_uneven = _traces(column_totals, n)
    variance = 2 * x_spread * y_spread / (n - 1) + x_uneven * y_uneven / (n * (n - 3))
    variance *= n * n / ((n + 1) * (n - 1) * (n - 2))
    if min(x_trace, y_trace) < 1e-12 or variance < 1e-9 * x_square * y_square:
        return 0.0, 0.0, 0.0
    return n * x_trace * y_trace / (n - 1), variance, math.sqrt(variance / (x_square * y_square))


@kernel
def every_set(allowed: Words) -> Words:
    """Turn `[stratum, state, word]` into classes, one for each set that is not empty."""
    strata, states, words = allowed.shape
    classes = np.empty((strata, (1 << states) - 1, words), np.uint64)
    for at in range(strata):
        for mask in range(1, 1 << states):
            holding = classes[at, mask - 1]
            holding.fill(~np.uint64(0))
            for state in range(states):
                flip, allowing = np.uint64(mask >> state & 1) - ONE, allowed[at, state]
                for word in range(words):
                    holding[word] &= allowing[word] ^ flip
    return classes


@kernel
def tabulate(strata: Words, classes: Words, known: Words, weights: Floats) -> Floats:
    """Return the number of `known` records that hold each set in each stratum."""
    counts = np.empty((len(strata), 1, classes.shape[1]))
    inside = np.empty((1, len(known)), np.uint64)
    for at in range(len(strata)):
        count = _intersect(strata[at], known, inside[0])
        _cross(inside, classes[at % len(classes)], inside[0], count, weights, counts[at])
    return counts.reshape(len(strata), -1)


@kernel
def pearson(
    strata: Words, x: Words, y: Words, known: Words, weights: Floats, spreads: Floats
) -> tuple[float, float, float, float]:
    """Return Pearson's statistic summed over the strata, and its exact permutation mean.

    A set that fewer than √n of a stratum's n records hold is weighed as if √n did, so that no
    single record in a rare cell can decide the test. Then come two bounds on the variance: for
    strata that are independent, and for strata that are perfectly correlated. `spreads`
    receives each stratum's variance for each degree of freedom, as a square root.
    """
    table = np.empty((x.shape[1], y.shape[1]))
    row_totals, column_totals = np.empty(x.shape[1]), np.empty(y.shape[1])
    inside = np.empty(len(known), np.uint64)
    statistic = mean = variance = deviation = 0.0
    for at in range(len(strata)):
        count = _intersect(strata[at], known, inside)
        _cross(x[at % len(x)], y[at % len(y)], inside, count, weights, table)
        n = _margins(table, row_totals, column_totals)
        own_mean, own_variance, spreads[at] = _moments(row_totals, column_totals, n)
        if not own_variance:
            continue
        least = math.sqrt(n)
        for row, across in enumerate(row_totals):
            for column, down in enumerate(column_totals):
                excess = table[row, column] - across * down / n
                statistic += excess * excess * n / (max(across, least) * max(down, least))
        mean += own_mean
        variance += own_variance
        deviation += math.sqrt(own_variance)
    return statistic, mean, variance, deviation * deviation


@kernel
def pearson_by_record(
    strata: Ints, x: Ints, y: Ints, known: Bools, weights: Floats
) -> tuple[float, float, float]:
    """Return what `pearson` does, given the numbers of each record's one stratum and two sets.

    This takes a few steps for each record, however many strata and sets there are. A set's number
    is one byte.
    """
    # Sort the records' cells by stratum, by counting.
    ends = np.zeros(strata.max() + 2, np.uint32)
    for record in range(len(strata)):
        ends[strata[record] + 1] += known[record]
    ends, cells, masses = ends.cumsum(), np.empty(len(x), np.uint16), np.empty(len(weights))
    for record in range(len(strata)):
        if known[record]:
            to = ends[strata[record]]
            cells[to], ends[strata[record]] = x[record] << 8 | y[record], to + ONE
            if len(weights):
                masses[to] = weights[record]
    rows, columns = np.zeros(x.max() + 1), np.zeros(y.max() + 1)
    table, filled = np.zeros(len(rows) << 8), np.empty(len(rows) * len(columns) + 1, np.uint16)
    statistic = mean = variance = 0.0
    for at in range(len(ends) - 1):
        count = 0
        for place in range(ends[at - 1] if at else np.uint64(0), ends[at]):
            cell, mass = cells[place], masses[place] if len(weights) else 1.0
            filled[count] = cell
            count += (table[cell] == 0) & (mass > 0)
            table[cell] += mass
        if not count:
            continue
        n, rows[:], columns[:] = 0.0, 0.0, 0.0
        for cell in filled[:count]:
            rows[cell >> 8] += table[cell]
            columns[cell & 255] += table[cell]
            n += table[cell]
        # Σ (O − E)² / E as Σ O (O − 2E) / E + Σ E² / E, so that empty cells need no visit.
        least, own = math.sqrt(n), 0.0
        for cell in filled[:count]:
            across, down, seen = rows[cell >> 8], columns[cell & 255], table[cell]
            own += seen * (seen * n - 2 * across * down) / (max(across, least) * max(down, least))
            table[cell] = 0
        own_mean, own_variance, _ = _moments(rows, columns, n)
        if own_variance:
            statistic += max(own + _squares(rows, least) * _squares(columns, least) / n, 0)
            mean, variance = mean + own_mean, variance + own_variance
    return statistic, mean, variance


@borrowing
def _squares(totals: Floats, least: float) -> float:
    found = 0.0
    for total in totals:
        found += total * total / max(total, least)
    return found


@kernel
def _agreement(table: Floats, own: Floats, theirs: Floats) -> float:
    """Return ‖Σ u u′ᵀ‖² / k over the k records in `table`, given both strata's totals."""
    row_totals, column_totals = np.empty(len(table)), np.empty(len(table))
    shared = _margins(table, row_totals, column_totals)
    if shared == 0:
        return 0.0
    n, m, norm = own.sum(), theirs.sum(), 0.0
    for row in range(len(table)):
        for column in range(len(table)):
            p, q = own[row] / n, theirs[column] / m
            entry = table[row, column] - row_totals[row] * q - p * column_totals[column]
            norm += (entry + shared * p * q) ** 2 / (max(p, n**-0.5) * max(q, m**-0.5))
    return norm / shared


@kernel
def agreements(
    at: int, strata: Words, classes: Words, totals: Floats, known: Words, weights: Floats
) -> Floats:
    """Return ‖Σ u u′ᵀ‖² / k over the k records that stratum `at` shares with each earlier one.

    u and u′ are a record's centred, standardised indicators of its set in the two strata.
    """
    found = np.zeros(at)
    table = np.zeros((classes.shape[1], classes.shape[1]))
    diagonal = np.empty((1, len(table)))
    inside, both = np.empty(len(known), np.uint64), np.empty(len(known), np.uint64)
    _intersect(strata[at], known, inside)
    for other in range(at):
        count = _intersect(inside, strata[other], both)
        if count == 0:
            continue
        if len(classes) == 1:
            _cross(both.reshape(1, -1), classes[0], both, count, weights, diagonal)
            for place in range(len(table)):
                table[place, place] = diagonal[0, place]
        else:
            _cross(classes[at], classes[other], both, count, weights, table)
        found[other] = _agreement(table, totals[at], totals[other])
    return found
