"""Where a record starts: an exact draw from the valuations that rejection cannot serve."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.exact.commonality.propagation import BoxNetwork, CommonalityMethod
from workbench.engine.exact.focal.propagation import FocalMethod
from workbench.engine.exact.method import ExactMethod, Reader
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import NO_FINDINGS
from workbench.engine.network.variable import Scope, configuration_count, scope_name, shape_of
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import spread
from workbench.engine.records.dataset import JointColumn
from workbench.engine.results import Marginal
from workbench.engine.sampling.box_drawing import WORKERS, BoxDrawer
from workbench.engine.sampling.drawing import block_size
from workbench.engine.vectors import LANES

_SMALL_JOINT_CELLS = 1 << 14
_SMALL_JOINT_EFFORT = 2e9
_PILOT_CELLS = 1 << 24
_RAKING_SWEEPS = 20
# Added above and below in the raking ratio, which stays finite for a set that is never drawn.
_SMOOTHING = 1e-4


class Start(NamedTuple):
    """Drawn records: for each variable, places among the source's `sets`."""

    codes: Sequence[Ints]
    joints: Sequence[JointColumn]


class Pilot(NamedTuple):
    """A trial of some tilts, with those that would have given the exact marginals.

    `shares` are each variable's sets', and `clipped` the negative mass passed over, per record.
    """

    records: float
    shares: list[Floats]
    clipped: float
    better_tilts: list[Floats]


class Source(Protocol):
    """Draws some variables' sets from a joint belief function, less its negative masses."""

    variables: Scope
    sets: Sequence[Sequence[int]]
    effort: float  # For one record, in about nanoseconds.

    def draw(self, records: int, tilts: Sequence[Floats], rng: np.random.Generator) -> Start:
        """Return that many records, with each set's mass multiplied by its entry in `tilts`."""

    def pilot(
        self, records: int, tilts: Sequence[Floats], rng: np.random.Generator, progress: Progress
    ) -> Pilot:
        """Try some tilts, on about that many records."""

    @property
    def targets(self) -> list[Floats]:
        """Each variable's exact masses on its `sets`."""


class BoxSource:
    """Draws from a network that is all boxes."""

    def __init__(self, compiled: CompiledNetwork) -> None:
        # The cost depends on which cliques hold the variables' leaves, so try both placements.
        drawers = [BoxDrawer(BoxNetwork(compiled, early=early)) for early in (False, True)]
        self._drawer = min(drawers, key=lambda drawer: drawer.work)
        self._boxes = self._drawer.boxes
        lane_bytes = 8 * LANES * WORKERS * self._boxes.schedule.size
        if 2 * self._boxes.memory + lane_bytes > limits.MEMORY_BYTES:
            raise LimitError("network", "its loops make tables too large to draw from")
        self.variables = compiled.variables
        self.sets: Sequence[Sequence[int]] = [lattice.sets for lattice in self._boxes.lattices]
        self.effort = self._drawer.work / 16 + 50 * len(self.variables)

    @cached_property
    def _propagated(self) -> tuple[Floats, Reader]:
        method = CommonalityMethod(self._boxes)
        _check_possible(method, silent)
        return method.slots, method.marginals(NO_FINDINGS, silent)

    def draw(self, records: int, tilts: Sequence[Floats], rng: np.random.Generator) -> Start:
        slots = self._propagated[0]
        codes, _ = self._drawer.draw(slots, np.concatenate(tilts), records, rng, noting=False)
        return Start(list(codes), ())

    def pilot(
        self, records: int, tilts: Sequence[Floats], rng: np.random.Generator, progress: Progress
    ) -> Pilot:
        """Keep each draw's conditional masses, and fit the tilts to those without drawing again."""
        flat, blocks = np.concatenate(tilts), []
        size = min(records, block_size(0, self.effort))
        for _ in range(0, min(records, _PILOT_CELLS // len(flat)), size):
            progress(0.0, "Checking the marginals")
            blocks.append(self._drawer.draw(self._propagated[0], flat, size, rng, noting=True)[1])
        shares, better, clipped, start = [], [], 0.0, 0
        for tilt, target in zip(tilts, self.targets, strict=True):
            progress(0.0, "Checking the marginals")
            masses = np.hstack([block[start : start + len(tilt)] for block in blocks])
            masses /= abs(masses).sum(axis=0) + 1e-300
            clipped -= masses.clip(max=0).sum(axis=0).mean()
            shares_under = partial(_mean_chances, masses.clip(0))
            shares.append(shares_under(tilt))
            better.append(tilt)
            for _ in range(_RAKING_SWEEPS):
                better[-1] = _corrected(better[-1], shares_under(better[-1]), target)
            start += len(tilt)
        return Pilot(size * len(blocks), shares, clipped, better)

    @cached_property
    def targets(self) -> list[Floats]:
        pairs = zip(self.variables, self.sets, strict=True)
        return [_masses_on(self._propagated[1](variable.name), sets) for variable, sets in pairs]


class JointSource:
    """Draws from the exact joint of a few variables, whatever their valuations."""

    def __init__(self, compiled: CompiledNetwork, progress: Progress) -> None:
        scope = self.variables = compiled.variables
        cells = configuration_count(scope)
        limits.check_limit(cells, _SMALL_JOINT_CELLS, "configurations", where="joint")
        method = FocalMethod(compiled, [scope], limits.MEMORY_BYTES // 8)
        method.effort = _SMALL_JOINT_EFFORT
        _check_possible(method, progress)
        masks, masses = zip(
            *method.marginals(NO_FINDINGS, progress)(scope_name(scope)).items(), strict=True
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
        chosen = rng.choice(len(self._masses), records, p=self._chances(tilts))
        joint = JointColumn(self.variables, spread(self._members, chosen))
        return Start([codes[chosen] for codes in self._codes], [joint])

    def pilot(
        self, records: int, tilts: Sequence[Floats], rng: np.random.Generator, progress: Progress
    ) -> Pilot:
        """Rake the listed joint itself."""
        better, targets = list(tilts), self.targets
        for _ in range(_RAKING_SWEEPS):
            progress(0.0, "Checking the marginals")
            for at, codes in enumerate(self._codes):
                shares = _sums(codes, self._chances(better))
                better[at] = _corrected(better[at], shares, targets[at])
        found = [_sums(codes, self._chances(tilts)) for codes in self._codes]
        return Pilot(np.inf, found, -self._masses.clip(max=0).sum(), better)

    def _chances(self, tilts: Sequence[Floats]) -> Floats:
        factors = [tilt[codes] for tilt, codes in zip(tilts, self._codes, strict=True)]
        tilted = self._masses.clip(0) * np.prod(factors, axis=0)
        return np.asarray(tilted / tilted.sum())

    @property
    def targets(self) -> list[Floats]:
        return [_sums(codes, self._masses) for codes in self._codes]


def _sums(codes: Ints, masses: Floats) -> Floats:
    return np.bincount(codes, masses).astype(np.float64)


def _mean_chances(masses: Floats, tilt: Floats) -> Floats:
    """Return each set's share, if each record draws from its own column of `masses`."""
    return np.asarray(tilt * (masses @ (1 / (tilt @ masses + 1e-300))) / masses.shape[1])


def _corrected(tilt: Floats, shares: Floats, target: Floats) -> Floats:
    factors = (target.clip(0) + _SMOOTHING) / (shares + _SMOOTHING)
    return np.asarray(np.clip(tilt * factors, 1e-6, 1e6))


def _check_possible(method: ExactMethod, progress: Progress) -> None:
    if method.log_total(NO_FINDINGS, progress) == -np.inf:
        raise TotalConflictError("network", "nothing is possible")


def _masses_on(marginal: Marginal, sets: Sequence[int]) -> Floats:
    masses = dict(marginal.items())
    return np.array([masses.get(mask, 0.0) for mask in sets])
