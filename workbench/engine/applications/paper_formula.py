"""The paper's formula: each case puts max(1 − a · D², 0), up to a cap, on its label.

Reference: Denœux's method, in section 3 of Smets, "Practical uses of belief functions" (1999).
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from workbench.engine.applications.case_features import Points
from workbench.engine.applications.case_labels import MISLABELLED, Labels
from workbench.engine.applications.metric import LocalMetric, neighbourly_blocks
from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import ModelError
from workbench.engine.progress import Progress, portion

_BLOCK = 64
_BLOCK_CELLS = 1_000_000_000
_PROBES = 1_000
_TUNING_CELLS = 20_000_000_000
_SLOPES = 12
# None is 1, or two equal cases with disjoint labels would conflict totally.
_CAPS = (0.99, 0.8, 0.5, 0.25, 0.1, 0.03)
_MOST_WITNESSES = 1_000


class PaperFormula:
    """Unless they are given, `a` and `cap` are tuned, by leaving each case out in turn.

    Neighbours are not independent witnesses, so with a high cap many of them add up to certainty.
    """

    def __init__(
        self,
        cases: Points,
        labels: Labels,
        a: float | None,
        cap: float | None,
        random: np.random.Generator,
        progress: Progress,
    ) -> None:
        if a is not None and not 0 < a < math.inf:
            raise ModelError("classifier", f"a must be a number above 0, not {a!r}")
        if cap is not None and not 0 < cap < 1:
            raise ModelError("classifier", f"the cap must be above 0 and below 1, not {cap!r}")
        self._cases, self._labels = cases, labels
        self._metric = LocalMetric(cases.places, labels, random, portion(progress, 0, 0.5))
        caps, slopes = [cap] if cap else _CAPS, [a] if a else self._slopes()
        self.cap, self.a = self._tune(caps, slopes, random, portion(progress, 0.5, 1))

    def weigh(
        self, queries: Points, selves: Ints, progress: Progress
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield some queries' rows, with their weights of evidence by focal set."""
        for rows, weights in self._evidence(
            queries, selves, np.array([[self.cap, self.a]]), progress
        ):
            yield rows, weights[:, 0]

    def _slopes(self) -> list[float]:
        """Return values of `a` that let a case reach from nearly all the others to just two."""
        count = len(self._cases)
        widest = min(0.9, _MOST_WITNESSES / count)
        shares = np.geomspace(min(2 / count, widest), widest, _SLOPES)
        # A case just at a quantile would say nothing, which matters where distances repeat.
        return sorted(set((0.99 / self._metric.typical_squares(shares)).tolist()))

    def _tune(
        self,
        caps: Sequence[float],
        slopes: Sequence[float],
        random: np.random.Generator,
        progress: Progress,
    ) -> tuple[float, float]:
        """Return a cap and an `a`.

        Each cap takes the `a` that puts the most pignistic probability on the cases' own labels.
        That rewards being too sure, so the cap is the one that makes those labels likeliest.
        """
        settings = np.array([*product(caps, slopes)])
        informative = np.flatnonzero(self._labels.informative)
        affordable = max(_BLOCK, _TUNING_CELLS // (len(settings) * self._labels.sets.work))
        probes = random.permutation(informative)[: min(_PROBES, affordable)]
        chances = np.empty((len(probes), len(caps), len(slopes)))
        for rows, weights in self._evidence(self._cases[probes], probes, settings, progress):
            own = self._labels.plausible(probes[rows])
            betp, _, _ = self._labels.sets.summaries(np.concatenate(weights))
            chances[rows] = np.einsum("qksc,qc->qks", betp.reshape(*chances[rows].shape, -1), own)
        best = chances.sum(axis=0).argmax(axis=1)
        at = np.log(chances[:, range(len(caps)), best] + MISLABELLED).sum(axis=0).argmax()
        return caps[at], slopes[best[at]]

    def _evidence(
        self, queries: Points, selves: Ints, settings: Floats, progress: Progress
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield some queries' rows, with their weights of evidence by setting and by focal set."""
        from workbench.engine.applications.case_kernels import add_evidence

        metric, shares, done = self._metric, self._labels.shares, 0
        caps, slopes = settings.T.copy()
        cases = self._cases.places, self._cases.known.mean(axis=1), self._labels.rows
        label_shares = shares.indptr.astype(np.int64), shares.indices.astype(np.int64), shares.data
        base = *cases, *label_shares, metric.shapes, metric.whitening, metric.deviations
        block = min(_BLOCK, _BLOCK_CELLS // (len(settings) * self._labels.sets.work) + 1)
        for rows in neighbourly_blocks(queries.places, block):
            progress(done / len(queries), "Weighing the cases")
            weights = np.zeros((len(rows), len(self._labels.sets.members), len(slopes)))
            add_evidence(*base, slopes, caps, queries.places[rows].T.copy(), selves[rows], weights)
            weights *= queries.known[rows].mean(axis=1)[:, None, None]
            done += len(rows)
            yield rows, weights.swapaxes(1, 2)
