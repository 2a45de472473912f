"""Verdicts on a model, with their wording and their tone."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, TypeAlias

ALPHA = 0.05

Tone: TypeAlias = Literal["error", "warning", "info", "good"]


class Verdict(StrEnum):
    """What records say of a model. Members are listed worst first.

    `NOT_REFUTED` stands for agreement that confirms nothing, as with the model's own records.
    """

    DISAGREES = "disagrees"
    TOO_FEW = "too few records"
    NOT_REFUTED = "not refuted"
    AGREES = "agrees"

    @property
    def rank(self) -> int:
        """The place in a list that has the worst first."""
        return _RANKS[self]

    @property
    def tone(self) -> Tone:
        """Which colour shows it, wherever it is shown."""
        return ("error", "warning", "info", "good")[self.rank]

    @property
    def sign(self) -> str:
        """The character that shows it without colour."""
        return "✗?○✓"[self.rank]

    @property
    def passes(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self in (Verdict.AGREES, Verdict.NOT_REFUTED)


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def verdict_of(adjusted_p_value: float, alpha: float, *, enough: bool, training: bool) -> Verdict:
    """Judge one test. A few records, or the model's own, can refute it but not confirm it."""
    if adjusted_p_value < alpha:
        return Verdict.DISAGREES
    if not enough:
        return Verdict.TOO_FEW
    return Verdict.NOT_REFUTED if training else Verdict.AGREES


def overall(verdicts: Sequence[Verdict]) -> Verdict:
    """Judge many tests: one disagreement refutes, and most must pass to support a model."""
    if Verdict.DISAGREES in verdicts:
        return Verdict.DISAGREES
    passed = [each for each in verdicts if each.passes]
    return passed[0] if 2 * len(passed) > len(verdicts) else Verdict.TOO_FEW
