"""Adding the program to the applications menu of a Linux desktop."""

import re
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from workbench.files.bundled import bundled
from workbench.files.disk import FileError, read_text, write_text

_NAME = "belief-workbench"


def install_entry() -> Path:
    """Write the user's desktop entry and icon, for the Python that is running now."""
    shared = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    )
    entry = shared / "applications" / f"{_NAME}.desktop"
    icon = shared / "icons" / "hicolor" / "scalable" / "apps" / f"{_NAME}.svg"
    command = f"Exec={_quoted(sys.executable)} -m workbench"
    for target in (icon, entry):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(str(target), f"it cannot be written: {error.strerror}") from error
        text = read_text(bundled("resources") / target.name, "utf-8")
        write_text(target, text.replace("Exec=workbench", command))
    return entry


def _quoted(argument: str) -> str:
    # The Desktop Entry Specification escapes twice: as an argument, then as a string.
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'
