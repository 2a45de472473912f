"""Commonalities on just the sets that matter: the intersections of some focal sets."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Bools, Floats
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import intersection_closure, membership
from workbench.engine.errors import LimitError

SETS = 4_096
ALL_SUBSETS_STATES = 20
# A mass this far below its commonality is what rounding left of a subtraction.
DUST = 1e-13


class Lattice:
    """Sets closed under intersection: ∅ first, the frame last, and subsets before supersets."""

    sets: Sequence[int]

    def __init__(self, masks: Iterable[int], size: int) -> None:
        self.sets, self.size = (0, *intersection_closure(masks, size, SETS)), size

    @cached_property
    def members(self) -> Bools:
        """Which states each set holds."""
        return membership(self.sets, self.size)

    def within(self, masks: Sequence[int]) -> Bools:
        """Say, in a row for each of `masks`, which sets lie within it."""
        outside = ~membership(masks, self.size)
        inside: Bools = outside.astype(np.float32) @ self.members.T.astype(np.float32) == 0
        return inside

    def commonalities(self, source: MassFunction) -> Floats:
        """Return Q of each set."""
        masks, masses = zip(*source.items(), strict=True)
        sums: Floats = np.array(masses, float) @ self.within(masks)
        return sums

    def add_supersets(self, values: Floats) -> Floats:
        """Return for each set the sum of `values` over the sets that hold it."""
        return values @ self._order

    def remove_supersets(self, sums: Floats) -> Floats:
        """Undo `add_supersets`: turn commonalities into masses. Each column is done apart."""
        values = sums.copy()
        for at in reversed(range(len(values) - 1)):
            above = at + 1 + np.flatnonzero(self._order[at + 1 :, at])
            values[at] -= values[above].sum(axis=0)
        return values

    def from_commonalities(self, scores: Floats) -> Floats:
        """Return the coefficients c for which Σ c(A) Q(A) = Σ scores(A) m(A), whatever m is."""
        coefficients = scores.copy()
        for at in range(1, len(coefficients)):
            coefficients[at] -= coefficients[:at][self._order[at, :at]].sum(axis=0)
        return coefficients

    def survival_coefficients(self) -> Floats:
        """Return the coefficients of Q that give the mass on the non-empty sets."""
        return self.from_commonalities(np.minimum(np.arange(len(self.sets)), 1.0))

    @cached_property
    def _order(self) -> Bools:
        return self.within(self.sets)


class AllSubsets(Lattice):
    """Every subset of a small frame, for which the fast Möbius transform does the sums."""

    def __init__(self, size: int) -> None:
        self.sets, self.size = range(1 << size), size

    def commonalities(self, source: MassFunction) -> Floats:
        return source.q_table()

    def add_supersets(self, values: Floats) -> Floats:
        return self._transform(values, 1.0)

    def remove_supersets(self, sums: Floats) -> Floats:
        return self._transform(sums, -1.0)

    def survival_coefficients(self) -> Floats:
        signs = np.where(np.bitwise_count(np.arange(len(self.sets))) % 2, 1.0, -1.0)
        signs[0] = 0.0
        return signs

    def _transform(self, values: Floats, sign: float) -> Floats:
        from workbench.engine.beliefs.dense import add_subsets

        by_complement = values[::-1].copy()
        add_subsets(by_complement, sign)
        return by_complement[::-1]


def lattice_of(sources: Sequence[MassFunction]) -> Lattice:
    """Return a lattice that holds the focal sets of `sources`, and so of their combinations."""
    size = len(sources[0].frame)
    try:
        return Lattice((mask for source in sources for mask, _ in source.items()), size)
    except LimitError:
        if size > ALL_SUBSETS_STATES:
            raise
        return AllSubsets(size)
