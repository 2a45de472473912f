"""Counting weighted draws, and judging how many more are needed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Words
from workbench.engine.errors import LimitError
from workbench.engine.kernels import ONE, kernel, lowest_bit
from workbench.engine.network.variable import Scope, configuration_count, joint_frame, scope_name
from workbench.engine.records.tally import count, tally
from workbench.engine.results import Marginal, SampledMarginal

# With fewer records than this left, a standard error would itself be a guess.
_FEWEST_RECORDS = 50
# Past this Pareto shape, a mean of weights converges too slowly to be trusted (Vehtari et al.).
_HEAVIEST_TAIL = 0.7
# A marginal takes a bit for each of its sets and states.
_MOST_LISTED_BITS = 1 << 28
_TRIAL_WORDS = 16
_NARROW_JOINT = 256


def is_wide(targets: Sequence[Scope]) -> bool:
    """Whether a joint marginal has so many configurations that nearly all of them are rare."""
    is_joint = len(targets) == 1 and len(targets[0]) > 1
    return is_joint and configuration_count(targets[0]) > _NARROW_JOINT


class Block(NamedTuple):
    """Some draws: each target's bits, which survived the findings, and which have a minus sign.

    `size` is what the weights would add up to without findings. `effort` is in about nanoseconds.
    """

    bits: Sequence[Words]
    alive: Words
    negative: Words
    log_weights: Floats | None
    draws: int
    size: float
    effort: float


class Counts:
    """Each target's sets, with their draws' weights: summed net of signs, and squared.

    The weights are relative to the largest so far.
    """

    def __init__(self, targets: Sequence[Scope]) -> None:
        self._targets = targets
        self._totals = [defaultdict[int, float](float) for _ in targets]
        self._squares = [defaultdict[int, float](float) for _ in targets]
        # The same two sums over all the draws, and then over those that allow each state.
        self._sums = np.zeros((2, 1 + sum(map(configuration_count, targets))))
        self._log_weights: list[Floats] = []
        self._log_scale, self._size, self._alive = -math.inf, 0.0, 0
        self._drawn, self.effort = 0, 0.0
        # Long sets are counted one draw at a time, at about a nanosecond for each state.
        self._draw_effort = self._sums.shape[1] * is_wide(targets)

    @property
    def worth(self) -> float:
        """Kish's effective sample size."""
        net, squares = self._sums[:, 0].tolist()
        return float(max(net, 0) ** 2 / (squares or 1))

    @property
    def log_total(self) -> tuple[float, float]:
        """The logarithm of the mean weight, and its error. The draws must be trusted."""
        error = math.sqrt(max(1 / self.worth - 1 / self._size, 0.0))
        return math.log(self._sums[0, 0] / self._size) + self._log_scale, error

    @property
    def seen(self) -> list[int]:
        """For each target, the states that some draw allowed."""
        return [reduce(or_, squares, 0) for squares in self._squares]

    @property
    def doubt(self) -> str:
        """Why the draws cannot be trusted, or nothing if they can."""
        if self._alive < _FEWEST_RECORDS:
            return f"the findings left only {self._alive} of {self._drawn:,} draws"
        if (
            self._log_weights
            and (shape := tail_shape(np.hstack(self._log_weights))) > _HEAVIEST_TAIL
        ):
            return f"a few draws carry most of the weight (Pareto shape {shape:.2f})"
        if self.worth < _FEWEST_RECORDS or self._size <= 0:
            return "its draws' weights are too uneven, or their signs cancel too much"
        return ""

    def add(self, block: Block) -> None:
        """Count a block of draws."""
        self._size += block.size
        self.effort += block.effort + self._draw_effort * count(block.alive)
        self._alive, self._drawn = self._alive + count(block.alive), self._drawn + block.draws
        weights = self._weights(block)
        squared = None if weights is None else weights**2
        planes = np.vstack([block.alive, *block.bits])
        for sign, draws in ((1, block.alive & ~block.negative), (-1, block.alive & block.negative)):
            if not draws.any():
                continue
            for bits, totals, squares in zip(block.bits, self._totals, self._squares, strict=True):
                _check_variety(bits, draws, len(totals))
                found = tally(bits, draws, weights)
                _add_to(totals, found, sign)
                _add_to(squares, found if weights is None else tally(bits, draws, squared))
            self._sums += _plane_sums(planes & draws, weights) * [[sign], [1]]

    def plausibilities(self) -> tuple[Floats, Floats]:
        """Return Pl of every state that some draw allowed, and the standard errors."""
        return self._shares(*self._sums[:, 1:].compress(self._sums[1, 1:] > 0, axis=1))

    def largest_error(self) -> float:
        """Return the largest standard error of any mass or Pl, or else that of the total."""
        totals, squares = (
            np.array([value for each in sums for value in each.values()])
            for sums in (self._totals, self._squares)
        )
        errors = np.concatenate([self._shares(totals, squares)[1], self.plausibilities()[1]])
        # Of a wide joint one asks about large sets, whose errors no single mass shows.
        spread = 0.5 if is_wide(self._targets) else 0.1
        return float(errors.max(initial=spread / math.sqrt(self.worth)))

    def marginals(self, possible: Sequence[int]) -> dict[str, Marginal]:
        """Return the targets' marginals, whose other states than the `possible` are proved 0."""
        parts = zip(self._targets, self._totals, self._squares, possible, strict=True)
        worth = self.worth
        return {
            scope_name(scope): SampledMarginal.counted(
                joint_frame(scope), totals, squares, worth, mask
            )
            for scope, totals, squares, mask in parts
        }

    def _shares(self, totals: Floats, squares: Floats) -> tuple[Floats, Floats]:
        """Return some sums' shares of all the weight, and the standard errors of those ratios."""
        net, whole = self._sums[:, 0]
        shares, others = totals / net, (whole - squares).clip(0)
        return shares, np.sqrt((1 - shares) ** 2 * squares + shares**2 * others) / net

    def _weights(self, block: Block) -> Floats | None:
        if (logs := block.log_weights) is None:
            self._log_scale = 0.0
            return None
        self._log_weights.append(logs)
        if (largest := float(logs.max())) > self._log_scale:
            shrink, self._log_scale = math.exp(self._log_scale - largest), largest
            self._sums *= [[shrink], [shrink**2]]
            for sums, factor in ((self._totals, shrink), (self._squares, shrink**2)):
                for each in sums:
                    each.update({mask: value * factor for mask, value in each.items()})
        return np.asarray(np.exp(logs - self._log_scale))


def _check_variety(bits: Words, draws: Words, known: int) -> None:
    """Refuse a joint marginal whose draws keep giving new sets, judging by the first few."""
    most = _MOST_LISTED_BITS // len(bits)
    if known + count(draws) > most:
        first = draws[:_TRIAL_WORDS]
        variety = len(tally(bits[:, :_TRIAL_WORDS], first)) / max(count(first), 1)
        if known > most or variety * count(draws) > 2 * most:
            what = f"its draws give over {most:,} focal sets; ask about fewer variables, or a rule"
            raise LimitError("network", what)


def tail_shape(log_weights: Floats) -> float:
    """Return Hill's (1975) estimate of the Pareto shape of the largest weights."""
    tail = int(min(len(log_weights) / 5, 3 * math.sqrt(len(log_weights)))) + 1
    largest = np.partition(log_weights, -tail)[-tail:]
    return float(largest.mean() - largest[0])


def _plane_sums(planes: Words, weights: Floats | None) -> Floats:
    """Return the sum of the weights of each row's draws, and the sum of their squares."""
    if weights is None:
        return np.tile(np.bitwise_count(planes).sum(axis=1, dtype=np.float64), (2, 1))
    sums = np.zeros((2, len(planes)))
    _add_weights(planes, weights, sums)
    return sums


@kernel
def _add_weights(planes: Words, weights: Floats, sums: Floats) -> None:
    for row in range(len(planes)):
        total, squares = 0.0, 0.0
        for word in range(planes.shape[1]):
            waiting = planes[row, word]
            while waiting:
                weight = weights[64 * word + lowest_bit(waiting)]
                total, squares = total + weight, squares + weight * weight
                waiting &= waiting - ONE
        sums[0, row], sums[1, row] = total, squares


def _add_to(sums: defaultdict[int, float], more: dict[int, float], sign: int = 1) -> None:
    for mask, value in more.items():
        sums[mask] += sign * value
