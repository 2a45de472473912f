"""The outcome of a question with one table, relation or finding changed, for many at once."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.analysis.common_draws import (
    Batch,
    CommonDraws,
    Variant,
    check_seen,
    either,
    totals,
)
from workbench.engine.analysis.outcome import TOTAL_CONFLICT, Outcome, outcome_of
from workbench.engine.analysis.question import Question
from workbench.engine.analysis.ranking import error_of
from workbench.engine.analysis.responses import input_totals
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import masks_from
from workbench.engine.errors import LimitError, ModelError
from workbench.engine.exact.fault_tree.circuit import is_fault_tree
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress, portion

# Up to this many changes × variables, each change is tried exactly before any is sampled.
_FEW_REPEATS = 2_500
# If fewer of the common draws survive a change, it gets an inference of its own.
_FEWEST_SURVIVORS = 100


class Change(NamedTuple):
    """One changed question, made by `ask`.

    If it differs only by a `variant` of one `source`, in the opened network or among the
    evidence, it can be answered together with the others.
    """

    title: str
    ask: Callable[[], Question]
    source: Table | Relation | None
    variant: Variant


def vary(
    question: Question, before: Outcome, changes: Sequence[Change], progress: Progress
) -> list[Outcome | str]:
    """Return each change's outcome, or why there is none. `before` is the question's own."""
    found: dict[int, Outcome | str] = {}

    def left() -> dict[int, Change]:
        return {at: each for at, each in enumerate(changes) if at not in found}

    def one_by_one(some: dict[int, Change], *, only_exact: bool) -> None:
        for at, each in some.items():
            step = portion(progress, len(found) / len(changes), (len(found) + 1) / len(changes))
            step(0.0, each.title)
            try:
                found[at] = outcome_of(each.ask(), step, only_exact=only_exact)
            except (LimitError, ModelError) as refusal:
                if not only_exact:
                    found[at] = str(refusal)

    network, can_share = question.network, not before.is_total_conflict
    if can_share and changes:
        found |= _of_inputs(question, before, left(), progress)
    if not before.sampled:
        tries_all = _are_few(question, left()) or is_fault_tree(network)
        # A weaker finding, unlike a weaker table, seldom makes a network harder.
        easy = {at: c for at, c in left().items() if tries_all or isinstance(c.source, Relation)}
        one_by_one(easy, only_exact=True)
    # Draws cannot be shared among other kinds of table, whose rows change with a parent's sets.
    if can_share and left() and all(table.kind == "by_state" for table in network.tables):
        with suppress(LimitError):
            found |= _from_draws(question, before, left(), progress)
    one_by_one(left(), only_exact=False)
    return [found[at] for at in range(len(changes))]


def _are_few(question: Question, changes: dict[int, Change]) -> bool:
    return len(changes) * len(question.network.variables) <= _FEW_REPEATS


def _of_inputs(
    question: Question, before: Outcome, changes: dict[int, Change], progress: Progress
) -> dict[int, Outcome]:
    """A fault tree's totals are linear in each input's masses."""
    found: dict[int, Outcome] = {}
    by_name = inputs[1] if (inputs := input_totals(question, progress)) else {}
    for at, (_, _, table, variant) in changes.items():
        if isinstance(table, Table) and table.variable.name in by_name:
            origins, shares, members = variant(RandomSets.of(table).members)
            by_set = by_name[table.variable.name][masks_from(members)]
            bel, pl, total = ((table.masses[0, origins] * shares) @ by_set).tolist()
            found[at] = TOTAL_CONFLICT
            if total:
                log_share = min(before.log_plausibility + math.log(total), 0.0)
                found[at] = Outcome(None, None, log_share if question.findings else 0.0)
                if question.asked:
                    found[at] = replace(found[at], bel=bel / total, pl=pl / total)
    return found


def _from_draws(
    question: Question, before: Outcome, changes: dict[int, Change], progress: Progress
) -> dict[int, Outcome]:
    scope, holds = question.statement
    parts = np.array([holds, ~holds])
    draws = CommonDraws(question.opened, question.evidence, scope, parts, prior=True)
    leaf_of = {id(each): at for at, each in enumerate(draws.valuations)}
    leaves = {at: leaf_of[id(c.source)] for at, c in changes.items() if id(c.source) in leaf_of}
    if not leaves:
        return {}
    first_finding = len(draws.leaves) - len(question.evidence)

    def tally(batch: Batch) -> Floats:
        alive = [either(batch.rests[at] & batch.varied[at], (0, 1)) for at in leaves.values()]
        counts = totals(np.array([batch.targets[0][0], *alive]))
        counts[[False, *(at >= first_finding for at in leaves.values())], 3] = counts[0, 3]
        return counts

    variants = {leaf: changes[at].variant for at, leaf in leaves.items()}
    counts = draws.count(tally, question.seed, progress, variants)
    # In a large network, wide errors are better than sampling for minutes.
    if question.asked and _are_few(question, changes):
        check_seen(counts[0, 0])
    return {
        at: _moved(before, counts[:, 0], counts[:, place], draws.unseen)
        for place, at in enumerate(leaves, 1)
        if counts[0, place, 2] >= _FEWEST_SURVIVORS
    }


def _moved(before: Outcome, old: Floats, new: Floats, unseen: float) -> Outcome:
    """Add to `before` the difference between two counts of the same draws, whose noise cancels."""
    moves = new[:, :2] / new[:, 2:3] - old[:, :2] / old[:, 2:3]
    factors = new[:, 2] / new[:, 3] / (old[:, 2] / old[:, 3])
    share = math.exp(before.log_plausibility)
    paired = (
        float(error_of(moves, unseen).max()),
        share * float(error_of(factors, unseen)),
        float(error_of(moves[:, 1] - moves[:, 0], unseen)),
    )
    after = replace(
        before,
        log_plausibility=min(before.log_plausibility + math.log(factors[0]), 0.0),
        conflict_error=math.hypot(before.conflict_error * factors[0], paired[1]),
        sampled=True,
        paired_errors=paired,
    )
    if before.bel is None or before.pl is None:
        return after
    bel, pl = (moves[0] + (before.bel, before.pl)).clip(0, 1).tolist()
    error = math.hypot(before.standard_error, paired[0])
    return replace(after, bel=min(bel, pl), pl=pl, standard_error=error)
