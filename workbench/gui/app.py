"""Starting the window."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.gui import dialogs, theme
from workbench.gui.icons import application_icon
from workbench.gui.settings import settings
from workbench.gui.window import Window


def prepare(app: QApplication) -> None:
    """Give the application its name and the user's theme."""
    app.setApplicationName("belief-workbench")
    app.setApplicationDisplayName("Belief Workbench")
    app.setDesktopFileName("belief-workbench")
    app.setWindowIcon(application_icon())
    app.setStyle("Fusion")
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark, large = (
        settings().value("dark", system_dark, bool),
        settings().value("large", False, bool),
    )
    theme.apply(dark=bool(dark), large=bool(large))


def run(file: Path | None) -> int:
    """Open the window, on `file` if one is given, and return the exit status."""
    app = QApplication(sys.argv[:1])
    prepare(app)
    sys.excepthook = dialogs.show_uncaught
    sys.setswitchinterval(0.0005)
    window = Window()
    window.show()
    if file:
        window.files.open(file)
    return app.exec()
