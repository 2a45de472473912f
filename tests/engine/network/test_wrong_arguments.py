"""A mistaken argument gets an error that says where and what, never one of Python's own."""

import numpy as np
import pytest

import workbench as wb

A, B = wb.Variable("A", ("x", "y")), wb.Variable("B", ("x", "y"))
TABLE = wb.Table.vacuous(B, [A])
LINK = wb.Relation.from_rules("Link", (A, B), {"A == B": 0.5})
BY_STATE = wb.Network([A, B], [TABLE], [LINK], notes=[wb.Note("Draft", (0, 0))])
NET = wb.edits.set_kind(BY_STATE, "B", "by_set")

CALLS = [
    (wb.Network, {"name": "", "captions": {}, "groups": {}, "training": None, "scenarios": []}),
    (
        wb.Table,
        {"variable": B, "parents": [A], "kind": "by_state", "cases": [[1, 2]]}
        | {"sets": [3], "masses": [[1], [1]], "support": [4, 5]},
    ),
    (wb.Table.by_state, {"variable": B, "parents": [A], "sets": [3], "masses": np.ones((2, 1))}),
    (wb.Table.vacuous, {"variable": B, "parents": [A]}),
    (wb.Relation, {"name": "R", "scope": [A, B], "focal": LINK.focal, "signed": False}),
    (wb.Note, {"text": "", "position": (0, 0)}),
    (wb.Scenario, {"name": "S", "findings": [], "description": "", "step": None}),
    (TABLE.row, {"row": 0}),
    *((method, {"name": "A"}) for method in (NET.variable, NET.table, NET.parents, NET.caption)),
    (wb.edits.extract, {"network": NET, "variables": ["A"], "notes": [0]}),
    (wb.edits.set_cases, {"network": NET, "name": "B", "cases": [[1]]}),
    (wb.edits.move, {"network": NET, "variables": {"A": (0, 0)}, "notes": {0: (1, 1)}}),
]


@pytest.mark.parametrize(("call", "good"), CALLS, ids=[call.__name__ for call, _ in CALLS])
def test_each_argument_of_the_wrong_kind_is_refused(call, good):
    call(**good)
    for name in good:
        for wrong in (object(), [object()], [[object()]], {object(): object()}):
            with pytest.raises(wb.WorkbenchError):
                call(**good | {name: wrong})


@pytest.mark.parametrize("position", [-1, 2])
def test_a_position_that_is_not_there_is_refused(position):
    for call in (
        lambda: wb.edits.extract(NET, ["A"], [position]),
        lambda: wb.edits.move(NET, notes={position: (0, 0)}),
        lambda: wb.edits.set_note(NET, position, NET.notes[0]),
        lambda: wb.edits.remove_notes(NET, [position]),
        lambda: wb.edits.remove_focal_set(NET, "Link", position),
        lambda: TABLE.row(position),
    ):
        with pytest.raises(wb.ModelError, match=f"at position {position}"):
            call()


def test_a_misspelt_name_does_not_pass_for_a_root():
    with pytest.raises(wb.ModelError, match="did you mean 'B'"):
        NET.parents("b")


@pytest.mark.parametrize(
    ("network", "cases", "what"),
    [
        (NET, [[0, 1]], "a set of A is empty"),
        (NET, [[4]], "has states that it lacks"),
        (NET, [[1], [1]], "each of its 1 parent"),
        (BY_STATE, [[1]], "only a table by set"),
    ],
)
def test_cases_that_do_not_fit_are_refused(network, cases, what):
    with pytest.raises(wb.ModelError, match=what):
        wb.edits.set_cases(network, "B", cases)


def test_lists_and_generators_make_the_same_values_as_tuples():
    assert wb.Relation("Link", [A, B], list(LINK.focal)) in {LINK}
    assert wb.Table(B, [A], "by_state", [[1, 2]], [3], [[1], [1]]) in {TABLE}
    assert wb.Network(iter([A, B])) == wb.Network((A, B))
    with pytest.raises(wb.ModelError, match="Network, variables"):
        wb.Network(iter(["A"]))
