"""Setting the application up, so that the window shows first and never waits afterwards."""

import atexit
import builtins
import gc
import pkgutil
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.engine.progress import Progress
from workbench.gui import jobs, theme
from workbench.gui.icons import application_icon
from workbench.gui.settings import settings
from workbench.gui.window import Window
from workbench.gui.workspace import WORKSPACES

# How long a working thread may keep the interpreter from the window's.
_SWITCH_SECONDS = 0.0005
_WARM_UP_AFTER_MS = 150


def prepare(app: QApplication) -> None:
    """Give the application its name and theme, and let threads switch often."""
    # PySide reads the source of every module that is imported, for a feature that is not used
    # here. That is slow, and it can break a package that is importing itself.
    builtins.__import__ = vars(builtins)["__orig_import__"]
    sys.setswitchinterval(_SWITCH_SECONDS)
    app.setApplicationName("belief-workbench")
    app.setApplicationDisplayName("Belief Workbench")
    app.setDesktopFileName("belief-workbench")
    app.setWindowIcon(application_icon())
    app.setStyle("Fusion")
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = settings().value("dark", system_dark, bool)
    theme.apply(dark=bool(dark), large=bool(settings().value("large", False, bool)))


def first_window(app: QApplication, file: Path | None) -> Window:
    """Show the window, and only then load the engine."""
    Collector(app)
    window = Window()
    window.restore_layout()
    window.show()
    window.recovery.look()
    if file:
        QTimer.singleShot(0, window, lambda: window.files.open(file))
    QTimer.singleShot(_WARM_UP_AFTER_MS, app, lambda: _load_when_idle(app, _workspace_modules()))
    return window


def finish() -> None:
    """Stop all work, and wait for it: a file that is being written is completed."""
    for run, thread in jobs.activity.threads.items():
        run.stopped = True
        thread.tasks.join()


def _workspace_modules() -> Iterator[str]:
    for name in WORKSPACES:
        package = import_module(f"{__package__}.{name}")
        yield from (m.name for m in pkgutil.walk_packages(package.__path__, f"{package.__name__}."))


def _load_when_idle(app: QApplication, modules: Iterator[str]) -> None:
    """Import a module between events, since Qt's classes belong on this thread; then the engine."""
    if module := next(modules, None):
        import_module(module)
        QTimer.singleShot(1, app, lambda: _load_when_idle(app, modules))
    else:
        jobs.LatestJob(app, "Preparing").start(_warm_up, lambda _: None)


def _warm_up(progress: Progress) -> None:
    """Load what a first answer needs. Compiling is left to another process, where it can be."""
    import_module("workbench.files.models.dsnet")
    progress(0.0, "")
    from workbench.engine.inference.warming import exercise_kernels
    from workbench.preparation import prepare_in_background

    if compiling := prepare_in_background():
        atexit.register(compiling.terminate)
    else:
        exercise_kernels(progress)


class Collector(QObject):
    """Collects cyclic garbage on the window's thread, the only one that may delete a widget."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._modules = 0
        gc.disable()
        timer = QTimer(self, interval=200)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        if len(sys.modules) != self._modules:
            # Libraries stay for good, and a walk over all their objects would be a stall.
            self._modules = len(sys.modules)
            gc.freeze()
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
        if due:
            gc.collect(due[-1])
