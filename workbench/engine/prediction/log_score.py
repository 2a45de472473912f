"""The log score of each record, under a model and under its marginals alone.

Gneiting and Raftery, "Strictly proper scoring rules, prediction, and estimation", 2007.
"""

import math
from collections.abc import Iterable
from typing import Literal, TypeAlias, Unpack

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import TotalConflictError
from workbench.engine.exact.batch.answers import Reading, likelihoods_of, over_answers, records_of
from workbench.engine.exact.batch.propagation import propagate
from workbench.engine.inference.queries import Settings, infer
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.prediction.batches import propagate_findings
from workbench.engine.prediction.cases import cells_of, findings_of
from workbench.engine.prediction.contour import contour_network
from workbench.engine.prediction.relevance import distinct_rows
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take
from workbench.engine.results import Marginal, Result

# A record's mass is a proper score. Its plausibility is not: a vacuous model gets the best.
Measure: TypeAlias = Literal["mass", "plausibility"]


def measure_of(network: Network) -> Measure:
    """Say what scores a record: its mass, if the model is a Bayesian network over answers."""
    return "mass" if over_answers(network) else "plausibility"


def reading_of(network: Network) -> Reading:
    """Say whether a cell is scored as exactly an answer, or as a finding that answers may meet."""
    exactly = measure_of(network) == "mass" and network.fit_options.sets != "coarse"
    return "answer" if exactly else "finding"


def log_scores(network: Network, data: Dataset, **settings: Unpack[Settings]) -> Floats:
    """Return the natural logarithm of each row's `measure_of`, or −∞ where that is 0.

    `data` are aligned with the model. Gaps are summed out, and so are sets if the model was
    fitted to coarse ones. Joint columns are not read. `settings` are those of `infer`, which
    finds each plausibility.
    """
    progress = settings.get("progress", silent)
    if model := over_answers(network):
        records = records_of(data, model.variables, model.answers, reading_of(network))
        return propagate(model.bayesian, records, progress=progress).log_probabilities
    logs = _of_whole_configurations(network, data, portion(progress, 0, 0))
    if not len(rows := np.flatnonzero(np.isnan(logs))):
        return logs
    firsts, kinds = distinct_rows([column.codes[rows] for column in data.columns])
    found = np.empty(len(firsts))
    for at, row in enumerate(rows[firsts].tolist()):
        step = portion(progress, at / len(found), (at + 1) / len(found))
        step(0, "Scoring records")
        findings = findings_of(data, row)
        try:
            found[at] = infer(
                network, findings, query=(), **settings | {"progress": step}
            ).log_plausibility
        except TotalConflictError:
            found[at] = -math.inf
    logs[rows] = found[kinds]
    return logs


def _of_whole_configurations(network: Network, data: Dataset, progress: Progress) -> Floats:
    """One configuration's plausibility is a product over the tables. Other records get NaN."""
    compiled, logs = CompiledNetwork.of(network), np.full(len(data), np.nan)
    cells = (cells_of(data, each.name) for each in compiled.variables)
    whole = np.all([np.take([m.bit_count() == 1 for m in sets], at) for sets, at in cells], axis=0)
    if whole.any() and not compiled.relations and not compiled.signed:
        records = take(data, np.flatnonzero(whole))
        found = propagate_findings(contour_network(compiled), records, progress=progress)
        logs[whole] = found.log_probabilities
    return logs


def unlinked_log_scores(marginals: Result, data: Dataset, reading: Reading) -> Floats:
    """Return each row's log score under the model that has these marginals and no arcs."""
    logs = np.zeros(len(data))
    for column in data.columns:
        answers, masses = zip(*marginals[column.variable.name].items(), strict=True)
        allowed = likelihoods_of(column.sets, answers, reading)
        with np.errstate(divide="ignore"):
            logs += np.log(np.maximum(allowed @ masses, 0)).take(column.codes)
    return logs


def mean_ignorance(marginals: Iterable[Marginal]) -> float:
    """Return the mean of Pl − Bel over each variable's states, and then over the variables."""
    widths = [
        sum(mass * mask.bit_count() for mask, mass in each.items() if mask.bit_count() > 1)
        / len(each.frame)
        for each in marginals
    ]
    return sum(widths) / len(widths)
