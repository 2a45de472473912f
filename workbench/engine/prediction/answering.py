"""The methods that find, for many records, what `infer` gives with their cells as findings."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.exact.batch.answers import AnswerNetwork, over_answers
from workbench.engine.inference.plan import LONG
from workbench.engine.inference.queries import infer
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.prediction.batches import propagate_findings
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import blanked, findings_of
from workbench.engine.prediction.contour import contour_network
from workbench.engine.prediction.exact_cost import ExactCost
from workbench.engine.prediction.known_blanket import from_known_blanket
from workbench.engine.prediction.own_blanket import from_own_blanket
from workbench.engine.prediction.relevance import Groups, distinct_rows, groups_of
from workbench.engine.prediction.shared_draws import RECORDS_AT_ONCE, SharedDraws
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take


class Predictor:
    """A network, with whatever is prepared of it for one target and kept for the next."""

    def __init__(self, network: Network, seed: int) -> None:
        self._network, self._seed, self._over_answers = network, seed, over_answers(network)
        self._exact = ExactCost(network)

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

    def _in_groups(self, data: Dataset, target: Variable, progress: Progress) -> Beliefs:
        """Answer together the records that are known to be possible, and the others one by one."""
        beliefs, logs = Beliefs.blank(len(data), target.size), np.full(len(data), np.nan)
        if self._contour:
            found = propagate_findings(self._contour, data, progress=portion(progress, 0, 0.05))
            logs = found.log_probabilities
        if len(rows := np.flatnonzero(np.isfinite(logs))):
            beliefs.put(rows, *self._possible(take(data, rows), target, portion(progress, 0.05, 1)))
        if len(rows := np.flatnonzero(np.isnan(logs))):
            firsts, kinds = distinct_rows([column.codes[rows] for column in data.columns])
            beliefs.put(rows, self._each(data, target, rows[firsts], progress), kinds)
        return beliefs

    def _possible(
        self, data: Dataset, target: Variable, progress: Progress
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
        left = np.flatnonzero(is_open)
        if len(left) and not self._exact.is_affordable(len(left), LONG):
            draws = SharedDraws(compiled, data, np.random.default_rng(self._seed))
            for start in range(0, len(left), RECORDS_AT_ONCE):
                some = left[start : start + RECORDS_AT_ONCE]
                part = portion(progress, start / len(left), (start + len(some)) / len(left))
                beliefs.put(some, self._drawn(draws, data, target, groups, some, part))
        rest = left[np.isnan(beliefs.pl[left, 0])]
        beliefs.put(rest, self._each(data, target, groups.firsts[rest], progress))
        return beliefs, groups.group_of

    def _drawn(
        self,
        draws: SharedDraws,
        data: Dataset,
        target: Variable,
        groups: Groups,
        some: Ints,
        progress: Progress,
    ) -> Beliefs:
        """Answer `some` groups from shared draws, or where those cost too much, one by one."""
        rows, used = groups.firsts[some], groups.used[some]
        beliefs = draws.beliefs(rows, used, target, portion(progress, 0, 0.5))
        left = np.flatnonzero(np.isnan(beliefs.pl[:, 0])).tolist()
        for done, at in enumerate(left, len(left)):
            part = portion(progress, done / len(left) / 2, (done + 1) / len(left) / 2)
            with suppress(LimitError):
                own = self._compiled, data, rows[at], used[at], target, self._seed, part
                beliefs.put_marginal(at, from_own_blanket(*own))
        return beliefs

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
