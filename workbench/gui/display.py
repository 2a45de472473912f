"""Connecting to the screen, with a plain message where Qt would abort."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

WITHOUT_A_WINDOW = "`workbench demo` runs the whole loop with no window."
_NO_WINDOW = 2


def connect() -> QApplication:
    """Return the application, or end the process with the reason why there can be no window."""

    def explain(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(f"Error: {_cause()}.\n{WITHOUT_A_WINDOW}", file=sys.stderr, flush=True)
            # Qt aborts as soon as this returns.
            os._exit(_NO_WINDOW)

    qInstallMessageHandler(explain)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    return app


def _cause() -> str:
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not display:
        return "there is no display to open the window on"
    # Qt blames xcb-cursor whichever library is missing. The loader names the real one.
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return f"the window needs a system library: {error}"
    return f"the display {display} cannot be opened"
