"""Expected counts under gaps, hidden variables and coarse cells.

Lauritzen, "The EM algorithm for graphical association models with missing data", 1995.
Varadhan and Roland, "Simple and globally convergent methods for accelerating the convergence of
any EM algorithm", 2008.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Floats
from workbench.engine.exact.batch.propagation import BayesianNetwork, Records, propagate
from workbench.engine.progress import Progress, portion, silent

# The rounds end when a cycle changes the log likelihood by less. A standard error is worth 0.5.
_TOLERANCE = 0.002
_MOST_CYCLES = 150
_TRIAL_CYCLES = 5
# What one record may take beyond the tables' own size: about 20 ms in every round.
_SPARE_CELLS = 1 << 20
# Log likelihoods that differ by less are as good as each other.
_SLACK = 1.0


class _Estimate(NamedTuple):
    """Every family's counts in one array, and the log likelihood of the tables that gave them."""

    counts: Floats
    log_likelihood: float


class ExpectationMaximization:
    """EM on `records`. `maximize(v, counts)` returns the table that v's counts give."""

    def __init__(
        self,
        parents: Sequence[tuple[int, ...]],
        records: Records,
        maximize: Callable[[int, Floats], Floats],
    ) -> None:
        self._parents, self._maximize = parents, maximize
        sizes = [each.shape[1] for each in records.likelihoods]
        self._shapes = [[sizes[each] for each in (*above, v)] for v, above in enumerate(parents)]
        self._ends = [0, *accumulate(map(prod, self._shapes))]
        self._most_cells = _SPARE_CELLS + 2 * self._ends[-1]
        known = np.ones(len(records.codes), np.bool_)
        for v, likelihoods in enumerate(records.likelihoods):
            known &= (likelihoods.sum(axis=1) == 1)[records.codes[:, v]]
        # Complete records give the same counts in every round.
        uniform = [np.full(shape, 1 / shape[-1]) for shape in self._shapes]
        self._fixed = self._expect(uniform, _part(records, known)).counts
        self._open = _part(records, ~known)

    def run(self, starts: Sequence[Sequence[Floats]], progress: Progress) -> list[Floats]:
        """Return each family's expected counts, from the best of some starting tables.

        The first start is kept unless another does clearly better in a short trial. A record whose
        unknowns need too large a clique raises `LimitError`.
        """
        trials = []
        cycles = _TRIAL_CYCLES if len(starts) > 1 else 0
        share = cycles * len(starts) / (cycles * len(starts) + 20)
        for at, start in enumerate(starts):
            part = portion(progress, share * at / len(starts), share * (at + 1) / len(starts))
            trials.append(self._climb(self._round_from(start, part), cycles, part))
        best = max(trials, key=lambda trial: trial.log_likelihood)
        if best.log_likelihood < trials[0].log_likelihood + _SLACK:
            best = trials[0]
        return self._families(self._climb(best, _MOST_CYCLES, portion(progress, share, 1)).counts)

    def _climb(self, now: _Estimate, cycles: int, progress: Progress) -> _Estimate:
        """SQUAREM: take two rounds, extrapolate, and keep that unless the likelihood falls."""
        longest = 4.0
        for cycle in range(cycles):
            # The number of cycles is not known, so each fills a tenth of what is left.
            part = portion(progress, 1 - 0.9**cycle, 1 - 0.9 ** (cycle + 1))
            one = self._round(now.counts, portion(part, 0, 1 / 3))
            step = one.counts - now.counts
            two = self._round(one.counts, portion(part, 1 / 3, 2 / 3))
            bend = two.counts - one.counts - step
            length = min(
                max(sqrt(float(step @ step) / max(float(bend @ bend), 1e-300)), 1), longest
            )
            # EM never leaves a zero, so no extrapolation may reach one.
            leap = np.maximum(now.counts + 2 * length * step + length**2 * bend, two.counts / 10)
            now = self._round(leap, portion(part, 2 / 3, 1))
            if now.log_likelihood < two.log_likelihood - _SLACK:
                now, longest = two, max(length / 4, 2)
            elif length == longest:
                longest *= 4
            if abs(now.log_likelihood - one.log_likelihood) < _TOLERANCE:
                break
        return now

    def _round(self, counts: Floats, progress: Progress) -> _Estimate:
        tables = [self._maximize(v, each) for v, each in enumerate(self._families(counts))]
        return self._round_from(tables, progress)

    def _round_from(self, tables: Sequence[Floats], progress: Progress) -> _Estimate:
        expected = self._expect(tables, self._open, lambda done, _: progress(done, "Fitting by EM"))
        held = self._fixed > 0
        fixed = float(self._fixed[held] @ np.log(_flat(tables)[held]))
        return _Estimate(expected.counts + self._fixed, expected.log_likelihood + fixed)

    def _expect(
        self, tables: Sequence[Floats], records: Records, progress: Progress = silent
    ) -> _Estimate:
        network = BayesianNetwork(self._parents, tables)
        found = propagate(
            network, records, counts=True, most_cells=self._most_cells, progress=progress
        )
        return _Estimate(_flat(found.counts), float(found.log_probabilities @ records.weights))

    def _families(self, counts: Floats) -> list[Floats]:
        spans = zip(pairwise(self._ends), self._shapes, strict=True)
        return [counts[start:end].reshape(shape) for (start, end), shape in spans]


def _flat(arrays: Sequence[Floats]) -> Floats:
    return np.concatenate([each.ravel() for each in arrays])


def _part(records: Records, chosen: Bools) -> Records:
    at = np.flatnonzero(chosen & (records.weights > 0))
    codes, weights = records.codes[at], records.weights[at]
    return replace(records, codes=codes, weights=weights, group_of=np.arange(len(at)))
