"""Terms that add up to a target's log odds, each also with every record left out in turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from workbench.engine.arrays import Floats
from workbench.engine.learning.parameters.discriminative.cells import Cells, Family

# A row with more parents is shrunk towards the naive Bayes row, by this multiple of the prior.
BACKING_OFF = 8.0

_RIDGE = 2.0
_MOST_COLUMNS = 800
# A share of 0 to 1 spans about this much in log odds, so that all terms' weights are of one size.
_LOG_ODDS_PER_SHARE = 5.0
_TINY = 1e-12


class Term(NamedTuple):
    """`logs[family]` has an axis for each member, and then one for the target.

    `left_out[r]` is what they would add up to for record r of the sample, had it not been counted.
    A gap adds nothing.
    """

    logs: dict[Family, Floats]
    left_out: Floats


class Terms:
    """Makes the terms for `target` from `cells`, to be judged on `sample`."""

    def __init__(self, cells: Cells, sample: Cells, target: int, prior: float) -> None:
        self._cells, self._sample, self._target, self._prior = cells, sample, target, prior
        self._truth = sample.codes[target, :, np.newaxis] == np.arange(cells.sizes[target])
        self._own = self._truth * sample.weights.clip(max=1)[:, np.newaxis]

    def shares(self) -> Term:
        """Return the log shares of the target's answers."""
        counts = self._cells.counts([self._target])
        prior = self._prior / len(counts)
        return Term({(): np.log(counts + prior)}, np.log((counts - self._own).clip(0) + prior))

    def counted(self, family: Family) -> list[Term]:
        """Return what the family's last member says alone, and what the others add, if any."""
        cells, sample, prior = self._cells, self._sample, self._prior
        child = family[-1:]
        counts = cells.counts([*child, self._target])
        shares = counts.sum(axis=1, keepdims=True) + 1 / len(counts)
        shares /= shares.sum()
        alone, left = self._ratios(counts, child, shares, sample.rows_of(shares, child), prior)
        terms = [Term({child: np.log(alone)}, np.log(left))]
        if family != child:
            counts = cells.counts([*family, self._target])
            means = alone * shares, left * sample.rows_of(shares, child)
            together, left = self._ratios(counts, family, *means, BACKING_OFF * prior)
            terms.append(Term({family: np.log(together)}, np.log(left)))
        return terms

    def blanks(self, v: int) -> list[Term]:
        """Return what it says of the target that v has a gap or has none, if it ever has one.

        No table can hold this term. Without it, the other terms' weights would absorb its effect.
        """
        if self._cells.codes[v].min() >= 0:
            return []
        sizes = np.array([2, self._cells.sizes[self._target]])
        cells, sample = (
            Cells(sizes, np.array([each.codes[v] < 0, each.codes[self._target]]), each.weights)
            for each in (self._cells, self._sample)
        )
        return [Term({}, Terms(cells, sample, 1, self._prior).counted((0,))[0].left_out)]

    def regression(self, families: Sequence[Family]) -> Term:
        """Return the ridge regression of the target's answers on these families' commoner cells.

        Counts take each family on its own, whereas this shares out what several of them say.
        Leaving a record out has a closed form, by its leverage (Allen, 1974).
        """
        sample, weights = self._sample, self._sample.weights[:, np.newaxis]
        counts = [sample.counts(family).ravel() for family in families]
        shares = [each / max(each.sum(), _TINY) for each in counts]
        starts, seen = np.cumsum([0, *map(len, counts)]), np.concatenate(counts)
        kept = np.flatnonzero(seen > np.sort(seen)[:-_MOST_COLUMNS].max(initial=1))
        owners = np.searchsorted(starts, kept, "right") - 1
        places = np.array([sample.places(family) for family in families], np.int32)[owners].T
        design = ((places == kept - starts[owners]) - np.concatenate(shares)[kept]) * (places >= 0)
        wanted = _LOG_ODDS_PER_SHARE * (self._truth - np.average(self._truth, 0, sample.weights))

        scaled = design * np.sqrt(weights)
        lower = np.linalg.cholesky(scaled.T @ scaled + _RIDGE * np.eye(len(kept)))
        white = linalg.solve_triangular(lower, design.T, lower=True, check_finite=False)
        slopes = np.zeros((len(seen), wanted.shape[1]))
        slopes[kept] = linalg.solve_triangular(lower.T, white @ (wanted * weights))
        leverage = np.einsum("ij,ij->j", white, white)[:, np.newaxis] * weights.clip(max=1)
        parts = zip(families, shares, np.split(slopes, starts[1:-1]), strict=True)
        logs = {f: (part - own @ part).reshape(*sample.shape(f), -1) for f, own, part in parts}
        return Term(logs, (design @ slopes[kept] - leverage * wanted) / (1 - leverage))

    def _ratios(
        self, counts: Floats, family: Family, means: Floats, left_means: Floats, prior: float
    ) -> tuple[Floats, Floats]:
        """Return the smoothed chances over their means, for the table and for each record."""
        sample, totals = self._sample, counts.sum(axis=-2, keepdims=True)
        own = self._own * (sample.places(family) >= 0)[:, np.newaxis]
        hits = (sample.rows_of(counts, family) - own).clip(0)
        tries = (sample.rows_of(np.broadcast_to(totals, counts.shape), family) - own).clip(0)
        left = (hits / left_means.clip(_TINY) + prior) / (tries + prior)
        return (counts / means + prior) / (totals + prior), left
