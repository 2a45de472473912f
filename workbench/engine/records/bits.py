"""Records stored a bit each, so that one machine word serves 64 of them."""

from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.arrays import Bools, Ints, Words, read_only
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.network.variable import Variable
from workbench.engine.records.dataset import GAP, Column

# Sets of up to this many states are told apart by counting, and larger ones by sorting.
COUNTED_STATES = 16
# 2^64 divided by the golden ratio: the usual odd number for stirring the bits of a word.
GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_RUN = 1 << 16  # Records at a time, so that their temporary arrays stay in the cache.

_bits_of_column: WeakKeyDictionary[Column, Words] = WeakKeyDictionary()


def word_count(records: int) -> int:
    """Return the number of words that hold a bit for each of `records`."""
    return (records + 63) // 64


def pack(flags: Bools) -> Words:
    """Pack the last axis, one flag for each record, into words."""
    packed = np.zeros((*flags.shape[:-1], word_count(flags.shape[-1]) * 8), np.uint8)
    packed[..., : (flags.shape[-1] + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(words: Words, records: int) -> Bools:
    """Return one flag for each record: the inverse of `pack`."""
    raw = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(raw, axis=-1, count=records, bitorder="little").view(np.bool_)


def everyone(records: int) -> Words:
    """Return the words in which every record's bit is set."""
    words = np.full(word_count(records), ~np.uint64(0))
    words[-1:] >>= np.uint64(-records % 64)
    return words


def code_type(sets: int) -> np.dtype[np.unsignedinteger]:
    """Return the smallest type for the codes of a column with this many sets."""
    return np.min_scalar_type(max(sets - 1, 0))


def spread(members: Bools, codes: Ints) -> Words:
    """Return the bits of each cell, where record i holds the set `members[codes[i]]`."""
    bits = np.zeros((members.shape[1], word_count(len(codes))), np.uint64)
    if len(members) <= 8 * members.shape[1]:
        for code, cells in enumerate(members):
            bits[cells] |= pack(codes == code)
    else:
        for cell, holders in enumerate(members.T):
            bits[cell] = pack(holders[codes])
    return bits


def column_bits(column: Column) -> Words:
    """Return, for each state, the records that allow it. A gap allows every state."""
    if column not in _bits_of_column:
        variable = column.variable
        masks = [variable.whole if mask == GAP else mask for mask in column.sets]
        _bits_of_column[column] = read_only(spread(membership(masks, variable.size), column.codes))
    return _bits_of_column[column]


def distinct_sets(bits: Words, records: int) -> tuple[list[int], Ints]:
    """Return the sets that the records hold, and each record's place among them."""
    if len(bits) <= COUNTED_STATES:
        masks = np.zeros(records, np.min_scalar_type((1 << len(bits)) - 1))
        present = np.zeros(1 << len(bits), np.bool_)
        runs = [masks[start : start + _RUN] for start in range(0, records, _RUN)]
        for at, run in enumerate(runs):
            for cell, words in enumerate(bits[:, at * _RUN // 64 :]):
                run |= unpack(words, len(run)).view(np.uint8) * masks.dtype.type(1 << cell)
            present[run] = True
        sets = np.flatnonzero(present)
        codes = (present.cumsum() - 1).astype(masks.dtype)
        for run in runs:
            run[:] = codes.take(run)
        return sets.tolist(), masks.astype(code_type(len(sets)), copy=False)
    rows = pack(unpack(bits, records).T)
    keys = rows[:, 0] if rows.shape[1] == 1 else rows.view(f"V{rows.shape[1] * 8}")[:, 0]
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return masks_from(unpack(rows[first], len(bits))), codes.astype(code_type(len(first)))


def column_from_bits(variable: Variable, bits: Words, records: int) -> Column:
    """Return the column whose records allow these states. One that allows none has a gap."""
    sets, codes = distinct_sets(bits, records)
    return Column(variable, tuple(sets), codes)
