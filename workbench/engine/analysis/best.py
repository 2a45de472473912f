"""The best explanations: the most plausible configurations of what has not been observed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.engine.analysis.max_product import MaxProduct
from workbench.engine.analysis.outcome import check_possible, outcome_with_total
from workbench.engine.analysis.question import Question, active_findings
from workbench.engine.analysis.ranking import Ranked, ranked
from workbench.engine.errors import ModelError
from workbench.engine.exact.batch.answers import over_answers
from workbench.engine.inference.queries import infer
from workbench.engine.network.answers import are_states
from workbench.engine.network.chains import chains_of, with_chains
from workbench.engine.network.evidence import focal_of
from workbench.engine.network.findings import AnyFinding, Findings
from workbench.engine.network.network import Network
from workbench.engine.network.random_sets import contour_of
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.twins import twinned_tables
from workbench.engine.progress import Progress, silent

MOST_EXPLANATIONS = 10_000
_MEANING = "variables", "tables", "relations"


@dataclass(frozen=True, slots=True)
class Configuration:
    """The `states` of the unobserved variables, and their plausibility under the findings.

    Many variables take that below the smallest float, but not its logarithm. `standard_error`
    comes from the findings' own plausibility, where that is sampled: it never sways the order.
    """

    states: dict[str, str]
    plausibility: float
    log_plausibility: float
    standard_error: float


@dataclass(frozen=True, eq=False, repr=False)
class BestExplanations(Ranked[Configuration]):
    """The configurations, most plausible first. `usual` is the best before any findings.

    With `of_answers`, they are the likeliest answers, such as `a|b`, and have their masses.
    """

    usual: Mapping[str, str]
    of_answers: bool


def best_explanations(
    network: Network,
    findings: Findings = None,
    count: int = 5,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
) -> BestExplanations:
    """Return the `count` most plausible configurations of the unobserved variables.

    In a Bayesian network the first is the most probable explanation. Tables by answer give the
    likeliest answers.

    Parameters
    ----------
    network
        The model.
    findings
        As in `infer`.
    count
        How many to list.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    BestExplanations
        A list, the best first. Each has `states` and `plausibility`.

    Raises
    ------
    ModelError
        If the count is outside 1 to 10,000.
    TotalConflictError
        If the findings are impossible.
    LimitError
        If loops tie too many variables together.

    References
    ----------
    Nilsson, "An efficient algorithm for finding the M most probable configurations in probabilistic
    expert systems", 1998.

    Examples
    --------
    >>> import workbench as wb
    >>> pump = wb.Variable("Pump", ("failed", "working"))
    >>> net = wb.Network((pump,), (wb.fillers.from_interval(pump, "failed", 0, 0.5),))
    >>> [(each.states, each.plausibility) for each in wb.best_explanations(net)]
    [({'Pump': 'working'}, 1.0), ({'Pump': 'failed'}, 0.5)]
    """
    if not 1 <= count <= MOST_EXPLANATIONS:
        what = f"their number must lie between 1 and {MOST_EXPLANATIONS:,}, not {count}"
        raise ModelError("explanations", what)
    if not network.variables:
        raise ModelError("explanations", "the network has no variables")
    active = active_findings(network, findings)
    evidence = [each.relation(network.by_name) for each in active]
    log_total, error = _log_total(network, active, seed, progress)
    search = _search_for(network, tuple(each for each in evidence if len(each.scope) > 1))
    entries = []
    for log_product, states in search.best([e for e in evidence if len(e.scope) == 1], count):
        share = math.exp(log_share := log_product - log_total)
        entries.append(Configuration(states, share, log_share, share * error))
    logs = [each.log_plausibility for each in entries]
    found = ranked(entries, [math.exp(each - logs[0]) for each in logs])
    return BestExplanations(network, active, *found, bool(error), search.usual, search.of_answers)


def _log_total(
    network: Network, findings: tuple[AnyFinding, ...], seed: int | None, progress: Progress
) -> tuple[float, float]:
    """Return the logarithm of the mass that the relations and findings leave, and its error."""
    if network.relations:
        question = Question(network, None, findings, seed or 0)
        total = outcome_with_total(question, network, progress, only_exact=False)
        if total.is_total_conflict:
            check_possible(question, progress)
        return total.log_plausibility, total.conflict_error / (
            math.exp(total.log_plausibility) or 1
        )
    if not findings:
        return 0.0, 0.0
    result = infer(network, findings, query=(), seed=seed, progress=progress)
    return result.log_plausibility, result.log_plausibility_error


class _Search:
    """The plausibility of a configuration is a product of a factor from each valuation."""

    def __init__(self, network: Network, rules: tuple[Relation, ...]) -> None:
        self.network, self.rules = network, rules
        plain = _without_gates(network)
        by_answer = not rules and any(each.kind == "by_answer" for each in network.tables)
        model = over_answers(plain) if by_answer else None
        self.of_answers = model is not None
        self._hidden = plain.by_name.keys() - network.by_name.keys()
        if model:
            variables, self._masks, (parents, factors) = model
            domains = [(*own, at) for at, own in enumerate(parents)]
        else:
            tables = list(twinned_tables(plain))
            variables = tuple(dict.fromkeys([*plain.variables, *(t.variable for t in tables)]))
            self._masks = [each.singletons for each in variables]
            number = {each.name: at for at, each in enumerate(variables)}
            valuations: list[Table | Relation] = [*tables, *network.relations, *rules]
            domains = [tuple([number[v.name] for v in each.scope]) for each in valuations]
            factors = [*map(contour_of, valuations)]
        self._variables = {
            each.name: (at, [*map(each.text, self._masks[at])] if model else each.states)
            for at, each in enumerate(variables)
        }
        with np.errstate(divide="ignore"):
            logs = [np.log(each.clip(0)) for each in factors]
        self._product = MaxProduct([*map(len, self._masks)], domains, logs)

    @cached_property
    def usual(self) -> dict[str, str]:
        return self.best((), 1)[0][1]

    def best(self, findings: Sequence[Relation], count: int) -> list[tuple[float, dict[str, str]]]:
        firsts = self._product.firsts
        weights = [0.0] * firsts[-1]
        allowed: dict[str, set[int]] = {}
        for finding in findings:
            (variable,), focal = finding.scope, focal_of(finding)
            at = self._variables[variable.name][0]
            for cell, own in enumerate(self._masks[at], firsts[at]):
                share = sum(mass for mask, mass in focal if mask & own)
                weights[cell] += math.log(share) if share > 0 else -math.inf
            options = variable.singletons if are_states(self._masks[at]) else self._masks[at]
            met = {own for own in options if sum(mass for mask, mass in focal if mask & own) > 0}
            allowed[variable.name] = allowed.get(variable.name, met) & met
        observed = {name for name, left in allowed.items() if [*map(int.bit_count, left)] == [1]}
        left_out = observed | self._hidden
        shown = [
            (n, at, states) for n, (at, states) in self._variables.items() if n not in left_out
        ]
        return [
            (log_product, {name: states[cells[at]] for name, at, states in shown})
            for log_product, cells in self._product.best(np.array(weights), count)
        ]


_latest: list[_Search] = []


def _search_for(network: Network, rules: tuple[Relation, ...]) -> _Search:
    """Return the search on a network. The latest is kept, as findings change more often."""
    for kept in _latest[:]:
        parts = (getattr(kept.network, part) is getattr(network, part) for part in _MEANING)
        if all(parts) and kept.rules == rules:
            return kept
    _latest[:] = [search := _Search(network, rules)]
    return search


def _without_gates(network: Network) -> Network:
    """Turn gates into plain tables, or into chains if they are wide and leave nothing to chance.

    The hidden states of a chain by chance would have to be summed, not chosen.
    """
    tables = [
        replace(table, support=None) if gate and (gate.is_noisy or gate.ignorance) else table
        for table in network.tables
        for gate in [table.gate]
    ]
    plain = replace(network, tables=tuple(tables))
    return with_chains(plain, chains_of(plain))
