from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import settle
from tests.gui.network.pointing import (
    CTRL,
    LEFT,
    PLAIN,
    click_at,
    click_state,
    double_click,
    drag,
    enter,
    numbers_on,
    press,
    title_of,
)
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.network import Caption, Network
from workbench.engine.network.variable import Variable
from workbench.gui.network.canvas.diagram import Part


def test_a_newcomer_gets_from_an_empty_canvas_to_an_answer(window):
    workspace = window.go_to("network")
    canvas = workspace.canvas
    settle()
    assert workspace.stage.welcome.isVisible()
    for name, point in (("Rain", QPoint(200, 90)), ("Wet", QPoint(520, 200))):
        double_click(canvas, point)
        enter(name)
    drag(canvas, title_of(canvas, "Rain"), title_of(canvas, "Wet"))
    press("Return")
    enter("0.9")
    click_state(canvas, "Rain", "yes")
    assert numbers_on(canvas, "Wet") == {"yes": "0.900 – 1.000", "no": "0.000 – 0.100"}
    assert not workspace.stage.welcome.isVisible()


def test_a_drag_moves_a_card_as_one_undo_step(canvas, lawn):
    start = title_of(canvas, "Shoes")
    drag(canvas, start, start + QPoint(0, 260))
    x, y = canvas.document.network.caption("Shoes").position
    assert (x, round((y + 20) * canvas.zoom)) == (530, 260)
    press("Ctrl+Z")
    assert canvas.document.network == lawn


def test_escape_puts_a_dragged_card_back(canvas, lawn):
    start = title_of(canvas, "Shoes")
    drag(canvas, start, start + QPoint(0, 260), release=False)
    press("Escape")
    QTest.mouseRelease(canvas, LEFT, PLAIN, start + QPoint(0, 260))
    assert canvas.document.network is lawn
    assert title_of(canvas, "Shoes") == start


def test_a_cycle_is_refused_with_its_path(workspace, canvas):
    drag(canvas, title_of(canvas, "Grass"), title_of(canvas, "Shoes"))
    before = canvas.document.network
    assert before.caption("Grass").position == (280, 110)
    drag(canvas, title_of(canvas, "Shoes"), title_of(canvas, "Rain"))
    assert canvas.document.network is before
    assert workspace.stage.notice.isVisible()
    assert "Shoes → Rain → Grass → Shoes" in workspace.stage.notice.label.text()


def test_dragging_from_a_handle_to_nowhere_adds_a_child(canvas):
    handle = canvas.transform().map(canvas.handles(Part("variable", "Rain"))[0]).toPoint()
    drag(canvas, handle, handle + QPoint(0, 200))
    enter("Roof")
    assert ("Rain", "Roof") in canvas.document.network.arcs


def test_a_series_of_variables_shares_its_states(show):
    pair = tuple(Variable(name, ("failed", "working")) for name in ("Pump", "Valve"))
    canvas = show(Network(pair)).canvas
    press("V", "Return")
    assert canvas.document.network.variable("Node1").states == ("failed", "working")


def test_the_arc_command_takes_two_clicks(canvas):
    press("A")
    click_at(canvas, title_of(canvas, "Shoes"))
    click_at(canvas, title_of(canvas, "Rain"))
    assert ("Shoes", "Rain") in canvas.document.network.arcs


def test_an_arc_is_clicked_reversed_and_deleted(workspace, canvas):
    click_at(canvas, canvas.transform().map(QPointF(140, 55)).toPoint())
    assert canvas.current == Part("arc", "Rain", "Grass")
    workspace.commands.reverse.trigger()
    assert canvas.document.network.arcs == [("Grass", "Rain")]
    press("Del")
    assert canvas.document.network.arcs == []


def test_a_relation_is_tied_and_untied(canvas):
    click_at(canvas, title_of(canvas, "Rain"))
    click_at(canvas, title_of(canvas, "Grass"), CTRL)
    press("R")
    enter("Gardener")
    drag(canvas, title_of(canvas, "Gardener", "relation"), title_of(canvas, "Shoes"))
    press("L", "Del")
    (relation,) = canvas.document.network.relations
    assert (relation.name, [v.name for v in relation.scope]) == ("Gardener", ["Grass", "Shoes"])


def test_the_rubber_band_selects_what_is_then_aligned(workspace, canvas):
    drag(canvas, QPoint(4, 4), title_of(canvas, "Grass"))
    assert canvas.selected_variables == ["Rain", "Grass"]
    (tops,) = [a for a in workspace.commands.align.menu().actions() if a.text() == "&Tops"]
    tops.trigger()
    assert {canvas.rect_of(part).top() for part in canvas.selection} == {-43}


def test_aligning_a_row_by_its_edges_hides_no_card(workspace, canvas):
    press("Ctrl+A")
    workspace.commands.align.menu().actions()[0].trigger()
    assert canvas.diagram.centres.tolist() == [[0, 82], [0, 196.5], [0, -20]]


def test_enter_leads_to_the_table_and_escape_back(workspace, canvas):
    click_at(canvas, title_of(canvas, "Grass"))
    press("Return")
    assert workspace.editor.isAncestorOf(QApplication.focusWidget())
    press("Escape")
    assert canvas.hasFocus()


@pytest.mark.parametrize("command", ["cut", "delete"])
def test_the_edit_menu_acts_on_cells_while_the_table_has_the_focus(workspace, canvas, command):
    click_at(canvas, title_of(canvas, "Rain"))
    press("Return")
    getattr(workspace.commands, command).trigger()
    settle()
    assert numbers_on(canvas, "Rain") == {"yes": "0.000 – 0.400", "no": "0.600 – 1.000"}


def test_what_the_closed_editor_notices_is_said_on_the_canvas(workspace, canvas):
    canvas.select([Part("arc", "Rain", "Grass")])
    press("Del")
    assert "Grass" in workspace.stage.notice.label.text()


def test_spacing_leaves_equal_gaps(workspace, canvas):
    press("Ctrl+A")
    workspace.commands.align.menu().actions()[-2].trigger()
    assert canvas.diagram.centres[:, 0].tolist() == [0, 265, 530]


def test_renaming_keeps_findings_and_refuses_a_taken_name(workspace, canvas):
    click_state(canvas, "Rain", "yes")
    double_click(canvas, title_of(canvas, "Rain"))
    enter("Grass")
    assert "another variable" in workspace.stage.notice.label.text()
    enter(" <b>&@")
    assert [str(each) for each in canvas.document.findings] == ["Grass <b>&@=yes"]
    assert canvas.selected_variables == ["Grass <b>&@"]


def test_a_note_grows_without_hiding_behind_a_card(canvas):
    click_at(canvas, title_of(canvas, "Rain"))
    press("N")
    enter("A remark that is long enough to need several lines " * 4)
    note = canvas.rect_of(Part("note", "0"))
    assert canvas.diagram.shapes_in(note).tolist() == [0]
    press("F2", "Del", "Return")
    assert not canvas.document.network.notes


def test_copy_and_paste_between_windows(qtbot, window, canvas, lawn):
    press("Ctrl+A", "Ctrl+C")
    other = window.new_window()
    target = other.go_to("network").canvas
    with qtbot.waitActive(other):
        other.activateWindow()
    target.setFocus()
    press("Ctrl+V")
    assert other.document.network.tables == lawn.tables
    press("Ctrl+V")
    pasted = other.document.network
    assert target.selected_variables == ["Rain2", "Grass2", "Shoes2"]
    assert arranged(pasted) is pasted


def test_pasting_other_text_changes_nothing(workspace, canvas, lawn):
    QApplication.clipboard().setText("0.5\t0.5")
    press("Ctrl+V")
    assert canvas.document.network is lawn
    assert "no part of a model" in workspace.stage.notice.label.text()


def test_a_model_is_drawn_and_observed_by_keyboard_alone(show):
    canvas = show(Network()).canvas
    for name in ("Cause", "Effect"):
        press("V")
        enter(name)
    press("Up", "A", "Down", "Return")
    assert canvas.document.network.arcs == [("Cause", "Effect")]
    press("Space", "Down", "F2")
    enter("absent")
    press("Space", "Down", "Space")
    assert [str(each) for each in canvas.document.findings] == ["Effect=absent"]
    assert "absent (observed)" in canvas.accessibleDescription()
    press("Escape", "1")
    assert [str(each) for each in canvas.document.findings] == ["Effect=yes"]
    x, y = canvas.document.network.caption("Effect").position
    press("0", "Ctrl+Right", "Ctrl+Right")
    assert canvas.document.network.caption("Effect").position == (x + 20, y)
    assert not canvas.document.findings


def test_zoom_keeps_the_point_under_the_pointer_and_fit_shows_all(canvas):
    at = QPointF(title_of(canvas, "Grass"))
    before, zoom = canvas.to_content(at), canvas.zoom
    turn = QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, CTRL, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(canvas, QWheelEvent(at, at, *turn, False))
    assert canvas.zoom > 2 * zoom
    assert (canvas.to_content(at) - before).manhattanLength() < 1
    assert not canvas.visible_rect().contains(canvas.diagram.bounds)
    press("Ctrl+0")
    assert canvas.visible_rect().contains(canvas.diagram.bounds)


def test_find_goes_to_a_card_that_is_out_of_view(canvas):
    canvas.pan_by(QPointF(5000, 0))
    press("Ctrl+F")
    enter("hoe")
    assert canvas.selected_variables == ["Shoes"]
    assert canvas.visible_rect().contains(canvas.rect_of(canvas.current))


def test_cards_laid_out_while_compact_get_room_for_their_bars(canvas):
    press("Ctrl+M", "Ctrl+L")
    tight = canvas.document.network
    assert all(map(canvas.diagram.is_compact, canvas.diagram.shapes))
    press("Ctrl+M")
    assert canvas.document.network.captions != tight.captions
    assert not any(map(canvas.diagram.is_compact, canvas.diagram.shapes))
    assert arranged(canvas.document.network) is canvas.document.network


def test_a_model_without_positions_keeps_still_when_it_is_edited(show, lawn):
    canvas = show(replace(lawn, captions={"Rain": Caption(label="Did it rain?")})).canvas
    before = canvas.diagram.centres.tolist()
    drag(canvas, title_of(canvas, "Shoes"), title_of(canvas, "Rain"))
    assert ("Shoes", "Rain") in canvas.document.network.arcs
    assert canvas.diagram.centres.tolist() == before
    assert canvas.faces.of("variable", "Rain").title == "Did it rain?"


def test_the_context_menu_adds_a_variable_where_it_was_opened(canvas):
    def choose_first():
        for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
            QTest.keyClick(QApplication.activePopupWidget(), key)

    point = QPoint(150, 500)
    wanted = canvas.to_content(QPointF(point))
    QTimer.singleShot(0, choose_first)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(canvas, QContextMenuEvent(reason, point, canvas.mapToGlobal(point)))
    assert canvas.rect_of(Part("variable", "Node1")).contains(wanted)


def test_several_arcs_are_added_in_one_step_or_not_at_all(workspace):
    document = workspace.document
    workspace.select(["Shoes", "Grass", "Rain"])
    press("A")
    assert document.network.arcs == [("Rain", "Grass")]
    workspace.select(["Grass", "Rain", "Shoes"])
    press("A")
    assert [each.name for each in document.network.parents("Shoes")] == ["Grass", "Rain"]
    assert len(document.history.done) == 1
