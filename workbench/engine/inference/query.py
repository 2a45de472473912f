"""A question to a network, and what a method finds of its answer."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from workbench.engine import limits
from workbench.engine.network.evidence import Focal, focal_of
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.results import Method, Preview

if TYPE_CHECKING:
    from workbench.engine.exact.method import Reader
    from workbench.engine.inference.plan import Plan
    from workbench.engine.sampling.marginals import Run

Asked: TypeAlias = Literal["auto", "exact", "sampled"]


class ParsedFinding(NamedTuple):
    """A finding. If it is on one variable, `local` has that variable's name and its masses."""

    relation: Relation
    local: tuple[str, Focal] | None

    @classmethod
    def of(cls, relation: Relation) -> ParsedFinding:
        """Sort a finding by whether it can be entered without a new plan."""
        on_one = len(relation.scope) == 1
        return cls(relation, (relation.scope[0].name, focal_of(relation)) if on_one else None)


@dataclass(slots=True)
class Query:
    """Findings, and the marginals wanted: None for every variable's.

    Sampling may spend `effort`, which is counted and not timed, so that a busy machine gives
    the same result. A `run` that gave way to an exact method is kept, to go on if that fails.
    """

    parsed: Sequence[ParsedFinding]
    targets: tuple[Scope, ...] | None
    method: Asked
    seed: int
    progress: Progress
    preview: Preview | None = None
    effort: float = field(default_factory=lambda: limits.SAMPLING_SECONDS * 1e9)
    run: Run | None = None

    @property
    def evidence(self) -> list[Relation]:
        """The findings, as relations."""
        return [each.relation for each in self.parsed]

    @property
    def is_joint(self) -> bool:
        """Whether a marginal of several variables together is wanted."""
        return self.targets is not None and any(len(scope) > 1 for scope in self.targets)


class Found(NamedTuple):
    """The marginals of `names`, some or all of those wanted. `how` names the algorithm.

    A fault tree's methods need no `plan`. `effort` is what was spent on sampling.
    """

    names: Collection[str]
    read: Reader
    log_plausibility: float
    how: str
    plan: Plan | None = None
    method: Method = "exact"
    log_plausibility_error: float = 0.0
    effort: float = 0.0
