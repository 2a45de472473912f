"""Marginals from draws: which sampler to use, and when to stop.

Plain draws are fast where the findings are likely and no state is rare. Witness sampling
serves the rest. Each draws a pilot block, and the one with less estimated work left goes on.

Sampling stops once no standard error is above `FAIR_ERROR`, nor above `RELATIVE_ERROR` of its Pl.
If that is soon, it goes on for up to `USUAL_EFFORT`, towards `SHARP_ERROR`. Effort is counted, in
about nanoseconds, so that a seed gives the same result on a busy machine.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from workbench.engine import limits
from workbench.engine.errors import LimitError
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.results import Preview, Result
from workbench.engine.sampling.counts import Block, Counts, is_wide

FAIR_ERROR, RELATIVE_ERROR = 0.005, 0.025
SHARP_ERROR, USUAL_EFFORT = 0.002, 3e8
_LONGEST_EFFORT = limits.SAMPLING_SECONDS * 1e9
# The other sampler is not tried if the first will finish within this effort.
_QUICK_EFFORT = 5e8
# Plain draws are not tried if the findings would leave less than this share of them.
_FEW_SURVIVORS = 0.002
# Draws that cannot yet be trusted after this effort are given up.
_HOPELESS_EFFORT = 3e9
_PREVIEW_SECONDS = 0.1


class Draws(Protocol):
    """A sampler under some findings. `how` names it."""

    how: str
    rejects: bool

    def blocks(self, progress: Progress) -> Iterator[Block]:
        """Yield blocks of independent draws without end."""

    def possible(self, counts: Counts) -> list[int]:
        """Return, for each target, the states that are not proved impossible."""

    def log_plausibility(self, counts: Counts) -> tuple[float, float]:
        """Return the logarithm of the share of the mass that the findings leave, and its error."""


class Run:
    """A sampler with the counts of its draws so far. A `hurried` one stops at `FAIR_ERROR`."""

    def __init__(
        self,
        draws: Draws,
        targets: Sequence[Scope],
        blocks: Iterator[Block],
        *,
        signed: bool,
        hurried: bool = False,
    ) -> None:
        self.draws, self._blocks, self._signed = draws, blocks, signed
        self.counts, self._hurried = Counts(targets), hurried
        # Signed masses can cancel to 0, and then no relative error can be reached.
        self._seeks_rare_states = not signed and not is_wide(targets)
        # Why the other samplers could not be used.
        self.refusals: list[str] = []
        self.advance()

    def advance(self) -> None:
        """Count one more block, and foresee the effort that is left."""
        counts = self.counts
        counts.add(next(self._blocks))
        self.doubt, self.misses_states = counts.doubt, False
        if self.doubt:
            self.to_fair_error = self.left = math.inf
            return
        # An error falls with the root of the effort.
        spent, error = counts.effort, counts.largest_error()
        fair, sharp = (spent * (error / goal) ** 2 for goal in (FAIR_ERROR, SHARP_ERROR))
        relative = 0.0
        if self._seeks_rare_states:
            self.misses_states = counts.seen != self.draws.possible(counts)
            shares, errors = counts.plausibilities()
            relative = spent * ((errors / shares).max(initial=0.0) / RELATIVE_ERROR) ** 2
            # A sharp error says nothing of a Pl that is smaller still, nor of the Bel below it.
            sharp = math.inf if (shares < SHARP_ERROR).any() else sharp
        self.to_fair_error = fair - spent
        self.left = (
            max(fair, 0 if self._hurried else max(relative, min(sharp, USUAL_EFFORT))) - spent
        )

    @property
    def rank(self) -> tuple[float, bool, float]:
        """The least is best: a fair error within the time limit, then every state, then speed."""
        return max(self.to_fair_error, _LONGEST_EFFORT), self.misses_states, self.left

    @property
    def is_unrivalled(self) -> bool:
        """Whether no other sampler could do much better."""
        if self.doubt or self.misses_states:
            return False
        is_unlikely = self.counts.log_total[0] < math.log(_FEW_SURVIVORS)
        return self.left < _QUICK_EFFORT or (is_unlikely and not self.draws.rejects)

    def result(self) -> Result:
        """Return the marginals so far."""
        marginals = self.counts.marginals(self.draws.possible(self.counts))
        log_share, error = self.draws.log_plausibility(self.counts)
        log_share = log_share if self._signed else min(log_share, 0.0)
        return Result(marginals, marginals.__getitem__, "sampled", log_share, error)

    def finish(self, effort: float, progress: Progress, preview: Preview | None) -> Result:
        """Draw until the errors are small enough, or `effort` is spent."""
        # Counted effort keeps a seeded result the same, but huge tables can outrun the count.
        shown, deadline = -math.inf, time.thread_time() + limits.SAMPLING_SECONDS
        while self.left > 0 and (spent := self.counts.effort) < effort:
            if (self.doubt and spent > _HOPELESS_EFFORT) or time.thread_time() > deadline:
                break
            # Plain draws cannot favour a rare state, so one that is out of their reach stays so.
            if self.draws.rejects and self.to_fair_error <= 0 and self.left > _LONGEST_EFFORT:
                break
            if preview and not self.doubt and (now := time.monotonic()) > shown + _PREVIEW_SECONDS:
                preview(self.result())
                shown = now
            progress(max(spent / (spent + self.left), spent / _LONGEST_EFFORT), "Sampling")
            self.advance()
        if self.doubt:
            raise LimitError("network", " and ".join([self.doubt, *self.refusals]))
        return self.result()


def best_run(starts: Iterable[Callable[[], Run]], preview: Preview | None) -> Run:
    """Start samplers in turn until one is unrivalled, and return the one that promises most."""
    runs, reasons = [], []
    for start in starts:
        try:
            runs.append(start())
        except LimitError as refusal:
            reasons.append(refusal.what)
            continue
        if runs[-1].is_unrivalled:
            break
        if preview and not runs[-1].doubt:
            preview(runs[-1].result())
    if not runs:
        raise LimitError("network", " and ".join(dict.fromkeys(reasons)))
    best = min(runs, key=lambda run: (run.rank, -run.counts.worth))
    best.refusals = [*reasons, *(run.doubt for run in runs if run.doubt and run is not best)]
    return best
