"""The weight of conflict within one group of sources, −log(1 − m(∅))."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.beliefs.conjunction import contours, pool
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError
from workbench.engine.progress import Progress

LISTED_SETS = 5_000
DRAWS = 10_000


class Weight(NamedTuple):
    """A weight of conflict, and its standard error: 0 when exact."""

    value: float
    standard_error: float


def weight_of_conflict(sources: Sequence[MassFunction], progress: Progress) -> Weight:
    """Return the weight: exactly, unless the combination has too many focal sets to list."""
    try:
        pooled = pool(sources, progress, LISTED_SETS)
    except LimitError:
        return _sampled(sources, progress)
    return Weight(0.0 - pooled.log_survival if pooled.conflict else 0.0, 0.0)


def _sampled(sources: Sequence[MassFunction], progress: Progress) -> Weight:
    """Draw a state by its plausibility, then from each source a focal set that holds it.

    The summed plausibilities count an intersection once for each of its states, so the mean of
    1 / |intersection| corrects them, however little mass survives.

    Reference: Karp, Luby and Madras's estimator for a union (1989).
    """
    random, size = np.random.default_rng(0), len(sources[0].frame)
    with np.errstate(divide="ignore"):
        logs = np.log(contours(sources)).sum(axis=0)
    if (top := logs.max()) == -math.inf:
        return Weight(math.inf, 0.0)
    odds = np.exp(logs - top)
    states = random.choice(size, DRAWS, p=odds / odds.sum())
    met = np.full((DRAWS, (size + 7) // 8), 0xFF, np.uint8)
    for done, source in enumerate(sources):
        progress(done / len(sources), "Sampling the conflict")
        masks, masses = zip(*source.items(), strict=True)
        members = membership(masks, size)
        bounds = np.cumsum(members * np.c_[list(masses)], axis=0).take(states, axis=1)
        chosen = (bounds[:-1] <= random.random(DRAWS) * bounds[-1]).sum(axis=0)
        met &= np.packbits(members, axis=1).take(chosen, axis=0)
    shares = 1 / np.bitwise_count(met).sum(axis=1)
    weight = -top - math.log(odds.sum() * shares.mean())
    return Weight(max(float(weight), 0.0), float(shares.std() / shares.mean() / math.sqrt(DRAWS)))
