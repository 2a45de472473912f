"""Each record's plausibility, and the cell that lowers it most."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError
from workbench.engine.exact.batch.answers import (
    AnswerNetwork,
    likelihoods_of,
    over_answers,
)
from workbench.engine.exact.batch.propagation import Propagated
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.prediction.batches import propagate_findings
from workbench.engine.prediction.cases import Cases
from workbench.engine.prediction.contour import contour_network, log_total
from workbench.engine.prediction.surprises import Surprise, Surprises
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import column_of
from workbench.engine.records.dataset import GAP, Dataset
from workbench.engine.records.selection import take

_RECORDS_AT_ONCE = 500


def find_surprises(
    network: Network, data: Dataset, count: int | None, progress: Progress
) -> Surprises:
    """Do what `surprise` describes."""
    cases, own = Cases.of(network, data), over_answers(network)
    model = _Model(own or contour_network(CompiledNetwork.of(network)), sums_to_one=bool(own))
    logs = model.propagate(cases.data, [], portion(progress, 0, 0.4)).log_probabilities
    if not own and len(data):
        total = log_total(model.network, portion(progress, 0.4, 0.5))
        logs = (logs - total).clip(max=0) if total > -math.inf else logs
    values = 0.0 - logs
    for each in cases.strange.values():
        values[each.rows] = math.inf
    rows = np.argsort(-values.round(9), kind="stable")[:count]
    listed = _blamed(model, cases, rows, values, portion(progress, 0.5, 1)) if len(rows) else ()
    return Surprises(cases, values, tuple(listed))


class _Model(NamedTuple):
    network: AnswerNetwork
    sums_to_one: bool

    def propagate(
        self, data: Dataset, wanted: list[int], progress: Progress = silent
    ) -> Propagated:
        barren = not self.sums_to_one
        found = propagate_findings(self.network, data, wanted, barren=barren, progress=progress)
        if np.isnan(found.log_probabilities).any():
            raise LimitError(
                "network", "its loops tie too many of a record's unknown variables together"
            )
        return found

    def without_each(
        self, data: Dataset, progress: Progress
    ) -> Iterator[tuple[int, Floats, Floats]]:
        """Leave out each column in turn. Yield its variable's place, its posteriors and logs."""
        count, number = len(data), {v: at for at, v in enumerate(self.network.variables)}
        step = _RECORDS_AT_ONCE // count + 1
        for start in range(0, len(data.columns), step):
            progress(start / len(data.columns), "Finding the unlikely cells")
            wanted = [number[each.variable] for each in data.columns[start : start + step]]
            copies = take(data, np.tile(np.arange(count), len(wanted)))
            columns, copy_of = list(copies.columns), np.arange(len(copies)) // count
            for copy, column in enumerate(columns[start : start + step]):
                codes = np.where(copy_of == copy, len(column.sets), column.codes.astype(np.int32))
                columns[start + copy] = column_of(column.variable, [*column.sets, GAP], codes)
            logs, _, posteriors = self.propagate(Dataset(tuple(columns)), wanted)
            for copy, at in enumerate(wanted):
                yield at, posteriors[at][copy_of == copy], logs[copy_of == copy]


def _blamed(
    model: _Model, cases: Cases, rows: Ints, values: Floats, progress: Progress
) -> Iterator[Surprise]:
    """Blame the cell whose replacement by the expected state makes the record most plausible.

    Its chance alone would blame whichever variable has the most states.
    """
    data = take(cases.data, rows)
    found = [Surprise(row, values.item(row)) for row in rows.tolist()]
    highest = np.full(len(rows), -math.inf)
    left_out = model.without_each(data, progress)
    for column, (at, masses, rest) in zip(data.columns, left_out, strict=True):
        variable, name, answers = column.variable, column.variable.name, model.network.answers[at]
        members = membership(answers, variable.size)
        best = np.nan_to_num(masses / members.sum(axis=1) @ members).argmax(axis=1)
        chances = (masses * likelihoods_of(column.sets, answers, "finding")[column.codes]).sum(1)
        telling = np.array([mask not in (GAP, variable.whole) for mask in column.sets])
        mended = rest + np.log((masses @ members)[np.arange(len(rows)), best])
        logs = np.where(telling[column.codes], mended, -math.inf)
        if strange := cases.strange.get(name):
            logs[strange.rows[rows]], chances[strange.rows[rows]] = math.inf, 0.0
        for place in np.flatnonzero(logs > highest + 1e-9).tolist():
            row, mask = found[place].row, column.sets[column.codes[place]]
            value = strange.text(row) if strange and mask == GAP else variable.text(mask)
            expected = None if math.isnan(masses[place, 0]) else variable.states[best[place]]
            found[place] = Surprise(*found[place][:2], name, value, expected, chances.item(place))
            highest[place] = logs[place]
    return iter(found)
