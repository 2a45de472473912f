"""Beliefs and plausibilities for many records, from one stream of draws of the network.

Each question is a connected part of the network under one record's cells. It is filtered through
one block of draws after another, until its errors are small or it proves too costly.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats, Indices, Ints, Words, flattened
from workbench.engine.beliefs.sets import indices_of
from workbench.engine.errors import LimitError
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.variable import Variable, configuration_count, shape_of
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import cells_of
from workbench.engine.prediction.particles import (
    EVERYONE,
    IMPOSSIBLE,
    ISLANDS,
    NO_TARGET,
    UNDECIDED,
    Questions,
    Sums,
    filter_particles,
)
from workbench.engine.prediction.relevance import Parts
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.random_cells import Choices
from workbench.engine.sampling.drawing import every_row
from workbench.engine.sampling.marginals import FAIR_ERROR

RECORDS_AT_ONCE = 500
# The standard error that is sought in the log plausibility of each part of a record.
LOG_ERROR = 0.05

# Without resampling, this many survivors keep every standard error within `FAIR_ERROR`.
_SURVIVORS = 10_000
_UNSEEN = 0.5
# Estimated nanoseconds: of a valuation in a record's own witness draws, and of one in a block.
_WITNESS_EFFORT, _BLOCK_EFFORT = 4e6, 3e4
# The words of a block's draws, and of the room to work in.
_WORDS_AT_ONCE, _ISLAND_WORDS = 1 << 23, 16


class _Drawable(NamedTuple):
    choices: Choices
    possible: Bools


class SharedDraws:
    """Draws of a network with no negative masses, for questions about the rows of `data`.

    Questions that are still open after about `budget` nanoseconds are given up.
    """

    def __init__(
        self,
        compiled: CompiledNetwork,
        data: Dataset,
        generator: np.random.Generator,
        budget: float = math.inf,
    ) -> None:
        self._compiled, self._generator, self._budget = compiled, generator, budget
        self._cells = [cells_of(data, each.name) for each in compiled.variables]
        allowed = [
            indices_of(mask or variable.whole)
            for variable, (sets, _) in zip(compiled.variables, self._cells, strict=True)
            for mask in sets
        ]
        scopes = [each.scope for each in compiled.valuations]
        self._sizes = np.array([min(configuration_count(each), 1 << 40) for each in scopes])
        strides = (np.cumprod([1, *shape_of(each)[:0:-1]])[::-1] for each in scopes)
        starts, members = flattened([compiled.domain(each) for each in scopes])
        self._widths = np.diff(starts)
        all_strides = np.concatenate([np.zeros(0, np.int64), *strides])
        self._layout = *flattened(allowed), starts, members, all_strides
        self._drawables: dict[int, _Drawable] = {}

    def beliefs(self, rows: Ints, used: Bools, target: Variable, progress: Progress) -> Beliefs:
        """Return the target's beliefs in possible `rows`, or NaN where they would cost too much.

        A possible state that no draw allowed counts as half a draw.
        """
        sizes, asked = used.sum(axis=1), used.nonzero()[1]
        sums, _ = self._filter(rows, sizes, asked, target, progress)
        shares = (sums.moments[:, 0, 1:] / sums.moments[:, 0, :1]).reshape(-1, 3, target.size)
        unseen = (sums.possible & (shares[:, 1] == 0)) * (_UNSEEN / sums.survivors[:, np.newaxis])
        shares = (shares + unseen[:, np.newaxis]) / (1 + unseen.sum(axis=1))[:, None, None]
        errors = np.maximum(_errors(sums).max(axis=1), 1 / sums.survivors)
        errors[sums.possible.sum(axis=1) == 1] = 0
        return Beliefs(shares[:, 0], shares[:, 1], shares[:, 2], errors)

    def log_plausibilities(self, parts: Parts, progress: Progress) -> tuple[Floats, Floats]:
        """Return each part's log plausibility, or NaN if it is too costly, and its variance."""
        rows, sizes, asked, _ = parts
        sums, islands = self._filter(rows, sizes, asked, None, progress)
        # Even where no particle died, one might have.
        least = 1 / sums.survivors.clip(1) ** 2
        variances = np.fmax(_relative_variance(sums, islands), least)
        with np.errstate(divide="ignore"):
            logs = np.log(sums.moments[:, 0, 0] / islands) + sums.log_scales
        # The estimate is unbiased, so its logarithm falls short by half of its variance.
        return logs + variances / 2, variances

    def _filter(
        self,
        rows: Ints,
        sizes: Ints,
        asked: Ints,
        target: Variable | None,
        progress: Progress,
    ) -> tuple[Sums, Floats]:
        """Return the questions' sums, with NaN for those given up, and their numbers of islands.

        A question is given up if enough draws would cost more than witness sampling of its own.
        """
        total, states = len(rows), target.size if target else 0
        firsts, first_cell = np.cumsum([0, *sizes]), np.zeros(len(self._sizes), np.int64)
        # A join tree has a node for each valuation and each variable at most.
        nodes = np.r_[0, np.cumsum(1 + self._widths[asked])]
        sums = Sums(
            np.zeros((total, 3, 1 + 3 * states)),
            np.zeros(total),
            np.zeros(total),
            np.zeros(total),
            np.zeros((total, max(states, 1)), np.bool_),
            nodes[firsts],
            np.full(nodes[-1], UNDECIDED),
        )
        distinct, records = np.unique(rows, return_inverse=True)
        codes = np.stack([own[distinct] for _, own in self._cells], axis=1, dtype=np.int64)
        codes += np.cumsum([0, *(len(sets) for sets, _ in self._cells[:-1])])
        at = self._compiled.number[target.name] if target else NO_TARGET
        questions = Questions(
            firsts, asked.astype(np.int64), records, codes, *self._layout, first_cell, at
        )
        wanted = self._affordable(np.unique(asked))
        is_open = np.logical_and.reduceat(np.isin(asked, wanted), firsts[:-1])
        cells = int(self._sizes[wanted].sum())
        words = ISLANDS * int(np.clip(_WORDS_AT_ONCE // (ISLANDS * cells + 1), 1, _ISLAND_WORDS))
        bits = np.empty((1 + cells + _WORDS_AT_ONCE // words, words), np.uint64)
        bits[EVERYONE], patience = ~np.uint64(0), _WITNESS_EFFORT * sizes.astype(np.float64)
        islands, answered = np.zeros(total), np.zeros(total, np.bool_)
        spent = 0.0
        while spent < self._budget and len(chosen := np.flatnonzero(is_open)):
            wanted = np.unique(asked[np.repeat(is_open, sizes)])
            first_cell[wanted] = np.cumsum(self._sizes[wanted]) - self._sizes[wanted]
            still = portion(progress, 1 - len(chosen) / total, 1 - len(chosen) / total)
            (drawn, drawing), done = self._draw(wanted, bits, still), 0
            while done < len(chosen):
                still(0.0, "Sampling")
                seed, some = int(self._generator.integers(1 << 63)), chosen[done:]
                done += filter_particles(
                    questions, some, patience, drawn, bits, 1 + len(drawn), seed, sums
                )
            islands[chosen] += ISLANDS
            # How many times the draws so far are needed. With no survivor, by the rule of three.
            relative = np.minimum(_relative_variance(sums, islands), 1 / 3)
            times = np.nan_to_num(relative, nan=1 / 3) / LOG_ERROR**2
            if target:
                times = np.fmax(times, _SURVIVORS / (sums.survivors + 3))
                times = np.fmax(times, (_errors(sums).max(axis=1) / FAIR_ERROR) ** 2)
            is_run = is_open & np.isfinite(sums.efforts)
            answered |= is_run & ((times <= 1) | ~sums.possible.any(axis=1))
            blocks = islands[chosen[0]] / ISLANDS
            left = (times - 1).clip(1e-9) * (sums.efforts + blocks * drawing / len(chosen))
            spent += drawing + sums.efforts[is_run].sum() / blocks
            is_open = is_run & ~answered & (left < patience)
        sums.moments[~answered] = sums.survivors[~answered] = np.nan
        return sums, islands

    def _affordable(self, wanted: Ints) -> Ints:
        """Return as many of some valuations as can be drawn together, the smallest first."""
        wanted = wanted[np.argsort(self._sizes[wanted], kind="stable")]
        fit = 8 * ISLANDS * np.cumsum(self._sizes[wanted]) <= limits.MEMORY_BYTES // 4
        for at in set(wanted[fit].tolist()) - self._drawables.keys():
            with suppress(LimitError):
                masses, members = RandomSets.of(self._compiled.valuations[at])
                possible = np.ravel((masses > 0) @ members)
                self._drawables[at] = _Drawable(Choices.of(masses, members), possible)
        return np.intersect1d(wanted[fit], np.array([*self._drawables], np.intp))

    def _draw(self, wanted: Ints, bits: Words, progress: Progress) -> tuple[Indices, float]:
        """Draw some valuations into `bits`. Return each cell's row, and the effort."""
        drawables, start, words = [self._drawables[at] for at in wanted.tolist()], 1, bits.shape[1]
        for each in drawables:
            progress(0.0, "Sampling")
            end = start + len(each.possible)
            bits[start:end], start = every_row(each.choices, words, self._generator), end
        possible = np.concatenate([each.possible for each in drawables])
        effort = sum(12 * words * each.choices.chances.size + _BLOCK_EFFORT for each in drawables)
        return np.where(possible, np.arange(1, start), IMPOSSIBLE), effort


@np.errstate(invalid="ignore", divide="ignore")
def _relative_variance(sums: Sums, islands: Floats) -> Floats:
    """Return the variance of each plausibility's estimate, over its square."""
    total, squares = sums.moments[:, 0, 0], sums.moments[:, 2, 0]
    return np.asarray((islands * squares / total**2 - 1) / (islands - 1)).clip(0)


@np.errstate(invalid="ignore", divide="ignore")
def _errors(sums: Sums) -> Floats:
    """Return the standard error of each Bel, Pl and BetP, which is a ratio of two sums."""
    totals, mixed, squares = sums.moments.transpose(1, 0, 2)
    shares = totals / totals[:, :1]
    spread = (squares - 2 * shares * mixed + shares**2 * squares[:, :1]).clip(0)
    return np.asarray(np.sqrt(spread * ISLANDS / (ISLANDS - 1)) / totals[:, :1])
