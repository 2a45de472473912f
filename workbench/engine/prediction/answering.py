"""The methods that find, for many records, what `infer` gives with their cells as findings."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Ints
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.exact.batch.answers import AnswerNetwork, over_answers
from workbench.engine.inference.exact_methods import fault_tree, propagation
from workbench.engine.inference.plan import LONG, TRIAL
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.queries import infer
from workbench.engine.inference.query import Query
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.prediction.batches import propagate_findings
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import blanked, findings_of
from workbench.engine.prediction.contour import contour_network
from workbench.engine.prediction.known_blanket import from_known_blanket
from workbench.engine.prediction.relevance import distinct_rows, groups_of
from workbench.engine.prediction.shared_draws import from_draws
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take
from workbench.engine.results import Marginal

# Each group that shares draws holds a join tree of its own.
_GROUPS_AT_ONCE = 500


class Predictor:
    """A network, with whatever is prepared of it for one target and kept for the next."""

    def __init__(self, network: Network, seed: int) -> None:
        self._network, self._seed, self._over_answers = network, seed, over_answers(network)
        # The largest effort in which no exact answer was found.
        self._too_little = 0.0

    def beliefs(self, data: Dataset, target: Variable, progress: Progress) -> Beliefs:
        """Return the target's beliefs given each record's other cells, which are the model's."""
        data = blanked(data, target.name)
        if not len(data):
            return Beliefs.blank(0, target.size)
        if not (model := self._over_answers):
            return self._in_groups(data, target, progress)
        at = model.variables.index(target)
        found = propagate_findings(model, data, [at], progress=progress)
        beliefs = Beliefs.of_masses(model.answers[at], found.posteriors[at], target.size)
        if len(wide := np.flatnonzero(np.isnan(found.log_probabilities))):
            beliefs.put(wide, self._in_groups(take(data, wide), target, progress))
        return beliefs

    @cached_property
    def _compiled(self) -> CompiledNetwork:
        return CompiledNetwork.of(self._network)

    @cached_property
    def _contour(self) -> AnswerNetwork | None:
        with suppress(LimitError):
            return None if self._compiled.signed else contour_network(self._compiled)
        return None

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._network, limits.MEMORY_BYTES)

    def _solves_exactly(self, count: int) -> bool:
        """Whether `count` exact answers are affordable, judging by the one with no findings."""
        effort, query = min(LONG / count, TRIAL), Query((), None, "auto", self._seed, silent)
        if effort > self._too_little:
            with suppress(LimitError):
                return bool(
                    fault_tree(self._planner, query) or propagation(self._planner, query, effort)
                )
            self._too_little = effort
        return False

    def _in_groups(self, data: Dataset, target: Variable, progress: Progress) -> Beliefs:
        """Answer together the records that are known to be possible, and the others one by one."""
        beliefs, logs = Beliefs.blank(len(data), target.size), np.full(len(data), np.nan)
        if self._contour:
            at, first = self._compiled.number[target.name], portion(progress, 0, 0.05)
            found = propagate_findings(self._contour, data, [at], progress=first)
            logs = found.log_probabilities
        if len(rows := np.flatnonzero(np.isfinite(logs))):
            states, rest = found.posteriors[at][rows] > 0, portion(progress, 0.05, 1)
            beliefs.put(rows, *self._possible(take(data, rows), target, states, rest))
        if len(rows := np.flatnonzero(np.isnan(logs))):
            firsts, kinds = distinct_rows([column.codes[rows] for column in data.columns])
            beliefs.put(rows, self._each(data, target, rows[firsts], progress), kinds)
        return beliefs

    def _possible(
        self, data: Dataset, target: Variable, states: Bools, progress: Progress
    ) -> tuple[Beliefs, Ints]:
        """Return the beliefs of each group of possible records, and each record's group."""
        compiled = self._compiled
        groups = groups_of(compiled, data, target.name)
        beliefs = Beliefs.blank(len(groups.firsts), target.size)
        related = groups.used[:, len(compiled.tables) :].any(axis=1)
        is_open = related | (groups.joined.sum(axis=1) > 1)
        if len(closed := np.flatnonzero(~is_open)):
            records, used = take(data, groups.firsts[closed]), groups.used[closed]
            beliefs.put(closed, from_known_blanket(compiled, records, target, used))
        left = np.flatnonzero(is_open).tolist()
        drawn: dict[int, Marginal] = {}
        if left and not self._solves_exactly(len(left)):
            for start in range(0, len(left), _GROUPS_AT_ONCE):
                some = left[start : start + _GROUPS_AT_ONCE]
                possible = {group: states[groups.firsts[group]] for group in some}
                part = portion(progress, start / len(left), (start + len(some)) / len(left))
                drawn |= from_draws(compiled, data, target, groups, possible, self._seed, part)
        for group, marginal in drawn.items():
            beliefs.put_marginal(group, marginal)
        rest = np.array([group for group in left if group not in drawn], np.intp)
        beliefs.put(rest, self._each(data, target, groups.firsts[rest], progress))
        return beliefs, groups.group_of

    def _each(self, data: Dataset, target: Variable, rows: Ints, progress: Progress) -> Beliefs:
        """Ask `infer` about each of `rows`."""
        beliefs, name = Beliefs.blank(len(rows), target.size), target.name
        for at, row in enumerate(rows.tolist()):
            part = portion(progress, at / len(rows), (at + 1) / len(rows))
            part(0.0, "Predicting")
            try:
                findings = findings_of(data, row)
                result = infer(self._network, findings, query=name, seed=self._seed, progress=part)
                beliefs.put_marginal(at, result[name])
            except TotalConflictError:
                continue
            except LimitError as refusal:
                beliefs.refusals[at] = f"The {refusal.where}: {refusal.what}."
        return beliefs
