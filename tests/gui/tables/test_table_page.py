import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest

from tests.gui.driving import click, named, settle
from workbench.engine.network import edits
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.files.models import dsnet
from workbench.gui.document import State
from workbench.gui.tables.ignorance import ask_to_add_ignorance


def test_typing_moves_like_a_spreadsheet_and_each_cell_is_one_undo_step(user, document):
    user.type("0.00015\t0,25\t1/4\t25%\t.5\n1/3\n")
    assert user.cells()[:3] == [
        ["0.00015", "0.25", "0.25", "0.49985"],
        ["0.25", "0.5", "0", "0.25"],
        ["0.3333", "0", "0", "0.6667"],
    ]
    assert document.network.table("Grass").row(2).mass("wet") == 1 / 3
    user.press("Up", "F2", "Return")
    assert len(document.history.done) == 6
    document.history.undo()
    assert user.cells()[2] == ["0", "0", "0", "1"]


def test_text_that_is_no_number_stays_to_be_corrected(user, document):
    user.type("o.5\n")
    assert "'o.5': this is not a number" in user.banner()
    assert named(user.grid, "Cell").text() == "o.5"
    user.press("Escape")
    assert user.banner() == "" and not document.is_modified


def test_a_number_half_typed_goes_to_its_own_variable_when_another_is_selected(user, document):
    user.type("0.4")
    user.panel.show_variable("Slip")
    assert document.network.table("Grass").row(0).mass("wet") == 0.4
    assert user.cells()[0] == ["0", "0", "1"]


def test_a_row_over_one_is_marked_kept_and_undoable(user, document):
    user.panel.show_variable("Rain")
    assert user.headings() == ["yes", "no", "unknown", "records"]
    user.type("0.6\t")
    assert user.cells() == [["0.6", "0.7", "0.3 over", "40"]]
    assert document.network.table("Rain").row(0).mass("yes") == 0.3 and document.is_modified
    user.panel.show_relation("Gardener")
    assert "A row of Rain sums to over 1" in user.banner()
    click(user.panel, "Show")
    user.press("Right")
    user.type("0.4\n")
    assert user.cells() == [["0.6", "0.4", "0"]] and not document.drafts and not user.banner()
    document.history.undo()
    assert user.cells()[0][2] == "0.3 over"
    document.history.undo()
    assert user.cells() == [["0.3", "0.7", "0", "40"]] and not document.is_modified


def test_blocks_go_to_and_from_the_clipboard_ahead_of_the_windows_shortcuts(user, document):
    rival = QAction(user.panel, shortcut="Ctrl+V")
    rival.triggered.connect(lambda: document.reset(State()))
    user.panel.addAction(rival)
    clipboard = QGuiApplication.clipboard()
    clipboard.setText("0.1\t0.2\t0.3\t0.4\r\n1/3\t0\t0\t0\r\n")
    user.click_cell(0, 1)
    user.press("Ctrl+V")
    assert "Paste transposed would fit" in user.banner()
    user.press("Ctrl+Shift+V", "Ctrl+C")
    assert clipboard.text() == "0.1\t0.3333333333333333\n0.2\t0\n0.3\t0\n0.4\t0\n"
    assert len(document.history.done) == 1
    filled = user.cells()
    user.press("Ctrl+Shift+C")
    assert clipboard.text().startswith("Rain\tHose\twet\tdamp\tdry\tunknown\nyes\ton\t0\t0.1\t")
    user.press("Ctrl+A", "Delete")
    assert user.cells() == [["0", "0", "0", "1"]] * 4
    user.press("Ctrl+V")
    assert user.cells() == filled


def test_fill_down_normalise_discount_and_make_vacuous(user):
    user.type("6\t2\n")
    user.click_cell(0, 0)
    user.press("Ctrl+/")
    user.click_cell(3, 2, modifier=Qt.KeyboardModifier.ShiftModifier)
    user.press("Ctrl+D")
    user.click_cell(1, 0)
    user.choose("Discount rows…")
    user.type("20%\n")
    user.come_back()
    user.click_cell(2, 1)
    user.choose("Make rows unknown")
    kept = ["0.75", "0.25", "0", "0"]
    assert user.cells() == [kept, ["0.6", "0.2", "0", "0.2"], ["0", "0", "0", "1"], kept]


def test_a_set_is_added_by_ticking_states(user, document):
    click(user.panel, "Add set")
    dialog = user.dialog()
    user.press("Space")
    user.click_cell(1, 0, named(dialog, "Add a set"))
    click(dialog, "Add")
    user.come_back()
    user.type("0.8\n")
    assert user.headings() == ["wet", "damp", "dry", "wet|damp", "unknown"]
    assert document.network.table("Grass").row(0).mass("wet|damp") == 0.8
    user.choose("Remove set")
    assert user.cells()[0] == ["0", "0", "0", "1"]


def test_gates_and_rules_fill_the_table(user):
    user.panel.show_variable("Slip")

    def slips():
        user.come_back()
        return [row[1] for row in user.cells()]

    click(user.choose("OR gate…"), "Fill")
    assert slips() == ["1", "1", "1", "0"]
    click(user.choose("AND gate…"), "Fill")
    assert slips() == ["1", "0", "0", "0"]
    dialog = user.choose("Noisy-OR gate…")
    user.type("0.5\t0.6\n")
    assert "Strength of Hose, at least: type a number" in dialog.banner.label.text()
    named(dialog, "Strength of Hose, at least").setFocus()
    user.type("0.2\n")
    assert slips() == ["0.6", "0.5", "0.2", "0"] and user.cells()[0][2] == "0.08"
    user.choose("From a rule…")
    user.type("if Hose == on then Slip == yes\t0.9\n")
    assert slips() == ["0.9", "0", "0.9", "0"]


def test_an_interval_is_typed_in_a_cell_or_in_its_dialog(user):
    user.panel.show_variable("Hose")
    user.type("10%..30%\n")
    assert user.cells() == [["0.1", "0.7", "0.2"]]
    dialog = user.choose("From an interval…")
    assert named(dialog, "Chance, at most").text() == "0.3"
    user.type("0.01\t0.02\n")
    assert user.cells() == [["0.01", "0.98", "0.01"]]


def test_a_table_by_set_shows_its_signed_masses_and_an_improper_marginal(user, document):
    x, y = Variable("X", ("a", "b")), Variable("Y", ("c", "d"))
    rows = np.array([[0.1, 0.9], [0.2, 0.8], [0.9, 0.1]])
    document.reset(State(Network((x, y), (Table(y, (x,), "by_set", ((1, 2, 3),), (1, 2), rows),))))
    user.panel.show_variable("Y")
    settle()
    assert "marginal of Y improper: it has -0.6000 on c" in user.banner()
    click(user.panel, "Signed masses")
    assert user.cells() == [["-0.8", "0.8", "0"], ["-0.7", "0.7", "0"], ["0.9", "0.1", "0"]]
    user.click_cell(0, 0)
    user.type("1\n")
    user.press("Delete")
    assert not document.is_modified
    user.choose("By state")
    settle()
    assert user.cells() == [["0.1", "0.9", "0"], ["0.2", "0.8", "0"]]
    assert user.banner() == "Y keeps only its rows for single states of its parents."


def test_the_parents_sets_are_chosen_by_ticking(user, document):
    user.choose("By set")
    dialog = user.choose("Parents' sets…")
    user.click_cell(1, 0, named(dialog, "Sets of Rain"))
    click(dialog, "Apply")
    assert document.network.table("Grass").cases == ((1, 3), (1, 2, 3))


def test_add_ignorance_discounts_the_ticked_tables_in_one_step(user, document):
    ask_to_add_ignorance(document, ["Rain"], user.panel)
    dialog = user.dialog()
    user.type("2\n")
    assert "between 0 and 1" in dialog.banner.label.text()
    user.type("0%\n")
    assert document.network.table("Rain").masses.tolist() == [[0.24, 0.56, 0.2]]
    assert len(document.history.done) == 1


def test_ten_thousand_rows_keep_their_headers_and_a_click_on_one_selects_its_row(user, document):
    parents = [Variable(f"P{i}", tuple("0123456789")) for i in range(4)]
    child = Variable("Child", ("a", "b"))
    document.reset(State(Network((*parents, child), (Table.vacuous(child, parents),))))
    user.panel.show_variable("Child")
    user.panel.focus_editor()
    user.press("Ctrl+Down")
    user.type("0.5\n")
    assert document.network.table("Child").row(9999).mass("a") == 0.5
    header = user.grid.verticalHeader()
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton)
    assert user.grid.area().columns == range(3) and user.grid.area().rows[0] > 9980
    document.edit("Remove", lambda network: edits.remove_variables(network, ["Child"]))
    assert not user.grid.isVisible()


def test_tooltips_give_every_digit_and_the_interval_as_plain_text(user, document):
    user.type("1/3\n")
    document.edit("Rename", lambda network: edits.rename_state(network, "Rain", "yes", "<i>"))
    cells, tip = user.grid.model(), Qt.ItemDataRole.ToolTipRole
    assert "Mass 0.3333333333333333\nBel 0.333333, Pl 1" in cells.index(0, 0).data(tip)
    assert "Rain = &lt;i&gt;, Hose = on" in cells.headerData(0, Qt.Orientation.Vertical, tip)
    assert "Grass is damp" in cells.headerData(1, Qt.Orientation.Horizontal, tip)


def test_a_large_block_is_pasted_in_the_background_unless_the_table_changes(user, document):
    parents = [Variable(f"P{i}", tuple("0123456789")) for i in range(4)]
    child = Variable("Child", ("a", "b"))
    document.reset(State(Network((*parents, child), (Table.vacuous(child, parents),))))
    user.panel.show_variable("Child")
    user.panel.focus_editor()
    QGuiApplication.clipboard().setText("0.25\t0.5\n" * 10_000)
    user.press("Ctrl+V")
    settle()
    assert document.network.table("Child").masses.tolist() == [[0.25, 0.5, 0.25]] * 10_000
    user.press("Ctrl+X")
    settle()
    assert document.network.table("Child").sets == (3,)
    QTest.keyClick(user.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.panel.show_variable("P0")
    settle()
    assert "Nothing was pasted" in user.banner() and len(document.history.done) == 2


def test_a_sideways_arrow_ends_a_typed_number_but_moves_the_caret_after_f2(user):
    user.type("0")
    user.press("Right")
    user.type("1")
    user.press("Left", "Down")
    assert user.cells()[0] == ["0", "1", "0", "0"]
    user.type("0.2\n")
    user.press("Up", "F2", "End", "Left")
    user.type("0\n")
    user.type(".5")
    user.press("F2", "Left")
    user.type("0\n")
    assert [row[0] for row in user.cells()] == ["0", "0.02", "0.05", "0"]


def test_typing_under_unknown_says_why_nothing_happens_and_stays_in_its_row(user, document):
    user.click_cell(1, 3)
    user.type("1")
    assert "takes no typing" in user.banner() and not document.is_modified
    assert user.grid.currentIndex().row() == 1


def test_an_empty_set_and_every_digit_survive_saving(user, document):
    user.type("1/3\n")
    sheet = user.panel.table.sheet.with_sets([0b110])
    document.reset(State(dsnet.loads(dsnet.dumps(edits.set_table(document.network, sheet.table)))))
    user.panel.show_variable("Grass")
    assert user.headings() == ["wet", "damp", "dry", "damp|dry", "unknown"]
    assert user.grid.cells.value(0, 0) == 1 / 3


def test_enter_neither_skips_a_row_nor_stays_on_the_number_just_typed(user):
    user.type("0.1\t0.2\t0.3\t\n0.4\n")
    assert [row[0] for row in user.cells()] == ["0.1", "0.4", "0", "0"]
    user.panel.show_variable("Hose")
    user.type("0.2\n0.7\n")
    assert user.cells() == [["0.2", "0.7", "0.1"]]


def test_rows_by_answer_follow_what_is_typed_for_the_parent(user, document):
    user.panel.show_variable("Slip")
    user.choose("By answer")
    assert document.network.table("Slip").cases == ((1, 2), (1, 2, 3))
    assert "exactly that answer" not in user.panel.table.hint.text()
    user.click_cell(0, 0)
    user.type("0.8\n")
    assert "exactly that answer" in user.panel.table.hint.text()
    user.type("1.5\n")
    user.panel.show_variable("Rain")
    user.click_cell(0, 0)
    user.type("0.1\n")
    user.panel.show_variable("Slip")
    assert user.grid.cells.row_name(6) == "Rain = *, Hose = on"
    assert [row[0] for row in user.cells()] == [
        "0.8",
        "1.5",
        "0",
        "0",
        "0",
        "0",
        "0.4",
        "0.75",
        "0",
    ]
