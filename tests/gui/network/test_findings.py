import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from tests.gui.driving import click, named, settle
from tests.gui.network.pointing import (
    CTRL,
    LEFT,
    PLAIN,
    SHIFT,
    click_at,
    click_state,
    enter,
    numbers_on,
    press,
    row_of,
    title_of,
)
from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.results import Result
from workbench.gui.document import State
from workbench.gui.network.findings.panel import conflict_text


def heard(canvas):
    return [str(each) for each in canvas.document.findings if each.enabled]


def test_a_click_observes_and_another_retracts(workspace, canvas):
    click_state(canvas, "Grass", "wet")
    # Of the 0.4 that allows rain, all survives.
    assert numbers_on(canvas, "Rain") == {"yes": "1.000", "no": "0.000"}
    assert (
        workspace.findings.conflict.text()
        == "They had plausibility 0.4000, and rule out the rest (conflict 0.6000)."
    )
    click_state(canvas, "Grass", "wet")
    assert numbers_on(canvas, "Rain") == {"yes": "0.200 – 0.400", "no": "0.600 – 0.800"}


@pytest.mark.parametrize(
    ("clicks", "findings"),
    [
        ([("wet", PLAIN), ("dry", PLAIN)], ["Grass=dry"]),
        ([("dry", PLAIN), ("wet", CTRL)], ["Grass=wet|dry"]),
        ([("wet", CTRL), ("damp", CTRL), ("dry", CTRL)], []),
        ([("damp", SHIFT)], ["Grass=wet|dry"]),
        ([("damp", SHIFT), ("damp", SHIFT)], []),
        ([("wet", PLAIN), ("wet", SHIFT)], ["Grass=damp|dry"]),
    ],
)
def test_clicks_with_keys_held(canvas, clicks, findings):
    for state, keys in clicks:
        click_state(canvas, "Grass", state, keys)
    assert heard(canvas) == findings


def test_a_click_switches_a_named_source_off_and_keeps_it(show, lawn):
    canvas = show(lawn, (Finding("Grass", ("wet",), 0.8, source="Ann"),)).canvas
    click_state(canvas, "Grass", "wet")
    assert canvas.document.findings == (
        Finding("Grass", ("wet",), 0.8, source="Ann", enabled=False),
    )


@pytest.mark.parametrize(
    ("reports", "marks"),
    [
        ({("wet", "damp"): 1.0}, ["observed", "observed", "excluded"]),
        ({("wet", "damp"): 0.8}, ["observed", "observed", ""]),
        ({("wet", "damp"): 0.8, ("wet", "dry"): 0.7, ("dry",): 0.9}, ["", "", ""]),
    ],
)
def test_marks_claim_no_more_than_the_sources_do(show, lawn, reports, marks):
    findings = tuple(Finding("Grass", states, trust) for states, trust in reports.items())
    rows = show(lawn, findings).canvas.faces.of("variable", "Grass").rows
    assert [row.mark for row in rows] == marks


def test_a_source_is_refused_if_another_model_opened_behind_its_dialog(window, canvas):
    click_at(canvas, title_of(canvas, "Shoes"))
    press("Ctrl+Shift+F")
    dialog = window.findChild(QDialog)
    window.document.reset(State())
    QTest.keyClick(named(dialog, "Variable"), Qt.Key.Key_Up)
    settle()
    states = named(dialog, "States")
    QTest.mouseClick(states.viewport(), LEFT, PLAIN, states.visualItemRect(states.item(0)).center())
    click(dialog, "Add")
    assert "there is no variable" in dialog.banner.label.text().lower()
    assert not window.document.findings


def test_two_sources_with_sliders_and_switches(window, workspace, canvas):
    click_state(canvas, "Shoes", "muddy")
    for _ in range(5):
        QTest.keyClick(named(workspace, "Reliability of Shoes=muddy"), Qt.Key.Key_PageDown)
    click_at(canvas, title_of(canvas, "Shoes"))
    press("Ctrl+Shift+F")
    dialog = window.findChild(QDialog)
    QTest.keyClicks(named(dialog, "Source"), "Porter")
    click(dialog, "Add")
    assert "tick the states" in dialog.banner.label.text()
    states = named(dialog, "States")
    QTest.mouseClick(states.viewport(), LEFT, PLAIN, states.visualItemRect(states.item(1)).center())
    click(dialog, "Add")
    settle()
    # 0.5 on muddy against 0.9 on clean: 0.05, 0.45 and 0.05 survive.
    assert "conflict 0.4500" in workspace.findings.conflict.text()
    assert numbers_on(canvas, "Shoes") == {"muddy": "0.0909 – 0.182", "clean": "0.818 – 0.909"}
    QTest.keyClick(named(workspace, "Use Porter: Shoes=clean"), Qt.Key.Key_Space)
    settle()
    assert numbers_on(canvas, "Shoes")["muddy"] == "0.500 – 1.000"
    click(workspace, "Remove Shoes=muddy")
    assert [each.source for each in canvas.document.findings] == ["Porter"]


def test_total_conflict_names_only_the_findings_at_odds(workspace, canvas):
    for name, state in (("Shoes", "clean"), ("Rain", "yes"), ("Grass", "dry")):
        click_state(canvas, name, state)
    notice = workspace.stage.notice.label.text()
    assert "Rain=yes" in notice and "Grass=dry" in notice and "Shoes" not in notice
    assert workspace.findings.conflict.text().startswith("Total conflict")
    tones = [canvas.faces.of("variable", name).tone for name in ("Rain", "Grass", "Shoes")]
    assert tones == ["error", "error", "finding"]
    assert canvas.faces.of("variable", "Shoes").rows[0].model is None
    click_state(canvas, "Grass", "dry")
    assert not workspace.stage.notice.isVisible()


def test_conflict_short_of_total_never_shows_as_one():
    assert conflict_text(Result((), dict.get, "exact", -690.7)) == "1−1.08e-300"


def test_a_scenario_is_saved_with_the_model_and_entered_again(window, workspace, canvas):
    click_state(canvas, "Grass", "wet")
    click(workspace, "Save scenario")
    name = window.findChild(QDialog).findChild(QLineEdit)
    QTest.keyClicks(name, "Wet & <b>")
    QTest.keyClick(name, Qt.Key.Key_Return)
    (scenario,) = canvas.document.network.scenarios
    assert (scenario.name, scenario.findings) == ("Wet & <b>", canvas.document.findings)
    click(workspace, "Clear findings")
    choice = named(workspace, "Scenario")
    assert (heard(canvas), choice.currentIndex()) == ([], -1)
    QTest.keyClick(choice, Qt.Key.Key_Down)
    assert heard(canvas) == ["Grass=wet"]


def test_the_inspector_lists_focal_sets_and_joint_marginals(qtbot, workspace, canvas):
    click_at(canvas, title_of(canvas, "Rain"))
    qtbot.waitUntil(lambda: not workspace.document.ranges.stale)
    assert workspace.inspector.focal_sets.texts() == [
        ["yes", "0.2000", "0.2000", "0.4000", "0.2000 – 0.4000", "0.4000"],
        ["no", "0.6000", "0.6000", "0.8000", "0.6000 – 0.8000", "0.8000"],
        ["unknown", "0.2000", "1.0000", "1.0000", "1.0000", "0.2000"],
    ]
    click_at(canvas, title_of(canvas, "Grass"), CTRL)
    masses = {line[0]: line[1] for line in workspace.inspector.focal_sets.texts()}
    assert masses["(no, dry)"] == "0.4200"
    table = workspace.inspector.focal_sets
    qtbot.waitUntil(lambda: table.rowHeight(len(masses) - 1) > table.rowHeight(0))


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("damp|dry", "Bel 0.6000   Pl 0.8000"),
        ("Rain!=no", "Bel 0.2000   Pl 0.4000   BetP 0.3000"),
        ("Rain == yes or Grass == dry", "Bel 0.7600   Pl 1.0000"),
        ("Rian == yes", "did you mean 'Rain'"),
        ("Rain=yes@0.5", "takes no reliability"),
    ],
)
def test_typed_queries(workspace, canvas, query, answer):
    click_at(canvas, title_of(canvas, "Grass"))
    press("Ctrl+K")
    enter(query)
    assert answer in workspace.inspector.query.answer.text()


def test_a_query_follows_the_findings(workspace, canvas):
    press("Ctrl+K")
    enter("Rain == yes")
    click_state(canvas, "Grass", "wet")
    assert workspace.inspector.query.answer.text().startswith("Bel 1.0000")


def test_one_of_hundreds_of_states_is_found_observed_and_retracted(show):
    workspace = show(Network((Variable("Part", tuple(f"p{n}" for n in range(900))),)))
    canvas, table = workspace.canvas, workspace.inspector.states
    click_at(canvas, row_of(canvas, "Part", 7))
    QTest.keyClicks(QApplication.focusWidget(), "p777")
    click_at(table.viewport(), table.visualRect(table.model().index(0, 0)).center())
    assert numbers_on(canvas, "Part")["p777"] == "1.000"
    click_state(canvas, "Part", "p777")
    assert heard(canvas) == []


def test_a_long_list_of_findings_is_shown_a_page_at_a_time(qtbot, show):
    variables = tuple(Variable(f"v{n}", ("a", "b")) for n in range(60))
    workspace = show(Network(variables), tuple(Finding(v.name, ("a",)) for v in variables))
    qtbot.waitUntil(lambda: len(workspace.findings.rows) == 25)
    click(workspace, "Show more (35 hidden)")
    qtbot.waitUntil(lambda: len(workspace.findings.rows) == 50)
