import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workbench as wb
from tests.engine.prediction.test_scores import copying
from tests.gui.driving import answering, click, named, press, settle
from tests.records import cells
from workbench.gui.document import State


@pytest.fixture
def workspace(window, tmp_path):
    pairs = [("a", "a")] * 6 + [("b", "b")] * 5 + [("c", "c")] * 5 + [("b", "a")] * 2
    lines = [f"case-{at},{s},{t}" for at, (s, t) in enumerate([*pairs * 2, ("", "c")])]
    (tmp_path / "cases.csv").write_text("\n".join(["Id,S,T", *lines]))
    data = wb.read_data(tmp_path / "cases.csv")
    window.document.reset(State(copying(), dataset=data, dataset_name="cases.csv"))
    return shown(window, "Predictions")


def shown(window, tab):
    workspace = window.go_to("predict", tab)
    settle()
    return workspace


def click_cell(view, row, column):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def test_an_empty_page_says_what_is_missing(window):
    assert named(shown(window, "Score"), "There are no records")
    window.document.attach(wb.sample(copying(), 200, seed=1), "sample")
    assert named(shown(window, "Score"), "There is no model")
    assert shown(window, "Cross-validate").folds.score.accuracy > 0.7


def test_the_last_column_is_predicted_and_follows_the_model(window, workspace):
    assert workspace.predictions.records.table.texts()[16][:4] == ["17", "case-16", "a", "b"]
    window.document.edit("Blur", lambda network: wb.edits.add_ignorance(network, 0.9))
    settle()
    assert workspace.predictions.result.sets[0] == {"a", "b", "c"}
    workspace.choose_target("S")
    settle()
    assert workspace.predictions.result.target.name == "S"


def test_ignorance_reads_as_unknown_and_is_exported_as_written(window, tmp_path):
    (tmp_path / "cases.csv").write_text("S,T\n*,a\na,*\nb,b\nc,c\n")
    window.document.reset(State(copying(), dataset=wb.read_data(tmp_path / "cases.csv")))
    page = shown(window, "Predictions").predictions
    first, second, *_ = page.records.table.texts()
    assert first[-2:] == ["unknown", "unknown"] and second[1] == "unknown"
    wb.export_results(page.result, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("*,a,")


def test_a_cell_lists_its_records_and_one_click_enters_one(window, workspace):
    page = shown(window, "Score").scores
    click_cell(page.matrix, 1, 1)
    assert len(page.records.rows) == 10
    click_cell(page.matrix, 0, 1)
    assert [row[1] for row in page.records.table.texts()] == [f"case-{n}" for n in (16, 17, 34, 35)]
    click(page, "Enter as findings")
    assert [str(each) for each in window.document.findings] == ["S=b"]
    assert window.current == "network"


def test_the_curves_are_drawn(window, workspace):
    page = shown(window, "Score").scores
    page.figure.show_figure(None)
    page.state.activated.emit(1)
    settle()
    assert not page.figure.image.isNull()


def test_ticked_and_added_models_share_the_folds(window, workspace, tmp_path):
    page = shown(window, "Cross-validate").folds
    assert list(page.result.contest) == ["This model", "Learned", "Naive Bayes"]
    wb.save(wb.Network(copying().variables), tmp_path / "bare.dsnet")
    with answering(tmp_path / "bare.dsnet"):
        click(workspace, "Add…")
    settle()
    click_cell(page.measures, 3, 0)
    assert page.score is page.result.contest["bare.dsnet"]
    assert page.score.accuracy < 0.5
    workspace.choose_target(None)
    settle()
    assert list(page.result.contest) == ["This model", "bare.dsnet"]


def test_cancel_stops_a_cross_validation(window, workspace):
    window.go_to("predict", "Cross-validate")
    window.status.cancel_all()
    settle()
    assert workspace.folds.result is None
    click(workspace, "Run again")
    settle()
    assert workspace.folds.result is not None


def test_the_export_has_the_identifiers(window, workspace, tmp_path):
    with answering(tmp_path / "out.csv"):
        press(window, "Ctrl+E")
    first = next(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert (first["Id"], first["predicted"], float(first["betp_a"])) == (
        "case-0",
        "a",
        pytest.approx(0.8),
    )


def test_filling_gaps_can_be_undone(window, workspace):
    workspace.fill.trigger()
    settle()
    assert cells(window.document.dataset, "S")[-1] == "c"
    assert not workspace.fill.isEnabled()
    window.document.history.undo()
    assert cells(window.document.dataset, "S")[-1] == ""


def test_a_surprise_is_entered_whole(window, workspace):
    click(shown(window, "Surprises"), "Enter as findings")
    assert {str(each) for each in window.document.findings} == {"S=b", "T=a"}


def test_a_record_of_the_data_grid_is_entered(window, workspace):
    data = window.go_to("data")
    settle()
    click_cell(data.records.grid, 7, 0)
    click(data, "Enter as findings")
    assert {str(each) for each in window.document.findings} == {"S=b", "T=b"}
