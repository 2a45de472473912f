"""A statistic that follows the χ² distribution."""

import math
from typing import NamedTuple

from scipy.special import chdtrc


class ChiSquared(NamedTuple):
    """With no degrees of freedom, the records can show nothing either way."""

    statistic: float
    freedom: float

    @classmethod
    def matching(cls, statistic: float, mean: float, variance: float) -> "ChiSquared":
        """Scale a statistic that has this mean and variance."""
        scale = 2 * mean / variance if variance > 0 else 0.0
        return cls(statistic * scale, mean * scale)

    @property
    def p_value(self) -> float:
        """The chance of so large a statistic."""
        return float(chdtrc(self.freedom, self.statistic)) if self.freedom else 1.0

    @property
    def surprise(self) -> float:
        """−log p, by Chernoff's bound where p is too small for a float."""
        if p_value := self.p_value:
            return -math.log(p_value)
        ratio = self.statistic / self.freedom
        return self.freedom * (ratio - 1 - math.log(ratio)) / 2
