"""Starting the window."""

import signal
import sys
from pathlib import Path

from workbench.engine.errors import WorkbenchError


def run(file: Path | None) -> int:
    """Open the window, on `file` if one is given, and return the exit status."""
    try:
        from workbench.gui import display
    except ImportError as error:
        advice = "`workbench demo` runs the whole loop with no window"
        raise WorkbenchError("the window cannot open", f"{error}. {advice}") from error
    app = display.connect()

    from workbench.gui import dialogs, startup

    # Ctrl-C in the terminal ends the program with no question. Unsaved work is offered back.
    signal.signal(signal.SIGINT, lambda number, frame: app.exit(128 + number))
    sys.excepthook = dialogs.show_uncaught
    startup.prepare(app)
    startup.first_window(app, file)
    status = app.exec()
    startup.finish()
    return status
