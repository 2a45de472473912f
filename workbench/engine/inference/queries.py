"""Questions to a network or to data, asked in the same way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypedDict, Unpack, get_args

from workbench.engine import limits
from workbench.engine.beliefs.sets import masks_from, states_of
from workbench.engine.errors import ModelError, look_up
from workbench.engine.inference.query import Asked, Found, ParsedFinding, Query
from workbench.engine.network.findings import Findings, evidence_from
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.rules.rule import Rule, quote
from workbench.engine.network.variable import Scope, Variable, configuration_count, scope_name
from workbench.engine.progress import Progress, silent
from workbench.engine.records.counting import infer_from_data
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal, Method, Preview, Result

# The scopes whose marginals are wanted, or None for every variable's.
Targets: TypeAlias = tuple[Scope, ...] | None
METHODS = dict.fromkeys(get_args(Asked))
JOINT_CONFIGURATIONS = 1 << 14
# A statement on more configurations than this is answered through a yes-or-no variable.
_LISTED_STATEMENT = 256


class Settings(TypedDict, total=False):
    """How to answer a question to a network.

    By default the result is exact where that is affordable within `memory` bytes, and
    otherwise sampled. Without a `seed`, sampling gives the same result every time. While
    sampling goes on, `preview` is called with the result so far.
    """

    method: Asked
    seed: int | None
    memory: int
    progress: Progress
    preview: Preview | None


@dataclass(frozen=True, slots=True)
class Answer:
    """The belief and plausibility of a statement."""

    bel: float
    pl: float
    standard_error: float
    method: Method


def infer(
    source: Network | Dataset,
    findings: Findings = None,
    *,
    query: str | Iterable[str] | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Return the marginals of the `query` variables, or of all, given the findings.

    A network's plan is kept, so the next call pays only for propagation.

    Parameters
    ----------
    source
        A network, or records.
    findings
        A text such as `"Grass=wet|damp@0.7"`, a list of texts and of `Finding`, `RuleFinding` and
        `MassFinding` objects, or a mapping from variables to sets or mass functions.
    query
        The variables to answer for; by default all.
    settings
        `method` is "auto", "exact" or "sampled". `seed` fixes the draws. `memory` is the budget in
        bytes. `progress` is called with the fraction done and a few words, and `preview` with the
        result so far while sampling goes on.

    Returns
    -------
    Result
        Each variable's marginal under its name, and `conflict`, `log_plausibility`, `method` and
        `standard_error`. A marginal is a `MassFunction` that also has `method`, `bel_error(states)`
        and `pl_error(states)`.

    Raises
    ------
    ModelError
        If a finding or the query is mistaken.
    TotalConflictError
        If the findings are impossible.
    LimitError
        If the answer can be neither computed nor sampled.

    References
    ----------
    Shenoy and Shafer, "Axioms for probability and belief-function propagation", 1990.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> table = wb.Table.from_rows(grass, [rain], {("yes",): {"wet": 0.75, "*": 0.25}})
    >>> marginal = wb.infer(wb.Network([rain, grass], [table]), "Grass=dry")["Rain"]
    >>> marginal.bel("no"), marginal.pl("no")
    (0.75, 1.0)
    """
    return _answer(source, findings, _targets(source, query), **settings)


def joint_marginal(
    source: Network | Dataset,
    names: Iterable[str],
    findings: Findings = None,
    **settings: Unpack[Settings],
) -> Marginal:
    """Return the marginal of several variables together, on states such as `(yes, wet)`.

    Parameters
    ----------
    source
        A network, or records.
    names
        The variables, in the order of the states' parts.
    findings
        As in `infer`.
    settings
        As in `infer`.

    Raises
    ------
    LimitError
        Past 16,384 configurations.
    WorkbenchError
        Otherwise as `infer` does.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> both = wb.joint_marginal(wb.Network([rain, grass]), ["Rain", "Grass"], "Rain=yes")
    >>> both.pl("(yes, wet)"), both.pl("(no, wet)")
    (1.0, 0.0)
    """
    scope = _scope(source, names)
    if not scope:
        raise ModelError("joint query", "it needs at least one variable")
    name = scope_name(scope)
    limits.check_limit(configuration_count(scope), JOINT_CONFIGURATIONS, "states", where=name)
    return _answer(source, findings, (scope,), **settings)[name]


def ask(
    source: Network | Dataset,
    statement: str,
    findings: Findings = None,
    **settings: Unpack[Settings],
) -> Answer:
    """Return Bel and Pl of a statement in the rule language.

    Parameters
    ----------
    source
        A network, or records.
    statement
        A rule, such as `Rain == yes or Grass == dry`.
    findings
        As in `infer`.
    settings
        As in `infer`.

    Returns
    -------
    Answer
        Its `bel`, `pl`, `standard_error` and `method`.

    Raises
    ------
    WorkbenchError
        As `infer` does.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> answer = wb.ask(net, "Rain == yes", "Rain=yes@0.7")
    >>> answer.bel, answer.pl
    (0.7, 1.0)
    """
    rule = Rule(statement)
    scope = rule.scope(source.by_name)
    members = rule.members(scope)
    definitions: tuple[Relation, ...] = ()
    if len(scope) == 1 or members.size <= _LISTED_STATEMENT:
        (holds,) = masks_from(members.reshape(1, -1))
    else:
        definitions, holds = (_definition(rule, scope, source),), 1
        scope = definitions[0].scope[-1:]
    result = _answer(source, findings, (scope,), definitions, **settings)
    marginal = result[scope_name(scope)]
    states = states_of(holds, marginal.frame)
    error = max(marginal.bel_error(states), marginal.pl_error(states))
    return Answer(marginal.bel(states), marginal.pl(states), error, marginal.method)


def describe_plan(
    network: Network,
    findings: Findings = None,
    *,
    query: str | Iterable[str] | None = None,
    **settings: Unpack[Settings],
) -> str:
    """Return text that says how `infer` answers a query, and what each method would cost.

    Parameters
    ----------
    network
        The model.
    findings
        As in `infer`.
    query
        As in `infer`.
    settings
        As in `infer`.

    Raises
    ------
    WorkbenchError
        As `infer` does.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.describe_plan(wb.random_network(3, seed=1)).splitlines()[0]
    'Plan: focal lists, on 3 tables and 0 relations over 3 variables'
    """
    from workbench.engine.inference.description import describe
    from workbench.engine.inference.reasoner import reasoner_for

    _, found = _on_network(network, findings, _targets(network, query), (), **settings)
    planner = reasoner_for(network, settings.get("memory", limits.MEMORY_BYTES)).planner
    return describe(planner, found)


def _targets(source: Network | Dataset, query: str | Iterable[str] | None) -> Targets:
    return None if query is None else tuple((each,) for each in _scope(source, query))


def _scope(source: Network | Dataset, names: str | Iterable[str]) -> Scope:
    names = [names] if isinstance(names, str) else dict.fromkeys(names)
    return tuple(look_up(name, source.by_name, where="query") for name in names)


def _definition(rule: Rule, scope: Scope, source: Network | Dataset) -> Relation:
    """Return the relation that makes a new variable say whether the rule holds."""
    holds = Variable("?" * max(map(len, source.by_name)) + "?", ("true", "false"))
    same = Rule(f"({rule.text}) == {quote(holds.name)}")
    return Relation(rule.text, (*scope, holds), ((same, 1.0),))


def _answer(
    source: Network | Dataset,
    findings: Findings,
    targets: Targets,
    definitions: Sequence[Relation] = (),
    **settings: Unpack[Settings],
) -> Result:
    if isinstance(source, Network):
        return _on_network(source, findings, targets, definitions, **settings)[0]
    evidence = (*evidence_from(findings, source.by_name), *definitions)
    scopes = [(each,) for each in source.variables] if targets is None else targets
    return infer_from_data(source, evidence, scopes, settings.get("progress", silent))


def _on_network(
    network: Network,
    findings: Findings,
    targets: Targets,
    definitions: Sequence[Relation],
    *,
    method: Asked = "auto",
    seed: int | None = None,
    memory: int = limits.MEMORY_BYTES,
    progress: Progress = silent,
    preview: Preview | None = None,
) -> tuple[Result, list[Found]]:
    # Plain data need no compiled kernels, which take a while to import.
    import workbench.engine.inference.reasoner as on_networks

    look_up(method, METHODS, where="query", kind="method")
    reasoner = on_networks.reasoner_for(network, memory)
    parsed = [*reasoner.parse_findings(findings), *map(ParsedFinding.of, definitions)]
    preview = None if method == "exact" else preview
    return reasoner.answer(Query(parsed, targets, method, seed or 0, progress, preview))
