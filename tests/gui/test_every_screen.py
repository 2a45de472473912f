"""Every page, dialog and lesson step, on small screens. SCREENSHOTS names a folder for pictures."""

import os
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QMenu,
    QPushButton,
    QSpinBox,
    QTabBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from tests.gui.cut_off import cut_off
from tests.gui.driving import settle
from workbench.engine.inference.samples import sample
from workbench.engine.network.findings import Finding
from workbench.files.bundled import bundled
from workbench.gui import theme
from workbench.gui.document import State
from workbench.gui.lessons.scene import example
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.widgets.layout import column, holder
from workbench.gui.widgets.room import Room
from workbench.gui.widgets.text import ElidedLabel, Label
from workbench.gui.workspace import WORKSPACES

# Width, height, dark, large.
SCREENS = {
    "small": (1024, 640, False, False),
    "large-type": (1366, 768, False, True),
    "dark": (1366, 768, True, False),
}


def is_hidden(owner):
    return isinstance(owner, QWidget) and not isinstance(owner, QMenu) and not owner.isVisible()


class Walk:
    def __init__(self, window, screen):
        self.window, self.screen, self.faults, self.seen = window, screen, [], []
        *self.size, dark, large = SCREENS[screen]
        theme.apply(dark=dark, large=large)
        window.resize(*self.size)

    def look(self, name, shown=None):
        shown = shown or self.window
        for _ in range(2):
            settle()
            QTest.qWait(90 if "SCREENSHOTS" in os.environ else 1)
        settle()
        self.seen.append(name)
        self.faults += [f"{name}: {each}" for each in cut_off(shown)]
        if shown.width() > self.size[0] or shown.height() > self.size[1]:
            self.faults.append(f"{name}: it needs {shown.width()} × {shown.height()}")
        room = self.window.findChild(Room)
        if room.widget().size() != room.size():
            self.faults.append(f"{name}: it scrolls, at {room.widget().size().toTuple()}")
        if folder := os.environ.get("SCREENSHOTS"):
            file = re.sub(r"\W+", "_", name)
            shown.grab().save(str(Path(folder, f"{self.screen}-{file}.png")))

    def pages(self, name, within, outer=()):
        """Look at each tab, and at each tab within it."""
        settle()
        bars = [b for b in within.findChildren(QTabBar) if b.isVisible() and b not in outer]
        if not bars:
            self.look(name)
            self.dialogs(name, within)
            return
        bar = min(bars, key=lambda each: each.mapTo(within, each.rect().topLeft()).y())
        for at in range(bar.count()):
            if bar.isTabEnabled(at) and bar.isTabVisible(at):
                bar.setCurrentIndex(at)
                self.pages(f"{name} {bar.tabText(at)}", within, (*outer, bar))

    def dialogs(self, name, within):
        """Open whatever ends in an ellipsis, once."""
        buttons = [each for each in within.findChildren(QPushButton) if each.isVisible()]
        commands = [each for each in within.findChildren(QAction) if not is_hidden(each.parent())]
        for each in (*commands, *buttons):
            title = f"dialog {self.window.current} {each.text().replace('&', '')}"
            if title.endswith("…") and each.isEnabled() and title not in self.seen:
                self.dialog(title, each.trigger if isinstance(each, QAction) else each.click)

    def dialog(self, title, open_it):
        def look_and_close():
            if menu := QApplication.activePopupWidget():
                menu.close()
            elif dialog := QApplication.activeModalWidget():
                if not isinstance(dialog, QFileDialog):
                    self.look(title, dialog)
                dialog.reject()

        QTimer.singleShot(0, look_and_close)
        before = self.window.document.state
        open_it()
        settle()
        assert self.window.document.state == before, f"{title} acts without asking"
        self.seen.append(title)


@pytest.fixture(params=SCREENS)
def walk(request, window):
    return Walk(window, request.param)


def test_no_page_or_dialog_cuts_anything_off(walk):
    window, model = walk.window, example("diagnosis")
    for name in WORKSPACES:
        window.go_to(name)
        walk.look(f"empty {name}")
    findings = (Finding("Alarm", ("on",), 0.99),)
    window.document.reset(State(model, findings, sample(model, 500, seed=1), "Sample"))
    window.go_to("network").select(["Flow"])
    window.workspace("network").show_editor(True)
    for name in WORKSPACES:
        walk.pages(name, window.go_to(name, "run" if name == "learn" else ""))
    window.files.open(bundled("sample_models") / "publications.csv")
    walk.look("import")
    window.show_manual("teaching")
    walk.look("manual", window.manual)
    window.manual.close()
    window.go_to("network")
    (add,) = (a for a in window.findChildren(QAction) if a.text() == "&Add a step…")
    walk.dialog("dialog Add a step", add.trigger)
    assert len([each for each in walk.seen if each.startswith("dialog")]) > 20
    assert not walk.faults, "\n".join(walk.faults)


def test_no_lesson_step_cuts_anything_off(walk):
    for number, lesson in enumerate(LESSONS):
        panel = walk.window.start_lesson(number).lesson
        settle()
        for at in range(len(panel.scenes)):
            if at:
                panel.next.click()
            walk.look(f"lesson {lesson.module} {at + 1}")
            assert not panel.table.horizontalScrollBar().isVisible(), walk.seen[-1]
    assert not walk.faults, "\n".join(walk.faults)


def test_a_number_that_is_cut_off_is_noticed(qtbot):
    table, field = QTableWidget(1, 1), QSpinBox(maximum=10**8, value=12345678)
    table.setItem(0, 0, QTableWidgetItem("0.99"))
    table.setColumnWidth(0, 24)
    parts = Label("Conflict 0.8064"), ElidedLabel("Support 0.7752659"), field, table
    page = holder(column(*parts))
    page.setFixedSize(600, 300)
    qtbot.addWidget(page)
    for part, width in zip(parts, (60, 90, 50, 200), strict=True):
        part.setFixedWidth(width)
    page.show()
    kinds = [each.split()[0] for each in cut_off(page)]
    assert kinds == ["Label", "QLineEdit", "QTableWidget", "painted"]
