"""The methods that find, for many records, what `infer` gives with their cells as findings."""

from contextlib import suppress

import numpy as np

from workbench.engine.arrays import Bools, Ints
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.exact.batch.answers import AnswerNetwork, over_answers, records_of
from workbench.engine.exact.batch.propagation import Propagated
from workbench.engine.inference.queries import infer
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.prediction.batches import propagate_records
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import blanked, findings_of
from workbench.engine.prediction.contour import contour_network
from workbench.engine.prediction.known_blanket import from_known_blanket
from workbench.engine.prediction.relevance import distinct_rows, groups_of
from workbench.engine.prediction.shared_draws import from_shared_draws
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take

# Up to this many groups of records, inferring each is cheaper than sharing draws among them.
_FEW_GROUPS = 10


def beliefs_of(
    network: Network, data: Dataset, target: Variable, seed: int = 0, progress: Progress = silent
) -> Beliefs:
    """Return the target's beliefs given each record's other cells, which are the model's."""
    data = blanked(data, target.name)
    if not len(data):
        return Beliefs.blank(0, target.size)
    if not (model := over_answers(network)):
        return _in_groups(network, data, target, seed, progress)
    at = model.variables.index(target)
    found = propagated(model, data, [at], progress)
    beliefs = Beliefs.of_masses(model.answers[at], found.posteriors[at], target.size)
    if len(wide := np.flatnonzero(np.isnan(found.log_probabilities))):
        rest = _in_groups(network, take(data, wide), target, seed, progress)
        beliefs.put(wide, rest)
    return beliefs


def propagated(
    model: AnswerNetwork, data: Dataset, wanted: list[int], progress: Progress = silent
) -> Propagated:
    """Propagate each record as findings. One that is too wide for that gets NaN."""
    records = records_of(data, model.variables, model.answers, "finding")
    return propagate_records(model.bayesian, records, wanted, progress=progress)


def _in_groups(
    network: Network, data: Dataset, target: Variable, seed: int, progress: Progress
) -> Beliefs:
    """Answer together the records that are known to be possible, and the others one by one."""
    beliefs, compiled = Beliefs.blank(len(data), target.size), CompiledNetwork.of(network)
    logs, at = np.full(len(data), np.nan), compiled.number[target.name]
    if not compiled.signed:
        with suppress(LimitError):
            found = propagated(contour_network(compiled), data, [at], portion(progress, 0, 0.05))
            logs = found.log_probabilities
    if len(rows := np.flatnonzero(np.isfinite(logs))):
        states = found.posteriors[at][rows] > 0
        part = portion(progress, 0.05, 1)
        beliefs.put(
            rows, *_possible(network, compiled, take(data, rows), target, states, seed, part)
        )
    if len(rows := np.flatnonzero(np.isnan(logs))):
        firsts, kinds = distinct_rows([column.codes[rows] for column in data.columns])
        beliefs.put(rows, _each(network, data, target, rows[firsts], seed, progress), kinds)
    return beliefs


def _possible(
    network: Network,
    compiled: CompiledNetwork,
    data: Dataset,
    target: Variable,
    states: Bools,
    seed: int,
    progress: Progress,
) -> tuple[Beliefs, Ints]:
    """Return the beliefs of each group of possible records, and each record's group."""
    groups = groups_of(compiled, data, target.name)
    beliefs = Beliefs.blank(len(groups.firsts), target.size)
    related = groups.used[:, len(compiled.tables) :].any(axis=1)
    is_open = related | (groups.joined.sum(axis=1) > 1)
    if len(closed := np.flatnonzero(~is_open)):
        records, used = take(data, groups.firsts[closed]), groups.used[closed]
        beliefs.put(closed, from_known_blanket(compiled, records, target, used))
    left = np.flatnonzero(is_open).tolist()
    if len(left) > _FEW_GROUPS and _is_sampled(network, portion(progress, 0, 0.1)):
        possible = {group: states[groups.firsts[group]] for group in left}
        part, progress = portion(progress, 0.1, 0.7), portion(progress, 0.7, 1)
        drawn = from_shared_draws(compiled, data, target, groups, possible, seed, part)
        for group, marginal in drawn.items():
            beliefs.put_marginal(group, marginal)
        left = [group for group in left if group not in drawn]
    rest = np.array(left, np.intp)
    beliefs.put(rest, _each(network, data, target, groups.firsts[rest], seed, progress))
    return beliefs, groups.group_of


def _is_sampled(network: Network, progress: Progress) -> bool:
    try:
        return infer(network, progress=progress).method == "sampled"
    except LimitError:
        return True


def _each(
    network: Network,
    data: Dataset,
    target: Variable,
    rows: Ints,
    seed: int,
    progress: Progress,
) -> Beliefs:
    """Ask `infer` about each of `rows`."""
    beliefs = Beliefs.blank(len(rows), target.size)
    for at, row in enumerate(rows.tolist()):
        part = portion(progress, at / len(rows), (at + 1) / len(rows))
        part(0.0, "Predicting")
        try:
            findings = findings_of(data, row)
            result = infer(network, findings, query=target.name, seed=seed, progress=part)
            beliefs.put_marginal(at, result[target.name])
        except TotalConflictError:
            continue
        except LimitError as refusal:
            beliefs.refusals[at] = f"The {refusal.where}: {refusal.what}."
    return beliefs
