from threading import Event, current_thread, main_thread

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

import workbench as wb
from tests.gui.driving import activate, click, named, settle
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.gui.document import State
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.ticks import ask_to_tick
from workbench.reports.table import BAR, COUNT, SHARE, Bar, Column, ResultTable


def test_a_table_shows_tiny_values_and_copies_every_digit_but_no_formula(qtbot):
    table = ResultView("Results")
    columns = Column("Set"), Column("m", SHARE), Column("n", COUNT), Column("", BAR)
    table.show_table(ResultTable(columns, [["=1+1", 1.23456789e-9, 5000, Bar(0.25, 0.5)]]))
    table.show()
    assert table.texts() == [["=1+1", "1.23e-9", "5,000", "[0.2500, 0.5000]"]]
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    copied = QGuiApplication.clipboard().text().splitlines()[1].split("\t")
    assert copied[:3] == ["'=1+1", "1.23456789e-09", "5000"]


def test_selecting_a_million_rows_reads_only_those_in_view(qtbot):
    table = ResultView("Results")
    table.show_table(ResultTable([Column("n", COUNT)], rows := CountedRows()))
    table.show()
    table.selectAll()
    table.grab()
    assert rows.asked < 10_000


class CountedRows:
    asked = 0

    def __len__(self):
        self.asked += 1
        return 1_000_000

    def __getitem__(self, at):
        return [[1]] if isinstance(at, slice) else [at]


def test_a_figure_is_drawn_at_the_widgets_size_with_dollars_as_text():
    view = FigureView("Figure")
    view.resize(300, 200)
    view.show()
    view.show_figure(lambda figure: figure.suptitle(r"$\broken{$"))
    settle()
    assert view.image.size() == view.size()


def test_findings_are_typed_refused_with_a_hint_and_retracted(qtbot, window):
    document = window.document
    document.edit("Add", lambda _: Network((Variable("Grass", ("wet", "dry")),)))
    edit = FindingsEdit(document)
    window.workspace("start").layout().addWidget(edit)
    edit.show()
    qtbot.keyClicks(edit.line, "Gras=wet\r")
    assert "did you mean 'Grass'" in edit.problem.text()
    edit.line.clear()
    qtbot.keyClicks(edit.line, "Grass=wet@0.7\r")
    assert [str(each) for each in document.findings] == ["Grass=wet@0.7"]
    settle()
    click(edit, "Retract Grass=wet@0.7")
    assert document.findings == ()


def test_ticked_rows_stay_where_they_are_and_enter_adds_them(window):
    added = []
    ask_to_tick(window, "Add a set", "Tick.", ["sun", "rain", "snow"], added.extend)
    settle()
    view = QApplication.activeModalWidget().findChild(QListWidget)
    activate(view.window())
    named(view.window(), "Cancel").setFocus()
    view.setFocus()
    places = [view.visualItemRect(view.item(at)) for at in range(3)]
    for place in places[1:]:
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place.center())
        settle()
    assert [view.visualItemRect(view.item(at)) for at in range(3)] == places
    QTest.keyClick(view, Qt.Key.Key_Return)
    assert added == ["rain", "snow"]


def test_many_findings_widen_no_page_and_a_click_retracts_one(qtbot, document):
    variables = [wb.Variable(f"Pump & valve {n}", ("on", "off")) for n in range(20)]
    findings = tuple(wb.Finding(each.name, "on") for each in variables)
    document.reset(State(wb.Network(variables), findings))
    edit = FindingsEdit(document)
    qtbot.addWidget(edit)
    edit.show()
    assert edit.minimumSizeHint().width() < 400
    chip = named(edit, f"Retract {findings[0]}")
    assert chip.text().startswith("Pump && valve 0")
    chip.click()
    assert document.findings == findings[1:]


class HeldRows(list):
    """Rows that a job cannot read until they are released."""

    def __init__(self, *rows):
        super().__init__(rows)
        self.released = Event()

    def __getitem__(self, at):
        if current_thread() is not main_thread():
            self.released.wait(10)
        return super().__getitem__(at)


def slow_copy(text):
    table, rows = ResultView("Results"), HeldRows([text])
    table.show_table(ResultTable([Column("Text")], rows))
    table.copy()
    QTest.qWait(20)
    return table, rows.released


def test_a_slow_copy_does_not_replace_what_was_copied_after_it(qtbot):
    _table, released = slow_copy("earlier")
    QGuiApplication.clipboard().setText("later")
    released.set()
    settle()
    assert QGuiApplication.clipboard().text() == "later"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_later_of_two_slow_copies_counts_whichever_ends_first(qtbot, order):
    copies = slow_copy("earlier"), slow_copy("later")
    for at in order:
        copies[at][1].set()
        QTest.qWait(50)
    settle()
    assert QGuiApplication.clipboard().text() == "Text\nlater\n"
