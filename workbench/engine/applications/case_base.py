"""Classifying from cases whose classes are only partly known.

Each learning case puts max(1 − a · D², 0) on its set of possible classes, up to a cap, and the
rest on the frame. Dempster's rule combines them all.

Reference: Denœux's method, in section 3 of Smets, "Practical uses of belief functions" (1999).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.engine import limits
from workbench.engine.applications.metric import LocalMetric, nearest, neighbourly_blocks
from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.beliefs.lattice import DUST, Lattice
from workbench.engine.beliefs.mass import MassFunction, check_frame
from workbench.engine.beliefs.sets import full_mask, membership
from workbench.engine.errors import DataError, ModelError
from workbench.engine.progress import Progress, portion, silent

FEATURES = 500
WEIGHTS = 100_000_000

_BLOCK = 64
_BLOCK_CELLS = 1_000_000_000
_PROBES = 1_000
_TUNING_CELLS = 20_000_000_000
_SLOPES = 12
# None is 1, or two equal cases with disjoint labels would conflict totally.
_CAPS = (0.99, 0.8, 0.5, 0.25, 0.1, 0.03)
# So that a few wrongly labelled cases do not decide the tuning.
_MISLABELLED = 0.03
_MOST_WITNESSES = 1_000
_TIE = 1e-9


@dataclass(frozen=True, slots=True, eq=False)
class Cases:
    """Rows of `values`, each with the mask of its possible classes (0 if none was given)."""

    features: tuple[str, ...]
    values: Floats
    classes: tuple[str, ...]
    labels: Sequence[int]
    lines: Sequence[int]


class LabelSets:
    """The distinct labels, and Dempster's rule for simple support functions on them."""

    def __init__(self, classes: tuple[str, ...], masks: Sequence[int]) -> None:
        self.classes, self.members = classes, membership(masks, len(classes))
        self._lattice = Lattice(masks, len(classes))
        self._excludes = (~self._lattice.within(masks)[:, 1:]).astype(float)
        inside = self._lattice.members
        sizes = np.maximum(inside.sum(axis=1, keepdims=True), 1)
        scores = np.c_[inside / sizes, inside & (sizes == 1), inside]
        self._coefficients = self._lattice.from_commonalities(scores)[1:]

    @property
    def work(self) -> int:
        """The products that it takes to combine one row of weights."""
        return self._excludes.size + self._coefficients.size

    def summaries(self, weights: Floats) -> list[Floats]:
        """Return BetP, Bel and Pl of each class, for each row of weights of evidence."""
        sums = (self._commonalities(weights) @ self._coefficients).clip(0)
        sums /= sums[:, : len(self.classes)].sum(axis=1, keepdims=True)
        return np.split(sums.clip(max=1), 3, axis=1)

    def masses(self, weights: Floats) -> list[MassFunction]:
        """Return the mass function for each row of weights of evidence."""
        commonalities = np.c_[np.zeros(len(weights)), self._commonalities(weights)].T
        masses = self._lattice.remove_supersets(commonalities)
        masses = np.where(masses > DUST * commonalities, masses, 0.0)[1:]
        sets, rows = self._lattice.sets[1:], (masses / masses.sum(axis=0)).T.tolist()
        return [MassFunction.unchecked(self.classes, sets, row) for row in rows]

    def _commonalities(self, weights: Floats) -> Floats:
        against = weights @ self._excludes
        scaled: Floats = np.exp(against.min(axis=-1, keepdims=True) - against)
        return scaled


@dataclass(frozen=True, slots=True, eq=False)
class Verdicts:
    """What the cases say: a row for each query, and a column for each class.

    `choices` has the class with the highest BetP; the nearest case settles a tie.
    """

    labels: LabelSets
    weights: Floats
    betp: Floats
    bel: Floats
    pl: Floats
    choices: Ints

    @property
    def ignorance(self) -> Floats:
        """The mass that is not on any single class."""
        rest: Floats = 1 - self.bel.sum(axis=1)
        return np.where(rest > DUST, rest, 0.0)

    @property
    def undominated(self) -> Bools:
        """The decision as a set: the classes whose Pl reaches the highest Bel."""
        kept: Bools = self.pl >= self.bel.max(axis=1, keepdims=True) - _TIE
        return kept

    def hit_rate(self, labels: Sequence[int]) -> float | None:
        """Return the share of choices within their label, among labels that rule a class out."""
        whole = full_mask(len(self.labels.classes))
        pairs = zip(labels, self.choices.tolist(), strict=True)
        hits = [label >> choice & 1 for label, choice in pairs if 0 < label < whole]
        return sum(hits) / len(hits) if hits else None

    def masses(self, rows: slice = slice(None)) -> list[MassFunction]:
        """Return these queries' mass functions."""
        return self.labels.masses(self.weights[rows])


class CaseBase:
    """Learning cases, each with the mask of its possible `classes`.

    Unless they are given, `a` and `cap` are tuned, by leaving each case out in turn. Neighbours
    are not independent witnesses, so with a high cap many of them would add up to certainty.
    """

    def __init__(
        self,
        values: Floats,
        labels: Sequence[int],
        classes: tuple[str, ...],
        *,
        a: float | None = None,
        cap: float | None = None,
        seed: int | None = 0,
        progress: Progress = silent,
    ) -> None:
        check_frame(classes, where="classes")
        _check_values(values, "learning case")
        limits.check_limit(values.shape[1], FEATURES, "features", where="classifier")
        if not len(values) or len(labels) != len(values):
            raise DataError("classifier", "it needs some cases, and one label for each")
        if 0 in labels:
            raise DataError(f"learning case {labels.index(0) + 1}", "its label names no class")
        if a is not None and not 0 < a < math.inf:
            raise ModelError("classifier", f"a must be a number above 0, not {a!r}")
        if cap is not None and not 0 < cap < 1:
            raise ModelError("classifier", f"the cap must be above 0 and below 1, not {cap!r}")
        numbers = {mask: at for at, mask in enumerate(dict.fromkeys(labels))}
        self.labels = LabelSets(classes, list(numbers))
        self._label_of = np.array([numbers[mask] for mask in labels], np.int64)
        random = np.random.default_rng(seed)
        self._metric = LocalMetric(
            values, self._label_of, self.labels.members, random, portion(progress, 0, 0.5)
        )
        caps, slopes = [cap] if cap else _CAPS, [a] if a else self._slopes()
        self.cap, self.a = self._tune(caps, slopes, random, portion(progress, 0.5, 1))

    def judge(self, values: Floats, progress: Progress = silent) -> Verdicts:
        """Return what the cases say of each row of `values`."""
        _check_values(values, "case")
        if values.shape[1] != (features := self._metric.cases.shape[1]):
            raise DataError("classifier", f"it needs {features} features, not {values.shape[1]}")
        return self._verdicts(self._metric.scaled(values), np.full(len(values), -1), progress)

    def judge_own(self, progress: Progress = silent) -> Verdicts:
        """Return what the other cases say of each learning case."""
        return self._verdicts(self._metric.cases, np.arange(len(self._label_of)), progress)

    def _verdicts(self, queries: Floats, selves: Ints, progress: Progress) -> Verdicts:
        count, (labels, classes) = len(queries), self.labels.members.shape
        limits.check_limit(count * max(labels, classes), WEIGHTS, "weights", where="classifier")
        weights, summaries = np.empty((count, labels)), np.empty((3, count, classes))
        for rows, heard in self._hear(queries, selves, np.array([[self.cap, self.a]]), progress):
            weights[rows] = heard[:, 0]
            summaries[:, rows] = self.labels.summaries(weights[rows])
        betp, bel, pl = summaries
        best = betp >= betp.max(axis=1, keepdims=True) - _TIE
        (tied,) = np.nonzero(best.sum(axis=1) > 1)
        closest = nearest(queries[tied], self._metric.cases, portion(progress, 1, 1), selves[tied])
        scores = 2.0 * best
        scores[tied] += self.labels.members[self._label_of[closest]]
        return Verdicts(self.labels, weights, betp, bel, pl, scores.argmax(axis=1))

    def _slopes(self) -> list[float]:
        """Return values of `a` that let a case reach from nearly all the others to just two."""
        count = len(self._label_of)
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
        informative = np.flatnonzero(~self.labels.members[self._label_of].all(axis=1))
        affordable = max(_BLOCK, _TUNING_CELLS // (len(settings) * self.labels.work))
        probes = random.permutation(informative)[: min(_PROBES, affordable)]
        chances = np.empty((len(probes), len(caps), len(slopes)))
        for rows, heard in self._hear(self._metric.cases[probes], probes, settings, progress):
            own = self.labels.members[self._label_of[probes[rows]]]
            betp, _, _ = self.labels.summaries(np.concatenate(heard))
            chances[rows] = np.einsum("qksc,qc->qks", betp.reshape(*chances[rows].shape, -1), own)
        best = chances.sum(axis=0).argmax(axis=1)
        at = np.log(chances[:, range(len(caps)), best] + _MISLABELLED).sum(axis=0).argmax()
        return caps[at], slopes[best[at]]

    def _hear(
        self, queries: Floats, selves: Ints, settings: Floats, progress: Progress
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield some queries' rows, with their weights of evidence by setting and by label."""
        from workbench.engine.applications.testimony import add_testimony

        metric, done = self._metric, 0
        caps, slopes = settings.T.copy()
        base = metric.cases, self._label_of, metric.shapes, metric.whitening, metric.deviations
        block = min(_BLOCK, _BLOCK_CELLS // (len(settings) * self.labels.work) + 1)
        for rows in neighbourly_blocks(queries, block):
            progress(done / len(queries), "Weighing the cases")
            weights = np.zeros((len(rows), len(self.labels.members), len(slopes)))
            add_testimony(*base, slopes, caps, queries[rows].T.copy(), selves[rows], weights)
            done += len(rows)
            yield rows, weights.swapaxes(1, 2)


def classified(
    learning: Cases,
    asked: Cases,
    *,
    a: float | None = None,
    cap: float | None = None,
    seed: int | None = 0,
    progress: Progress = silent,
) -> tuple[CaseBase, Verdicts]:
    """Learn, and judge `asked`. If those are the learning cases, each is judged by the others."""
    fitting, judging = portion(progress, 0, 0.4), portion(progress, 0.4, 1)
    base = CaseBase(
        learning.values,
        learning.labels,
        learning.classes,
        a=a,
        cap=cap,
        seed=seed,
        progress=fitting,
    )
    return base, base.judge_own(judging) if asked is learning else base.judge(asked.values, judging)


def _check_values(values: Floats, kind: str) -> None:
    if values.ndim != 2 or not values.shape[1]:
        raise DataError("classifier", "it needs a row for each case and a column for each feature")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise DataError(f"{kind} {row + 1}, feature {column + 1}", "it is not a finite number")
