"""The rule language: statements about variables, parsed and never run as Python."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.engine.arrays import Bools
from workbench.engine.network.variable import Scope, Variable


@dataclass(frozen=True, slots=True)
class Rule:
    text: str

    def scope(self, variables: Mapping[str, Variable]) -> Scope:
        raise NotImplementedError

    def members(self, scope: Scope) -> Bools:
        raise NotImplementedError
