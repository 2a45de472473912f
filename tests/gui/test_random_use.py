"""Random commands, clicks and keys, with work cancelled and documents closed in mid-run."""

import random

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QPushButton

from tests.gui.driving import settle
from workbench.engine.errors import WorkbenchError
from workbench.engine.progress import silent
from workbench.files.bundled import bundled
from workbench.gui import answers
from workbench.gui.document import State
from workbench.gui.window import open_windows
from workbench.gui.workspace import WORKSPACES

# These write outside the test's folder, start processes, or end the run.
LEFT_ALONE = ("applications menu", "Bootstrap", "Quit", "Close window", "Dark theme", "Large type")
EXAMPLES = [bundled("sample_models") / f"{name}.dsnet" for name in ("diagnosis", "publications")]
KEYS = [*"01.5av", Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Delete, Qt.Key.Key_Down]


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)

    def play(self, count):
        moves = [self.command] * 5 + [self.click] * 8 + [self.key] * 4 + [self.switch] * 2
        moves += [self.button, self.button, self.open, self.window.status.cancel_all]
        timer = QTimer(interval=1)
        timer.timeout.connect(self.answer)
        timer.start()
        for _ in range(count):
            self.random.choice(moves)()
            QApplication.processEvents()
            while QApplication.activeModalWidget() or QApplication.activePopupWidget():
                self.answer()
            for other in [each for each in open_windows if each is not self.window]:
                other.document.reset(State())
                other.close()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        settle()
        timer.stop()

    def answer(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        elif dialog := QApplication.activeModalWidget():
            buttons = [each for each in dialog.findChildren(QPushButton) if each.text() != "Save"]
            if buttons and not isinstance(dialog, QFileDialog):
                self.random.choice(buttons).click()
            dialog.close()

    def command(self):
        menus = [each.menu() for each in self.window.menuBar().actions() if each.isVisible()]
        offered = [each for menu in menus for each in menu.actions() if not each.menu()]
        self.random.choice([each for each in offered if _allowed(each)]).trigger()

    def button(self):
        shown = [each for each in self.window.findChildren(QAbstractButton) if each.isVisible()]
        self.random.choice([each for each in shown if _allowed(each)]).click()

    def click(self):
        point = QPoint(self.random.randrange(100, 1270), self.random.randrange(70, 690))
        under = self.window.childAt(point)
        if not isinstance(under, QAbstractButton) or _allowed(under):
            act = self.random.choice([QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick])
            act(self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=point)

    def key(self):
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS))

    def switch(self):
        self.window.go_to(self.random.choice([*WORKSPACES, "network", "network"]))

    def open(self):
        model = self.random.choice(EXAMPLES)
        self.window.files.open_all([model, model.with_suffix(".csv")][: self.random.randint(1, 2)])


def _allowed(control):
    text = control.text().replace("&", "")
    return control.isEnabled() and not any(each in text for each in LEFT_ALONE)


def assert_not_stale(document):
    shown = document.model_result
    if shown.value and not shown.stale:
        fresh = answers.marginals(document.network, document.findings, silent)
        assert list(shown.value) == list(fresh)
        for name, marginal in fresh.items():
            assert shown.value[name].betp() == pytest.approx(marginal.betp(), abs=0.02)


def test_random_use_gives_no_crash_and_no_stale_result(qtbot, window):
    monkey = Monkey(window, seed=1)
    with qtbot.captureExceptions() as raised:
        for _ in range(5):
            monkey.play(40)
            assert_not_stale(window.document)
    assert [error for _, error, _ in raised if not isinstance(error, WorkbenchError)] == []
