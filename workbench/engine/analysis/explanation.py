"""Why a belief and the conflict are what they are: weaken one source at a time, and look again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from workbench.engine.analysis.outcome import Outcome, change, outcome_of
from workbench.engine.analysis.question import Question
from workbench.engine.analysis.variants import Change, vary
from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.network.edits.answering import with_tables
from workbench.engine.network.edits.ignorance import add_ignorance, check_rate
from workbench.engine.network.findings import AnyFinding, Finding, Findings
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Box, Relation
from workbench.engine.network.table import Table
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, portion, silent

Kind: TypeAlias = Literal["finding", "table", "relation"]


@dataclass(frozen=True, slots=True)
class Influence:
    """The outcome with one source weakened. If there is none, `refusal` says why."""

    kind: Kind
    name: str
    outcome: Outcome | None
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Explanation(Displayable):
    """The outcome as it stands, and with each source weakened, the largest change first.

    `idle` counts the tables and relations that were not tried, as they cannot have a bearing.
    """

    network: Network
    statement: str
    findings: tuple[AnyFinding, ...]
    rate: float
    outcome: Outcome
    influences: tuple[Influence, ...]
    idle: int

    def extent(self, outcome: Outcome) -> tuple[float, float]:
        """Return what a bar shows of an outcome: Bel and Pl, or with no statement the conflict."""
        if self.statement:
            return outcome.bel or 0.0, outcome.pl or 0.0
        return outcome.conflict, outcome.conflict


def explain(
    network: Network,
    statement: str | Finding | None = None,
    findings: Findings = None,
    *,
    rate: float = 1.0,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Explanation:
    """Show what a belief and the conflict rest on, by weakening each source in turn.

    The sources are the findings, the tables and the relations.

    Parameters
    ----------
    network
        The model.
    statement
        The belief, written like a finding: `Pump=failed|worn`, or a rule. Without one, only the
        conflict is explained.
    findings
        As in `infer`.
    rate
        How far each source is discounted. A rate of 1 withdraws it.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Explanation
        Its `influences` have `kind`, `name` and `outcome`, the largest change first.

    Raises
    ------
    ModelError
        If the statement or a finding is mistaken, or the rate is out of range.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> first = wb.explain(net, "Rain=yes", "Rain=yes@0.7").influences[0]
    >>> first.name, first.outcome.bel
    ('Rain=yes@0.7', 0.0)
    """
    check_rate(rate)
    question = Question.read(network, statement, findings, seed)
    outcome = outcome_of(question, portion(progress, 0, 0.1))
    sources, variant = list(_sources(question, rate)), partial(_discounted_sets, rate)
    changes = [
        Change(f"Weakening {kind} {name}", partial(weakened, question, at, rate), own, variant)
        for kind, name, at, own in sources
        for weakened in [_WEAKENED[kind]]
    ]
    outcomes = vary(question, outcome, changes, portion(progress, 0.1, 1))
    influences = [
        Influence(kind, name, None, after)
        if isinstance(after, str)
        else Influence(kind, name, after)
        for (kind, name, _, _), after in zip(sources, outcomes, strict=True)
    ]
    influences.sort(key=lambda each: _importance(outcome, each.outcome), reverse=True)
    active, asked = question.findings, str(question.asked or "")
    idle = len(active) + len(network.tables) + len(network.relations) - len(sources)
    return Explanation(network, asked, active, rate, outcome, tuple(influences), idle)


def _sources(
    question: Question, rate: float
) -> Iterator[tuple[Kind, str, int, Table | Relation | None]]:
    """Yield each source's place among its kind, and the valuation whose rows are discounted."""
    for at, finding in enumerate(question.findings):
        name = f"{finding} ({finding.source})" if finding.source else str(finding)
        yield "finding", name, at, question.evidence[at]
    for at, table in enumerate(question.network.tables):
        name = table.variable.name
        # A gate is discounted as a whole, not row by row.
        yield "table", name, at, None if table.gate and rate < 1 else question.opened.table(name)
    for at, relation in enumerate(question.network.relations):
        yield "relation", relation.name, at, relation


def _discounted_sets(rate: float, members: Bools) -> tuple[Ints, Floats, Bools]:
    count = len(members)
    shares, sets = np.repeat([1 - rate, rate], count), np.vstack([members, np.ones_like(members)])
    return np.tile(np.arange(count), 2), shares, sets


def _weaker_finding(question: Question, at: int, rate: float) -> Question:
    findings = question.findings
    weaker = replace(findings[at], reliability=findings[at].reliability * (1 - rate))
    kept = (*findings[:at], *([weaker] if rate < 1 else []), *findings[at + 1 :])
    return replace(question, findings=kept)


def _weaker_table(question: Question, at: int, rate: float) -> Question:
    network, tables = question.network, question.network.tables
    if rate < 1:
        return replace(question, network=add_ignorance(network, rate, [tables[at].variable.name]))
    return replace(question, network=with_tables(network, tables[:at] + tables[at + 1 :]))


def _weaker_relation(question: Question, at: int, rate: float) -> Question:
    relations = list(question.network.relations)
    relation = relations.pop(at)
    if rate < 1:
        focal = [(each, mass * (1 - rate)) for each, mass in relation.focal]
        relations.append(replace(relation, focal=(*focal, (Box.whole(relation.scope), rate))))
    return replace(question, network=replace(question.network, relations=tuple(relations)))


_WEAKENED = {"finding": _weaker_finding, "table": _weaker_table, "relation": _weaker_relation}


def _importance(before: Outcome, after: Outcome | None) -> tuple[float, float]:
    """Return how far the belief moves beyond chance, and how far the weight of conflict does."""
    if after is None:
        return -1.0, -1.0
    pairs = ((before.bel, after.bel), (before.pl, after.pl))
    moves = (abs(change(old, new)) for old, new in pairs if old is not None and new is not None)
    moved = sum(each for each in moves if each >= after.margin(before, of_conflict=False))
    same = after.log_plausibility == before.log_plausibility
    relief = 0.0 if same else abs(after.log_plausibility - before.log_plausibility)
    # Further digits are rounding, and would only shuffle sources that tie.
    return float(f"{moved:.9g}"), round(relief, 13)
