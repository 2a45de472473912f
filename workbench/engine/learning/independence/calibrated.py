"""The default test: Pearson's statistic summed over strata that may overlap."""

import numpy as np

from workbench.engine import limits
from workbench.engine.learning.counts.kernels import (
    agreements,
    pearson,
    pearson_by_record,
    tabulate,
)
from workbench.engine.learning.counts.strata import Given, Strata
from workbench.engine.learning.independence.chi_squared import ChiSquared
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import unpack

_MOST_COMPARED_STRATA = 4_096
# With more strata than this, visiting each record is quicker than counting bits.
_MOST_STRATA_BY_WORD = 128


class StratifiedPearson:
    """The statistic, referred to a scaled χ² that has its mean and variance.

    The variance needs every pair of strata, so the two bounds on it come first.
    """

    def __init__(self, strata: Strata, x: int, y: int, given: Given) -> None:
        self._strata, self._given, self._known = strata, given, strata.known(x, y)
        self._sides = strata.classes(x, given), strata.classes(y, given)
        are_many = strata.configurations(given) > _MOST_STRATA_BY_WORD
        if are_many and len(strata.data) and not strata.overlap(given):
            numbers = strata.numbers_of(given), strata.class_numbers(x), strata.class_numbers(y)
            known = unpack(strata.known(x, y, *given), len(strata.data))
            moments = pearson_by_record(*numbers, known, strata.weights)
            self._statistic, self._mean, self._least, self._most = *moments, moments[-1]
        else:
            self._inside = strata.of(given)
            self._spreads = np.empty(len(self._inside))
            self._statistic, self._mean, self._least, self._most = pearson(
                self._inside, *self._sides, self._known, strata.weights, self._spreads
            )

    def if_disjoint(self) -> ChiSquared:
        """Return the result if no record were in two strata."""
        return ChiSquared.matching(self._statistic, self._mean, self._least)

    def if_identical(self) -> ChiSquared:
        """Return the result if all strata rose and fell together."""
        return ChiSquared.matching(self._statistic, self._mean, self._most)

    def exact(self, progress: Progress = silent) -> ChiSquared:
        """Return the result for the records that the strata really share."""
        if not self._strata.overlap(self._given):
            return self.if_disjoint()
        inside, known, weights = self._inside, self._known, self._strata.weights
        where = ", ".join(self._strata.names[each] for each in self._given)
        limits.check_limit(len(inside), _MOST_COMPARED_STRATA, "overlapping strata", where=where)
        counts = [tabulate(inside, side, known, weights) for side in self._sides]
        scales = self._spreads / np.maximum(counts[0].sum(axis=1), 1)
        variance = self._least
        for at in np.flatnonzero(scales).tolist():
            progress((at / len(inside)) ** 2, "Measuring the overlap of the strata")
            x, y = (
                agreements(at, inside, side, totals, known, weights)
                for side, totals in zip(self._sides, counts, strict=True)
            )
            variance += 2 * scales[at] * float(x * y @ scales[:at])
        return ChiSquared.matching(self._statistic, self._mean, min(variance, self._most))
