"""Relations whose sets are not boxes, in a network that is otherwise all boxes.

Variables that such relations tie together make a knot, and are summed out together: each box
on them counts by the mass of the relations' sets that it meets.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from math import prod
from typing import TypeAlias

import numpy as np

from workbench.engine.arrays import Bools, Floats
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.errors import LimitError
from workbench.engine.network.evidence import Focal
from workbench.engine.network.lattice import AxisLattice, along
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import (
    Scope,
    Variable,
    aligned,
    configuration_count,
    shape_of,
)

# Sets of a knot's configurations, with their masses.
Sets: TypeAlias = list[tuple[Bools, float]]
# The overhead of one numpy call, counted in cells.
_CALL = 5_000
MOST_WORK = 1_000_000_000


def tied_scopes(scopes: Iterable[Scope]) -> list[Scope]:
    """Merge the scopes that share a variable. Earlier variables stay in front."""
    merged: list[Scope] = []
    for scope in scopes:
        touching = [each for each in merged if not set(each).isdisjoint(scope)]
        merged = [each for each in merged if each not in touching]
        merged.append(tuple(dict.fromkeys(v for each in (*touching, scope) for v in each)))
    return merged


class Knot:
    """Some variables with their lattices, and those of `relations` and `rules` that are on them.

    `rules` are certain findings, which ranges keep apart from the other relations.
    """

    def __init__(
        self,
        scope: Scope,
        lattices: Sequence[AxisLattice],
        relations: Iterable[Relation],
        rules: Iterable[Relation] = (),
    ) -> None:
        self.scope, self.lattices = scope, lattices
        self.relations = [each for each in relations if each.scope[0] in scope]
        self._rules = [each for each in rules if each.scope[0] in scope]
        self.shape = tuple(len(lattice.sets) for lattice in lattices)

    @property
    def work(self) -> int:
        """The price of every marginal, allowing for an uncertain finding on one variable."""
        if not self.relations and not self._rules:
            return 0
        return 2 * prod(len(each.focal) for each in self.relations) * self._work_for_a_set

    @property
    def _work_for_a_set(self) -> int:
        cells = prod(map(max, self.shape, shape_of(self.scope)))
        return len(self.scope) * (8 * cells + _CALL * len(self.scope))

    def sets(self, findings: Mapping[str, Focal], within: Mapping[str, int] | None) -> Sets:
        """Return the combination of the relations and findings, and without `within`, the rules."""
        pooled: Sets = [(self._allowed({}) if within is None else self._everything(), 1.0)]
        sources = [
            [
                (aligned(focal.members(each.scope), each.scope, self.scope), m)
                for focal, m in each.focal
            ]
            for each in self.relations
        ]
        for variable in (each for each in self.scope if each.name in findings):
            sources.append([(self._side(variable, s), m) for s, m in findings[variable.name]])
        for source in sources:
            if len(pooled) * len(source) * self._work_for_a_set > 2 * MOST_WORK:
                raise LimitError("network", "its rules and findings make too many sets")
            masses, distinct = defaultdict[bytes, float](float), {}
            for one, mass in pooled:
                for other, weight in source:
                    if (both := one & other).any():
                        distinct[key := both.tobytes()] = both
                        masses[key] += mass * weight
            pooled = [(distinct[key], mass) for key, mass in masses.items()]
        return pooled

    def weights(self, findings: Mapping[str, Focal], within: Mapping[str, int] | None) -> Floats:
        """Return the weights that sum commonalities to the mass that is left."""
        if not self.work and findings.keys().isdisjoint(each.name for each in self.scope):
            return reduce(np.multiply.outer, [lattice.weights for lattice in self.lattices])
        weights = np.zeros(self.shape)
        for members, mass in self.sets(findings, within):
            weights += mass * self._counted(members, within)
        for axis, lattice in enumerate(self.lattices):
            if not lattice.holds_masses:
                weights = along(lattice.moebius.T, weights, axis)
        return weights

    def marginal(
        self, masses: Floats, target: Scope, sets: Sets, within: Mapping[str, int] | None
    ) -> dict[int, float]:
        """Return the masses on `target` of the boxes' `masses`, once they have met the `sets`."""
        kept = [self.scope.index(each) for each in target]
        others = [at for at in range(len(self.scope)) if at not in kept]
        found = defaultdict[int, float](float)
        for members, mass in sets:
            boxes = np.nonzero((masses != 0) & self._counted(members, within))
            reach = self._meeting(members, others).transpose(others + kept)
            held = reach[tuple(boxes[at] for at in others)]
            for place, at in enumerate(kept):
                shape = [len(boxes[at])] + [1] * len(kept)
                shape[1 + place] = self.scope[at].size
                held = held & self._members(at)[boxes[at]].reshape(shape)
            rows = held.reshape(-1, configuration_count(target))
            packed = np.packbits(rows, axis=1)
            keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
            _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
            totals = np.bincount(codes, masses[boxes], len(firsts)).tolist()
            for mask, total in zip(masks_from(rows[firsts]), totals, strict=True):
                found[mask] += mass * total
        return found

    def _counted(self, members: Bools, within: Mapping[str, int] | None) -> Bools:
        """Say which boxes meet a set and, if asked, do so only within the certain findings."""
        axes = range(len(self.scope))
        if within is None:
            return self._meeting(members, axes)
        return self._meeting(members, axes) & ~self._meeting(members & ~self._allowed(within), axes)

    def _meeting(self, members: Bools, axes: Iterable[int]) -> Bools:
        counts = members.astype(np.float32)
        for axis in axes:
            counts = counts.swapaxes(axis, -1) @ self._members(axis).T.astype(np.float32)
            counts = counts.swapaxes(axis, -1)
        return counts > 0

    def _allowed(self, within: Mapping[str, int]) -> Bools:
        allowed = self._everything()
        for rule in self._rules:
            allowed &= aligned(rule.focal[0][0].members(rule.scope), rule.scope, self.scope)
        for variable in (each for each in self.scope if each.name in within):
            allowed &= self._side(variable, within[variable.name])
        return allowed

    def _everything(self) -> Bools:
        return np.ones(shape_of(self.scope), np.bool_)

    def _members(self, axis: int) -> Bools:
        return membership(self.lattices[axis].sets, self.scope[axis].size)

    def _side(self, variable: Variable, mask: int) -> Bools:
        return aligned(membership([mask], variable.size).ravel(), (variable,), self.scope)
