"""What is known of the learning cases' classes, and how their evidence is combined."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_
from typing import TypeAlias

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.beliefs.lattice import DUST, Lattice
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.errors import DataError

# The mask of the possible classes (0 if none was given), or a mass function on the classes.
Label: TypeAlias = int | MassFunction
Likelihood: TypeAlias = Callable[[Floats], tuple[float, Floats]]

# So that a few wrongly labelled cases do not decide the tuning.
MISLABELLED = 0.03
TIE = 1e-9


def leading_classes(label: Label) -> int:
    """Return the mask of a label's most plausible classes."""
    if isinstance(label, int):
        return label
    plausible = label.contour()
    return masks_from(plausible[None] >= plausible.max() - TIE)[0]


class LabelSets:
    """The labels' focal sets, and Dempster's rule for simple support functions on them."""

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

    @property
    def size(self) -> int:
        """The number of sets that the labels' intersections make."""
        return len(self._lattice.sets)

    def summaries(self, weights: Floats) -> list[Floats]:
        """Return BetP, Bel and Pl of each class, for each row of weights of evidence."""
        sums = (self._commonalities(weights) @ self._coefficients).clip(0)
        sums /= sums[:, : len(self.classes)].sum(axis=1, keepdims=True)
        return np.split(sums.clip(max=1), 3, axis=1)

    def likelihood(self, weights: Floats, plausible: Floats) -> Likelihood:
        """Return how likely some labels are, as a function of the strengths of some weights.

        `weights` is by strength, case and set, and `plausible` by case and class. The function
        returns the sum of the logarithms, and its gradient.
        """
        against = weights @ self._excludes
        betp = self._coefficients[:, : len(self.classes)]
        own, whole = plausible @ betp.T, betp.sum(axis=1)

        def at(strengths: Floats) -> tuple[float, Floats]:
            summed = np.tensordot(strengths, against, 1)
            commonalities = np.exp(summed.min(axis=1, keepdims=True) - summed)
            totals = commonalities @ whole
            chances = (commonalities * own).sum(axis=1) / totals
            slopes = commonalities * (chances[:, None] * whole - own)
            slopes /= (totals * (chances + MISLABELLED))[:, None]
            return np.log(chances + MISLABELLED).sum(), np.tensordot(against, slopes, 2)

        return at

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


class Labels:
    """Each case's label, as shares of the focal `sets`.

    Row `rows[i]` of the sparse `shares` is case i's. `narrowest` has, for each class, the
    smallest set that the labels can narrow it down to.
    """

    def __init__(self, labels: Sequence[Label], classes: tuple[str, ...]) -> None:
        from scipy.sparse import csr_array

        distinct = {label: at for at, label in enumerate(dict.fromkeys(labels))}
        self.rows: Ints = np.array([distinct[label] for label in labels], np.int64)
        places: dict[int, int] = {}
        starts, focal, masses = [0], [], []
        for label in distinct:
            pairs = [(label, 1.0)] if isinstance(label, int) else label.items()
            said = {mask: mass for mask, mass in pairs if mask and mass}
            if not said or min(said.values()) < 0:
                what = "has a negative mass" if said else "names no class"
                raise DataError(f"learning case {labels.index(label) + 1}", f"its label {what}")
            focal += [places.setdefault(mask, len(places)) for mask in said]
            masses += np.divide([*said.values()], sum(said.values())).tolist()
            starts.append(len(focal))
        whole = (1 << len(classes)) - 1
        narrowest = [
            reduce(and_, (mask for mask in places if mask >> at & 1), whole)
            for at in range(len(classes))
        ]
        self.narrowest = [places.setdefault(mask, len(places)) for mask in narrowest]
        self.sets = LabelSets(classes, list(places))
        self.shares = csr_array((masses, focal, starts), shape=(len(distinct), len(places)))
        self._plausible: Floats = self.shares @ self.sets.members.astype(float)

    def plausible(self, cases: Ints) -> Floats:
        """Return each class's plausibility, in a row for each of these cases."""
        return self._plausible[self.rows[cases]]

    @property
    def informative(self) -> Bools:
        """Which cases' labels favour some class over another."""
        favouring: Bools = np.ptp(self._plausible, axis=1) > TIE
        return favouring[self.rows]
