"""Where a record starts: an exact draw from the valuations that rejection cannot serve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.inference.commonality import BoxNetwork, CommonalityWay
from workbench.engine.inference.evidence import NO_FINDINGS
from workbench.engine.inference.focal_way import FocalWay
from workbench.engine.inference.knowledge import Knowledge
from workbench.engine.inference.way import ExactWay, Reader
from workbench.engine.network.variable import Scope, configuration_count, scope_name, shape_of
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import spread
from workbench.engine.records.box_drawing import WORKERS, BoxDrawer
from workbench.engine.records.dataset import JointColumn
from workbench.engine.results import Marginal
from workbench.engine.vectors import LANES

_SMALL_JOINT_CELLS = 1 << 14
_SMALL_JOINT_EFFORT = 2e9


@dataclass(frozen=True, slots=True)
class Start:
    """Drawn records: for each variable, places among the source's `sets`.

    `clipped` is the negative mass that was passed over, per record.
    """

    codes: Sequence[Ints]
    joints: Sequence[JointColumn]
    clipped: float


class Source(Protocol):
    """Draws some variables' sets from a joint belief function, less its negative masses."""

    variables: Scope
    sets: Sequence[Sequence[int]]
    effort: float  # For one record, in about nanoseconds.

    def draw(self, records: int, tilts: Sequence[Floats], rng: np.random.Generator) -> Start:
        """Return that many records, with each set's mass multiplied by its entry in `tilts`."""

    @property
    def targets(self) -> list[Floats]:
        """Each variable's exact masses on its `sets`."""


class BoxSource:
    """Draws from knowledge that is all boxes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._boxes = BoxNetwork(knowledge)
        lane_bytes = 8 * LANES * WORKERS * sum(self._boxes.schedule.cells)
        if 2 * self._boxes.memory + lane_bytes > limits.MEMORY_BYTES:
            raise LimitError("network", "its loops make tables too large to draw from")
        self._drawer = BoxDrawer(self._boxes)
        self.variables = knowledge.variables
        self.sets: Sequence[Sequence[int]] = [lattice.sets for lattice in self._boxes.lattices]
        self.effort = self._drawer.work / 16 + 50 * len(self.variables)

    @cached_property
    def _propagated(self) -> tuple[Floats, Reader]:
        way = CommonalityWay(self._boxes)
        _check_possible(way, silent)
        return way.slots, way.marginals(NO_FINDINGS, silent)

    def draw(self, records: int, tilts: Sequence[Floats], rng: np.random.Generator) -> Start:
        codes, clipped = self._drawer.draw(self._propagated[0], np.concatenate(tilts), records, rng)
        return Start(list(codes), (), clipped)

    @cached_property
    def targets(self) -> list[Floats]:
        pairs = zip(self.variables, self.sets, strict=True)
        return [_masses_on(self._propagated[1](variable.name), sets) for variable, sets in pairs]


class JointSource:
    """Draws from the exact joint of a few variables, whatever their valuations."""

    def __init__(self, knowledge: Knowledge, progress: Progress) -> None:
        scope = self.variables = knowledge.variables
        cells = configuration_count(scope)
        limits.check_limit(cells, _SMALL_JOINT_CELLS, "configurations", where="joint")
        way = FocalWay(knowledge, [scope], limits.MEMORY_BYTES // 8)
        way.effort = _SMALL_JOINT_EFFORT
        _check_possible(way, progress)
        masks, masses = zip(
            *way.marginals(NO_FINDINGS, progress)(scope_name(scope)).items(), strict=True
        )
        self._members, self._masses = membership(masks, cells), np.array(masses)
        self.effort = float(cells)
        sides = [self._side(axis) for axis in range(len(scope))]
        self.sets: Sequence[Sequence[int]] = [sets for sets, _ in sides]
        self._codes = [codes for _, codes in sides]

    def _side(self, axis: int) -> tuple[list[int], Ints]:
        """Return the focal sets' projections on one variable, and each one's place among them."""
        shape = shape_of(self.variables)
        others = tuple(at + 1 for at in range(len(shape)) if at != axis)
        sides = self._members.reshape(-1, *shape).any(axis=others)
        distinct, codes = np.unique(sides, axis=0, return_inverse=True)
        return masks_from(distinct), codes

    def draw(self, records: int, tilts: Sequence[Floats], rng: np.random.Generator) -> Start:
        positive = self._masses.clip(0)
        tilted = positive * np.prod([t[c] for t, c in zip(tilts, self._codes, strict=True)], axis=0)
        chosen = rng.choice(len(tilted), records, p=tilted / tilted.sum())
        joint = JointColumn(self.variables, spread(self._members, chosen))
        return Start([codes[chosen] for codes in self._codes], [joint], positive.sum() - 1)

    @property
    def targets(self) -> list[Floats]:
        return [np.bincount(codes, self._masses).astype(np.float64) for codes in self._codes]


def _check_possible(way: ExactWay, progress: Progress) -> None:
    if way.log_total(NO_FINDINGS, progress) == -np.inf:
        raise TotalConflictError("network", "nothing is possible")


def _masses_on(marginal: Marginal, sets: Sequence[int]) -> Floats:
    masses = dict(marginal.items())
    return np.array([masses.get(mask, 0.0) for mask in sets])
