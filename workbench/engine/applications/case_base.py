"""Classifying from cases whose classes are only partly known.

Each learning case is evidence for its label, and Dempster's rule combines them all. A formula
says how much weight of evidence each one has.

Reference: section 3 of Smets, "Practical uses of belief functions" (1999).
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from workbench.engine import limits
from workbench.engine.applications.case_features import Encoding, Points
from workbench.engine.applications.case_labels import (
    TIE,
    Label,
    Labels,
    LabelSets,
    leading_classes,
)
from workbench.engine.applications.neighbours import closest
from workbench.engine.applications.paper_formula import PaperFormula
from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.beliefs.lattice import DUST
from workbench.engine.beliefs.mass import MassFunction, check_frame
from workbench.engine.beliefs.sets import full_mask
from workbench.engine.errors import DataError, ModelError
from workbench.engine.progress import Progress, portion, silent

if TYPE_CHECKING:
    from workbench.engine.applications.calibrated_formula import CalibratedFormula

FORMULAS = ("calibrated", "paper")
WEIGHTS = 100_000_000


@dataclass(frozen=True, slots=True, eq=False)
class Cases:
    """Rows of `values`, in which a gap is NaN, each with its label.

    A feature whose position is in `categories` holds positions among the names there.
    """

    features: tuple[str, ...]
    values: Floats
    classes: tuple[str, ...]
    labels: Sequence[Label]
    lines: Sequence[int]
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)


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
        kept: Bools = self.pl >= self.bel.max(axis=1, keepdims=True) - TIE
        return kept

    @property
    def confidence(self) -> float:
        """The mean pignistic probability of the choices."""
        return float(self.betp.max(axis=1).mean())

    def hit_rate(self, labels: Sequence[Label]) -> float | None:
        """Return the share of choices within their label, among labels that rule a class out.

        A mass function stands for its most plausible classes.
        """
        whole = full_mask(len(self.labels.classes))
        pairs = zip(map(leading_classes, labels), self.choices.tolist(), strict=True)
        hits = [label >> choice & 1 for label, choice in pairs if 0 < label < whole]
        return sum(hits) / len(hits) if hits else None

    def masses(self, rows: slice = slice(None)) -> list[MassFunction]:
        """Return these queries' mass functions."""
        return self.labels.masses(self.weights[rows])


class CaseBase:
    """Learning cases, each with a label on the `classes`.

    The `formula` is the calibrated one, unless the paper's is named or its `a` or `cap` is given.
    """

    formula: "PaperFormula | CalibratedFormula"

    def __init__(
        self,
        values: Floats,
        labels: Sequence[Label],
        classes: tuple[str, ...],
        *,
        categorical: Collection[int] = (),
        formula: str | None = None,
        a: float | None = None,
        cap: float | None = None,
        seed: int | None = 0,
        progress: Progress = silent,
    ) -> None:
        check_frame(classes, where="classes")
        if not len(values) or len(labels) != len(values):
            raise DataError("classifier", "it needs some cases, and one label for each")
        if formula not in (None, *FORMULAS):
            raise ModelError("classifier", f"the formula is calibrated or paper, not {formula!r}")
        papers = formula == "paper" or a is not None or cap is not None
        if papers and formula == "calibrated":
            raise ModelError("classifier", "a and the cap belong to the paper's formula")
        self._encoding = Encoding(values, categorical)
        self._cases, self._labels = self._encoding.points(values), Labels(labels, classes)
        random = np.random.default_rng(seed)
        if papers:
            self.formula = PaperFormula(self._cases, self._labels, a, cap, random, progress)
        else:
            from workbench.engine.applications.calibrated_formula import CalibratedFormula

            numeric = self._encoding.numeric
            self.formula = CalibratedFormula(self._cases, numeric, self._labels, random, progress)

    def judge(self, values: Floats, progress: Progress = silent) -> Verdicts:
        """Return what the cases say of each row of `values`."""
        return self._verdicts(self._encoding.points(values), np.full(len(values), -1), progress)

    def judge_own(self, progress: Progress = silent) -> Verdicts:
        """Return what the other cases say of each learning case."""
        return self._verdicts(self._cases, np.arange(len(self._cases)), progress)

    def _verdicts(self, queries: Points, selves: Ints, progress: Progress) -> Verdicts:
        sets = self._labels.sets
        count, (focal, classes) = len(queries), sets.members.shape
        limits.check_limit(count * max(focal, classes), WEIGHTS, "weights", where="classifier")
        weights, summaries = np.empty((count, focal)), np.empty((3, count, classes))
        for rows, evidence in self.formula.weigh(queries, selves, progress):
            weights[rows], summaries[:, rows] = evidence, sets.summaries(evidence)
        betp, bel, pl = summaries
        best = betp >= betp.max(axis=1, keepdims=True) - TIE
        (tied,) = np.nonzero(best.sum(axis=1) > 1)
        places, finishing = self._cases.places, portion(progress, 1, 1)
        nearest = closest(queries.places[tied], places, selves[tied], finishing)
        scores = 2.0 * best
        scores[tied] += self._labels.plausible(nearest)
        return Verdicts(sets, weights, betp, bel, pl, scores.argmax(axis=1))


def classified(
    learning: Cases,
    asked: Cases,
    *,
    formula: str | None = None,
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
        categorical=learning.categories,
        formula=formula,
        a=a,
        cap=cap,
        seed=seed,
        progress=fitting,
    )
    return base, base.judge_own(judging) if asked is learning else base.judge(asked.values, judging)
