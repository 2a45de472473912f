"""Every window test gets its own settings, and fails on a leaked thread or an error in a slot."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from tests.gui.driving import settle
from workbench.gui import jobs, recovery, startup, theme
from workbench.gui.document import Document, State
from workbench.gui.window import Window, open_windows


@pytest.fixture(scope="session")
def styled_app(qapp):
    startup.prepare(qapp)
    return qapp


@pytest.fixture(autouse=True)
def isolated(styled_app, qtbot, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("settings")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    monkeypatch.setattr(recovery, "data_folder", lambda: folder)
    if theme.is_dark() or theme.is_large():
        theme.apply(dark=False, large=False)
    before = set(threading.enumerate())
    # As in the product, garbage is collected only on this thread, which alone may delete a widget.
    gc.disable()
    yield
    for each in list(open_windows):
        each.document.reset(State())
        each.status.cancel_all()
        each.close()
    for run in list(jobs.activity.threads):
        if isValid(run.job):
            run.job.drop()
    settle()
    for widget in QApplication.topLevelWidgets():
        widget.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    leaked = [each for each in set(threading.enumerate()) - before if not each.daemon]
    assert not leaked


@pytest.fixture
def window(qtbot):
    """A shown, active window of 1280 × 720 on its start page."""
    made = Window()
    made.resize(1280, 720)
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    return made


@pytest.fixture
def document(styled_app):
    """A document with no window."""
    made = Document()
    yield made
    made.reset(State())
