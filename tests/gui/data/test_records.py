import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workbench as wb
from tests.gui.data.driving import pick, type_into
from tests.gui.driving import answering, click, named, settle
from tests.records import cells, dataset, linked, tuples
from workbench.engine.inference.samples import sample
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.records.selection import fingerprint, take
from workbench.files.data.reading import read_data
from workbench.gui.document import State

LAWN = dataset(Grass=(["wet", "damp", "dry"], ["wet", "wet|dry", "dry", "*", ""]))


@pytest.fixture
def showing(window):
    def show(data):
        window.document.attach(data, "lawn.csv")
        page = window.go_to("data").records
        settle()
        return page

    return show


def shown(grid):
    model = grid.model()
    return [
        (
            model.headerData(row, Qt.Orientation.Vertical),
            *(model.index(row, at).data() for at in range(model.columnCount())),
        )
        for row in range(model.rowCount())
    ]


def view(page, at):
    tabs = named(page, "Which records to show")
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(at).center())
    return shown(page.grid)


def test_a_finding_drops_and_relabels(showing):
    page = showing(LAWN)
    assert [row[1] for row in shown(page.grid)] == ["wet", "wet | dry", "dry", "unknown", "–"]
    type_into(named(page, "Add a finding"), "Grass!=dry")
    fates = [row[1] for row in shown(page.grid)]
    assert fates == ["kept", "relabelled", "dropped", "relabelled", "not recorded"]
    assert "drop 1 record and relabel 2 records" in page.banner.label.text()
    assert view(page, 1) == [("3", "dropped", "dry")]
    assert view(page, 2) == [("2", "wet"), ("4", "wet | damp")]
    click(page, "Retract Grass=wet|damp")
    assert len(shown(page.grid)) == 5


def test_the_labelled_copy_is_exported_with_its_weights(window, showing, tmp_path):
    page = showing(take(LAWN, [1, 2]))
    type_into(named(page, "Add a finding"), "Grass=wet@0.75")
    assert [row[1] for row in shown(page.grid)] == ["75% relabelled", "75% dropped"]
    with answering(tmp_path / "copy.csv"):
        click(window, "Export labelled copy")
    copy = read_data(tmp_path / "copy.csv")
    weights = dict(zip(cells(copy, "Grass"), copy.counts, strict=True))
    assert weights == {"wet": 0.75, "wet|dry": 0.25, "dry": 0.25}


def test_coin_tosses_keep_or_drop_whole_records(showing):
    page = showing(take(LAWN, [2] * 2000))
    type_into(named(page, "Add a finding"), "Grass=wet@0.75")
    pick(named(page, "How uncertain findings are applied"), "By coin tosses")
    first = page.outcomes.kept
    assert set(first) == {0, 1}
    assert first.mean() == pytest.approx(0.25, abs=0.04)
    click(page, "Toss again")
    settle()
    assert (page.outcomes.kept != first).any()


def test_the_end_of_a_million_records_is_reached_by_key(showing):
    grid = showing(take(LAWN, np.arange(1_000_000) % 2)).grid
    grid.setFocus()
    QTest.keyClick(grid, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    assert (grid.currentIndex().row(), grid.currentIndex().data()) == (999_999, "wet | dry")
    assert grid.viewport().rect().intersects(grid.visualRect(grid.currentIndex()))


def test_a_record_shows_its_joint_cells(showing):
    data = linked([Variable(name, ("a", "b", "c")) for name in "XY"], 3)
    page = showing(data)
    page.grid.setCurrentIndex(page.grid.model().index(1, 0))
    cases = " ".join(f"({x}, {y})" for x, y in sorted(tuples(data)[1]))
    assert named(page, "Joint cells of the record").toPlainText() == f"(X, Y) is one of {cases}"


def test_a_sample_under_a_finding_is_attached_exported_and_undone(window, tmp_path):
    network = Network(LAWN.variables, name="Lawn")
    window.document.reset(State(network))
    workspace = window.go_to("data")

    def fill(dialog):
        QTest.keyClicks(named(dialog, "Records"), "300")
        type_into(named(dialog, "Add a finding"), "Grass=wet@0.5")
        assert dialog.isVisible()
        pick(named(dialog, "Sampler"), "Rejection")
        click(dialog, "Draw")

    with answering(fill):
        click(workspace, "Sample the model…")
    expected = sample(network, 300, seed=1, findings="Grass=wet@0.5", sampler="rejection")
    assert cells(window.document.dataset, "Grass") == cells(expected, "Grass")
    assert not window.document.findings[0].enabled
    with answering(tmp_path / "sample.xlsx"):
        click(window, "Export records")
    assert fingerprint(read_data(tmp_path / "sample.xlsx")) == fingerprint(expected)
    window.document.history.undo()
    assert (window.document.dataset, window.document.findings[0].enabled) == (None, True)
    assert named(workspace, "No data yet")


def test_states_are_struck_out_where_the_model_and_the_data_spell_things_otherwise(window):
    cells = {"grass": ["dry", "wet", "wet|damp"], "Extra": ["x", "y", "x"]}
    network = wb.Network([wb.Variable("Grass", ("wet", "damp", "dry"))])
    window.document.reset(State(network, dataset=wb.read_data(cells)))
    window.document.set_findings("Observe", [wb.Finding("Grass", ("wet",))])
    grid = window.go_to("data").records.grid
    settle()
    shown = [[grid.listing.cell(row, at) for at in (1, 2)] for row in range(3)]
    assert [[(cell.text, cell.struck) for cell in row] for row in shown] == [
        [("", "dry"), ("x", "")],
        [("wet", ""), ("y", "")],
        [("wet", "damp"), ("x", "")],
    ]
