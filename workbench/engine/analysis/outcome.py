"""The answer to one question. Its plan is not kept, as each changed network is asked only once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from workbench.engine import limits
from workbench.engine.analysis.question import Question
from workbench.engine.beliefs.mass import SUM_TOLERANCE
from workbench.engine.beliefs.sets import masks_from, states_of
from workbench.engine.errors import TotalConflictError
from workbench.engine.inference.exact_methods import fault_tree, propagation
from workbench.engine.inference.methods import solve
from workbench.engine.inference.plan import GLANCE
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.queries import JOINT_CONFIGURATIONS, infer
from workbench.engine.inference.query import ParsedFinding, Query
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import scope_name
from workbench.engine.progress import Progress

# A change must exceed this many standard errors: of a hundred, five would exceed two by chance.
_ERRORS_APART = 3
# Counted nanoseconds. Past this, sampling would mostly refine states that were not asked about.
_SAMPLING_EFFORT = 3e9


@dataclass(frozen=True, slots=True)
class Outcome:
    """The belief in a statement and the conflict.

    Bel and Pl are None if no statement was asked about, or if the conflict is total.
    `standard_error` is theirs and `conflict_error` the conflict's: both are 0 when exact.
    An outcome that shares its draws with the unchanged network has `paired_errors`: the standard
    errors of its differences from that one, in Bel or Pl, in the conflict, and in Pl − Bel.
    """

    bel: float | None
    pl: float | None
    log_plausibility: float
    standard_error: float = 0.0
    conflict_error: float = 0.0
    sampled: bool = False
    is_pseudo: bool = False
    paired_errors: tuple[float, float, float] | None = None

    @property
    def conflict(self) -> float:
        """The share of the mass that the findings rule out."""
        return 0.0 - math.expm1(self.log_plausibility)

    @property
    def is_total_conflict(self) -> bool:
        """Whether the findings are impossible. `conflict` can round to 1 when they are not."""
        return self.log_plausibility == -math.inf

    def margin(self, before: Self, *, of_conflict: bool) -> float:
        """Return the largest difference from `before` that sampling error can explain."""
        if self.paired_errors:
            return _ERRORS_APART * self.paired_errors[of_conflict]
        if of_conflict:
            return _ERRORS_APART * math.hypot(self.conflict_error, before.conflict_error)
        return _ERRORS_APART * math.hypot(self.standard_error, before.standard_error)


TOTAL_CONFLICT = Outcome(None, None, -math.inf)


def change(old: float, new: float) -> float:
    """Return `new - old`, or 0 if that is within rounding error.

    A table's rows may miss 1 by `SUM_TOLERANCE`. That error is relative to a value's distance
    from the nearer of 0 and 1, so a change in a tiny belief still counts.
    """
    size = max(abs(old), abs(new))
    noise = SUM_TOLERANCE * min(size, max(abs(1 - old), abs(1 - new))) + 1e-14 * size
    return 0.0 if abs(new - old) <= noise else new - old


def outcome_of(question: Question, progress: Progress, *, only_exact: bool = False) -> Outcome:
    """Answer a question. With `only_exact`, raise `LimitError` unless that is exact and quick."""
    return _outcome(question, question.network, question.evidence, progress, only_exact)


def belief_in(question: Question, progress: Progress) -> tuple[Outcome, float, float]:
    """Answer a question about a statement, with its Bel and Pl. Total conflict is an error."""
    outcome = outcome_of(question, progress)
    if outcome.is_total_conflict:
        check_possible(question, progress)
    return outcome, float(outcome.bel or 0), float(outcome.pl or 0)


def check_possible(question: Question, progress: Progress) -> None:
    """Raise the error that names the findings at odds, if there are any."""
    first = question.statement[0][0].name
    infer(question.network, question.findings, query=first, progress=progress)


def outcome_with_total(
    question: Question, network: Network, progress: Progress, *, only_exact: bool = True
) -> Outcome:
    """Answer on a changed network, with its relations counted among the findings.

    The plausibility is then the total mass before normalising, which is linear in each row.
    """
    evidence = [*network.relations, *question.evidence]
    return _outcome(question, replace(network, relations=()), evidence, progress, only_exact)


def _outcome(
    question: Question,
    network: Network,
    evidence: Sequence[Relation],
    progress: Progress,
    only_exact: bool,
) -> Outcome:
    scope, holds = question.statement
    limits.check_limit(len(holds), JOINT_CONFIGURATIONS, "states", where=scope_name(scope))
    planner, parsed = Planner(network, limits.MEMORY_BYTES), [*map(ParsedFinding.of, evidence)]
    query = Query(parsed, (scope,), "auto", question.seed, progress, effort=_SAMPLING_EFFORT)
    try:
        if only_exact:
            found = fault_tree(planner, query) or propagation(planner, query, GLANCE)
        else:
            found = solve(planner, query)
    except TotalConflictError:
        return TOTAL_CONFLICT
    own = next(each for each in found if scope_name(scope) in each.names)
    marginal, log_share = own.read(scope_name(scope)), own.log_plausibility
    conflict_error = math.exp(log_share) * own.log_plausibility_error
    sampled = own.method == "sampled"
    if not question.asked:
        return Outcome(None, None, log_share, 0.0, conflict_error, sampled)
    states = states_of(masks_from(holds.reshape(1, -1))[0], marginal.frame)
    bel, pl = marginal.bel(states), marginal.pl(states)
    error = max(marginal.bel_error(states), marginal.pl_error(states))
    return Outcome(bel, pl, log_share, error, conflict_error, sampled, marginal.is_pseudo)
