"""A page whose result is computed only while it shows, and never outlives its inputs."""

from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.progress import Progress
from workbench.gui.jobs import LatestJob
from workbench.gui.widgets.layout import button
from workbench.gui.widgets.notices import EmptyState

T = TypeVar("T")
Work: TypeAlias = Callable[[Progress], T]

# An outdated result stays this long, so that a quick answer replaces it without a flicker.
_GRACE_MS = 150


class Page(QStackedWidget, Generic[T]):
    """Shows `content` once there is a `result`, and until then what it is waiting for."""

    changed = Signal()

    def __init__(self, label: str, content: QWidget) -> None:
        super().__init__()
        self.result: T | None = None
        self.content = content
        self._inputs: object = None
        self._work: Work[T] | None = None
        self._job = LatestJob(self, label)
        self._waiting = "timer-sand", f"{label}…", "Progress and Cancel are below."
        self._again = button("Run again", self._start, icon="refresh")
        self._notice = EmptyState(*self._waiting, self._again)
        self._again.hide()
        self.addWidget(self._notice)
        self.addWidget(content)
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._show_waiting)
        self._job.cancelled.connect(self._show_stopped)

    def request(self, inputs: object, work: Work[T]) -> None:
        """Replace the result by that of `work`, unless the inputs are those of last time.

        A hidden page only drops its result, and computes when it is next asked while it shows.
        """
        if inputs == self._inputs:
            return
        if self.isVisible():
            self._forget()
            self._inputs, self._work = inputs, work
            self._start()
        else:
            self.clear()

    def clear(self) -> None:
        """Drop the result."""
        self.lack(*self._waiting)

    def lack(self, icon: str, title: str, text: str) -> None:
        """Drop the result, and say what is needed for one."""
        self._forget()
        self._say(icon, title, text)

    def show_instead(self, empty: EmptyState) -> None:
        """Do the same with a message that has buttons.

        Add `empty` to the page when it is made: with no parent it would outlive the window.
        """
        self._forget()
        self.setCurrentWidget(empty)

    def fill(self, result: T) -> None:
        """Put a result into `content`."""
        raise NotImplementedError

    def _forget(self) -> None:
        self._job.drop()
        self.result = self._inputs = self._work = None
        self.changed.emit()

    def _start(self) -> None:
        if self._work:
            self._job.start(self._work, self._show_result, self._show_failure)
            self._grace.start()

    def _show_waiting(self) -> None:
        if self._job.running:
            self._say(*self._waiting)

    def _show_stopped(self) -> None:
        self._say("stop-circle-outline", "Stopped", "There is no result.")
        self._again.show()

    def _show_result(self, result: T) -> None:
        self.result = result
        self.fill(result)
        self.setCurrentWidget(self.content)
        self.changed.emit()

    def _show_failure(self, error: WorkbenchError) -> None:
        self._say("alert-circle-outline", "There is no result", str(error))

    def _say(self, icon: str, title: str, text: str) -> None:
        self._notice.say(icon, title, text)
        self._again.hide()
        self.setCurrentWidget(self._notice)
