import errno
import os
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import add_variable, answering, messages, pick, press, settle
from workbench.files.bundled import bundled
from workbench.files.models import formats
from workbench.gui.jobs import WritingJob
from workbench.gui.window import open_windows

EXAMPLE = bundled("sample_models") / "diagnosis.dsnet"


@pytest.fixture
def model(window, tmp_path):
    """A file of the user's, open in the window and then edited."""
    path = Path(shutil.copy(EXAMPLE, tmp_path / "mine.dsnet"))
    with answering(path):
        press(window, "Ctrl+O")
    add_variable(window, "Added")
    return path


def test_an_edit_is_marked_saved_and_listed_among_the_recent_files(window, model):
    assert window.isWindowModified()
    press(window, "Ctrl+S")
    assert not window.isWindowModified()
    assert "Added" in formats.load(model).by_name
    press(window, "Ctrl+1")
    assert window.workspace("start").recent.item(0).text() == "mine.dsnet"


def test_closing_asks_first(window, model):
    with answering("Cancel"):
        press(window, "Ctrl+W")
    assert window.isVisible()
    with answering("Save"):
        press(window, "Ctrl+W")
    assert window not in open_windows
    assert "Added" in formats.load(model).by_name


def test_a_full_disk_leaves_the_old_file_whole_and_the_window_open(window, model, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with answering("Save", "OK"):
        press(window, "Ctrl+W")
    assert window.isVisible()
    assert window.document.is_modified
    assert model.read_bytes() == EXAMPLE.read_bytes()
    assert list(model.parent.iterdir()) == [model]


def test_a_model_whose_folder_has_gone_counts_as_unsaved(window, model):
    press(window, "Ctrl+S")
    shutil.rmtree(model.parent)
    with answering("OK"):
        press(window, "Ctrl+S")
    assert window.isWindowModified()


def test_quit_asks_about_each_window_and_stops_at_cancel(window, model):
    other = window.new_window()
    add_variable(other, "Other")
    with answering("Don't save", "Cancel"):
        press(window, "Ctrl+Q")
    assert open_windows == [other]


def test_a_file_changed_elsewhere_is_not_replaced_unasked(window, model):
    model.write_text("theirs")
    os.utime(model, (1, 1))
    with answering("Cancel"):
        press(window, "Ctrl+S")
    assert model.read_text() == "theirs"


def test_an_example_is_saved_under_another_name(window, tmp_path):
    pick(window, "Examples", formats.load(EXAMPLE).name)
    with answering(tmp_path / "version 1.2"):
        press(window, "Ctrl+S")
    assert formats.load(tmp_path / "version 1.2.dsnet") == window.document.network


def test_a_bad_file_is_named_and_the_document_kept(window, model, tmp_path):
    (tmp_path / "bad.dsnet").write_text("{")
    with answering("Don't save", "OK"):
        window.files.open(tmp_path / "bad.dsnet")
    assert "Added" in window.document.variables


def test_an_edit_made_while_a_file_is_read_is_kept(window):
    window.files.open(EXAMPLE)
    add_variable(window, "Quick")
    settle()
    assert list(window.document.variables) == ["Quick"]
    assert open_windows[-1].document.path == EXAMPLE


def test_export_asks_before_it_approximates_and_the_export_is_never_saved_over(window, model):
    target = model.with_suffix(".bif")
    with answering(target, "Export", "OK"):
        window.commands.export.trigger()
    with answering("Don't save"):
        window.files.open(target)
    assert "Added" in window.document.variables
    with answering(model.with_name("again")):
        press(window, "Ctrl+S")
    assert window.document.path.name == "again.dsnet"


# Qt 6.8 takes only a QPoint here, and later versions prefer a QPointF.
@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_dropped_files_open(window):
    dragged = QMimeData()
    paths = [EXAMPLE, EXAMPLE.with_stem("captain")]
    dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        event = kind(QPoint(600, 300), Qt.DropAction.CopyAction, dragged, *held)
        QApplication.sendEvent(window.windowHandle(), event)
    settle()
    assert [each.document.path for each in open_windows] == paths
    assert not messages()


def test_closing_asks_while_a_file_is_being_written(window):
    finished, written = threading.Event(), []
    WritingJob(window, "Exporting").start(lambda _: finished.wait(20), written.append)

    def press_enter(dialog):
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        finished.set()

    with answering(press_enter):
        window.close()
    assert window in open_windows
    assert written == [True]


def test_a_model_counts_as_unsaved_until_save_as_has_written_it(window, tmp_path):
    window.files.open(EXAMPLE)
    settle()
    with answering(tmp_path / "copy.dsnet"):
        window.files.save_as()
        assert window.document.is_modified
    assert not window.document.is_modified
