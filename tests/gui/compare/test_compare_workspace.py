import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workbench as wb
from tests.engine.validation.cases import parity, pump, table_of
from tests.gui.driving import answering, click, named, settle
from workbench.engine.network import edits
from workbench.gui import jobs
from workbench.gui.document import State


def opened(window, network, data=None):
    window.document.reset(State(network, dataset=data, dataset_name="records"))
    workspace = window.go_to("compare")
    settle()
    return workspace


@pytest.fixture
def workspace(window):
    data = wb.sample(edits.add_ignorance(pump(), 0.2, ["Noise"]), 2000, seed=1)
    return opened(window, pump(), data)


def choose_tab(workspace, index):
    QTest.mouseClick(
        workspace.tabs, Qt.MouseButton.LeftButton, pos=workspace.tabs.tabRect(index).center()
    )
    settle()


def enter(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    settle()


def test_an_empty_page_says_what_is_missing(window):
    workspace = opened(window, wb.Network())
    assert named(workspace, "There is no model to test")
    assert not workspace.report.isEnabled()
    opened(window, pump())
    assert named(workspace, "There are no data to compare with")


def test_the_worst_variable_is_shown_side_by_side_and_follows_a_finding(workspace):
    page, document = workspace.variables, workspace.document
    enter(workspace.findings.line, "Alarm=on")
    expected = wb.compare(document.network, document.dataset, "Alarm=on")
    assert page.verdict.banner.label.text() == expected.headline
    assert [card.figure.text() for card in page.verdict.cards] == [k.figure for k in expected.lines]
    names = [entry.variable.name for entry in page.bars.entries]
    assert names[0] == "Noise" and sorted(names) == sorted(expected.variables)
    assert not page.detail.isVisible()
    place = page.bars.visualRect(page.bars.model().index(0)).center()
    QTest.mouseClick(page.bars.viewport(), Qt.MouseButton.LeftButton, pos=place)
    QTest.keyClick(page.bars, Qt.Key.Key_Right)
    settle()
    second = page.bars.selected.variable
    assert second.name != "Noise"
    state = {second.model.frame[0]}
    assert page.detail.heading.text() == second.name
    model_row, data_row, _ = page.detail.table.rows[:3]
    assert model_row[4:6] == pytest.approx([second.model.bel(state), second.model.pl(state)])
    assert data_row[4:6] == pytest.approx([second.data.bel(state), second.data.pl(state)])
    QTest.keyClick(page.bars, Qt.Key.Key_Escape)
    assert not page.detail.isVisible()


def test_repeated_columns_give_way_in_a_narrow_table(workspace):
    choose_tab(workspace, 1)
    page = workspace.sweep
    page.splitter.setSizes([300, 800])
    settle()
    assert page.table.isColumnHidden(5) and not page.table.isColumnHidden(1)
    page.splitter.setSizes([900, 200])
    settle()
    assert not page.table.isColumnHidden(5)


def test_a_missed_link_becomes_an_arc_in_one_undo_step(window):
    data = wb.sample(parity(linked=True), 1000, seed=1)
    unlinked = wb.fit(wb.Network(data.variables), data)
    page = opened(window, unlinked, data).variables
    assert "no better than a model with no arcs" in page.verdict.banner.label.text()
    assert "disagrees" in window.status.verdict.text()
    click(page, "Add the arc A → B")
    settle()
    assert window.document.network.arcs == [("A", "B")]
    assert wb.infer(window.document.network, "A=h")["B"].bel("h") == pytest.approx(0.8, abs=0.04)
    assert page.result.verdict == "not refuted" and not page.links.isVisible()
    assert "not refuted" in window.status.verdict.text()
    assert window.status.verdict.property("role") == page.verdict.banner.property("tone") == "info"
    window.document.history.undo()
    assert window.document.network is unlinked


def test_training_data_lead_to_a_held_out_split(window):
    data = wb.sample(pump(), 3000, seed=1)
    fitted = wb.fit(pump(), data)
    page = opened(window, fitted, data).variables
    assert "these very records" in page.verdict.notes.text()
    click(page, "Hold records out")
    settle()
    assert page.verdict.banner.label.text() == "The model agrees with the data"
    assert page.verdict.notes.text().startswith("900 records")
    assert "30% of the records were held out" in page.verdict.notes.text()
    assert window.document.network is fitted


def test_the_sweep_finds_a_finding_that_can_be_entered(window):
    workspace = opened(window, parity(linked=False), wb.sample(parity(linked=True), 1000, seed=1))
    assert not workspace.variables.result.disagreeing and workspace.sweep.result is None
    choose_tab(workspace, 1)
    finding, variable, verdict, *_ = workspace.sweep.table.texts()[0]
    assert verdict == "disagrees"
    click(workspace, "Use this finding")
    settle()
    assert [str(each) for each in window.document.findings] == [finding]
    assert workspace.variables.result.disagreeing == [variable]


def test_an_edit_drops_the_sweep_but_a_finding_or_a_move_does_not(workspace):
    choose_tab(workspace, 1)
    swept = workspace.sweep.result
    choose_tab(workspace, 0)
    enter(workspace.findings.line, "Alarm=on")
    workspace.document.edit("Move", lambda n: edits.move(n, variables={"Oil": (5, 5)}))
    assert workspace.sweep.result is swept
    workspace.document.edit("Discount", lambda n: edits.add_ignorance(n, 0.2, ["Noise"]))
    assert workspace.sweep.result is None
    choose_tab(workspace, 1)
    assert workspace.sweep.result.agrees and not swept.agrees


def test_a_cancelled_sweep_can_be_run_again(workspace):
    workspace.tabs.setCurrentIndex(1)
    for run in jobs.runs_under(workspace.sweep):
        run.job.cancel()
    settle()
    assert workspace.sweep.result is None
    click(workspace, "Run again")
    settle()
    assert workspace.sweep.table.isVisible() and len(workspace.sweep.table.rows) == 16


def test_other_workspaces_can_point_at_a_variable(workspace):
    workspace.shell.go_to("compare", "Flow")
    settle()
    assert workspace.variables.detail.heading.text() == "Flow"


def test_the_report_and_the_table_are_written(workspace, tmp_path):
    choose_tab(workspace, 1)
    control = Qt.KeyboardModifier.ControlModifier
    with answering(tmp_path / "report.html"):
        QTest.keyClick(workspace, Qt.Key.Key_R, control)
    with answering(tmp_path / "sweep.csv"):
        workspace.export.trigger()
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The model disagrees with the data" in report and "Under each single finding" in report
    assert len((tmp_path / "sweep.csv").read_text(encoding="utf-8").splitlines()) == 17


def test_held_out_records_that_miss_a_fault_say_what_all_the_records_found(window):
    counts = {("h", "h"): 550, ("h", "t"): 450, ("t", "h"): 450, ("t", "t"): 550}
    data = table_of(parity(linked=False), counts)
    workspace = opened(window, wb.fit(wb.Network(data.variables), data), data)
    workspace.settings.held.setValue(5)
    click(workspace, "Hold records out")
    settle()
    result = workspace.variables.result
    assert (result.verdict, len(result.links.missed)) == ("disagrees", 1)
    assert result.records < 150
