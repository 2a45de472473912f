"""Proportional conflict redistribution: each conflict goes back to the sets that caused it.

Reference: Smarandache and Dezert's PCR5, and Martin and Osswald's PCR6. They differ only
from three sources on.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine import limits
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.conjunction import conjunctive
from workbench.engine.beliefs.mass import WORD_STATES, MassFunction
from workbench.engine.errors import ModelError
from workbench.engine.progress import Progress

CHOICES = 20_000_000
_CELLS_A_BLOCK = 1 << 19

# Both have a row for each source and a column for each choice of one focal set from each.
Claims = Callable[[NDArray[Any], Floats], Floats]


def pcr5(sources: Sequence[MassFunction], progress: Progress) -> MassFunction:
    """A set's claim on a conflict is the product of the masses that the sources gave it."""

    def claims(masks: NDArray[Any], masses: Floats) -> Floats:
        alike = (masks == row for row in masks)
        return np.array([masses.prod(axis=0, where=same) / same.sum(axis=0) for same in alike])

    return _redistribute(sources, claims, progress)


def pcr6(sources: Sequence[MassFunction], progress: Progress) -> MassFunction:
    """A set's claim on a conflict is the sum of the masses that the sources gave it."""
    return _redistribute(sources, lambda masks, masses: masses, progress)


def _redistribute(
    sources: Sequence[MassFunction], claims: Claims, progress: Progress
) -> MassFunction:
    if any(source.is_pseudo for source in sources):
        raise ModelError("PCR", "conflict cannot be shared out in proportion to negative masses")
    frame = sources[0].frame
    focal = [pair for source in sources for pair in source.items()]
    counts = [len(list(source.items())) for source in sources]
    choices = prod(counts)
    limits.check_limit(choices, CHOICES, "choices of a focal set from each source", where="PCR")
    masks = np.array([m for m, _ in focal], np.uint64 if len(frame) <= WORD_STATES else object)
    masses = np.array([mass for _, mass in focal])
    firsts = np.cumsum([0, *counts[:-1]])[:, None]
    strides = np.cumprod([1, *counts[:-1]])[:, None]
    returned = np.zeros(len(focal))
    step = _CELLS_A_BLOCK // len(sources) + 1
    for start in range(0, choices, step):
        progress(start / choices, "Sharing out the conflict")
        numbers = np.arange(start, min(start + step, choices))
        chosen = firsts + numbers // strides % np.array(counts)[:, None]
        chosen = chosen[:, np.bitwise_and.reduce(masks[chosen]) == 0]
        chosen = chosen[:, masses[chosen].prod(axis=0) > 0]  # what underflows leaves 0 / 0
        claimed = claims(masks[chosen], masses[chosen])
        shares = claimed * (masses[chosen].prod(axis=0) / claimed.sum(axis=0))
        returned += np.bincount(chosen.ravel(), shares.ravel(), len(focal))
    agreed = [pair for pair in conjunctive(sources, progress).items() if pair[0]]
    back = zip(masks.tolist(), returned.tolist(), strict=True)
    return MassFunction.from_masks(frame, [*agreed, *back])
