"""The kernels that count records, which are stored a bit each.

A variable's *classes* are the records that hold each of its sets, as `[stratum, set, word]`.
Where the sets are the same in every stratum, that axis has length 1. `weights` is empty
when every record counts once.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from workbench.engine.arrays import Floats, Ints, Words
from workbench.engine.kernels import kernel

# Visiting one record takes about as long as counting this many words, and passing over
# the words as counting this many cells.
_WORDS_PER_RECORD = 64
_FREE_CELLS = 16
# The permutation variance needs this many records in a stratum.
_SMALLEST_STRATUM = 4
# What rounding leaves when weighted counts are subtracted.
_DUST = 1e-6


def _count_ones(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


_ones = intrinsic(_count_ones)


@kernel
def _intersect(first: Words, second: Words, both: Words) -> int:
    """Write the records that are in `first` and `second`, and return their number."""
    count = 0
    for word in range(len(both)):
        both[word] = first[word] & second[word]
        count += _ones(both[word])
    return count


@kernel
def _cross(
    rows: Words, columns: Words, inside: Words, count: int, weights: Floats, table: Floats
) -> None:
    """Cross-tabulate the `count` records `inside`, by words or one by one as is quicker."""
    words, one = len(inside), np.uint64(1)
    if (
        len(weights) == 0
        and (len(rows) * len(columns) - _FREE_CELLS) * words <= _WORDS_PER_RECORD * count
    ):
        for row in range(len(rows)):
            for column in range(len(columns)):
                total = 0
                for word in range(words):
                    total += _ones(inside[word] & rows[row, word] & columns[column, word])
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
                row_of[_ones(~left & (left - one))] = row
                left &= left - one
        for column in range(len(columns)):
            left = placed & columns[column, word]
            while left:
                bit = _ones(~left & (left - one))
                table[row_of[bit], column] += weights[64 * word + bit] if len(weights) else 1.0
                left &= left - one


@kernel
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


@kernel
def _shape(totals: Floats, n: float) -> tuple[int, float, float]:
    """Return one margin's degrees of freedom, and its two terms of the permutation variance."""
    used, inverses = 0, 0.0
    for total in totals:
        if total > 0:
            used += 1
            inverses += 1 / total
    return used - 1, (used - 1) * (n - used) / (n - 1), (n * inverses - used * used) / (n - 2)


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

    Then come two bounds on its variance: for strata that are independent, and for strata
    that are perfectly correlated. `spreads` receives each stratum's variance for each degree
    of freedom, as a square root.
    """
    table = np.empty((x.shape[1], y.shape[1]))
    row_totals, column_totals = np.empty(x.shape[1]), np.empty(y.shape[1])
    inside = np.empty(len(known), np.uint64)
    statistic = mean = variance = deviation = 0.0
    for at in range(len(strata)):
        spreads[at] = 0
        count = _intersect(strata[at], known, inside)
        _cross(x[at % len(x)], y[at % len(y)], inside, count, weights, table)
        n = _margins(table, row_totals, column_totals)
        if n < _SMALLEST_STRATUM:
            continue
        row_freedom, nu, sigma = _shape(row_totals, n)
        column_freedom, mu, tau = _shape(column_totals, n)
        own = 2 * n / (n - 3) * (nu - sigma) * (mu - tau) + n * n / (n - 1) * sigma * tau
        freedom = row_freedom * column_freedom
        if freedom == 0 or own < 1e-9 * freedom:
            continue
        for row in range(len(row_totals)):
            for column in range(len(column_totals)):
                expected = row_totals[row] * column_totals[column] / n
                if expected > 0:
                    statistic += (table[row, column] - expected) ** 2 / expected
        mean += n * freedom / (n - 1)
        variance += own
        deviation += math.sqrt(own)
        spreads[at] = math.sqrt(own / freedom)
    return statistic, mean, variance, deviation * deviation


@kernel
def _agreement(table: Floats, shares: Floats, other_shares: Floats) -> tuple[float, float]:
    """Return ‖Σ u u′ᵀ‖² over the records in `table`, and their number."""
    row_totals, column_totals = np.empty(len(table)), np.empty(len(table))
    shared = _margins(table, row_totals, column_totals)
    norm = 0.0
    for row in range(len(table)):
        for column in range(len(table)):
            p, q = shares[row], other_shares[column]
            if p * q > 0:
                entry = table[row, column] - row_totals[row] * q - p * column_totals[column]
                norm += (entry + shared * p * q) ** 2 / (p * q)
    return norm, shared


@kernel
def agreements(
    at: int, strata: Words, classes: Words, shares: Floats, known: Words, weights: Floats
) -> Floats:
    """Return ‖Σ u u′ᵀ‖² / k over the k records that stratum `at` shares with each earlier one.

    u and u′ are a record's centred, standardised indicators of its set in the two strata.
    """
    found = np.zeros(at)
    table = np.empty((classes.shape[1], classes.shape[1]))
    inside, both = np.empty(len(known), np.uint64), np.empty(len(known), np.uint64)
    _intersect(strata[at], known, inside)
    for other in range(at):
        count = _intersect(inside, strata[other], both)
        if count:
            own, theirs = classes[at % len(classes)], classes[other % len(classes)]
            _cross(own, theirs, both, count, weights, table)
            norm, shared = _agreement(table, shares[at], shares[other])
            found[other] = norm / shared if shared else 0.0
    return found


@kernel
def bdeu(
    strata: Words,
    within: Words,
    child: Words,
    stacked: Words,
    starts: Ints,
    extras: Ints,
    row_prior: float,
    weights: Floats,
) -> Floats:
    """Return a child's BDeu score with each of `extras` as one more parent. No cell is a gap.

    The other parents' configurations are `strata`, each divided by `within`. Variable v's
    classes are `stacked[starts[v]:starts[v + 1]]`.
    """
    scores = np.zeros(len(extras))
    inside = np.empty((1, strata.shape[1]), np.uint64)
    margin = np.empty((1, len(child)))
    table = np.empty((max([starts[v + 1] - starts[v] for v in extras]), len(child)))
    for at in range(len(strata) * len(within)):
        count = _intersect(strata[at // len(within)], within[at % len(within)], inside[0])
        if count == 0:
            continue
        _cross(inside, child, inside[0], count, weights, margin)
        for place, extra in enumerate(extras):
            # The last row is what the others leave of the margin.
            last = starts[extra + 1] - starts[extra] - 1
            rows = stacked[starts[extra] : starts[extra] + last]
            if last:
                _cross(rows, child, inside[0], count, weights, table[:last])
            for column in range(len(child)):
                table[last, column] = margin[0, column]
                for row in range(last):
                    table[last, column] -= table[row, column]
            for row in range(last + 1):
                scores[place] += _log_evidence(table[row], row_prior / (last + 1))
    return scores


@kernel
def _log_evidence(counts: Floats, prior: float) -> float:
    """Return the log probability of these counts under a symmetric Dirichlet prior."""
    each, total, evidence, used = prior / len(counts), 0.0, 0.0, 0
    for count in counts:
        if count > _DUST:
            total += count
            evidence += math.lgamma(each + count)
            used += 1
    if not used:
        return 0.0
    return evidence - used * math.lgamma(each) + math.lgamma(prior) - math.lgamma(prior + total)
