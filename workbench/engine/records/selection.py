"""Parts of a dataset, and a fingerprint of the whole."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.beliefs.sets import states_of
from workbench.engine.errors import DataError
from workbench.engine.network.variable import Scope, shape_of
from workbench.engine.records.bits import GOLDEN_GAMMA, column_bits, everyone, pack, word_count
from workbench.engine.records.dataset import Column, Dataset, JointColumn

_CELLS_AT_ONCE = 1 << 22
_WORDS_IN_CACHE = 1 << 16
_COUNT_UNIT = 1 << 16

# Kept, since a comparison needs it at every change of findings, and a million records are slow.
_fingerprints: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def take(data: Dataset, indices: Ints) -> Dataset:
    """Return the records at `indices`, in that order. An index may repeat."""
    indices = np.asarray(indices, np.intp)
    return Dataset(
        tuple(replace(column, codes=column.codes[indices]) for column in data.columns),
        tuple(replace(joint, bits=take_bits(joint.bits, indices)) for joint in data.joints),
        None if data.counts is None else data.counts[indices],
        data.left_out,
        data.source and data.source.take(indices),
    )


def checked_rows(indices: Sequence[int] | Ints | Bools, rows: int) -> Ints:
    """Return the rows that a user's indices or flags choose, none of them negative."""
    given = np.asarray(indices)
    if given.dtype == np.bool_ and given.shape == (rows,):
        return np.flatnonzero(given)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
        raise DataError("rows to take", "give a list of whole numbers, or one flag for each row")
    if (outside := given[(given < -rows) | (given >= rows)]).size:
        raise DataError("rows to take", f"there is no row {outside[0]} among {rows:,}")
    return given.astype(np.intp) % max(rows, 1)


def split(data: Dataset, share: float, seed: int | None) -> tuple[Dataset, Dataset]:
    """Do what `Dataset.split` describes."""
    if not 0 < share < 1:
        raise DataError("held-out share", f"it must lie between 0 and 1, not {share:g}")
    generator = np.random.default_rng(seed)
    if data.counts is None:
        counts = np.ones(len(data))
        held = (generator.permutation(len(data)) < round(share * len(data))).astype(float)
    else:
        counts = data.counts
        whole = np.floor(counts)
        held = generator.binomial(whole.astype(np.int64), share).astype(float)
        held += (counts - whole) * (generator.random(len(data)) < share)
    if not held.any() or not (counts - held).any():
        raise DataError("data", f"there are too few records to hold out {share:.0%} of them")
    return _with_counts(data, counts - held), _with_counts(data, held)


def _with_counts(data: Dataset, counts: Floats) -> Dataset:
    kept = np.flatnonzero(counts)
    part = take(data, kept)
    return part if data.counts is None else replace(part, counts=counts[kept])


def take_bits(bits: Words, indices: Ints) -> Words:
    """Return the bits of the records at `indices`, none of which is negative."""
    raw = np.ascontiguousarray(bits).view(np.uint8)
    places, probes = indices >> 3, (1 << (indices & 7)).astype(np.uint8)
    taken = np.empty((len(bits), word_count(len(indices))), np.uint64)
    step = max(_CELLS_AT_ONCE // max(len(indices), 1), 1)
    for start in range(0, len(bits), step):
        held = raw[start : start + step].take(places, axis=1) & probes
        taken[start : start + step] = pack(held != 0)
    return taken


def select(data: Dataset, names: Iterable[str]) -> Dataset:
    """Return the named columns, in that order, with all that the records say of them jointly."""
    columns = tuple(data.column(name) for name in names)
    kept = {column.variable.name for column in columns}
    dropped = {c.variable.name: c for c in data.columns if c.variable.name not in kept}
    joints = tuple(within_cells(joint, dropped) for joint in _linking(data.joints, kept))
    return Dataset(columns, joints, data.counts)


def within_cells(joint: JointColumn, columns: Mapping[str, Column]) -> JointColumn:
    """Return `joint` without the configurations that the cells of `columns` rule out."""
    return JointColumn(joint.scope, _cut(joint.bits, joint.scope, columns, slice(None)))


def beyond_box(joint: JointColumn, columns: Iterable[Column], records: int) -> tuple[Words, Words]:
    """Return what the records allow of a joint column, and in which that is less than the box."""
    by_name, present = {column.variable.name: column for column in columns}, everyone(records)
    allowed, narrower = np.empty(joint.bits.shape, np.uint64), np.empty_like(present)
    step = max(_WORDS_IN_CACHE // len(allowed), 1)
    for run in (slice(start, start + step) for start in range(0, len(present), step)):
        bits = joint.bits[:, run]
        box = _cut(np.broadcast_to(present[run], bits.shape), joint.scope, by_name, run)
        allowed[:, run], narrower[run] = box & bits, np.bitwise_or.reduce(box & ~bits)
    return allowed, narrower


def _cut(bits: Words, scope: Scope, columns: Mapping[str, Column], run: slice) -> Words:
    """Clear what `columns` rule out in `bits`, which are the words `run` of a joint column."""
    cut = bits.reshape(*shape_of(scope), bits.shape[1])
    for axis, variable in enumerate(scope):
        if variable.name in columns:
            others = [each for each in range(len(scope)) if each != axis]
            cut = cut & np.expand_dims(column_bits(columns[variable.name])[:, run], others)
    return cut.reshape(bits.shape)


def fingerprint(data: Dataset) -> str:
    """Return a digest of the records' ordinary cells, in any order of rows, columns or states.

    A record with a count of 3 has the digest of three such records.
    """
    if data not in _fingerprints:
        _fingerprints[data] = _digest(data)
    return _fingerprints[data]


def _digest(data: Dataset) -> str:
    records = np.zeros(len(data), np.uint64)
    for column in data.columns:
        digests = [_cell_digest(column, mask) for mask in column.sets]
        records += np.array(digests, np.uint64)[column.codes]
    # Without mixing, the sum would see each column's totals and not which cells go together.
    for _ in range(2):
        records ^= records >> np.uint64(32)
        records *= GOLDEN_GAMMA
    records >>= np.uint64(16)
    counts = np.float64(1) if data.counts is None else data.counts
    records *= np.round(counts * _COUNT_UNIT).astype(np.uint64)
    return f"{int(records.sum()):016x}"


def _cell_digest(column: Column, mask: int) -> int:
    variable = column.variable
    ignorant = mask == variable.whole and variable.size > 1
    cell = [variable.name, None if ignorant else sorted(states_of(mask, variable.states))]
    return int.from_bytes(blake2b(json.dumps(cell).encode(), digest_size=8).digest(), "little")


def _linking(joints: tuple[JointColumn, ...], kept: set[str]) -> list[JointColumn]:
    """Return the joint columns that link two kept variables, directly or through others."""
    group_of: dict[str, set[str]] = {}
    for joint in joints:
        group = set[str]().union(*(group_of.get(v.name, {v.name}) for v in joint.scope))
        group_of.update(dict.fromkeys(group, group))
    return [joint for joint in joints if len(group_of[joint.scope[0].name] & kept) > 1]
