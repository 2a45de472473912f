"""Keeping samples of an improper joint true to its marginals.

No population matches a joint with negative masses, and drawing has to clip them. If that
moves a marginal, each set's chance is multiplied by a factor, its tilt, and the tilts are
adjusted over pilot samples until these have the exact marginals again.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import ModelError
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, silent
from workbench.engine.records.counting import infer_from_data
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.drawing import block_size
from workbench.engine.records.sources import Source, Start
from workbench.engine.results import Result

TOLERANCE = 0.01
_CLOSE = 0.002
# Small pilots find the way, and larger ones settle and check it.
_PILOTS = (4_096,) * 12 + (16_384,) * 6 + (65_536,) * 2
_SMOOTHING = 1e-3
_MOMENTUM = 0.7


class Gap(NamedTuple):
    """Where a sample is furthest from the exact marginals, and by how much more than chance."""

    excess: float
    variable: Variable
    mask: int
    exact: float
    drawn: float

    def refusal(self) -> ModelError:
        """Return the error that says why there is no sample."""
        return ModelError(
            self.variable.name,
            "no records can match this network, as its joint has negative masses: it puts "
            f"{self.exact:.3f} on {self.variable.text(self.mask)}, and the nearest sample "
            f"{self.drawn:.3f}; fit it to more records, or revise its by_set tables",
        )


def needs_raking(source: Source, start: Start) -> bool:
    """Whether enough mass was clipped to matter, or these records are plainly off."""
    # Negative masses that cancel in every marginal so far leave nothing to clip.
    shares = _shares(source, start.codes)
    return (
        start.clipped > _CLOSE or _source_gap(source, shares, len(start.codes[0]), 4.5).excess > 0
    )


def rake(source: Source, progress: Progress) -> list[Floats]:
    """Return the tilts that bring a source nearest to its exact marginals."""
    best = _source_gap(source, [target.clip(0) for target in source.targets], math.inf, 0.0)
    if best.excess > TOLERANCE:
        raise best.refusal()
    # The pilots ignore the caller's seed, so that a network is always refused or never.
    rng = np.random.default_rng(0)
    tilts = [np.ones(len(sets)) for sets in source.sets]
    strides, settled = [np.zeros(len(sets)) for sets in source.sets], 0
    for turn, records in enumerate(_PILOTS):
        if records <= settled:
            continue
        size, blocks = min(records, block_size(0, source.effort)), []
        for _ in range(0, records, size):
            progress(0.0, f"Raking to the exact marginals, round {turn + 1}")
            blocks.append(_shares(source, source.draw(size, tilts, rng).codes))
        shares = [np.mean(each, axis=0) for each in zip(*blocks, strict=True)]
        gap = _source_gap(source, shares, records, 2.5)
        if gap.excess <= _CLOSE:
            settled = records
        elif turn + 1 < len(_PILOTS):
            for at, (share, target) in enumerate(zip(shares, source.targets, strict=True)):
                miss = np.log((target.clip(0) + _SMOOTHING) / (share + _SMOOTHING))
                # A set that keeps missing on the same side takes longer strides.
                strides[at] = miss + _MOMENTUM * strides[at] * (strides[at] * miss > 0)
                tilts[at] = tilts[at] * np.exp(strides[at])
    if gap.excess > TOLERANCE:
        raise gap.refusal()
    return tilts


def check_sample(data: Dataset, exact: Result) -> None:
    """Refuse finished records that are off by more than `TOLERANCE`, beyond chance."""
    counted = infer_from_data(data, (), [(each,) for each in data.variables], silent)
    for variable in data.variables:
        target, shares = dict(exact[variable.name].items()), dict(counted[variable.name].items())
        sets = list(target | shares)
        masses = [np.array([each.get(mask, 0.0) for mask in sets]) for each in (target, shares)]
        gap = _gap(variable, sets, masses[0], masses[1], len(data), 4.0)
        if gap.excess > TOLERANCE:
            raise gap.refusal()


def _shares(source: Source, codes: Sequence[Ints]) -> list[Floats]:
    pairs = zip(codes, source.sets, strict=True)
    return [np.bincount(column, minlength=len(sets)) / len(column) for column, sets in pairs]


def _source_gap(source: Source, shares: Sequence[Floats], records: float, sigmas: float) -> Gap:
    each = zip(source.variables, source.sets, source.targets, shares, strict=True)
    return max((_gap(*one, records, sigmas) for one in each), key=lambda gap: gap.excess)


def _gap(
    variable: Variable,
    sets: Sequence[int],
    target: Floats,
    shares: Floats,
    records: float,
    sigmas: float,
) -> Gap:
    chance = np.sqrt((abs(target * (1 - target)) + 1 / records) / records)
    excess = abs(shares - target) - sigmas * chance
    worst = int(excess.argmax())
    return Gap(excess[worst], variable, sets[worst], target[worst], shares[worst])
