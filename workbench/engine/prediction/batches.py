"""Propagating many records through a Bayesian network, in whichever of two ways is cheaper.

Where most cells are known, each record is solved over its few unknown variables. Where most are
sets or gaps, all the records go through one join tree side by side, one in each lane.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Indices, Words
from workbench.engine.errors import LimitError
from workbench.engine.exact.batch.answers import AnswerNetwork, records_of
from workbench.engine.exact.batch.propagation import BayesianNetwork, Propagated, Records, propagate
from workbench.engine.jointree.lanes import BOTH_OWN, LEFT_OWN, RIGHT_OWN, rescale, step_in_lanes
from workbench.engine.jointree.loops import Offsets, lay_out
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.kernels import kernel
from workbench.engine.progress import Progress, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.vectors import LANES, aligned_rows

# A cell takes about this many times as long in one record alone as in many side by side.
_SLOWER_ALONE = 20
# The product of two numbers above this cannot underflow.
_TINY = 1e-150


def propagate_findings(
    model: AnswerNetwork,
    data: Dataset,
    wanted: Sequence[int] = (),
    *,
    barren: bool = False,
    progress: Progress = silent,
) -> Propagated:
    """Propagate each record's cells as findings."""
    records = records_of(data, model.variables, model.answers, "finding")
    return propagate_records(model.bayesian, records, wanted, barren=barren, progress=progress)


def propagate_records(
    network: BayesianNetwork,
    records: Records,
    wanted: Sequence[int] = (),
    *,
    barren: bool = False,
    progress: Progress = silent,
) -> Propagated:
    """Return what `propagate` does, with NaN for a record that is too wide for both ways."""
    count = len(records.codes)
    logs = np.full(count, np.nan)
    posteriors = {v: np.full((count, network.tables[v].shape[-1]), np.nan) for v in wanted}

    def alone(some: Records) -> Propagated:
        return propagate(
            network, some, posteriors=wanted, barren=barren, skip_wide=True, progress=progress
        )

    def side_by_side(some: Records) -> Propagated:
        return _JoinTree(network, wanted).propagate(some, progress)

    ways = [side_by_side, alone] if _suits_one_tree(network, records) else [alone, side_by_side]
    for way in ways:
        if len(rows := np.flatnonzero(np.isnan(logs))):
            codes, weights = records.codes[rows], records.weights[rows]
            some = replace(records, codes=codes, weights=weights, group_of=np.arange(len(rows)))
            with suppress(LimitError):
                found = way(some)
                logs[rows] = found.log_probabilities
                for v in wanted:
                    posteriors[v][rows] = found.posteriors[v]
    of = records.group_of
    return Propagated(logs[of], [], {v: own[of] for v, own in posteriors.items()})


def _suits_one_tree(network: BayesianNetwork, records: Records) -> bool:
    """Compare the join tree's work with the cells that a record leaves of the tables."""
    count, (parents, tables) = len(records.codes), network
    if count < LANES:
        return False
    firsts = np.cumsum([0, *map(len, records.likelihoods)])[:-1]
    unknown = records.meanings[firsts + records.codes[:: count // 100 + 1]] < 0
    left = (1 + unknown.mean(axis=0) * [table.shape[-1] - 1 for table in tables]).tolist()
    alone = _SLOWER_ALONE * sum(
        prod(left[u] for u in (*above, v)) for v, above in enumerate(parents)
    )
    with suppress(LimitError):
        # The tree's work is at least its tables' cells, which are quicker to count.
        if sum(table.size for table in tables) < alone:
            return _JoinTree(network, ()).schedule.work < alone
    return False


class _JoinTree:
    """Shenoy–Shafer propagation of many records. The first leaves are their likelihoods."""

    def __init__(self, network: BayesianNetwork, wanted: Sequence[int]) -> None:
        parents, self._tables = network
        own = [(v,) for v in range(len(parents))]
        families = [(*above, v) for v, above in enumerate(parents)]
        sizes = [table.shape[-1] for table in self._tables]
        self._wanted, self.schedule = wanted, Schedule([*own, *families], sizes, wanted)
        memory = 8 * LANES * self.schedule.size
        limits.check_limit(memory, limits.MEMORY_BYTES // 2, "bytes", where="network")

    def propagate(self, records: Records, progress: Progress) -> Propagated:
        """Propagate the distinct records. One that comes near to underflow gets NaN."""
        schedule, variables, count = self.schedule, len(self._tables), len(records.codes)
        loops, lanes = lay_out(schedule, sums_inside=True), aligned_rows(schedule.size)
        first = loops.span(variables).start
        shared = np.concatenate([np.zeros(first), *(each.ravel() for each in self._tables), [1.0]])
        left, right = ((variables <= s) & (s <= schedule.unit) for s in schedule.steps.T[1:])
        actions = np.where(right, LEFT_OWN, np.where(left, RIGHT_OWN, BOTH_OWN))
        for slot in schedule.steps[left & right, 1].tolist():
            lanes[loops.span(slot)] = shared[loops.span(slot), np.newaxis]
        likelihoods = np.concatenate([each.ravel() for each in records.likelihoods])
        firsts = np.cumsum([0, *(each.size for each in records.likelihoods)])
        logs = np.empty(count)
        posteriors = {v: np.empty((count, schedule.sizes[v])) for v in self._wanted}
        for start in range(0, count, LANES):
            progress(start / count, "Propagating records")
            rows = np.arange(start, start + LANES).clip(max=count - 1)
            places = firsts[:-1] + records.codes[rows] * schedule.sizes
            found = _propagate(*loops, actions, schedule.inward, likelihoods, places, shared, lanes)
            logs[rows] = found + np.where(lanes[loops.span(schedule.total)][0], 0, -np.inf)
            for v, own in posteriors.items():
                own[rows] = (lanes[loops.span(v)] * lanes[loops.span(schedule.outside[v])]).T
        for own in posteriors.values():
            own /= np.where(logs > -np.inf, own.sum(axis=1), np.nan)[:, np.newaxis]
        return Propagated(logs, [], posteriors)


@kernel
def _propagate(
    starts: Words,
    steps: Indices,
    bounds: Words,
    offsets: Offsets,
    actions: Indices,
    inward: int,
    likelihoods: Floats,
    places: Indices,
    shared: Floats,
    lanes: Floats,
) -> Floats:
    """Return the logarithm by which each lane's total was scaled down, or NaN near underflow.

    The lane's likelihood for a variable starts at `likelihoods[places[lane, variable]]`.
    """
    logs, factors = np.zeros(LANES), np.empty(LANES)
    for variable in range(places.shape[1]):
        leaf = lanes[starts[variable] : starts[variable + 1]]
        for state in range(len(leaf)):
            for lane in range(LANES):
                leaf[state, lane] = likelihoods[places[lane, variable] + state]
    for at in range(len(steps)):
        step_in_lanes(starts, steps[at], bounds[at], offsets, actions[at], shared, lanes)
        made = lanes[starts[steps[at, 0]] : starts[steps[at, 0] + 1]]
        rescale(made, factors)
        for cell in range(len(made)):
            for lane in range(LANES):
                logs[lane] = (
                    np.nan if (made[cell, lane] > 0) & (made[cell, lane] < _TINY) else logs[lane]
                )
        for lane in range(LANES if at < inward else 0):
            logs[lane] -= np.log(factors[lane])
    return logs
