"""The log score of each record, under a model and under its marginals alone.

Gneiting and Raftery, "Strictly proper scoring rules, prediction, and estimation", 2007.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias, Unpack

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.exact.batch.answers import Reading, likelihoods_of, over_answers, records_of
from workbench.engine.exact.batch.propagation import propagate
from workbench.engine.inference.queries import Settings, infer
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.network.random_sets import contour_of
from workbench.engine.prediction.batches import propagate_findings
from workbench.engine.prediction.cases import cells_of, findings_of, known_states
from workbench.engine.prediction.contour import contour_network
from workbench.engine.prediction.exact_cost import ExactCost
from workbench.engine.prediction.own_blanket import own_log_plausibility
from workbench.engine.prediction.relevance import Parts, distinct_rows, parts_of
from workbench.engine.prediction.shared_draws import RECORDS_AT_ONCE, SharedDraws
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import column_of
from workbench.engine.records.dataset import GAP, Dataset
from workbench.engine.records.selection import take
from workbench.engine.results import Marginal, Result

# A record's mass is a proper score. Its plausibility is not: a vacuous model gets the best.
Measure: TypeAlias = Literal["mass", "plausibility"]

# The effort that exact plausibilities may take. The mean of many sampled ones is nearly as good.
_EXACT_EFFORT = 3e8


def measure_of(network: Network) -> Measure:
    """Say what scores a record: its mass, if the model is a Bayesian network over answers."""
    return "mass" if over_answers(network) else "plausibility"


def reading_of(network: Network) -> Reading:
    """Say whether a cell is scored as exactly an answer, or as a finding that answers may meet."""
    exactly = measure_of(network) == "mass" and network.fit_options.sets != "coarse"
    return "answer" if exactly else "finding"


class LogScores(NamedTuple):
    """A logarithm for each row, and its standard error: 0 where it is exact."""

    logs: Floats
    errors: Floats


def log_scores(
    network: Network, data: Dataset, budget: float = math.inf, **settings: Unpack[Settings]
) -> LogScores:
    """Return the natural logarithm of each row's `measure_of`, or −∞ where that is 0.

    `data` are aligned with the model. Gaps are summed out, and so are sets if the model was
    fitted to coarse ones. Joint columns are not read. `settings` are those of `infer`, which
    finds the plausibilities that shared draws do not. Past a `budget` of effort for either,
    this raises `LimitError`.
    """
    progress, errors = settings.get("progress", silent), np.zeros(len(data))
    if model := over_answers(network):
        records = records_of(data, model.variables, model.answers, reading_of(network))
        found = propagate(model.bayesian, records, progress=progress)
        return LogScores(found.log_probabilities, errors)
    compiled = CompiledNetwork.of(network)
    logs = _of_whole_configurations(compiled, data, portion(progress, 0, 0))
    if len(rows := np.flatnonzero(np.isnan(logs))):
        firsts, kinds = distinct_rows([column.codes[rows] for column in data.columns])
        own = _plausibilities(network, compiled, take(data, rows[firsts]), budget, settings)
        logs[rows], errors[rows] = own[:, kinds]
    return LogScores(logs, errors)


def _of_whole_configurations(
    compiled: CompiledNetwork, data: Dataset, progress: Progress
) -> Floats:
    """One configuration's plausibility is a product over the tables. Other records get NaN."""
    logs = np.full(len(data), np.nan)
    cells = (cells_of(data, each.name) for each in compiled.variables)
    whole = np.all([np.take([m.bit_count() == 1 for m in sets], at) for sets, at in cells], axis=0)
    if whole.any() and not compiled.relations and not compiled.signed:
        records = take(data, np.flatnonzero(whole))
        found = propagate_findings(contour_network(compiled), records, progress=progress)
        logs[whole] = found.log_probabilities
    return logs


def _plausibilities(
    network: Network, compiled: CompiledNetwork, data: Dataset, budget: float, settings: Settings
) -> Floats:
    """Return a row of log plausibilities, and a row of their standard errors."""
    found, progress = np.full((2, len(data)), np.nan), settings.get("progress", silent)
    exact = ExactCost(network)
    is_drawn = not compiled.signed and not exact.is_affordable(len(data), _EXACT_EFFORT)
    generator = np.random.default_rng(settings.get("seed") or 0)
    for start in range(0, len(data), RECORDS_AT_ONCE):
        rows = np.arange(start, min(start + RECORDS_AT_ONCE, len(data)))
        part = portion(progress, start / len(data), (start + len(rows)) / len(data))
        if is_drawn:
            with suppress(LimitError):
                found[:, rows] = drawn_plausibilities(
                    compiled, take(data, rows), generator, portion(part, 0, 0.5), budget
                )
        left = rows[np.isnan(found[0, rows])].tolist()
        if left and is_drawn and budget < math.inf and not exact.is_affordable(len(left), budget):
            raise LimitError("records", "their plausibilities would take too long")
        for at, row in enumerate(left, len(left)):
            step = portion(part, at / len(left) / 2, (at + 1) / len(left) / 2)
            step(0, "Scoring records")
            try:
                own = settings | {"progress": step}
                result = infer(network, findings_of(data, row), query=(), **own)
                found[:, row] = result.log_plausibility, result.log_plausibility_error
            except TotalConflictError:
                found[:, row] = -math.inf, 0
    return found


def drawn_plausibilities(
    compiled: CompiledNetwork,
    data: Dataset,
    generator: np.random.Generator,
    progress: Progress,
    budget: float = math.inf,
) -> tuple[Floats, Floats]:
    """Return log plausibilities from shared draws, NaN where too costly, and their errors."""
    # A last record of gaps measures the conflict among the relations, which is scaled away.
    data = Dataset(
        tuple(
            column_of(each.variable, [*each.sets, GAP], np.append(each.codes, [len(each.sets)]))
            for each in data.columns
        )
    )
    parts, (logs, variances) = parts_of(compiled, data), np.zeros((2, len(data)))
    for valuation, known in zip(compiled.valuations, parts.known, strict=True):
        if known.any():
            states = (known_states(data, each)[known] for each in valuation.scope)
            with np.errstate(divide="ignore"):
                logs[known] += np.log(contour_of(valuation)[*states])
    if len(parts.rows):
        own = _of_parts(compiled, data, parts, generator, progress, budget)
        logs += np.bincount(parts.rows, own[0], len(data))
        variances += np.bincount(parts.rows, own[1], len(data))
    with np.errstate(invalid="ignore"):
        logs = logs[:-1] - logs[-1]
    return logs.clip(max=0), np.sqrt(variances[:-1] + variances[-1]) * np.isfinite(logs)


def _of_parts(
    compiled: CompiledNetwork,
    data: Dataset,
    parts: Parts,
    generator: np.random.Generator,
    progress: Progress,
    budget: float,
) -> tuple[Floats, Floats]:
    """Return the parts' logs and variances. With no budget, costly ones get draws of their own."""
    shared = SharedDraws(compiled, data, generator, budget)
    logs, variances = shared.log_plausibilities(parts, portion(progress, 0, 0.5))
    left, ends = np.flatnonzero(np.isnan(logs) & (budget == math.inf)), parts.sizes.cumsum()
    for done, at in enumerate(left, len(left)):
        step = portion(progress, done / len(left) / 2, (done + 1) / len(left) / 2)
        asked = parts.valuations[ends[at] - parts.sizes[at] : ends[at]]
        own = compiled, data, parts.rows[at], asked, int(generator.integers(1 << 63)), step
        with suppress(LimitError, TotalConflictError):
            logs[at], variances[at] = own_log_plausibility(*own)
    return logs, variances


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
