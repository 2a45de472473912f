import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

import workbench as wb
from tests.engine.analysis.cases import case, pump
from tests.gui.driving import answering, click, named, pick, settle
from tests.reference import reference
from workbench.engine.network.findings import Finding
from workbench.gui.analysis.charts import ticks
from workbench.gui.document import State

LEFT = Qt.MouseButton.LeftButton


def opened(window, network, page, findings=()):
    window.document.reset(State(network, tuple(findings)))
    workspace = window.go_to("analysis", page)
    settle()
    return workspace


def enter(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    settle()


def click_row(view, row):
    QTest.mouseClick(
        view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, 0)).center()
    )
    settle()


def click_bar(chart, row):
    QTest.mouseClick(chart, LEFT, pos=chart.row_rect(row).center().toPoint())
    settle()


def test_an_empty_workspace_says_what_is_missing(window):
    assert named(window.go_to("analysis"), "There is no model to analyse")


def test_the_pump_is_diagnosed_by_following_the_suggestions(window):
    workspace = opened(window, pump(), "diagnose:Bearing=worn")
    enter(workspace.findings.line, "Alarm=on")
    page = workspace.diagnose
    assert "Observe Noise next" in page.banner.label.text()
    click_row(page.outcomes, 2)
    assert [*map(str, window.document.findings)] == ["Alarm=on", "Noise=grinding"]
    assert page.banner.label.text().startswith("Bearing=worn is the most believed cause")
    click_row(page.causes, 2)
    assert workspace.target.statement == "Intake=blocked"
    page.outcomes.setFocus()
    page.outcomes.selectRow(0)
    QTest.keyClick(page.outcomes, Qt.Key.Key_Return)
    assert str(window.document.findings[-1]) == "Suction=normal"


def test_the_tests_that_can_be_made_are_chosen(window):
    page = opened(window, pump(), "diagnose:Bearing=worn").diagnose

    def untick_noise(dialog):
        pick(dialog, "Tests", "Noise")
        click(dialog, "Choose")

    with answering(untick_noise):
        click(page, "Choose tests…")
        settle()
    assert {row[1] for row in page.candidates.texts()} == {
        "Oil",
        "Flow",
        "Alarm",
        "Intake",
        "Suction",
    }


def test_the_selected_card_becomes_the_target(window):
    workspace = opened(window, pump(), "sensitivity")
    window.go_to("network").select(["Intake"])
    window.go_to("analysis")
    assert workspace.target.statement == "Intake=blocked"
    enter(workspace.target.lineEdit(), "Flow=low")
    window.go_to("network")
    window.go_to("analysis")
    assert workspace.target.statement == "Flow=low"


def test_a_bar_plots_its_curve_and_opens_its_cell(window):
    workspace = opened(window, pump(), "sensitivity:Bearing=worn")
    page = workspace.sensitivity
    at = [each.number.title for each in page.result.swings].index("Bearing=worn if Oil=old")
    click_bar(page.chart, at)
    grid = workspace.editor.table.grid
    cell = grid.currentIndex()
    assert page.curve.number.mass == grid.cells.value(cell.row(), cell.column()) == 0.65
    expected = page.curve.number.curve([0.0])[0]
    assert not page.grab().isNull() and workspace.editor.subject == "Bearing"
    grid.setFocus()
    QTest.keyClicks(grid, "0")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    settle()
    assert page.result.found.bel == pytest.approx(0.55 * 0.08) == expected[0]


@pytest.mark.parametrize("kind", ["noisy", "relations", "by_answer", "by_set"])
def test_every_kind_of_number_can_be_picked(window, kind):
    network, asked, _ = case(kind, 1 if kind != "by_answer" else 3)
    workspace = opened(window, network, f"sensitivity:{asked}")
    page = workspace.sensitivity
    assert page.chart.chart.rows
    for swing in page.result.swings[1 : len(page.chart.chart.rows)]:
        QTest.keyClick(page.chart, Qt.Key.Key_Down)
        assert workspace.editor.subject == swing.number.variable
        assert not page.curve.grab().isNull()


def test_the_part_and_the_interval_that_matter_most_in_hipps(window):
    tree = wb.edits.widen(wb.load(reference("fault_trees/HIPPS.xml"), mission_time=8760), 2)
    workspace = opened(window, tree, "importance")
    assert workspace.target.statement == "top=failed"
    said = workspace.importance.banner.label.text()
    assert said.startswith("SDV1Failure matters most") and "ties with SDV2Failure" in said
    window.go_to("analysis", "ignorance")
    settle()
    click_bar(workspace.ignorance.chart, 0)
    assert workspace.editor.subject == "SDV1Failure"


def test_a_belief_is_explained(window):
    workspace = opened(window, pump(), "explain")
    enter(workspace.target.lineEdit(), " ")
    assert named(workspace, "Choose a belief to explain")
    enter(workspace.target.lineEdit(), "Oil=old")
    enter(workspace.findings.line, "Alarm=on")
    rows = {row[0]: row for row in workspace.explain.table.texts() if row[1] == "finding"}
    assert rows["Alarm=on"][2] == "[0.3500, 0.4500]"
    enter(workspace.explain.rate, "20")
    assert "discounted by 20%" in workspace.explain.banner.label.text()
    enter(workspace.target.lineEdit(), "Oyl=old")
    assert "did you mean 'Oil'" in named(workspace, "There is no result").text.text()


def test_the_analyses_that_were_run_are_listed_until_the_findings_change(window, tmp_path):
    workspace = opened(window, pump(), "ignorance:Bearing=worn")
    window.go_to("analysis", "scenarios")
    settle()
    titles = [each.title() for each in workspace.results()]
    assert titles[-2:] == ["Sources of ignorance about Bearing=worn", "Scenarios"]
    with answering(tmp_path / "report.html"):
        workspace.report.trigger()
    settle()
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Pin down the table of" in report and "Alarm and grinding" in report
    window.go_to("network")
    window.document.set_findings("Enter finding", [wb.Finding("Alarm", "on")])
    assert workspace.results() == []


def test_a_target_that_is_deleted_gives_way_to_the_usual_one(window):
    workspace = opened(window, pump(), "sensitivity:Alarm=on")
    window.document.edit("Delete", lambda network: wb.edits.remove_variables(network, ["Alarm"]))
    settle()
    assert workspace.sensitivity.result.found.statement == "Oil=old"


def test_an_export_does_not_cancel_a_report_that_is_being_written(window, tmp_path, monkeypatch):
    workspace = opened(window, pump(), "sensitivity:Bearing=worn")
    paths = [tmp_path / "report.html", tmp_path / "table.csv"]
    answers, said = iter(paths), []
    monkeypatch.setattr("workbench.gui.dialogs.ask_save_path", lambda *_: next(answers))
    monkeypatch.setattr(window, "say", said.append)
    workspace.report.trigger()
    workspace.export.trigger()
    settle()
    assert sorted(said) == [f"Wrote {path}" for path in paths]


def test_a_narrow_axis_has_a_scale():
    assert ticks(-0.0041, 0.0041, 3) == [-0.004, 0, 0.004]


def test_the_page_and_its_report_name_the_interventions(window, tmp_path):
    workspace = opened(window, pump(), "sensitivity:Bearing=worn")
    window.document.set_findings("Set", [], interventions=[Finding("Oil", ("old",))])
    settle()
    shown = [each.text() for each in workspace.findChildren(QLabel) if each.isVisible()]
    assert any("with Oil set to old" in each for each in shown)
    with answering(tmp_path / "report.html"):
        workspace.report.trigger()
    assert "with Oil set to old" in (tmp_path / "report.html").read_text(encoding="utf-8")
