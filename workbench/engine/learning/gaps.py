"""Arcs whose tables gaps would distort.

A table leaves out the records with a gap in a parent. If the child's value is why that cell
is blank, those that remain misrepresent the child, whereas the reverse arc is sound.
"""

import math

import numpy as np

from workbench.engine.learning.chi_squared import ChiSquared
from workbench.engine.learning.constraints import Constraints
from workbench.engine.learning.counting import pearson
from workbench.engine.learning.skeleton import Pair
from workbench.engine.learning.strata import Strata
from workbench.engine.progress import Progress

_LEVEL = 0.01
_HARMLESS_SHIFT = 0.01


def distorting_arcs(strata: Strata, constraints: Constraints, progress: Progress) -> set[Pair]:
    """Return the arcs that would shift their child's marginal more than the reverse arc would."""
    variables = range(len(strata.names))
    threshold = math.log(len(variables) ** 2 / _LEVEL)
    shifts: dict[Pair, float] = {}
    for parent in variables:
        progress(parent / len(variables), "Looking at where the gaps fall")
        recorded = strata.known(parent)
        split = np.stack([recorded, strata.everyone & ~recorded])[np.newaxis]
        for child in variables if split[0, 1].any() else ():
            known, classes = strata.known(child), strata.classes(child)
            moments = pearson(strata.of(()), split, classes, known, strata.weights, np.empty(1))
            if ChiSquared.matching(*moments[:3]).surprise > threshold:
                every, kept = (strata.table(child, (), each) for each in (known, known & recorded))
                shifts[parent, child] = abs(every / every.sum() - kept / kept.sum()).sum() / 2
    return {
        (parent, child)
        for (parent, child), shift in shifts.items()
        if shift > max(shifts.get((child, parent), 0), _HARMLESS_SHIFT)
        and constraints.allows(child, parent)
    }
