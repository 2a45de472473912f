"""Findings: independent pieces of evidence, as users state them."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from workbench.engine.arguments import check_fields
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import SetLike, split_set, states_of
from workbench.engine.beliefs.state_names import Name, is_missing, name_of, number_in
from workbench.engine.errors import ModelError, WorkbenchError, look_up
from workbench.engine.network.cells import is_gap, state_names
from workbench.engine.network.relation import Box, FocalSet, Relation
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.spelling import VariableNames
from workbench.engine.network.variable import Scope, Variable

Variables: TypeAlias = Mapping[str, Variable]
_variable_names = lru_cache(maxsize=4)(VariableNames)


@dataclass(frozen=True, slots=True)
class _Report:
    """What all findings share: who says so, and whether they are heard."""

    _: KW_ONLY
    source: str = ""
    enabled: bool = True


@dataclass(frozen=True, slots=True, init=False)
class Finding(_Report):
    """A variable lies in some states, with mass `reliability`; the rest is on the frame.

    Parameters
    ----------
    variable
        The variable's name.
    states
        The states that it may be in.
    reliability
        From 0 to 1.
    source
        A name for where it came from.
    enabled
        If false, it is kept but not applied.

    Raises
    ------
    ModelError
        If there is no state, or the reliability is out of range.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> wb.infer(net, [wb.Finding("Rain", "yes", 0.7)])["Rain"].bel("yes")
    0.7
    """

    variable: str
    states: tuple[str, ...]
    reliability: float = 1.0

    def __init__(
        self,
        variable: str,
        states: Name | Iterable[Name],
        reliability: float = 1.0,
        *,
        source: str = "",
        enabled: bool = True,
    ) -> None:
        if not isinstance(variable, str):
            raise ModelError("finding", "its variable is given by name")
        _Report.__init__(self, source=source, enabled=enabled)
        listed = [states] if isinstance(states, str) or not isinstance(states, Iterable) else states
        object.__setattr__(self, "variable", variable)
        object.__setattr__(self, "states", tuple(map(name_of, listed)))
        object.__setattr__(self, "reliability", reliability)
        _check_reliability(self)
        if not self.states:
            raise ModelError(f"finding on {self.variable}", "it leaves no state possible")

    def __str__(self) -> str:
        return _with_reliability(f"{self.variable}={'|'.join(self.states)}", self.reliability)

    def relation(self, variables: Variables) -> Relation:
        """Return the finding as the engine takes it."""
        variable = look_up(self.variable, variables, where=f"finding {self}")
        box = Box((variable.mask(self.states),))
        scope = (variable,)
        return Relation.unchecked(str(self), scope, _discounted(scope, [(box, 1.0)], self))


@dataclass(frozen=True, slots=True)
class RuleFinding(_Report):
    """A statement in the rule language holds, with mass `reliability`.

    Parameters
    ----------
    rule
        The statement.
    reliability
        From 0 to 1. The rest is unknown.
    source
        A name for where it came from.
    enabled
        If false, it is kept but not applied.

    Raises
    ------
    ModelError
        If the reliability is out of range or, when it is used, the rule is mistaken.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> said = [wb.RuleFinding("if Rain then Grass == wet", 0.9), "Rain=yes"]
    >>> wb.infer(wb.Network([rain, grass]), said)["Grass"].bel("wet")
    0.9
    """

    rule: str
    reliability: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.rule, str):
            raise ModelError("finding", "its rule is given as text")
        _check_reliability(self)

    def __str__(self) -> str:
        return _with_reliability(self.rule, self.reliability)

    def relation(self, variables: Variables) -> Relation:
        """Return the finding as the engine takes it."""
        rule = Rule(self.rule)
        scope = rule.scope(variables)
        if not rule.members(scope).any():
            raise ModelError(f"finding {self}", "it holds for no states of its variables")
        return Relation(str(self), scope, _discounted(scope, [(rule, 1.0)], self))


@dataclass(frozen=True, slots=True)
class MassFinding(_Report):
    """Any mass function on one variable, discounted by `reliability`.

    Parameters
    ----------
    variable
        The variable's name.
    masses
        A mass function on its states.
    reliability
        From 0 to 1.
    source
        A name for where it came from.
    enabled
        If false, it is kept but not applied.

    Raises
    ------
    ModelError
        If the reliability is out of range or, when it is used, the states are not the variable's.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> forecast = wb.MassFunction(["yes", "no"], {"yes": 0.5, "no": 0.25, "*": 0.25})
    >>> wb.infer(net, [wb.MassFinding("Rain", forecast)])["Rain"].pl("yes")
    0.75
    """

    variable: str
    masses: MassFunction
    reliability: float = 1.0

    def __post_init__(self) -> None:
        if not (isinstance(self.variable, str) and isinstance(self.masses, MassFunction)):
            raise ModelError("finding", "give a variable's name and a MassFunction")
        _check_reliability(self)

    def __str__(self) -> str:
        return _with_reliability(f"mass function on {self.variable}", self.reliability)

    def relation(self, variables: Variables) -> Relation:
        """Return the finding as the engine takes it."""
        variable = look_up(self.variable, variables, where=f"finding {self}")
        focal: list[tuple[FocalSet, float]] = [
            (Box((variable.mask(states_of(mask, self.masses.frame)),)), mass)
            for mask, mass in self.masses.items()
        ]
        return Relation(str(self), (variable,), _discounted((variable,), focal, self))


AnyFinding: TypeAlias = Finding | RuleFinding | MassFinding
# What a mapping says of a variable: its states, or a mass for each of some sets.
_Said: TypeAlias = SetLike | MassFunction | Mapping[SetLike, float] | None
Findings: TypeAlias = str | AnyFinding | Iterable[str | AnyFinding] | Mapping[str, _Said] | None


def read_findings(findings: Findings, variables: Variables) -> tuple[AnyFinding, ...]:
    """Return findings, given in any form that `infer` takes, as objects."""
    if isinstance(findings, Mapping):
        pairs = (_from_pair(name, value, variables) for name, value in findings.items())
        return tuple(filter(None, pairs))
    if isinstance(findings, str) or not isinstance(findings, Iterable):
        return () if findings is None else (_read_finding(findings, variables),)
    return tuple(_read_finding(each, variables) for each in findings)


def _read_finding(given: object, variables: Variables) -> AnyFinding:
    if isinstance(given, str):
        return parse_finding(given, variables)
    if not isinstance(given, AnyFinding):
        what = 'a finding is a text such as "Rain=yes", or a Finding; or give {"Rain": "yes"}'
        raise ModelError(f"finding {reprlib.repr(given)}", what)
    if isinstance(given, Finding) and (variable := variables.get(given.variable)):
        states = _states_named(variable, given.states)
        return given if states == given.states else replace(given, states=states)
    return given


def in_force(findings: Iterable[AnyFinding]) -> tuple[AnyFinding, ...]:
    """Return the findings that are switched on."""
    return tuple(each for each in findings if each.enabled)


def evidence_from(findings: Findings, variables: Variables) -> tuple[Relation, ...]:
    """Return the findings that are switched on, as the engine takes them."""
    return tuple(each.relation(variables) for each in in_force(read_findings(findings, variables)))


def applies(finding: AnyFinding, variables: Variables) -> bool:
    """Whether the variables and states that a finding names are all there."""
    try:
        finding.relation(variables)
    except WorkbenchError:
        return False
    return True


def parse_finding(text: str, variables: Variables) -> AnyFinding:
    """Read `Grass=wet|damp`, `Grass!=dry` or a rule, each with an optional `@0.7`.

    Names may themselves hold `=` or `@`, so each reading is tried in turn.
    """
    refusals: list[WorkbenchError] = []
    for variable, excluded, rest in _splits(text, variables):
        try:
            return _on_variable(variable, rest, excluded=excluded)
        except ModelError as refusal:
            refusals.append(ModelError(f"finding {text}", refusal.what))
    if compared := _on_bins(text, variables):
        return compared
    plain = re.fullmatch(r"([^=!<>]*)!?=([^=<>]*)", text)
    try:
        finding = RuleFinding(*_split_reliability(text))
        finding.relation(variables)
    except ModelError:
        if plain and refusals:
            raise refusals[0] from None
        if plain:
            look_up(plain[1].strip(), variables, where=f"finding {text}")
        raise
    return finding


def _splits(text: str, variables: Variables) -> Iterator[tuple[Variable, bool, str]]:
    for sign in re.finditer("=", text):
        head, rest = text[: sign.start()], text[sign.end() :]
        for name in dict.fromkeys((head, head.strip())):
            if name in variables:
                yield variables[name], False, rest
        if head.endswith("!") and (name := head[:-1].strip()) in variables:
            yield variables[name], True, rest
    head, equals, rest = text.partition("=")
    name = head.removesuffix("!").strip()
    if equals and name not in variables and (found := _spelt(name, variables)):
        yield variables[found], head.endswith("!"), rest


def _spelt(name: str, variables: Variables) -> str | None:
    return name if name in variables else _variable_names(tuple(variables)).find(name)


def _from_pair(name: str, value: _Said, variables: Variables) -> AnyFinding | None:
    if isinstance(name, Variable):
        name = name.name
    variable = look_up(_spelt(str(name), variables) or name, variables, where="findings")
    if isinstance(value, MassFunction):
        return MassFinding(variable.name, value)
    if isinstance(value, Mapping):
        return MassFinding(variable.name, MassFunction(variable.states, value))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return Finding(variable.name, _states_named(variable, map(name_of, value)))
    text = name_of(value)
    if is_missing(value) or (is_gap(text.strip()) and not state_names(variable.states).find(text)):
        return None
    return _on_variable(variable, text, excluded=False)


def _on_variable(variable: Variable, text: str, *, excluded: bool) -> Finding:
    try:
        mask, reliability = _mask(variable, text, excluded=excluded), 1.0
    except ModelError:
        text, reliability = _split_reliability(text)
        mask = _mask(variable, text, excluded=excluded)
    states = states_of(variable.whole & ~mask if excluded else mask, variable.states)
    return Finding(variable.name, states, reliability)


def _mask(variable: Variable, text: str, *, excluded: bool) -> int:
    """Return the set that a text names, read as a cell is."""
    with suppress(ModelError):
        return variable.mask(text)
    known = state_names(variable.states)
    names = [text] if known.find(text.strip()) else split_set(text)
    for name in names if excluded else ():
        # To rule out one number is not to rule out its bin.
        if known.bins and (bins := known.in_bins(name.strip())):
            what = f"ruling out {name.strip()} may cut the bin {bins[0]!r}; name the bins instead"
            raise ModelError(variable.name, what)
    return variable.mask(_states_named(variable, map(str.strip, names)))


def _states_named(variable: Variable, names: Iterable[str]) -> tuple[str, ...]:
    """Return the states that some names stand for. A name that stands for none is kept."""
    known, states = state_names(variable.states), []
    for name in names:
        states += [state] if (state := known.find(name)) else known.in_bins(name) or [name]
    return tuple(states)


def _on_bins(text: str, variables: Variables) -> Finding | None:
    """Read `Age > 50` as the cell `>50` is read, if 50 is where a bin starts."""
    statement, reliability = _split_reliability(text)
    found = re.fullmatch(r"([^<>≥]+)(>=?|≥|<)(.+)", statement)
    if not found or (number := number_in(found[3])) is None:
        return None
    name = _spelt(found[1].strip(), variables)
    if name is None or not (bins := (known := state_names(variables[name].states)).bins):
        return None
    if number not in bins.cuts:
        raise ModelError(f"finding {text}", bins.cut_by(number, name))
    return Finding(name, known.in_bins(f"{found[2]}{number}"), reliability)


def _split_reliability(text: str) -> tuple[str, float]:
    ending = re.search(r"@\s*(-?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)\s*$", text)
    if not ending:
        return text, 1.0
    number = float(ending[1].replace(",", "."))
    return text[: ending.start()], number / 100 if ending[2] else number


def _with_reliability(text: str, reliability: float) -> str:
    return text if reliability == 1 else f"{text}@{reliability}"


def _check_reliability(finding: AnyFinding) -> None:
    check_fields(finding, "reliability")
    if not 0 <= finding.reliability <= 1:
        raise ModelError(f"finding {finding}", "its reliability must lie between 0 and 1")


def _discounted(
    scope: Scope, focal: list[tuple[FocalSet, float]], finding: AnyFinding
) -> tuple[tuple[FocalSet, float], ...]:
    kept = [(each, mass * finding.reliability) for each, mass in focal]
    if finding.reliability < 1:
        kept.append((Box.whole(scope), 1 - finding.reliability))
    return tuple([pair for pair in kept if pair[1]])
