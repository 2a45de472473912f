"""Kłopotek's test: χ² of the records against Bel↓XZ|Z ⊕ Bel↓YZ|Z ⊕ Bel↓Z.

Among the records whose set of Z holds all of c, that product makes the parts on XZ and YZ,
cut down to c, independent. Taking away the larger sets leaves the counts for exactly c.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.sets import indices_of
from workbench.engine.learning.counts.strata import Given, Strata
from workbench.engine.learning.independence.chi_squared import ChiSquared
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import distinct_sets, unpack

_MOST_STRATA = 512
_MOST_SETS = 4_096
_LEAST_EXPECTED = 1.0


class _Excess(NamedTuple):
    """Observed less expected counts, with a record that stands for each row and column."""

    counts: Floats
    row_records: Ints
    column_records: Ints


def apriorical_test(
    strata: Strata, x: int, y: int, given: Given, progress: Progress = silent
) -> ChiSquared:
    """Return the paper's statistic over the cells that are expected at least once."""
    records, inside = len(strata.data), strata.of(given) & strata.known(x, y)
    where = "the paper's test given " + ", ".join(strata.names[each] for each in given)
    limits.check_limit(len(inside), _MOST_STRATA, "combinations of states", where=where)
    held, codes = distinct_sets(inside, records)
    weights = strata.weights if len(strata.weights) else np.ones(records)
    sides = [
        np.array([unpack(each, records).argmax(axis=0) for each in strata.classes(side, given)])
        for side in (x, y)
    ]
    closed = _closure(held, where)
    excesses: dict[int, _Excess] = {}
    statistic, freedom = 0.0, 0
    for done, case in enumerate(closed):
        progress(done / len(closed), "Combining the conditional belief functions")
        holders = np.flatnonzero(np.array([mask & case == case for mask in held])[codes])
        (rows, row_records), (columns, column_records) = (
            _parts(side, case, holders) for side in sides
        )
        shape = len(row_records), len(column_records)
        limits.check_limit(shape[0] * shape[1], limits.TABLE_CELLS, "cells", where=where)
        cells, own = rows[holders] * shape[1] + columns[holders], weights[holders]
        table = np.bincount(cells, own, shape[0] * shape[1]).reshape(shape)
        excess = table - np.outer(table.sum(axis=1), table.sum(axis=0)) / (table.sum() or 1)
        for larger, theirs in excesses.items():
            if larger & case == case:
                places = np.ix_(rows[theirs.row_records], columns[theirs.column_records])
                np.subtract.at(excess, places, theirs.counts)
        excesses[case] = _Excess(excess, row_records, column_records)
        exactly = np.array([mask == case for mask in held])[codes[holders]]
        expected = np.bincount(cells, own * exactly, table.size).reshape(shape) - excess
        used = expected >= _LEAST_EXPECTED
        free = int((used.any(axis=0).sum() - 1) * (used.any(axis=1).sum() - 1))
        if used.any() and free > 0:
            statistic += float((excess[used] ** 2 / expected[used]).sum())
            freedom += free
    return ChiSquared(statistic, freedom)


def _closure(held: list[int], where: str) -> list[int]:
    """Return the sets of Z and their non-empty intersections, the largest first."""
    closed: set[int] = set()
    for mask in held:
        closed |= {mask, *(mask & other for other in closed)}
        limits.check_limit(len(closed), _MOST_SETS, "sets", where=where)
    return sorted(closed - {0}, key=lambda mask: (-mask.bit_count(), mask))


def _parts(side: Ints, case: int, holders: Ints) -> tuple[Ints, Ints]:
    """Number the holders by their set in each stratum of `case`; return one of each too."""
    numbers = np.zeros(len(holders), np.int64)
    for sets in side[indices_of(case)] if len(side) > 1 else side:
        keys = numbers * (sets.max() + 1) + sets[holders]
        _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
    by_record = np.zeros(side.shape[1], np.int64)
    by_record[holders] = numbers
    return by_record, holders[first]
