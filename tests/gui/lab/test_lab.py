import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QStyleOptionViewItem

from tests.gui.driving import answering, click, messages, named, press, settle
from workbench.gui import theme

Key = Qt.Key


def open_panel(window, name):
    panel = window.go_to("lab", name).panel
    settle()
    return panel


def click_cell(view, row, column):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def type_in(panel, row, column, text):
    click_cell(panel.editor.grid, row, column)
    QTest.keyClick(panel.editor.grid, Key.Key_Return)
    line = QApplication.focusWidget()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Key.Key_Return)
    settle()


def choose(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Key.Key_Return)
    settle()


def filling(*texts):
    def fill(dialog):
        for line, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
            line.setText(text)
        click(dialog, "OK")

    return fill


def run(panel, words):
    commands = panel.editor.menu.actions()
    next(each for each in commands if each.text().replace("&", "").startswith(words)).trigger()


def dempster(panel):
    return {row[0]: row[2] for row in panel.bars.texts()}


@pytest.fixture
def calculator(window):
    return open_panel(window, "calculator")


def test_the_calculator_opens_on_zadehs_example(calculator):
    assert dempster(calculator)["tumour"] == "1.0000"
    cells = calculator.grid.model()
    marked = [
        cells.index(r, c).data(Qt.ItemDataRole.BackgroundRole) for r in (0, 1) for c in (0, 1)
    ]
    assert [each is not None for each in marked] == [True, True, True, False]
    click_cell(calculator.rules, 4, 0)
    assert dempster(calculator)["meningitis"] == "0.4999"


def test_a_slider_discounts_its_source(calculator):
    QTest.keyClick(named(calculator, "Discount of Doctor 1"), Key.Key_PageUp)
    settle()
    assert dempster(calculator)["concussion"] == "0.9891"


def test_typed_sources_are_checked_guarded_and_can_be_taken_back(window, calculator):
    type_in(calculator, 1, 1, "0.4")
    assert calculator.outcome is None
    assert "sum to 1.4" in named(calculator, "There is no result").text.text()
    type_in(calculator, 0, 1, "50%")
    type_in(calculator, 4, 0, "tumour|stroke")
    assert set(dempster(calculator)) == {"meningitis", "concussion", "tumour", "stroke"}
    assert window.isWindowModified()
    for _ in range(3):
        press(window, "Ctrl+Z")
    settle()
    assert dempster(calculator)["tumour"] == "1.0000"
    assert not window.isWindowModified()


def test_sources_are_added_renamed_removed_and_saved(calculator, tmp_path):
    run(calculator, "Add a source")
    with answering(filling("<b>Scan")):
        run(calculator, "Rename")
    click_cell(calculator.editor.grid, 0, 1)
    run(calculator, "Remove")
    QTest.keyClick(calculator.editor.grid, Key.Key_Left)
    QTest.keyClick(calculator.editor.grid, Key.Key_Delete)
    with answering(tmp_path / "mine.csv"):
        run(calculator, "Export")
    lines = (tmp_path / "mine.csv").read_text().splitlines()
    assert lines == ["set,Doctor 2,<b>Scan", "concussion,0.99,", "tumour,0.01,", "*,0.0,1.0"]


def test_the_menu_changes_the_frame_and_adds_likelihoods(calculator, tmp_path):
    for command, texts in (
        ("Discount", ("Doctor 1", "concussion", "0.5")),
        ("Refine", ("tumour", "benign|malignant")),
        ("Coarsen", ("meningitis|concussion", "other")),
        ("Add a source from", ("0", "1", "0")),
    ):
        with answering(filling(*texts)):
            run(calculator, command)
    assert dempster(calculator) == {"other": "0.0000", "benign": "1.0000", "malignant": "0.0000"}
    with answering(tmp_path / "changed.xlsx"):
        run(calculator, "Export")
    assert (tmp_path / "changed.xlsx").exists()


def test_the_view_shows_decisions(calculator):
    choose(calculator.views, "Best acts")
    assert [row[1] for row in calculator.rules.texts()[:3]] == ["surgery", "surgery", "antibiotics"]


def test_a_refused_file_leaves_the_sources_alone(window, calculator, tmp_path):
    (tmp_path / "bad.csv").write_text("set,m\na,0.7\nb,0.7\n")
    with answering(tmp_path / "bad.csv", lambda box: None):
        press(window, "Ctrl+I")
    assert "sum to 1.4" in messages()[0]
    assert dempster(calculator)["tumour"] == "1.0000"


def test_overlapping_frames_show_table_5_and_export_it(window, tmp_path):
    panel = open_panel(window, "overlap")
    assert [row[-1] for row in panel.table.texts()[:3]] == ["0.4550", "0.1900", "0.3550"]
    assert not panel.figure.image.isNull()
    for keys, name in (("Ctrl+E", "fused.csv"), ("Ctrl+Shift+E", "fused.svg")):
        with answering(tmp_path / name):
            press(window, keys)
        assert "BetP" in (tmp_path / name).read_text()


def test_counting_shows_table_7_and_takes_a_number_of_groups(window):
    panel = open_panel(window, "sources")
    assert [row[-1] for row in panel.table.texts()] == ["S1, S2", "S3, S4"]
    QTest.keyClick(named(panel, "Set the number of groups"), Key.Key_Space)
    QTest.keyClick(named(panel, "The number of groups"), Key.Key_Down)
    settle()
    assert [row[3] for row in panel.table.texts()] == ["0.9024"]
    choose(panel.views, "Every split in two")
    assert panel.outcome.listing.rows[-2][-1] == pytest.approx(1.14)


def test_retrieval_explains_the_selected_document(window):
    panel = open_panel(window, "retrieval")
    click_cell(panel.table, 1, 0)
    arguments = [row[0] for row in panel.arguments.texts()]
    assert arguments == ["D5 (its own assumption)", "D3 → D5", "D4 → D3 → D5"]
    QTest.keyClick(panel.both_ways, Key.Key_Space)
    settle()
    assert panel.table.rows[0][4] > 0.5


def test_the_classifier_takes_a_users_file_and_another_class_column(window, tmp_path):
    panel = open_panel(window, "classifier")
    assert "calibrated" in panel.summary.text() and not panel.a.isVisible()
    choose(panel.formula, "The paper's")
    assert "90.0%" in panel.summary.text() and panel.a.isVisible()
    rows = "".join(f"{at // 15},{at / 7:.2f},{at * at % 31 / 3:.3f}{at}\n" for at in range(30))
    (tmp_path / "mine.csv").write_text(f"kind,x,y\n{rows}")
    with answering(tmp_path / "mine.csv"):
        press(window, "Ctrl+I")
    assert panel.outcome is None
    choose(panel.label, "kind")
    assert [panel.table.rows[at][2] for at in (0, 29)] == ["0", "1"]
    panel.features.setCurrentRow(1)
    panel.recode.trigger()
    settle()
    assert list(panel.outcome.learning.cases.categories) == [1]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("calculator", "mass"),
        ("classifier", "class"),
        ("retrieval", "rank"),
        ("overlap", "mass"),
        ("sources", "mass"),
    ],
)
def test_a_blank_page_names_its_columns_and_undo_brings_the_example_back(window, name, column):
    panel = open_panel(window, name)
    rows = panel.outcome.listing.rows
    click(window, "Blank")
    settle()
    assert panel.outcome is None and column in panel.results.currentWidget().text.text()
    press(window, "Ctrl+Z")
    assert panel.outcome.listing.rows == rows and not window.isWindowModified()


def test_a_blank_calculator_takes_typing(window, calculator):
    click(window, "Blank")
    for row, column, text in ((1, 0, "a"), (2, 0, "b"), (0, 1, "0.5")):
        type_in(calculator, row, column, text)
    assert dempster(calculator) == {"a": "0.7500", "b": "0.2500"}


def test_a_renamed_source_keeps_its_discount(calculator):
    QTest.keyClick(named(calculator, "Discount of Doctor 1"), Key.Key_PageUp)
    with answering(filling("Ann")):
        run(calculator, "Rename")
    assert named(calculator, "Discount of Ann").value() == 10


@pytest.mark.parametrize("large", [False, True])
def test_more_sources_neither_hide_the_sets_nor_cut_a_mass(calculator, large):
    theme.apply(dark=False, large=large)
    grid = calculator.editor.grid
    for _ in range(3):
        run(calculator, "Add a source")
        settle()
    edges = [grid.columnViewportPosition(at) + grid.columnWidth(at) for at in range(1, 6)]
    assert grid.sets.isVisible() and grid.sets.width() in edges
    assert edges[-1] == grid.viewport().width()


def test_the_summary_gives_the_tolerance_that_the_field_shows(window):
    panel = open_panel(window, "sources")
    assert f"tolerance is {named(panel, 'The tolerable conflict').text()}" in panel.summary.text()


def test_a_number_that_is_half_in_view_is_not_shown(calculator):
    table, option = calculator.rules, QStyleOptionViewItem()
    table.setFixedWidth(table.columnViewportPosition(1) + table.columnWidth(1) // 2)
    settle()
    for scrolled, text in ((0, "…"), (table.columnWidth(0), "0.9999")):
        table.horizontalScrollBar().setValue(scrolled)
        cell = table.model().index(1, 1)
        option.rect = table.visualRect(cell)
        table.itemDelegateForIndex(cell).initStyleOption(option, cell)
        assert option.text == text


def test_the_whole_frame_reads_as_unknown(calculator):
    type_in(calculator, 0, 1, "0.5")
    for view, side in ((calculator.rules, "Horizontal"), (calculator.grid, "Vertical")):
        titles = [view.model().headerData(at, Qt.Orientation[side]) or "" for at in range(12)]
        assert any(each.startswith("unknown") for each in titles)
        assert not any(each.startswith("*") for each in titles)
