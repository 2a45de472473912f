"""Answers: the sets that variables' own tables draw, on which `by_answer` tables depend.

A variable has answers if it is a root, if its table is `by_answer`, or if all its parents have
only single states for answers. Under any other table, what it draws depends on which state of
an imprecise parent is the true one.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import ModelError
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import Scope

# For each variable that has answers, the masks of those that it can give.
Answers: TypeAlias = Mapping[str, tuple[int, ...]]


def answers_of(parents_first: Scope, tables: Mapping[str, Table]) -> Answers:
    """Return the answers of the variables that have them."""
    answers: dict[str, tuple[int, ...]] = {}
    for variable in parents_first:
        if (table := tables.get(variable.name)) is None:
            answers[variable.name] = (variable.whole,)
        elif draws_answers(table, answers):
            answers[variable.name] = table.drawn_sets
    return answers


def draws_answers(table: Table, answers: Answers) -> bool:
    """Whether a table's variable has answers, given those of its parents."""
    return table.kind == "by_answer" or all(
        parent.name in answers and are_states(answers[parent.name]) for parent in table.parents
    )


def are_states(masks: Sequence[int]) -> bool:
    """Whether each of some sets is a single state."""
    return max(map(int.bit_count, masks)) == 1


def check_answers(table: Table, answers: Answers) -> None:
    """Refuse a `by_answer` table that lacks rows for something that a parent can say."""
    where = f"table of {table.variable.name}"
    for parent, cases in zip(table.parents, table.cases, strict=True):
        if parent.name not in answers:
            raise ModelError(
                where,
                f"it is by answer, but {parent.name} gives no answer of its own, as its parents "
                f"can be unknown; make the table of {parent.name} by answer too",
            )
        if missing := set(answers[parent.name]).difference(cases):
            given = f"{parent.name}={parent.text(min(missing))}"
            raise ModelError(where, f"it needs rows for {given}, an answer that can be given")


def case_weights(table: Table, axis: int, wanted: Sequence[int]) -> Floats:
    """Return, for each `wanted` set of one parent, its shares of that parent's listed cases.

    A listed set has its own row. Otherwise a `by_set` table uses the smallest case that holds
    it, and any other the mean of the rows of its states. A state with no row of its own has the
    mean of the answers that hold it, or else of all.
    """
    cases, size = table.cases[axis], table.parents[axis].size
    places = {case: at for at, case in enumerate(cases)}
    weights = np.zeros((len(wanted), len(cases)))
    holding = membership(cases, size).T
    for at, (mask, members) in enumerate(zip(wanted, membership(wanted, size), strict=True)):
        if mask in places:
            weights[at, places[mask]] = 1
        elif table.kind == "by_set":
            holders = (case for case in cases if case & mask == mask)
            weights[at, places[min(holders, key=int.bit_count)]] = 1
        else:
            for state in np.flatnonzero(members).tolist():
                if (own := places.get(1 << state)) is not None:
                    weights[at, own] += 1
                else:
                    holders = holding[state] | ~holding[state].any()
                    weights[at] += holders / holders.sum()
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def rows_for(table: Table, cases: Sequence[Sequence[int]]) -> Floats:
    """Return a table's masses with a row for each combination of other cases of its parents."""
    weights = {
        axis: case_weights(table, axis, wanted)
        for axis, wanted in enumerate(cases)
        if tuple(wanted) != table.cases[axis]
    }
    return mixed_rows(table, weights)


def rows_by_state(table: Table) -> Floats:
    """Return a table's masses with a row for each combination of its parents' states."""
    if table.kind == "by_state":
        return table.masses
    return rows_for(table, [parent.singletons for parent in table.parents])


def mixed_rows(table: Table, weights: Mapping[int, Floats]) -> Floats:
    """Return a table's masses, with the cases of some parents mixed by rows of `weights`."""
    width = len(table.sets)
    grid = table.masses.reshape(*map(len, table.cases), width)
    for axis, shares in sorted(weights.items(), key=lambda pair: len(pair[1]) / pair[1].shape[1]):
        rows = grid.size // width // grid.shape[axis] * len(shares)
        check_table_size(table.variable.name, rows, width)
        grid = np.moveaxis(np.tensordot(shares, grid, (1, axis)), 0, axis)
    return grid.reshape(-1, width)
