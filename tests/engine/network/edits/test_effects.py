import pytest

from workbench.engine.network import edits, fillers
from workbench.engine.network.edits.effects import describe_effects
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable

RAIN, HOSE, WIND = (Variable(name, ("yes", "no")) for name in ("Rain", "Hose", "Wind"))
GRASS = Variable("Grass", ("wet", "damp", "dry"))
ROWS = {("yes",): {"wet": 0.7, "damp": 0.3}, ("no",): {"wet": 0.1, "damp": 0.2, "dry": 0.7}}
LAWN = Network(
    (RAIN, HOSE, WIND, GRASS),
    (Table.from_rows(GRASS, [RAIN], ROWS), fillers.from_interval(HOSE, "yes", 0.4, 0.4)),
)


@pytest.mark.parametrize(
    ("after", "words"),
    [
        (edits.remove_arc(LAWN, "Rain", "Grass"), "The rest, up to 0.7 in a row, is unknown"),
        (edits.remove_variables(LAWN, ["Rain"]), "Without Rain, Grass keeps the least"),
        (edits.remove_state(LAWN, "Grass", "damp"), "Grass on damp, up to 0.3 in a row"),
        (edits.add_arc(LAWN, "Wind", "Grass"), "each case of Wind. Where the case is unknown"),
    ],
)
def test_an_edit_that_adds_ignorance_says_so_and_its_undoing_does_not(after, words):
    assert words in describe_effects(LAWN, after)
    assert describe_effects(after, LAWN) == ""


@pytest.mark.parametrize(
    "after",
    [
        edits.add_arc(LAWN, "Hose", "Grass"),
        edits.add_state(LAWN, "Grass", "icy"),
        edits.rename_state(LAWN, "Grass", "wet", "soaked"),
        edits.rename_variable(LAWN, "Rain", "Shower"),
        edits.set_states(LAWN, "Rain", ["no", "yes"]),
        edits.add_ignorance(LAWN, 0.1),
    ],
)
def test_other_edits_pass_without_a_word(after):
    assert describe_effects(LAWN, after) == describe_effects(after, LAWN) == ""


def test_many_tables_are_counted():
    children = [Variable(f"C{at}", ("yes", "no")) for at in range(5)]
    fan = Network((RAIN, *children), [fillers.or_gate(each, [RAIN]) for each in children])
    words = describe_effects(fan, edits.remove_variables(fan, ["Rain"]))
    assert words.count("Without Rain") == 2 and "3 more tables" in words
