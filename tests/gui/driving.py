"""Working the window as a user does."""

import time
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QWidget,
)

from workbench.engine.network import edits
from workbench.engine.network.variable import Variable
from workbench.gui import jobs


def settle(seconds=120):
    """Run the event loop until all background work has been delivered."""
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not jobs.is_idle():
        assert time.monotonic() < deadline, "background work did not end"
        time.sleep(0.002)
        QApplication.processEvents()
    QApplication.processEvents()


def named(parent, name, kind=QWidget):
    """Return the visible widget with this accessible name, or the button with this text."""
    for widget in parent.findChildren(kind):
        text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else None
        if widget.isVisible() and name in (widget.accessibleName(), text):
            return widget
    raise AssertionError(f"nothing visible is called {name!r}")


def click(parent, name):
    """Click the visible button with this text or accessible name."""
    QTest.mouseClick(named(parent, name, QAbstractButton), Qt.MouseButton.LeftButton)


def activate(window):
    """Give a window the keyboard. Off screen, nothing gives it back after a dialog."""
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def press(window, keys):
    """Press a shortcut, such as `Ctrl+S`, and wait for the work that it starts."""
    activate(window)
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))
    settle()


def pick(parent, name, text):
    """Click the line with this text in the list of this name."""
    view = named(parent, name, QListWidget)
    (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly)
    view.scrollToItem(item)
    place = view.visualItemRect(item).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def add_variable(window, name):
    """Give a window an unsaved change."""
    added = Variable(name, ("yes", "no"))
    window.document.edit("Add variable", lambda network: edits.add_variable(network, added, (0, 0)))


@contextmanager
def answering(*answers):
    """Answer each modal dialog that opens: a button's text, a path, or a function of the dialog."""
    waiting, failures, seen = list(answers), [], []

    def answer():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in seen:
            return
        seen.append(dialog)
        try:
            assert waiting, f"an unexpected dialog opened: {dialog.windowTitle()}"
            # The answer may open the next dialog, during which this timer must fire again.
            given = waiting.pop(0)
            QTimer.singleShot(0, lambda: give(dialog, given))
        except AssertionError as failure:
            failures.append(failure)
            dialog.reject()

    def give(dialog, given):
        try:
            if callable(given):
                given(dialog)
            elif isinstance(given, str):
                click(dialog, given)
            else:
                line = dialog.findChild(QLineEdit, "fileNameEdit")
                line.setText(str(given))
                QTest.keyClick(line, Qt.Key.Key_Return)
        except Exception as failure:
            failures.append(failure)
            dialog.reject()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield
        deadline = time.monotonic() + 10
        while waiting and not failures and time.monotonic() < deadline:
            settle()
        settle()
    finally:
        timer.stop()
    if failures:
        raise failures[0]
    assert not waiting, f"no dialog opened for {waiting}"


def messages():
    """Close the message boxes that are showing, and return their text."""
    boxes = [
        w for w in QApplication.topLevelWidgets() if isinstance(w, QMessageBox) and w.isVisible()
    ]
    texts = [f"{box.text()}: {box.informativeText()}" for box in boxes]
    for box in boxes:
        box.accept()
    return texts
