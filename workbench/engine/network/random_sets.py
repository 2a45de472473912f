"""A table or a relation as arrays: in each row, a random set of cells."""

from typing import NamedTuple, Self

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.network.answers import rows_by_state
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import configuration_count, shape_of


class RandomSets(NamedTuple):
    """`masses[row, set]` is a set's mass, and `members[set, cell]` says which cells it has.

    A table's cells are its variable's states. A relation has one row, and its cells are the
    configurations of its scope.
    """

    masses: Floats
    members: Bools

    @classmethod
    def of(cls, valuation: Table | Relation) -> Self:
        """Spell out a valuation's sets. Raises `LimitError` if they have too many cells."""
        if isinstance(valuation, Table):
            return cls(valuation.masses, membership(valuation.sets, valuation.variable.size))
        scope, focal = valuation.scope, valuation.focal
        cells = len(focal) * configuration_count(scope)
        limits.check_limit(cells, limits.MEMORY_BYTES // 16, "cells", where=valuation.name)
        members = np.array([each.members(scope).ravel() for each, _ in focal])
        return cls(np.array([[mass for _, mass in focal]], np.float64), members)


def contour_of(valuation: Table | Relation) -> Floats:
    """Return the plausibility of each configuration, with an axis for each variable."""
    scope = valuation.scope
    if isinstance(valuation, Relation):
        cells = configuration_count(scope)
        limits.check_limit(cells, limits.TABLE_CELLS, "configurations", where=valuation.name)
        terms = (mass * focal.members(scope) for focal, mass in valuation.focal)
        return np.asarray(sum(terms)).clip(0)
    rows = rows_by_state(valuation)
    contour: Floats = rows @ membership(valuation.sets, valuation.variable.size)
    return contour.reshape(shape_of(scope)).clip(0)
