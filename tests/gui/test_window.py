import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollBar,
    QWidget,
)

from tests.gui.driving import add_variable, messages, named, press, settle
from workbench.engine.errors import ModelError
from workbench.files.bundled import bundled
from workbench.gui import desktop, dialogs, theme
from workbench.gui.document import State
from workbench.gui.settings import settings
from workbench.gui.workspace import WORKSPACES

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux desktops")
CONTROLS = QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit


def is_nameless(widget):
    is_part = isinstance(widget.parent(), QComboBox | QAbstractSpinBox | QLineEdit) or (
        isinstance(widget, QHeaderView | QScrollBar) or widget.objectName().startswith("qt_")
    )
    is_part = is_part or widget.inherits("QTableCornerButton")  # Older Qt gives it no name.
    if is_part or not widget.isVisible() or not isinstance(widget, CONTROLS | QAbstractSpinBox):
        return False
    labelled = any(each.buddy() is widget for each in widget.window().findChildren(QLabel))
    has_text = isinstance(widget, QAbstractButton) and widget.text()
    return not (widget.accessibleName() or has_text or labelled)


def test_each_workspace_opens_by_key_fits_and_names_its_controls(window):
    examples = bundled("sample_models")
    window.files.open(examples / "diagnosis.dsnet")
    settle()
    for number, name in enumerate(WORKSPACES, 1):
        press(window, f"Ctrl+{number}")
        page = window.workspace(name)
        assert page.isVisible()
        assert page.minimumSizeHint().boundedTo(page.size()) == page.minimumSizeHint(), name
        assert [each for each in window.findChildren(QWidget) if is_nameless(each)] == [], name


def test_undo_names_its_step(window):
    add_variable(window, "Rain")
    assert window.commands.undo.text() == "&Undo add variable"
    press(window, "Ctrl+Z")
    assert not window.document.variables
    press(window, "Ctrl+Y")
    assert list(window.document.variables) == ["Rain"]


def test_dark_theme_and_large_type_apply_and_are_remembered(window):
    before = window.fontMetrics().height()
    press(window, "Ctrl+Shift+D")
    press(window, "Ctrl+Shift+L")
    assert window.grab().toImage().pixelColor(5, 400) == theme.DARK.surface
    assert window.workspace("start").examples.fontMetrics().height() > before
    assert settings().value("dark", False, bool)
    assert settings().value("large", False, bool)


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colors):
    def luminance(color):
        linear = [((c + 0.055) / 1.055) ** 2.4 for c in color.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for ink in (
        colors.text,
        colors.muted,
        colors.accent,
        colors.good,
        colors.warning,
        colors.error,
    ):
        for paper in (colors.window, colors.surface, colors.canvas):
            ratio = luminance(ink) / luminance(paper)
            assert max(ratio, 1 / ratio) >= 4.5


def test_a_name_in_an_error_is_not_markup(window):
    window.show_error(ModelError("<b>x</b>", "it is <i>odd</i>"))
    labels = QApplication.activeModalWidget().findChildren(QLabel)
    assert {each.textFormat() for each in labels if each.text()} == {Qt.TextFormat.PlainText}
    assert messages() == ["<b>x</b>: It is <i>odd</i>"]


def test_an_unexpected_error_shows_one_dialog_and_keeps_the_document(window, capsys):
    add_variable(window, "Rain")
    for _ in range(3):
        dialogs.show_uncaught(KeyError, KeyError("lost"), None)
    (shown,) = messages()
    assert "KeyError: 'lost'" in shown
    assert list(window.document.variables) == ["Rain"]


@linux_only
def test_with_no_display_the_command_points_to_the_demo():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["QT_QPA_PLATFORM"] = "xcb"
    ended = subprocess.run(
        [sys.executable, "-m", "workbench"], env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 2
    assert "no display" in ended.stderr
    assert "workbench demo" in ended.stderr


@linux_only
def test_the_desktop_entry_runs_this_python(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my $tools/python")
    assert r'Exec="/my \\$tools/python" -m workbench %f' in desktop.install_entry().read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/belief-workbench.svg").is_file()


def test_the_manual_opens_searches_and_follows_links(qtbot, window):
    press(window, "F1")
    manual = window.manual
    assert manual.browser.toPlainText().startswith("The window")
    qtbot.keyClicks(manual.search, "pignistic")
    assert manual.browser.textCursor().selectedText().lower() == "pignistic"
    manual.browser.anchorClicked.emit("tutorial.md")
    assert manual.browser.toPlainText().startswith("Tutorial")
    for link, title in (
        ("methods/fitting.md#em", "Methods: fitting"),
        ("learning.md", "Methods: learning"),
        ("../learning.md", "Learning from data"),
    ):
        manual.browser.anchorClicked.emit(link)
        assert manual.browser.toPlainText().startswith(title)


def test_the_windows_thread_imports_no_heavy_library():
    script = """
import importlib, pkgutil, sys
from workbench.gui import startup
for name in startup.WORKSPACES:
    package = importlib.import_module(f"workbench.gui.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(*{"matplotlib", "networkx", "numba", "polars", "pydantic", "scipy"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_enter_presses_the_button_that_has_the_focus(window):
    named(window, "New model", QPushButton).setFocus()
    press(window, "Return")
    assert window.current == "network"


def test_a_letter_in_an_open_menu_is_not_the_canvass_shortcut(qtbot, window):
    window.go_to("network").canvas.setFocus()
    press(window, "Alt+V")
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None)
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_V)
    assert not window.document.network.variables


def test_an_open_menu_closes_when_another_model_arrives(window):
    menu = QMenu(window.go_to("network").canvas)
    menu.addAction("Set by intervention")
    menu.popup(window.pos())
    assert menu.isVisible()
    window.document.reset(State())
    assert not menu.isVisible()
