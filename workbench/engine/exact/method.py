"""What the exact methods of propagating have in common."""

import math
from collections.abc import Callable, Mapping
from typing import Protocol, TypeAlias

from workbench.engine.errors import LimitError, ModelError
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.network.evidence import Pooled
from workbench.engine.progress import Progress
from workbench.engine.results import Marginal

Reader: TypeAlias = Callable[[str], Marginal]

_LOG_SMALLEST = math.log(1e-312)


class ExactMethod(Protocol):
    """One kind of valuation on one schedule. Only what a change of findings touches is redone."""

    def log_total(self, findings: Pooled, progress: Progress) -> float:
        """Return the logarithm of the mass that the findings leave: −∞ in total conflict."""

    def marginals(self, findings: Pooled, progress: Progress) -> Reader:
        """Return the targets' marginals by name. The conflict must not be total."""


def log_of_total(total: float, log_scale: float) -> float:
    """Return the logarithm of a scaled total mass."""
    if total < 0:
        raise ModelError(
            "network",
            "its signed masses add up to less than nothing under these findings, so it is no "
            "belief function there; check its by_set tables and signed relations",
        )
    return math.log(total) + log_scale if total else -math.inf


def check_range(schedule: Schedule, log_total: float, log_scale: Callable[[int], float]) -> None:
    """Refuse a propagation in which what underflowed could matter.

    Each message is scaled to about 1. Underflow within one is harmless, unless at some step
    the total mass, divided by the scales of the three messages there, is near the smallest float.
    """
    if log_total > _LOG_SMALLEST / 2:
        return
    for out, left, right in schedule.steps[: schedule.inward].tolist():
        meeting = (left, right, schedule.outside[out]) if schedule.outside[out] >= 0 else ()
        if meeting and log_total - sum(map(log_scale, meeting)) < _LOG_SMALLEST:
            raise LimitError("network", "its evidence pulls opposite ways with odds beyond 10^300")


def normalized(frame: tuple[str, ...], masses: Mapping[int, float]) -> Marginal:
    """Return the marginal whose masses are in these proportions."""
    total = math.fsum(masses.values())
    return Marginal.unchecked(frame, list(masses), [mass / total for mass in masses.values()])
