"""The classifier's answers over the plane of two features."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.applications.case_base import CaseBase, Cases
from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.progress import Progress, silent

_SIDES = (40, 140)
_PAIRS = 400_000_000


@dataclass(frozen=True, slots=True, eq=False)
class CaseMap:
    """Square grids whose first row is the lowest. `extent` is left, right, bottom and top."""

    cases: Cases
    features: tuple[int, int]
    extent: tuple[float, float, float, float]
    choices: Ints
    decided: Bools
    ignorance: Floats


def map_cases(
    base: CaseBase, cases: Cases, features: tuple[int, int], progress: Progress = silent
) -> CaseMap:
    """Classify a grid over two features, with every other feature at its median."""
    last = len(cases.features) - 1
    features = min(features[0], last), min(features[1], last)
    side = int(np.clip(np.sqrt(_PAIRS / cases.values.size), *_SIDES))
    low, high = np.percentile(cases.values[:, features], [0.2, 99.8], axis=0)
    margin = np.where(high > low, (high - low) / 6, 0.5)
    low, high = low - margin, high + margin
    centres = low + (np.arange(side)[:, None] + 0.5) / side * (high - low)
    grid = np.tile(np.median(cases.values, axis=0), (side, side, 1))
    grid[..., features[1]] = centres[:, 1, None]
    grid[..., features[0]] = centres[:, 0]
    verdicts = base.judge(grid.reshape(side * side, -1), progress)
    return CaseMap(
        cases,
        features,
        (low[0], high[0], low[1], high[1]),
        verdicts.choices.reshape(side, side),
        (verdicts.undominated.sum(axis=1) == 1).reshape(side, side),
        verdicts.ignorance.reshape(side, side),
    )
