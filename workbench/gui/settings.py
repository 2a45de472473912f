"""What is remembered between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

RECENT_FILES = 10


def settings() -> QSettings:
    """Return the user's settings."""
    scope = QSettings.Scope.UserScope
    return QSettings(QSettings.Format.IniFormat, scope, "belief-workbench", "window")


def data_folder() -> Path:
    """Return the user's folder for the program's own files."""
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )


def recent_files() -> list[Path]:
    """Return the files used last, newest first."""
    names = settings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    """Put a file at the top of the recent ones."""
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:RECENT_FILES])
