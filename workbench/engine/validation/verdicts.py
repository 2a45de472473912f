"""Verdicts on a model, and their wording."""

from collections.abc import Sequence
from enum import StrEnum

from workbench.engine.errors import WorkbenchError

ALPHA = 0.05


class Verdict(StrEnum):
    """What records say of a model. Members are listed worst first."""

    DISAGREES = "disagrees"
    TOO_FEW = "too few records"
    AGREES = "agrees"

    @property
    def rank(self) -> int:
        """The place in a list that has the worst first."""
        return list(Verdict).index(self)


def check_alpha(alpha: float) -> None:
    """Refuse a significance level that is not a probability."""
    if not 0 < alpha < 1:
        raise WorkbenchError("significance level", f"it must lie between 0 and 1, not {alpha}")


def verdict_of(adjusted_p_value: float, enough: bool, alpha: float) -> Verdict:
    """Judge one test. A few records can refute a model, but cannot support it."""
    if adjusted_p_value < alpha:
        return Verdict.DISAGREES
    return Verdict.AGREES if enough else Verdict.TOO_FEW


def overall(verdicts: Sequence[Verdict]) -> Verdict:
    """Judge a model: one disagreement refutes it, and most tests must agree to support it."""
    if Verdict.DISAGREES in verdicts:
        return Verdict.DISAGREES
    supported = 2 * verdicts.count(Verdict.AGREES) > len(verdicts)
    return Verdict.AGREES if supported else Verdict.TOO_FEW
