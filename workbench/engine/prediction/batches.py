"""Propagating many records through a Bayesian network, in whichever of two ways is cheaper.

Where most cells are known, each record is solved over its few unknown variables. Where most are
sets or gaps, all the records go through one join tree side by side, as the last axis of each table.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import LimitError
from workbench.engine.exact.batch.propagation import BayesianNetwork, Propagated, Records, propagate
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.progress import Progress, silent

# Estimated nanoseconds: of a cell in one record alone, of one side by side, and of a numpy step.
_ALONE, _SIDE_BY_SIDE, _STEP = 15, 1, 5e4
_MOST_RECORDS_AT_ONCE = 1024
# The product of two numbers above this cannot underflow.
_TINY = 1e-150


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

    def alone(rows: Ints) -> None:
        some = Records(records.likelihoods, records.codes[rows], np.ones(len(rows)), rows.argsort())
        found = propagate(
            network, some, posteriors=wanted, barren=barren, skip_wide=True, progress=progress
        )
        logs[rows] = found.log_probabilities
        for v in wanted:
            posteriors[v][rows] = found.posteriors[v]

    def side_by_side(rows: Ints) -> None:
        with suppress(LimitError):
            tree = _JoinTree(network, wanted)
            for start in range(0, len(rows), tree.width):
                progress(start / len(rows), "Propagating records")
                some = rows[start : start + tree.width]
                logs[some], found = tree.propagate(records.likelihoods, records.codes[some])
                for v, own in zip(wanted, found, strict=True):
                    posteriors[v][some] = own

    ways = [side_by_side, alone] if _suits_one_tree(network, records) else [alone, side_by_side]
    for way in ways:
        if len(rows := np.flatnonzero(np.isnan(logs))):
            way(rows)
    of = records.group_of
    return Propagated(logs[of], [], {v: own[of] for v, own in posteriors.items()})


def _suits_one_tree(network: BayesianNetwork, records: Records) -> bool:
    """Compare the join tree's work with the cells that a record leaves of the tables."""
    count, (parents, tables) = len(records.codes), network
    steps = 3 * _STEP * len(tables)
    if _ALONE * count * sum(table.size for table in tables) < steps:
        return False
    sample = records.codes[:: count // 100 + 1].T
    left = [
        1 + (own.shape[1] - 1) * np.mean(np.count_nonzero(own, axis=1)[codes] > 1)
        for own, codes in zip(records.likelihoods, sample, strict=True)
    ]
    alone = _ALONE * sum(prod(left[u] for u in (*above, v)) for v, above in enumerate(parents))
    with suppress(LimitError):
        tree = _JoinTree(network, ())
        return bool(_SIDE_BY_SIDE * tree.work + steps / min(count, tree.width) < alone)
    return False


class _JoinTree:
    """Shenoy–Shafer propagation of `width` records at a time."""

    def __init__(self, network: BayesianNetwork, wanted: Sequence[int]) -> None:
        parents, self._tables = network
        own = [(v,) for v in range(len(parents))]
        families = [(*above, v) for v, above in enumerate(parents)]
        sizes = [table.shape[-1] for table in self._tables]
        self._schedule = schedule = Schedule([*own, *families], sizes, wanted)
        self._wanted, self.work = wanted, schedule.work
        limits.check_limit(8 * schedule.size, limits.MEMORY_BYTES, "bytes", where="network")
        self.width = min(limits.MEMORY_BYTES // 64 // schedule.size + 1, _MOST_RECORDS_AT_ONCE)

    def propagate(self, likelihoods: Sequence[Floats], codes: Ints) -> tuple[Floats, list[Floats]]:
        """Return the log probabilities and the wanted posteriors. NaN marks a risk of underflow."""
        schedule, logs = self._schedule, np.zeros(len(codes))
        slots = [own.T.take(each, axis=1) for own, each in zip(likelihoods, codes.T, strict=True)]
        slots += [*(table[..., np.newaxis] for table in self._tables), np.ones(1)]
        with np.errstate(divide="ignore", invalid="ignore"):
            for step, (out, left, right) in enumerate(schedule.steps.tolist()):
                slots.append(made := self._combined(slots, out, left, right))
                cells = made.reshape(-1, made.shape[-1])
                largest = cells.max(axis=0)
                cells *= 1 / np.where(largest, largest, 1)
                logs += np.log(largest) if step < schedule.inward else 0
                if cells.min() < _TINY:
                    logs += np.where(((cells > 0) & (cells < _TINY)).any(axis=0), np.nan, 0)
            joints = (slots[v] * slots[schedule.outside[v]] for v in self._wanted)
            return logs, [
                np.where(logs > -np.inf, each / each.sum(axis=0), np.nan).T for each in joints
            ]

    def _combined(self, slots: list[Floats], out: int, left: int, right: int) -> Floats:
        domains = [self._schedule.domains[each] for each in (left, right, out)]
        axis = {v: at for at, v in enumerate({*domains[0], *domains[1]}, 1)}
        one, other, kept = ([*(axis[v] for v in each if v in axis), 0] for each in domains)
        made = np.einsum(slots[left], one, slots[right], other, kept, order="C")
        # A message is constant along a variable that only its receiver has.
        shape = [self._schedule.sizes[v] if v in axis else 1 for v in domains[2]]
        return np.reshape(made, (*shape, -1))
