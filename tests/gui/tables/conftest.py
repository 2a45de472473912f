"""An editor panel on a small model, and a user who works it with keys and the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.gui.document import State
from workbench.gui.tables.panel import EditorPanel

RAIN, HOSE = Variable("Rain", ("yes", "no")), Variable("Hose", ("on", "off"))
GRASS, SLIP = Variable("Grass", ("wet", "damp", "dry")), Variable("Slip", ("no", "yes"))
LAWN = Network(
    (RAIN, HOSE, GRASS, SLIP),
    (
        Table.by_state(RAIN, [], [1, 2], np.array([[0.3, 0.7]]), np.array([40])),
        Table.vacuous(GRASS, [RAIN, HOSE]),
        Table.vacuous(SLIP, [RAIN, HOSE]),
    ),
    (Relation.from_rules("Gardener", (RAIN, HOSE), {"if Rain == yes then Hose == off": 0.6}),),
)


class User:
    def __init__(self, panel):
        self.panel, self.grid = panel, panel.table.grid

    def type(self, text):
        """Type into whatever has the focus. Tabs and newlines are those keys."""
        for letter in text:
            QApplication.processEvents()
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()

    def press(self, *chords):
        for chord in chords:
            QApplication.processEvents()
            keys = QKeySequence(chord)[0]
            QTest.keyClick(QApplication.focusWidget(), keys.key(), keys.keyboardModifiers())
        QApplication.processEvents()

    def click_cell(self, row, column, view=None, modifier=Qt.KeyboardModifier.NoModifier):
        view = view or self.grid
        view.setFocus()
        centre = view.visualRect(view.model().index(row, column)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, centre)

    def choose(self, text):
        """Run a menu command, and return the dialog that it opens."""
        commands = self.panel.findChildren(QAction)
        chosen = next(
            each for each in commands if each.text() == text and each.parent().isVisible()
        )
        assert chosen.isEnabled()
        chosen.trigger()
        return self.dialog()

    def dialog(self):
        if dialog := QApplication.activeModalWidget():
            assert QTest.qWaitForWindowActive(dialog)
        return dialog

    def come_back(self):
        assert QApplication.activeModalWidget() is None
        self.panel.activateWindow()
        assert QTest.qWaitForWindowActive(self.panel)

    def turn_to(self, tab):
        tabs = self.panel.tabs
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(tab).center())

    def cells(self, view=None):
        model = (view or self.grid).model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

    def headings(self):
        return [self.grid.heading(at) for at in range(self.grid.model().columnCount())]

    def banner(self):
        return self.panel.banner.label.text() if self.panel.banner.isVisible() else ""


@pytest.fixture
def user(document, qtbot):
    document.reset(State(LAWN))
    panel = EditorPanel(document)
    qtbot.addWidget(panel)
    panel.resize(860, 280)
    with qtbot.waitActive(panel):
        panel.show()
        panel.activateWindow()
    panel.show_variable("Grass")
    panel.focus_editor()
    return User(panel)
