"""A network's parts are checked once, when they are made."""

import numpy as np
import pytest

import workbench as wb
from workbench.engine.network.relation import Box, Tuples

A, B = wb.Variable("A", ("x", "y", "z")), wb.Variable("B", ("x", "y"))
SETS = (1, 2)


def by_set(cases):
    return wb.Table(B, (A,), "by_set", (cases,), SETS, np.full((len(cases), 2), 0.5))


MISTAKES = {
    "needs a name": lambda: wb.Variable(" ", ("x",)),
    "'x' is listed twice": lambda: wb.Variable("A", ("x", "x")),
    "row A=y: the masses sum to 1.1": lambda: wb.Table.by_state(
        B, [A], SETS, [[1, 0], [0.6, 0.5], [0, 1]]
    ),
    "table of B: the mass -0.5 is negative": lambda: wb.Table.by_state(B, [], SETS, [[1.5, -0.5]]),
    "finite number": lambda: wb.Table.by_state(B, [], SETS, [[np.nan, 1]]),
    "row A=x: the masses sum to 0.5": lambda: wb.Table.from_rows(B, [A], {("x",): {"x": 0.5}}),
    "3 rows of 2 masses": lambda: wb.Table.by_state(B, [A], SETS, [[1, 0]]),
    "sets is empty or listed twice": lambda: wb.Table.by_state(B, [], (1, 1), [[1, 0]]),
    "twice among it and its parents": lambda: wb.Table.vacuous(B, [B]),
    r"needs rows for A=\*": lambda: by_set((1, 2)),
    "needs rows for A=y": lambda: by_set((3, 6, 7)),
    "more than the limit": lambda: wb.Table.vacuous(
        A, [wb.Variable(f"P{at}", ("x", "y")) for at in range(40)]
    ),
    "focal set 1: it allows no": lambda: wb.Relation("R", (A,), ((Tuples(()), 1),)),
    "none twice": lambda: wb.Relation("R", (A, A), ((Box((1, 1)), 1),)),
    "R: the mass -1 is negative": lambda: wb.Relation("R", (A,), ((Box((1,)), 2), (Box((2,)), -1))),
    "another variable has this name": lambda: wb.Network([A, A]),
    "no variable 'A'": lambda: wb.Network([B], [wb.Table.vacuous(B, [A])]),
    "not the network's": lambda: wb.Network([wb.Variable("A", ("x",))], [wb.Table.vacuous(A)]),
    "A → B → A: these arcs make a cycle": lambda: wb.Network(
        [A, B], [wb.Table.vacuous(B, [A]), wb.Table.vacuous(A, [B])]
    ),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_says_where_and_what(words):
    with pytest.raises(wb.WorkbenchError, match=words):
        MISTAKES[words]()


def test_a_row_that_is_left_out_is_vacuous():
    table = wb.Table.from_rows(B, [A], {("y",): {"x": 1}})
    assert [table.row(at).pl("y") for at in range(3)] == [1, 0, 1]


def test_a_table_does_not_change_with_the_array_that_made_it():
    masses = np.array([[0.25, 0.75]])
    table = wb.Table.by_state(B, [], SETS, masses)
    masses[0] = 0.5
    assert table == wb.Table.by_state(B, [], SETS[::-1], [[0.75, 0.25]])
