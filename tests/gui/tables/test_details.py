from tests.gui.driving import click, named
from workbench.engine.network import edits
from workbench.engine.network.findings import Finding
from workbench.engine.network.relation import Tuples
from workbench.engine.network.rules.rule import Rule
from workbench.gui.widgets.ticks import ask_to_tick


def test_a_variable_is_renamed_and_described(user, document):
    user.panel.show_variable("Rain")
    user.turn_to(1)
    user.panel.focus_editor()
    user.press("Ctrl+A")
    user.type("Hose\n")
    assert "another variable has this name" in user.banner()
    user.press("Ctrl+A")
    user.type("<b>Storm\t\tAt night")
    assert document.network.caption("<b>Storm").description == "At night"
    assert document.network.relations[0].focal[0][0].text.startswith('if "<b>Storm" == yes')
    assert len(document.history.done) == 2
    document.history.undo()
    document.history.undo()
    assert named(user.panel, "Name").text() == user.panel.title.text() == "Rain"


def test_states_are_renamed_added_moved_and_removed_with_their_numbers(user, document):
    document.set_findings("Observe", [Finding("Rain", "yes")])
    user.panel.show_variable("Rain")
    user.turn_to(1)
    user.click_cell(0, 0, named(user.panel, "States"))
    user.type("heavy\nnone\n")
    click(user.panel, "Add state")
    user.type("light\n")
    user.press("Alt+Up")
    assert document.network.variable("Rain").states == ("heavy", "light", "none")
    assert document.findings == (Finding("Rain", "heavy"),)
    user.press("Down", "Delete")
    user.turn_to(0)
    assert user.headings() == ["heavy", "light", "unknown"]
    assert user.cells() == [["0.3", "0", "0.7"]]


def test_parents_are_reordered_removed_and_added_but_a_cycle_is_refused(user, document):
    user.click_cell(1, 0)
    user.type("0.5\n")
    user.turn_to(1)
    click(user.panel, "Move parent down")
    assert document.network.table("Grass").row(2).mass("wet") == 0.5
    click(user.panel, "Remove parent")
    assert document.network.arcs[0] == ("Hose", "Grass") and len(document.network.arcs) == 3
    user.panel.show_variable("Hose")
    click(user.panel, "Add parent")
    dialog = user.dialog()
    user.press("Space", "Down", "Space", "Return")
    assert "Grass → Hose → Grass" in dialog.banner.label.text()
    user.press("Space", "Return")
    assert ("Rain", "Hose") in document.network.arcs


def test_a_mistake_in_a_rule_is_pointed_at_and_the_text_is_kept(user, document):
    user.panel.show_relation("Gardener")
    click(user.panel, "Add rule")
    dialog = user.dialog()
    user.type("Grass == wte\n")
    field = named(dialog, "Rule")
    assert [each.cursor.selectedText() for each in field.extraSelections()] == ["wte"]
    assert field.parent().verdict.text().startswith("Column 10: Grass has no state 'wte'")
    user.press("Backspace", "Backspace")
    user.type("et\t1/4\n")
    assert user.cells(user.panel.relation.list) == [
        ["0.6", "if Rain == yes then Hose == off"],
        ["0.25", "Grass == wet"],
        ["0.15", "unknown"],
    ]
    assert [each.name for each in document.network.relations[0].scope] == ["Rain", "Hose", "Grass"]


def test_tuples_are_ticked_and_masses_typed(user, document):
    user.panel.show_relation("Gardener")
    focal_sets = user.panel.relation.list
    click(user.panel, "Add tuples")
    dialog = user.dialog()
    for cell in ((0, 1), (1, 0)):
        user.click_cell(*cell, named(dialog, "Configurations"))
    click(dialog, "Add")
    user.come_back()
    assert document.network.relations[0].focal[1] == (Tuples(((0, 1), (1, 0))), 0.4)
    user.click_cell(0, 0, focal_sets)
    user.type("0.7\n")
    assert "would sum to 1.1" in user.banner()
    user.type("0.5\n")
    user.click_cell(0, 1, focal_sets)
    user.press("Delete")
    assert user.cells(focal_sets) == [
        ["0.4", "(Rain, Hose) is one of (yes, off) (no, on)"],
        ["0.6", "unknown"],
    ]
    user.press("Return")
    user.dialog()
    user.press("Space", "Return")
    assert document.network.relations[0].focal[0][0] == Tuples(((0, 0), (0, 1), (1, 0)))


def test_a_relations_variables_are_added_and_removed(user, document):
    user.panel.show_relation("Gardener")
    user.turn_to(1)
    click(user.panel, "Add variable")
    user.dialog()
    user.press("Space", "Return")
    user.come_back()
    assert named(user.panel, "Variables").item(2).text() == "Grass"
    click(user.panel, "Remove variable")
    user.turn_to(0)
    assert user.cells(user.panel.relation.list) == [["1", "unknown"]]


def test_a_long_list_is_filtered_and_ticked_at_once(user):
    chosen = []
    ask_to_tick(user.panel, "Pick", "", [f"V{i}" for i in range(20)], chosen.extend)
    dialog = user.dialog()
    named(dialog, "Filter").setFocus()
    user.type("9")
    click(dialog, "All")
    click(dialog, "Add")
    assert chosen == ["V9", "V19"]


def test_a_state_half_renamed_in_an_inactive_window_does_not_go_to_the_next_variable(
    user, document, window
):
    user.turn_to(1)
    states = named(user.panel, "States")
    states.editItem(states.item(0))
    named(states, "Cell").setText("soaked")
    user.panel.show_variable("Rain")
    assert document.network.variable("Rain").states == ("yes", "no")


def test_a_relations_masses_are_typed_down_their_column(user, document):
    document.edit("Add", lambda n: edits.set_focal_set(n, "Gardener", None, Rule("Rain == no"), 0))
    user.panel.show_relation("Gardener")
    user.panel.focus_editor()
    user.type("0.3\n0.5\n")
    assert [row[0] for row in user.cells(user.panel.relation.list)] == ["0.3", "0.5", "0.2"]
