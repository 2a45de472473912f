"""Records sorted into strata: one for each configuration of some given variables.

A record belongs to every configuration that it leaves possible, so strata can overlap.
"""

from collections.abc import Sequence
from math import prod
from typing import TypeAlias
from zlib import crc32

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Ints, Words
from workbench.engine.beliefs.sets import membership
from workbench.engine.learning.counts.bit_cache import Store
from workbench.engine.learning.counts.kernels import every_set, tabulate
from workbench.engine.learning.counts.links import Links
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.bits import column_bits, distinct_sets, everyone, pack, spread, unpack
from workbench.engine.records.dataset import GAP, Column, Dataset

# Variables by their place in `Strata.names`.
Given: TypeAlias = tuple[int, ...]

# Rarer sets than these are pooled for tests and scores. That leaves a test valid.
_MOST_CLASSES = 128
_KEPT_BYTES = 32 << 20
_FEW_STRATA = 64
_MOST_WORDS = limits.MEMORY_BYTES // 32
# Up to this many states, listing every set is quicker than finding those that occur.
_LISTED_STATES = 4


def is_precise(column: Column) -> bool:
    """Whether every recorded cell is one state."""
    wide = np.array([mask.bit_count() > 1 for mask in column.sets], np.bool_)
    return not (wide.any() and wide[column.codes].any())


def _sets_by_stratum(allowed: Words) -> tuple[list[int], Words]:
    """Turn `[stratum, state, word]` into the sets that occur and `[stratum, set, word]`."""
    strata, states, words = allowed.shape
    if states <= _LISTED_STATES:
        return list(range(1, 1 << states)), every_set(np.ascontiguousarray(allowed))
    masks, codes = distinct_sets(allowed.swapaxes(0, 1).reshape(states, -1), 64 * strata * words)
    found = [code for code, mask in enumerate(masks) if mask]
    limits.check_limit(len(found) * strata * words, _MOST_WORDS, "words of sets", where="data")
    by_stratum = codes.reshape(strata, -1)
    return [masks[code] for code in found], np.stack([pack(by_stratum == c) for c in found], 1)


class Strata:
    """The bits that tests and scores count, for some of a dataset's variables."""

    def __init__(self, data: Dataset, names: Sequence[str], progress: Progress = silent) -> None:
        self.data, self.names = data, tuple(names)
        self.places = {name: place for place, name in enumerate(names)}
        self.columns = [data.column(name) for name in names]
        self.sizes = [column.variable.size for column in self.columns]
        self.precise = [is_precise(column) for column in self.columns]
        self._precise = {place for place, precise in enumerate(self.precise) if precise}
        self.weights = np.array(() if data.counts is None else data.counts, np.float64)
        self.total = data.total
        self.everyone = everyone(len(data))
        self._classes: list[Words] = []
        for column in self.columns:
            progress(len(self._classes) / len(names) / 2, "Sorting the records")
            self._classes.append(_common_sets(column, data))
        self._recorded = [np.bitwise_or.reduce(each[0]) for each in self._classes]
        self.has_gaps = any((each != self.everyone).any() for each in self._recorded)
        self._class_numbers: dict[int, Ints] = {}
        self._numbered: tuple[Given | None, Ints] = None, np.zeros(0, np.int64)
        self._kept = Store(_KEPT_BYTES)
        variables = tuple(column.variable for column in self.columns)
        self._links = Links(data, variables, portion(progress, 0.5, 1)) if data.joints else None

    def known(self, *variables: int) -> Words:
        """Return the records in which all these cells were recorded."""
        known = self.everyone
        if self.has_gaps:
            for variable in variables:
                known = known & self._recorded[variable]
        return known

    def signature(self, variable: int) -> int:
        """Return a number that two columns share if they sort the records alike."""
        return hash(frozenset(each.tobytes() for each in self._classes[variable][0]))

    def count(self, records: Words) -> float:
        """Return the number of these records, with repeats counted."""
        stratum = records[np.newaxis]
        return float(tabulate(stratum, stratum[np.newaxis], records, self.weights)[0, 0])

    def configurations(self, given: Given) -> int:
        """Return the number of configurations of `given`."""
        return prod([self.sizes[variable] for variable in given])

    def overlap(self, given: Given) -> bool:
        """Whether a record can be in two strata."""
        return not self._precise.issuperset(given)

    def of(self, given: Given) -> Words:
        """Return the records in each stratum. Strata that none is in may be left out."""
        if not given:
            return self.everyone[np.newaxis]
        if (found := self._kept.recall((-1, given))) is not None:
            return found
        if self._linked(given):
            found = self._project(given) & self.known(*given)
        elif len(given) == 1:
            found = column_bits(self.columns[given[0]]) & self.known(*given)
        else:
            earlier, last = self.of(given[:-1]), self.of(given[-1:])
            self._check_size(len(earlier) * len(last), given)
            found = (earlier[:, np.newaxis] & last).reshape(-1, len(self.everyone))
            if len(found) > _FEW_STRATA:
                found = found[found.any(axis=1)]
        return self._kept.keep((-1, given), found)

    def numbers_of(self, given: Given) -> Ints:
        """Return the number of each record's stratum, where the strata do not overlap."""
        if self._numbered[0] == given:
            return self._numbered[1]
        numbers, count = np.zeros(len(self.data), np.int64), 1
        for column in (self.columns[variable] for variable in given):
            count *= len(column.sets)
            numbers *= len(column.sets)
            numbers += column.codes
            if count > len(numbers):
                occurring, numbers = np.unique(numbers, return_inverse=True)
                count = len(occurring)
        self._numbered = given, numbers
        return numbers

    def class_numbers(self, variable: int) -> Ints:
        """Return the number of each record's class, with nothing given. A gap has 0."""
        if variable not in self._class_numbers:
            members = unpack(self._classes[variable][0], len(self.data))
            self._class_numbers[variable] = members.argmax(axis=0).astype(np.uint8)
        return self._class_numbers[variable]

    def classes(self, variable: int, given: Given = ()) -> Words:
        """Return the records that hold each of a variable's sets, once labelled by a stratum."""
        if self.precise[variable] or not self._linked(given):
            return self._classes[variable]
        if (found := self._kept.recall((variable, given))) is not None:
            return found
        return self._kept.keep((variable, given), self.labelled_sets(variable, given)[1])

    def labelled_sets(self, variable: int, given: Given) -> tuple[list[int], Words]:
        """Return a variable's sets, and their records for every configuration of `given`."""
        allowed = self._project((*given, variable))
        shape = (-1, self.sizes[variable], len(self.everyone))
        return _sets_by_stratum(allowed.reshape(shape))

    def is_constant(self, variable: int) -> bool:
        """Whether all the records hold the same set."""
        return len(self._classes[variable][0]) == 1

    def hides_links(self, variable: int) -> bool:
        """Whether a variable's set never varies, so that only joint columns show its links."""
        return bool(self.data.joints) and self.is_constant(variable) and not self.precise[variable]

    def tying(self, x: int, y: int, given: Given) -> float:
        """Count the records that in some stratum rule out a pair of states, but neither alone."""
        allowed = self._project((*given, x, y)).reshape(
            -1, self.sizes[x], self.sizes[y], len(self.everyone)
        )
        across, down = (np.bitwise_or.reduce(allowed, axis, keepdims=True) for axis in (2, 1))
        return self.count(
            np.bitwise_or.reduce(across & down & ~allowed, (0, 1, 2)) & self.known(x, y, *given)
        )

    def _linked(self, given: Given) -> bool:
        """Whether labelling by `given` can narrow another variable's set."""
        return bool(self.data.joints) and self.overlap(given)

    def _project(self, variables: Given) -> Words:
        self._check_size(self.configurations(variables), variables)
        assert self._links is not None
        return self._links.project(variables)

    def _check_size(self, strata: int, given: Given) -> None:
        if strata * len(self.everyone) > _MOST_WORDS:
            where = ", ".join(self.names[each] for each in given)
            limit = _MOST_WORDS // len(self.everyone)
            limits.check_limit(strata, limit, "combinations of states", where=where)


def _common_sets(column: Column, data: Dataset) -> Words:
    """Return the classes of a column as it stands, commonest first, with the rarest pooled."""
    counts = np.bincount(column.codes, data.counts, len(column.sets))
    codes = np.flatnonzero((counts > 0) & [mask != GAP for mask in column.sets])
    sets = membership([column.sets[code] for code in codes], column.variable.size)
    # Ties are broken by a digest of the states' names, which favours no state and no order.
    digests = np.array([crc32(state.encode()) for state in column.variable.states], np.uint32)
    ranks = np.lexsort((sets @ digests, -counts[codes]))
    members = np.zeros((len(column.sets), np.clip(len(codes), 1, _MOST_CLASSES)), np.bool_)
    members[codes[ranks], _pools(sets[ranks])] = True
    return spread(members, column.codes)[np.newaxis]


def _pools(sets: Bools) -> Ints:
    """Give the first sets a class each. Each other joins the most similar, or else the last."""
    if len(sets) <= _MOST_CLASSES:
        return np.arange(len(sets))
    common, rare = np.split(sets.astype(np.float32), [_MOST_CLASSES - 1])
    shared = rare @ common.T
    likeness = shared / (rare.sum(axis=1, keepdims=True) + common.sum(axis=1) - shared)
    nearest = np.where(shared.any(axis=1), likeness.argmax(axis=1), len(common))
    return np.concatenate([np.arange(len(common)), nearest])
