"""The conjunctive combination, on which most other rules are built.

Masses are only ever multiplied and added, so no rounding dust becomes a focal set, and
what survives a conflict is summed, never taken as 1 − m(∅).
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.beliefs.mass import WORD_STATES, MassFunction, PackedMass
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError
from workbench.engine.progress import Progress, silent

PAIRS = 10_000_000
TABLE_PAIRS = 10_000_000_000
TABLE_STATES = 22

_SET_BYTES = 250_000_000
_ENTRY_BYTES = 120
_FEW_PAIRS = 200
_PAIRS_A_REPORT = 200_000
_TABLE_PAIRS_A_REPORT = 30_000_000
# While this much survives, a mass that is too small for a float cannot grow to matter.
_SAFE_LOG_SURVIVAL = -500.0
_STEP = "Combining"

Number = TypeVar("Number", float, Decimal)


class Pooled(NamedTuple):
    """Dempster's combination, or None if nothing survives, and what was ruled out on the way."""

    normalised: MassFunction | None
    conflict: float
    log_survival: float


def pool(
    sources: Sequence[MassFunction], progress: Progress = silent, most_sets: int = TABLE_PAIRS
) -> Pooled:
    """Combine sources that have the same frame, unless that takes over `most_sets` focal sets."""
    pooled = _pool_floats(sources, progress, most_sets)
    if pooled.log_survival < _SAFE_LOG_SURVIVAL and _lost_mass(pooled, sources):
        return _pool_decimals(sources, progress)
    return pooled


def conjunctive(sources: Sequence[MassFunction], progress: Progress = silent) -> MassFunction:
    """Return the combination with its conflict left on the empty set."""
    normalised, conflict, log_survival = pool(sources, progress)
    frame, survival = sources[0].frame, math.exp(log_survival)
    if normalised is None:
        return MassFunction.unchecked(frame, (0,), (1.0,))
    if isinstance(normalised, PackedMass):
        masks, values = normalised.arrays()
        return PackedMass(frame, np.insert(masks, 0, 0), np.insert(values * survival, 0, conflict))
    scaled = [(mask, mass * survival) for mask, mass in normalised.items()]
    return MassFunction.from_masks(frame, [(0, conflict), *scaled])


def _pool_floats(sources: Sequence[MassFunction], progress: Progress, most_sets: int) -> Pooled:
    frame = sources[0].frame
    running, conflict, log_survival = sources[0], 0.0, 0.0
    others = sources[1:] or [MassFunction.unchecked(frame, ((1 << len(frame)) - 1,), (1.0,))]
    for done, source in enumerate(others):
        fraction = done / len(others)
        progress(fraction, _STEP)
        if running.set_count > most_sets:
            raise LimitError("combination", f"it has over {most_sets:,} focal sets")
        if len(frame) > WORD_STATES or running.set_count * source.set_count <= _FEW_PAIRS:
            met = _intersect(running.items(), list(source.items()), 0.0, progress, fraction)
            lost, kept = met.pop(0, 0.0), sum(met.values())
            if kept > 0:
                running = MassFunction.unchecked(frame, [*met], [v / kept for v in met.values()])
        else:
            masks, values, lost = _intersect_arrays(running, source, progress, fraction)
            if (kept := float(values.sum())) > 0:
                running = PackedMass(frame, masks, values / kept)
        if kept <= 0:
            return Pooled(None, 1.0, -math.inf)
        conflict += math.exp(log_survival) * lost
        log_survival += math.log(kept)
    return Pooled(running, conflict, log_survival)


def _pool_decimals(sources: Sequence[MassFunction], progress: Progress) -> Pooled:
    """Combine slowly, in numbers that do not underflow."""
    frame = sources[0].frame
    running, conflict = {(1 << len(frame)) - 1: Decimal(1)}, Decimal(0)
    for done, source in enumerate(sources):
        fraction = done / len(sources)
        progress(fraction, _STEP)
        masses = [(mask, Decimal(mass)) for mask, mass in source.items()]
        running = _intersect(running.items(), masses, Decimal(0), progress, fraction)
        conflict += running.pop(0, 0)
    if (kept := sum(running.values(), Decimal(0))) <= 0:
        return Pooled(None, 1.0, -math.inf)
    shares = [float(mass / kept) for mass in running.values()]
    return Pooled(
        MassFunction.unchecked(frame, [*running], shares), float(conflict), float(kept.ln())
    )


def _lost_mass(pooled: Pooled, sources: Sequence[MassFunction]) -> bool:
    """Say whether underflow changed the result: each state's plausibility must be a product."""
    plausibilities = contours(sources)
    if plausibilities.min() < 0:
        return True
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(plausibilities).sum(axis=0)
        if pooled.normalised is None:
            return bool(np.isfinite(logs).any())
        expected = np.exp(logs - pooled.log_survival)
    return not np.allclose(pooled.normalised.contour(), expected, rtol=0, atol=1e-10)


def contours(sources: Sequence[MassFunction]) -> Floats:
    """Return the plausibility of each state, a row for each source."""
    members, masses, starts = _stacked(sources)
    return np.add.reduceat(members * masses[:, None], starts)


def pairwise_conflicts(sources: Sequence[MassFunction], progress: Progress = silent) -> Floats:
    """Return m(∅) of the combination of every two sources."""
    members, masses, starts = _stacked(sources)
    limits.check_limit(len(masses) ** 2, TABLE_PAIRS, "pairs of focal sets", where="conflicts")
    distinct, places = np.unique(members, axis=0, return_inverse=True)
    distinct = distinct.T.astype(np.float32)
    conflicts = np.empty((len(sources), len(sources)))
    for row, own in enumerate(map(slice, starts, [*starts[1:], None])):
        progress(row / len(sources), "Comparing the sources")
        against = masses[own] @ (members[own].astype(np.float32) @ distinct == 0)
        conflicts[row] = np.add.reduceat(against[places] * masses, starts)
    return conflicts


def _stacked(sources: Sequence[MassFunction]) -> tuple[Bools, Floats, Ints]:
    """Return the members and masses of all the focal sets, and where each source's begin."""
    focal = [(row, *pair) for row, source in enumerate(sources) for pair in source.items()]
    rows, masks, masses = zip(*focal, strict=True)
    starts = np.searchsorted(rows, np.arange(len(sources)))
    return membership(masks, len(sources[0].frame)), np.array(masses), starts


def _intersect(
    first: Iterable[tuple[int, Number]],
    second: list[tuple[int, Number]],
    zero: Number,
    progress: Progress,
    fraction: float,
) -> dict[int, Number]:
    met: dict[int, Number] = {}
    so_far, pairs = met.get, 0
    for mask, mass in first:
        for other_mask, other_mass in second:
            both = mask & other_mask
            met[both] = so_far(both, zero) + mass * other_mass
        pairs += len(second)
        if pairs > _PAIRS_A_REPORT:
            most = _SET_BYTES // (_ENTRY_BYTES + max(second)[0].bit_length() // 8)
            limits.check_limit(len(met), most, "focal sets", where="combination")
            progress(fraction, _STEP)
            pairs = 0
    return met


def _intersect_arrays(
    first: MassFunction, second: MassFunction, progress: Progress, fraction: float
) -> tuple[Words, Floats, float]:
    """Return the non-empty intersections, their masses, and the mass of the empty ones."""
    if first.set_count > second.set_count:
        first, second = second, first
    (masks, values), (other_masks, other_values) = first.arrays(), second.arrays()
    size, pairs = len(first.frame), len(masks) * len(other_masks)
    if size <= TABLE_STATES and 1 << size <= 64 * pairs:
        from workbench.engine.beliefs.dense import add_intersections

        limits.check_limit(pairs, TABLE_PAIRS, "pairs of focal sets", where="combination")
        table = np.zeros(1 << size)
        step = _TABLE_PAIRS_A_REPORT // len(other_masks)
        for start in range(0, len(masks), step):
            progress(fraction, _STEP)
            rows = slice(start, start + step)
            add_intersections(masks[rows], values[rows], other_masks, other_values, table)
        lost, table[0] = float(table[0]), 0.0
        (found,) = (table != 0).nonzero()
        return found.view(np.uint64), table[found], lost
    limits.check_limit(pairs, PAIRS, "pairs of focal sets", where="combination")
    met, places = np.unique((masks[:, None] & other_masks).ravel(), return_inverse=True)
    sums = np.bincount(places, np.outer(values, other_values).ravel()).astype(float, copy=False)
    return (met, sums, 0.0) if met[0] else (met[1:], sums[1:], float(sums[0]))
