"""The editor panel in its place under the canvas."""

import pytest

from tests.gui.driving import named
from tests.gui.tables.conftest import LAWN, User
from workbench.engine.network import edits
from workbench.gui.document import State


@pytest.fixture
def workspace(window):
    window.document.reset(State(LAWN))
    made = window.go_to("network")
    made.select(["Rain"])
    made.show_editor(True)
    made.editor.focus_editor()
    return made


def test_keys_in_the_grid_never_reach_the_canvas(workspace):
    user = User(workspace.editor)
    user.press("Ctrl+C", "Delete", "Right", "Ctrl+V", "Ctrl+D", "Insert")
    assert user.cells() == [["0", "0.3", "0.7"]]
    assert workspace.document.network.variables == LAWN.variables
    user.press("Ctrl+Z", "Ctrl+Z")
    assert workspace.document.network is LAWN


def test_a_variable_renamed_in_the_editor_stays_selected(workspace):
    user = User(workspace.editor)
    user.turn_to(1)
    named(workspace.editor, "Name").setFocus()
    user.press("End")
    user.type("fall\n")
    assert list(workspace.canvas.selected_variables) == ["Rainfall"]
    assert workspace.editor.subject == "Rainfall"


def test_the_edit_menu_acts_on_the_cells_while_they_have_the_focus(workspace):
    user = User(workspace.editor)
    workspace.commands.cut.trigger()
    user.press("Right")
    workspace.commands.paste.trigger()
    assert user.cells() == [["0", "0.3", "0.7"]]
    workspace.commands.delete.trigger()
    assert user.cells() == [["0", "0", "1"]]
    workspace.canvas.setFocus()
    workspace.commands.delete.trigger()
    assert "Rain" not in workspace.document.network.by_name


def test_undo_takes_back_a_half_typed_number_and_not_the_step_under_it(workspace, window):
    user, document = User(workspace.editor), workspace.document
    document.edit("Reorder", lambda network: edits.set_states(network, "Rain", ["no", "yes"]))
    user.type("0.1")
    window.commands.undo.trigger()
    user.press("Return")
    assert user.headings()[:2] == ["no", "yes"] and user.cells()[0][:2] == ["0.7", "0.3"]


def test_text_that_is_left_behind_unread_is_reported(workspace):
    User(workspace.editor).type("o.5")
    workspace.select(["Grass"])
    assert workspace.stage.notice.label.text().startswith("Rain was not changed. 'o.5'")


@pytest.mark.parametrize("is_open", [True, False])
def test_removing_an_arc_says_what_became_of_the_numbers(workspace, is_open):
    workspace.select(["Slip"])
    user = User(workspace.editor)
    user.type("0.9\t0.1\n")
    workspace.show_editor(is_open)
    workspace.document.edit("Delete", lambda network: edits.remove_arc(network, "Hose", "Slip"))
    banner = workspace.editor.banner if is_open else workspace.stage.notice
    assert banner.isVisible() and banner.label.text().startswith("Without Hose, Slip keeps")
    workspace.document.history.undo()
    assert not banner.isVisible()
