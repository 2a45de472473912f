"""Draws made around witnesses, with shares of their own for rare states.

A draw R survives the findings if some configuration, its witness, lies in both. So the witness
is drawn first, from the guide, and R around it. If W(R) sums the products of the shares over
all of R's witnesses, and Z is the guide's total, R has the weight Z / W(R).

A rare state j gets a share α(j) of the witnesses, from the guide with that state observed.
Every draw is then weighted by 1 / Σ α(j) W(j, R) / Z(j), the balance heuristic of Veach and
Guibas (1995).
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count as numbers
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Bools, Floats, Indices
from workbench.engine.beliefs.sets import masks_from
from workbench.engine.errors import LimitError
from workbench.engine.exact.satisfiability import check_possible, possible_states
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import everyone, pack, word_count
from workbench.engine.sampling.counts import Block, Counts
from workbench.engine.sampling.witness.factors import Factors
from workbench.engine.sampling.witness.guide import Guide
from workbench.engine.sampling.witness.kernels import CELL_BYTES, Bench, complete

# Efforts, in about nanoseconds: of a factor in a draw, of a cell multiplied into a bucket, and of
# a cell of a guide's room.
_FACTOR_EFFORT, _CELL_EFFORT, _ROOM_EFFORT = 90, 2.5, 6
# A block is this long, or long enough for counting each target to take a small part of it.
_BLOCK_EFFORT, _TARGET_EFFORT = 4e7, 3e5
_PILOTS = (256, 512, 1024)
_LONGEST_BLOCK = 4096
# Rare states are topped up to this share of the draws each, as far as half of the draws go.
# The share is larger where no other state is in enough doubt to need the rest.
_RARE = 0.05
# The guide is propagated for each rare state. It must be cheap enough to serve all, or many.
_RARE_STATES_EFFORT, _MANY_STATES = 4e9, 200
_WITNESS_BYTES = 1 << 26


class WitnessDraws:
    """Weighted draws of `targets` from `compiled` under `evidence`."""

    how, rejects = "witness sampling", False

    def __init__(
        self,
        compiled: CompiledNetwork,
        evidence: Sequence[Relation],
        targets: Sequence[Scope],
        seed: int,
        memory: int,
    ) -> None:
        self._compiled, self._evidence, self._targets = compiled, evidence, targets
        self._seed, self._memory, self._rng = seed, memory, np.random.default_rng([seed, 2])
        self._factors = guided = factors = Factors.of(compiled, evidence, targets)
        # Barren variables are in the guide only for the sake of their rare states.
        states = min(int(factors.layout.target_starts[-1]), _MANY_STATES)
        fits = CELL_BYTES * factors.room <= memory
        effort = states * _ROOM_EFFORT * (factors.room + 1)
        self._finds_rare_states = fits and 0 < effort <= _RARE_STATES_EFFORT
        if not self._finds_rare_states:
            guided = factors.without_barren()
        if CELL_BYTES * guided.room > memory:
            raise LimitError("network", "its loops make tables too large to draw witnesses from")
        self._guided = len(guided.factors)
        self._guide = Guide(factors, guided, memory)
        # Where the whole network is too wide, a draw that is nearly so is refused early.
        self._bench = Bench.for_factors(factors, memory if fits else memory // 16)
        if self._guide.propagate() == -math.inf:
            check_possible(compiled, evidence, silent)
            raise LimitError("network", "no configuration is possible under these findings")
        self._overhead = _FACTOR_EFFORT * len(factors.factors)
        self._guide_effort = _CELL_EFFORT * self._guide.work + self._overhead + 3e4
        # Until some draws are made, each is taken to cost a part of propagating every state.
        self._draw_effort = self._overhead + _ROOM_EFFORT * factors.room / 16
        self._chances = self._guide.chances()
        self._possible: list[int] | None = None
        self._runs = factors.layout.target_starts[1:-1]

    def pilots(self, progress: Progress) -> Iterator[Block]:
        """Yield a few small blocks with no shares for rare states, and fit the guide to each."""
        boosts = np.zeros(self._factors.layout.target_starts[-1])
        for most in _PILOTS:
            draws = min(most, self._block_size)
            witnesses = self._witnesses(draws, [None], [1.0], progress)
            used = np.empty((draws, self._guided), np.int64)
            block = self._block(witnesses, 1.0, boosts, used)
            yield block
            assert block.log_weights is not None
            if np.ptp(block.log_weights) < 1e-9:
                return
            self._guide.fit(used, block.log_weights)

    def blocks(self, progress: Progress, *, rare_states: bool = True) -> Iterator[Block]:
        """Yield blocks without end, with shares for the targets' `rare_states` or without."""
        *_, pilot = self.pilots(progress)
        boosts = np.zeros(self._factors.layout.target_starts[-1])
        rare, shares = np.zeros(0, np.int64), np.zeros(0)
        if rare_states and self._finds_rare_states:
            self._guide.propagate()
            chances, hits = (
                self._guide.chances(),
                np.bitwise_count(np.vstack(pilot.bits)).sum(axis=1),
            )
            rare, shares = self._rare_states(
                np.maximum(chances, hits / pilot.size), chances > 1e-300
            )
            boosts[rare] = shares / chances[rare]
        usual = 1 - shares.sum()
        # The guide is propagated for each rare state in each round, so rounds must be long.
        round_effort = (len(rare) + 1) * self._guide_effort
        longest = _WITNESS_BYTES // (2 * len(self._factors.sizes))
        used = np.empty((1, self._guided), np.int64)
        for number in numbers():
            wanted = int(round_effort / self._draw_effort * min(2**number, 8) / 2)
            draws = max(min(wanted, longest), self._block_size)
            witnesses = self._witnesses(draws, [None, *rare.tolist()], [usual, *shares], progress)
            for part in np.array_split(witnesses, max(draws // self._block_size, 1)):
                block = self._block(part, usual, boosts, used)
                yield block._replace(effort=block.effort + round_effort * len(part) / draws)

    def possible(self, counts: Counts) -> list[int]:
        if self._possible is None and self._finds_rare_states:
            self._possible = [
                masks_from(run[np.newaxis])[0] for run in np.split(self._chances > 0, self._runs)
            ]
        elif self._possible is None:
            self._possible = possible_states(
                self._compiled, self._evidence, self._targets, counts.seen
            )
        return [own | seen for own, seen in zip(self._possible, counts.seen, strict=True)]

    def log_plausibility(self, counts: Counts) -> tuple[float, float]:
        if not self._evidence:
            return 0.0, 0.0
        (log_total, error), (log_prior, prior_error) = counts.log_total, self._log_prior
        return log_total - log_prior, math.hypot(error, prior_error)

    @cached_property
    def _log_prior(self) -> tuple[float, float]:
        """Only relations can make the total without findings other than 1."""
        if not self._compiled.relations:
            return 0.0, 0.0
        related, counts = self._compiled.part(self._compiled.bearing_on(())), Counts(())
        for block in islice(
            WitnessDraws(related, (), (), self._seed, self._memory).blocks(silent), 4
        ):
            counts.add(block)
        if counts.doubt:
            raise LimitError("network", f"without the findings, {counts.doubt}")
        return counts.log_total

    @property
    def _block_size(self) -> int:
        effort = max(_BLOCK_EFFORT, _TARGET_EFFORT * len(self._targets))
        return int(np.clip(effort / self._draw_effort, 8, _LONGEST_BLOCK))

    def _next_seed(self) -> int:
        return int(self._rng.integers(1 << 63))

    def _rare_states(self, frequencies: Floats, possible: Bools) -> tuple[Indices, Floats]:
        """Return the targets' cells that too few draws allow, with a share for each."""
        spread = 4 * (frequencies * (1 - frequencies)).max(initial=0.0)
        level = _RARE / max(spread, 2 * _RARE)
        rare = np.flatnonzero(possible & (frequencies < level))
        rare = rare[np.argsort(frequencies[rare])][: int(_RARE_STATES_EFFORT / self._guide_effort)]
        levels = (0.5 + frequencies[rare].cumsum()) / np.arange(1, len(rare) + 1)
        shares = levels.min(initial=level) - frequencies[rare]
        return rare[shares > 0], shares[shares > 0]

    def _witnesses(
        self, draws: int, cells: Sequence[int | None], shares: Sequence[float], progress: Progress
    ) -> NDArray[np.uint16]:
        """Return independent witnesses, each from the guide with one of the cells observed."""
        witnesses = np.empty((draws, len(self._factors.sizes)), np.uint16)
        ends, seed = self._rng.multinomial(draws, shares).cumsum(), self._next_seed()
        for cell, rows in zip(cells, np.split(self._rng.permutation(draws), ends), strict=False):
            if len(rows):
                progress(0.0, "Sampling")
                self._guide.propagate(cell)
                self._guide.draw(seed, rows, witnesses)
        return witnesses

    def _block(
        self,
        witnesses: NDArray[np.uint16],
        usual: float,
        boosts: Floats,
        used: Indices,
    ) -> Block:
        factors, bench, draws = self._factors, self._bench, len(witnesses)
        bits = np.zeros((word_count(draws), len(boosts)), np.uint64)
        log_sums, boosted, negative = *np.zeros((2, draws)), np.zeros(draws, np.bool_)
        allowed, out = (factors.counts, factors.states), (bits, log_sums, boosted, negative, used)
        shares, bench.work[0] = self._guide.shares, 0
        complete(factors.layout, bench, allowed, shares, boosts, witnesses, self._next_seed(), out)
        if np.isnan(log_sums).any():
            raise LimitError("network", "its loops tie too many of a draw's states together")
        self._draw_effort = self._overhead + _CELL_EFFORT * int(bench.work[0]) / draws
        planes = np.split(bits.T.copy(), self._runs) if self._targets else []
        log_weights = self._guide.log_total - log_sums - np.log(usual + boosted)
        effort = self._draw_effort * draws
        return Block(planes, everyone(draws), pack(negative), log_weights, draws, draws, effort)
