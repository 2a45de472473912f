"""Keeping samples of an improper joint true to its marginals.

No population matches a joint with negative masses, and drawing has to clip them. If that
moves a marginal, each record is kept with a chance that is a product of factors, one for
each variable's set, fitted so that the kept records have the exact marginals again.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.errors import ModelError
from workbench.engine.progress import Progress
from workbench.engine.records.sources import Source

TOLERANCE = 0.01
_PILOT_RECORDS = 100_000
_PILOT_EFFORT = 3e9
_SWEEPS = 25
# A factor is bounded, so that a set that is hardly ever drawn cannot starve the sample.
_LARGEST_FACTOR = 8.0


class Raking:
    """The chances with which a source's records are kept."""

    def __init__(self, source: Source, rng: np.random.Generator, progress: Progress) -> None:
        records = int(np.clip(_PILOT_EFFORT / source.effort, 10_000, _PILOT_RECORDS))
        parts = []
        for part in range(20):
            progress(0.0, f"Checking against the exact marginals ({part + 1} of 20)")
            parts.append(source.draw(records // 20, rng).codes)
        codes = [np.concatenate(each) for each in zip(*parts, strict=True)]
        self._factors = [np.ones(len(sets)) for sets in source.sets]
        weights = np.ones(len(codes[0]))
        for _ in range(_SWEEPS):
            progress(0.0, "Raking to the exact marginals")
            for factors, column, target in zip(self._factors, codes, source.targets, strict=True):
                shares = np.bincount(column, weights, len(target)) / (weights.sum() or 1.0)
                change = np.divide(
                    target.clip(0), shares, out=np.ones(len(target)), where=shares > 0
                )
                change = np.minimum(change, _LARGEST_FACTOR / factors.clip(1e-300))
                factors *= change
                weights *= change[column]
        self._ceiling = float(np.quantile(weights, 0.999)) or 1.0
        check_marginals(source, codes, np.minimum(weights, self._ceiling), sigmas=0.0)

    def keep(self, codes: Sequence[Ints], rng: np.random.Generator) -> Bools:
        """Say which of some records to keep."""
        weights = np.ones(len(codes[0]))
        for factors, column in zip(self._factors, codes, strict=True):
            weights *= factors[column]
        return rng.random(len(weights)) * self._ceiling < weights


def check_marginals(
    source: Source, codes: Sequence[Ints], weights: Floats | None = None, sigmas: float = 4.5
) -> None:
    """Refuse records whose marginals are off by more than `TOLERANCE`, beyond chance."""
    for variable, sets, column, target in zip(
        source.variables, source.sets, codes, source.targets, strict=True
    ):
        totals = np.bincount(column, weights, len(target))
        shares = totals / (totals.sum() or 1.0)
        chance = np.sqrt((abs(target * (1 - target)) + 1 / len(column)) / len(column))
        excess = abs(shares - target) - sigmas * chance
        if excess.max() > TOLERANCE:
            worst = int(excess.argmax())
            raise ModelError(
                variable.name,
                f"no records can match this network, as its joint has negative masses: it puts "
                f"{target[worst]:.3f} on {variable.text(sets[worst])}, and the nearest sample "
                f"{shares[worst]:.3f}; fit it to more records, or revise its by_set tables",
            )
