"""Writing text for the clipboard off the window's thread."""

from collections.abc import Callable
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from shiboken6 import isValid

from workbench.engine.errors import WorkbenchError
from workbench.engine.progress import Progress
from workbench.gui.jobs import LatestJob, T


class CopyingJob(LatestJob):
    """Gives way to whatever is copied after it starts, anywhere."""

    _started: ClassVar[WeakSet["CopyingJob"]] = WeakSet()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "Copying")
        QGuiApplication.clipboard().dataChanged.connect(self.drop)

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        for job in filter(isValid, self._started):
            job.drop()
        self._started.add(self)
        super().start(work, done, failed)
