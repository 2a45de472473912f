"""Exact propagation of box valuations, as a tensor network of commonalities.

Each variable has a leaf of weights that sum its axis out. A finding changes only those
weights, so the axes and the schedule never depend on the findings. The message into that
leaf is the variable's commonality function, given everything but its own findings.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import count
from math import copysign, exp, log
from typing import TypeAlias

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Indices, Words
from workbench.engine.errors import LimitError
from workbench.engine.exact.commonality.boxes import commonalities, is_box, lattices_of
from workbench.engine.exact.commonality.joint import BoxMarginal
from workbench.engine.exact.commonality.knots import MOST_WORK, Knot, tied_scopes
from workbench.engine.exact.method import Reader, check_range, log_of_total, normalized
from workbench.engine.jointree.loops import Loops, Offsets, lay_out
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import inlined, kernel, net_sum
from workbench.engine.network.compiled import CompiledNetwork, is_signed, title_of
from workbench.engine.network.evidence import Focal, Pooled, intersected
from workbench.engine.network.lattice import AxisLattice, masses_from
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope, configuration_count, joint_frame, scope_name
from workbench.engine.progress import Progress
from workbench.engine.results import Marginal

_PRODUCTS_BETWEEN_REPORTS = 30_000_000
_VACUOUS: Focal = ((-1, 1.0),)


class BoxNetwork:
    """The axes and the schedule for a network whose tables are all boxes.

    Making it allocates no table. The leaves are each variable's weights, then the box valuations,
    then the weights of each knot. The variables of a `joint` query make a knot too, and so do
    those of `rules`. `early` weights are applied as far from the root as they can be.
    With `slopes`, messages also reach the valuations.
    """

    def __init__(
        self,
        compiled: CompiledNetwork,
        joint: Scope = (),
        *,
        rules: Sequence[Relation] = (),
        early: bool = False,
        slopes: bool = False,
    ) -> None:
        loose = [each for each in compiled.relations if not is_box(each, compiled)]
        if loose:
            relations = [each for each in compiled.relations if is_box(each, compiled)]
            compiled = CompiledNetwork(compiled.variables, compiled.tables, relations)
        self.compiled, self.joint = compiled, joint
        self.signed = compiled.signed or any(map(is_signed, loose))
        self.lattices = lattices_of(compiled)
        self._valuations = compiled.valuations
        scopes = tied_scopes(filter(None, [joint, *(each.scope for each in (*loose, *rules))]))
        self.knots = [
            Knot(scope, [self.lattices[at] for at in compiled.domain(scope)], loose, rules)
            for scope in scopes
        ]
        if (tying := sum(knot.work for knot in self.knots)) > MOST_WORK:
            what = f"the {title_of([*loose, *rules][0])} has sets that are not boxes"
            raise LimitError("network", what)
        variables = range(len(compiled.variables))
        leaves: list[tuple[int, ...]] = [(each,) for each in variables]
        self._domains = [compiled.domain(each.scope) for each in self._valuations]
        leaves += [*self._domains, *(compiled.domain(knot.scope) for knot in self.knots)]
        self.knot_leaves = dict(zip(self.knots, count(len(leaves) - len(scopes)), strict=False))
        self.knot_of = {each.name: knot for knot in self.knots for each in knot.scope}
        if joint:
            wanted = [self.knot_leaves[self.knot_of[joint[0].name]]]
        else:
            wanted = [*range(len(leaves))] if slopes else [*variables, *self.knot_leaves.values()]
        sizes = [len(lattice.sets) for lattice in self.lattices]
        self.schedule = Schedule(leaves, sizes, wanted, early=len(variables) * early)
        self.work = self.schedule.work + tying

    @property
    def memory(self) -> int:
        """The bytes that propagation needs, the lists of offsets included."""
        return 8 * self.schedule.size + self.schedule.work // 16

    @property
    def holds_masses(self) -> bool:
        """Whether every axis holds masses, as in a Bayesian network."""
        return all(lattice.holds_masses for lattice in self.lattices)

    @cached_property
    def loops(self) -> Loops:
        """The schedule's layout."""
        return lay_out(self.schedule)

    def filled_slots(self) -> Floats:
        """Return the array of all slots, with the leaves in place and no findings."""
        leaves = [
            np.ones(len(lattice.sets)) if variable.name in self.knot_of else lattice.weights
            for variable, lattice in zip(self.compiled.variables, self.lattices, strict=True)
        ]
        for valuation, domain in zip(self._valuations, self._domains, strict=True):
            leaves.append(commonalities(valuation, [self.lattices[at] for at in domain]))
        leaves += [*(knot.weights({}, None).ravel() for knot in self.knots), np.ones(1)]
        slots = np.empty(int(self.loops.starts[-1]))
        np.concatenate(leaves, out=slots[: self.loops.span(self.schedule.unit).stop])
        return slots


class CommonalityMethod:
    """Propagation in a `BoxNetwork`, for every variable's marginal or for its joint query."""

    def __init__(self, boxes: BoxNetwork) -> None:
        self._boxes, self._schedule = boxes, boxes.schedule
        self._number = boxes.compiled.number
        self._loops, self.slots = boxes.loops, boxes.filled_slots()
        self._starts: list[int] = self._loops.starts.tolist()
        self._log_scales = np.zeros(len(self._schedule.cells))
        # A step is redone only if one of its inputs has a later stamp than its output.
        self._stamps = np.zeros(len(self._schedule.cells), np.int64)
        self._clock = 1
        self._stamps[: self._schedule.unit + 1] = self._clock
        self._findings: dict[str, Focal] = {}
        self._within: Mapping[str, int] | None = None
        self._signed = boxes.signed or not boxes.holds_masses
        self.memory_held = boxes.memory

    def log_total(self, findings: Pooled, progress: Progress) -> float:
        self._enter(findings)
        self._run(self._schedule.inward, progress)
        return self._log_total() + findings.log_scale

    def marginals(self, findings: Pooled, progress: Progress) -> Reader:
        self._enter(findings)
        self._run(len(self._schedule.steps), progress)
        if joint := self._boxes.joint:
            marginal = self._joint_marginal(joint)
            return lambda _: marginal
        check_range(self._schedule, self._log_total(), self._log_scales.item)
        starts, owners, incoming_cells = self._weight_cells
        incoming = self.slots[incoming_cells]
        shares = incoming * self.slots[: len(incoming)]
        with np.errstate(invalid="ignore", divide="ignore"):
            shares /= np.add.reduceat(shares, starts)[owners]
        tied = {name: normalized(self._axes[name][0], each) for name, each in self._tied_masses()}
        # The reader must not keep the slots alive, nor see later findings.
        return partial(_marginal, self._axes, incoming, shares.tolist(), self._findings, tied)

    def masses_within(
        self, findings: Pooled, within: Mapping[str, int], log_unit: float, progress: Progress
    ) -> Callable[[str], dict[int, float]]:
        """Return a reader of each variable's masses, in units of `exp(log_unit)`.

        They count only the focal sets that the findings leave wholly `within` some variables'
        sets, and within the rules. The reader serves until the next propagation.
        """
        self._enter(findings, within)
        self._run(len(self._schedule.steps), progress)
        tied, boxes = dict(self._tied_masses()), self._boxes

        def read(name: str) -> dict[int, float]:
            if name in tied:
                slot = self._schedule.outside[boxes.knot_leaves[boxes.knot_of[name]]]
                masses = tied[name]
            else:
                slot, lattice = self._schedule.outside[self._number[name]], self._axes[name][1]
                own = masses_from(self.slots[self._loops.span(slot)], [lattice]).tolist()
                finding = findings.by_name.get(name, _VACUOUS)
                met = intersected(zip(lattice.sets, own, strict=True), finding)
                masses = {mask: m for mask, m in met.items() if not mask & ~within.get(name, -1)}
            log_scale = self._log_scales.item(slot) + findings.log_scale - log_unit
            return {
                mask: copysign(exp(log(abs(m)) + log_scale), m) for mask, m in masses.items() if m
            }

        return read

    def slopes(
        self,
        findings: Pooled,
        within: Mapping[str, int] | None,
        log_unit: float,
        progress: Progress,
    ) -> tuple[float, list[Floats]]:
        """Return the total mass, and its slope in each commonality of each valuation.

        The units, and `within`, are those of `masses_within`.
        """
        self._enter(findings, within)
        self._run(len(self._schedule.steps), progress)
        scales, starts = (self._log_scales + findings.log_scale - log_unit).tolist(), self._starts
        leaves = range(len(self._number), len(self._number) + len(self._boxes.compiled.valuations))
        slots = [self._schedule.total, *(self._schedule.outside[leaf] for leaf in leaves)]
        total, *slopes = (self.slots[starts[at] : starts[at + 1]] * exp(scales[at]) for at in slots)
        return total.item(), slopes

    def _log_total(self) -> float:
        slot = self._schedule.total
        return log_of_total(self.slots.item(self._starts[slot]), self._log_scales.item(slot))

    @cached_property
    def _axes(self) -> "dict[str, _Axis]":
        triples = zip(
            self._boxes.compiled.variables, self._boxes.lattices, self._starts, strict=False
        )
        return {v.name: (v.states, each, slice(at, at + len(each.sets))) for v, each, at in triples}

    @cached_property
    def _weight_cells(self) -> tuple[Indices, Indices, Indices]:
        """Where each variable's weights start; each weight's variable, and its cell outside."""
        starts, variables = self._loops.starts.view(np.int64), np.arange(len(self._number))
        owners = variables.repeat(self._schedule.sizes)
        shifts = starts[self._schedule.outside[variables]] - starts[variables]
        return starts[variables], owners, np.arange(len(owners)) + shifts[owners]

    def _enter(self, findings: Pooled, within: Mapping[str, int] | None = None) -> None:
        before, now, boxes = self._findings, findings.by_name, self._boxes
        if before == now and within == self._within:
            return
        was, bounds = self._within or {}, within or {}
        changed = [
            name
            for name in {*before, *now, *was, *bounds}
            if (before.get(name), was.get(name)) != (now.get(name), bounds.get(name))
        ]
        knots = {boxes.knot_of[name] for name in changed if name in boxes.knot_of}
        knots.update(boxes.knots if (within is None) != (self._within is None) else ())
        # All are made before any is set, as one may be refused.
        for knot, weights in [(knot, knot.weights(now, within)) for knot in knots]:
            self._set(boxes.knot_leaves[knot], weights.ravel())
        for name in (name for name in changed if name not in boxes.knot_of):
            lattice = boxes.lattices[self._number[name]]
            weights = lattice.weights
            if name in now or name in bounds:
                weights = lattice.weights_under(now.get(name, _VACUOUS), bounds.get(name, -1))
            self._set(self._number[name], weights)
        self._findings, self._within = dict(now), within

    def _set(self, leaf: int, values: Floats | float) -> None:
        self.slots[self._starts[leaf] : self._starts[leaf + 1]] = values
        self._clock += 1
        self._stamps[leaf] = self._clock

    @cached_property
    def _pauses(self) -> list[int]:
        """The steps before which progress is reported."""
        if self._schedule.work < _PRODUCTS_BETWEEN_REPORTS:
            return []
        laps = self._schedule.step_cells.cumsum() // _PRODUCTS_BETWEEN_REPORTS
        return list((np.flatnonzero(np.diff(laps)) + 1).tolist())

    def _run(self, end: int, progress: Progress) -> None:
        arrays = (*self._loops, self.slots, self._log_scales, self._stamps, self._signed)
        for pause in self._pauses:
            if pause < end:
                _propagate(*arrays, pause)
                progress(pause / len(self._schedule.steps), "Propagating")
        _propagate(*arrays, end)

    def _box_masses(self, knot: Knot) -> Floats:
        """Return the mass of each box on a knot, given everything but what ties it."""
        message = self.slots[
            self._loops.span(self._schedule.outside[self._boxes.knot_leaves[knot]])
        ]
        return masses_from(message.reshape(knot.shape), knot.lattices)

    def _tied_masses(self) -> Iterator[tuple[str, dict[int, float]]]:
        for knot in self._boxes.knots:
            masses, sets = self._box_masses(knot), knot.sets(self._findings, self._within)
            for variable in knot.scope:
                yield variable.name, knot.marginal(masses, (variable,), sets, self._within)

    def _joint_marginal(self, joint: Scope) -> Marginal:
        knot = self._boxes.knot_of[joint[0].name]
        masses = self._box_masses(knot)
        if not knot.relations and self._findings.keys().isdisjoint(each.name for each in joint):
            return BoxMarginal(joint, knot.lattices, masses)
        cells = int(np.count_nonzero(masses)) * configuration_count(joint)
        limits.check_limit(cells, MOST_WORK, "cells of focal sets", where=scope_name(joint))
        sets = knot.sets(self._findings, None)
        return normalized(joint_frame(joint), knot.marginal(masses, joint, sets, None))


# A variable's states, its lattice, and its cells among the weights.
_Axis: TypeAlias = tuple[tuple[str, ...], AxisLattice, slice]


def _marginal(
    axes: dict[str, _Axis],
    incoming: Floats,
    shares: Sequence[float],
    findings: dict[str, Focal],
    tied: dict[str, Marginal],
    name: str,
) -> Marginal:
    if name in tied:
        return tied[name]
    frame, lattice, cells = axes[name]
    if lattice.precise:
        return Marginal.unchecked(frame, lattice.sets, shares[cells])
    masses = zip(lattice.sets, masses_from(incoming[cells], [lattice]).tolist(), strict=True)
    return normalized(frame, intersected(masses, findings.get(name, _VACUOUS)))


@kernel
def _propagate(
    starts: Words,
    steps: Indices,
    bounds: Words,
    offsets: Offsets,
    slots: Floats,
    log_scales: Floats,
    stamps: Indices,
    signed: bool,
    end: int,
) -> None:
    for step in range(end):
        out, left, right = steps[step, 0], steps[step, 1], steps[step, 2]
        stamp = max(stamps[left], stamps[right])
        if stamps[out] >= stamp:
            continue
        stamps[out] = stamp
        for cell in range(starts[out], starts[out + 1]):
            slots[cell] = 0.0
        for outer in range(bounds[step, 0], bounds[step, 1]):
            to = starts[out] + offsets[outer, 0]
            one = starts[left] + offsets[outer, 1]
            other = starts[right] + offsets[outer, 2]
            for inner in range(bounds[step, 1], bounds[step, 2]):
                product = slots[one + offsets[inner, 1]] * slots[other + offsets[inner, 2]]
                at = to + offsets[inner, 0]
                slots[at] = net_sum(slots[at], product) if signed else slots[at] + product
        log_scales[out] = log_scales[left] + log_scales[right]
        log_scales[out] += _rescale(slots, starts[out], starts[out + 1])


@inlined
def _rescale(slots: Floats, start: int, end: int) -> float:
    """Bring a slot's largest cell back to 1 if it has strayed, and return the log factor."""
    largest = 0.0
    for cell in range(start, end):
        largest = max(largest, abs(slots[cell]))
        if 1e-3 < largest < 1e3:
            return 0.0
    if largest == 0.0:
        return 0.0
    for cell in range(start, end):
        slots[cell] /= largest
    return log(largest)
