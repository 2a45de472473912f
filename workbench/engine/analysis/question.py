"""A statement under findings, and the part of a network that bears on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from workbench.engine.arrays import Bools
from workbench.engine.errors import ModelError
from workbench.engine.graphs import reached_from
from workbench.engine.network.chains import chains_of, with_chains
from workbench.engine.network.findings import (
    AnyFinding,
    Finding,
    Findings,
    in_force,
    parse_finding,
    read_findings,
)
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope


@dataclass(frozen=True, eq=False)
class Question:
    """How far `asked` is believed under `findings`. Without it, only the conflict is wanted."""

    network: Network
    asked: AnyFinding | None
    findings: tuple[AnyFinding, ...]
    seed: int = 0

    @classmethod
    def read(
        cls, network: Network, statement: str | Finding | None, findings: Findings, seed: int | None
    ) -> Self:
        """Read what a user asked, and keep only the part of `network` that bears on it."""
        active, asked = active_findings(network, findings), _read_statement(statement, network)
        if asked is None and not active:
            raise ModelError("analysis", "it needs a statement to explain, or some findings")
        reports = (each.relation(network.by_name) for each in (*active, asked) if each)
        part = bearing_on(network, {each.name for report in reports for each in report.scope})
        return cls(part, asked, active, seed or 0)

    @classmethod
    def about(
        cls, network: Network, statement: str | Finding, findings: Findings, seed: int | None
    ) -> Self:
        """Read a question that must have a statement."""
        if not statement:
            raise ModelError("analysis", "it needs a target, such as Variable=state")
        return cls.read(network, statement, findings, seed)

    @cached_property
    def evidence(self) -> list[Relation]:
        """The findings, as relations."""
        return [each.relation(self.network.by_name) for each in self.findings]

    @cached_property
    def statement(self) -> tuple[Scope, Bools]:
        """The statement's variables, and a flag for each configuration in which it holds."""
        first = self.network.variables[0]
        relation = (self.asked or Finding(first.name, first.states)).relation(self.network.by_name)
        return relation.scope, relation.focal[0][0].members(relation.scope).ravel()

    @cached_property
    def chains(self) -> dict[str, list[Table]]:
        """The chain of each gate that leaves something to chance, which has a table for each."""
        gates = {t.variable.name: t.gate for t in self.network.tables if t.gate}
        by_chance = [name for name, gate in gates.items() if gate.is_noisy or gate.ignorance]
        chains = chains_of(self.network, most_rows=0) if by_chance else {}
        return {name: chains[name] for name in by_chance}

    @cached_property
    def opened(self) -> Network:
        """The network with those chains in the place of their gates."""
        return with_chains(self.network, self.chains)


def active_findings(network: Network, findings: Findings) -> tuple[AnyFinding, ...]:
    """Return the findings that are switched on."""
    return in_force(read_findings(findings, network.by_name))


def bearing_on(network: Network, named: Collection[str]) -> Network:
    """Return the tables and relations that are linked to some variables.

    A table with nothing observed, asked or related at or below it is vacuous on its parents.
    """
    needed = {*named, *(each.name for relation in network.relations for each in relation.scope)}
    for variable in reversed(network.parents_first):
        if variable.name in needed:
            needed.update(parent.name for parent in network.parents(variable.name))
    tables = [table for table in network.tables if table.variable.name in needed]
    scopes = [each.scope for each in tables] + [each.scope for each in network.relations]
    linked = _linked(named, scopes)
    return Network(
        tuple(each for each in network.variables if each.name in linked),
        tuple(each for each in tables if each.variable.name in linked),
        tuple(each for each in network.relations if each.scope[0].name in linked),
        network.name,
    )


def _linked(named: Collection[str], scopes: Sequence[Scope]) -> set[str]:
    near = defaultdict[str, set[str]](set)
    for scope in scopes:
        for variable in scope:
            near[variable.name].update(each.name for each in scope)
    return reached_from(named, near.__getitem__)


def _read_statement(statement: str | Finding | None, network: Network) -> AnyFinding | None:
    if not statement:
        return None
    if isinstance(statement, str) and (variable := network.by_name.get(statement.strip())):
        example = Finding(variable.name, variable.states[:1])
        raise ModelError(statement, f"say which belief is meant, such as {example}")
    asked = parse_finding(statement, network.by_name) if isinstance(statement, str) else statement
    if asked.reliability != 1:
        raise ModelError(str(asked), "a statement to analyse takes no reliability")
    return asked
