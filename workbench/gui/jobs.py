"""Work off the window's thread, where only the latest request counts."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from queue import Queue
from threading import Thread
from typing import Any, TypeVar, cast
from weakref import WeakMethod, ref

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from workbench.engine.errors import CancelledError, LimitError, WorkbenchError
from workbench.engine.progress import Progress, silent

T = TypeVar("T")


@dataclass(slots=True, eq=False, weakref_slot=True)
class Run:
    """One request. Its thread writes only `fraction`, `step` and the outcome."""

    job: "LatestJob"
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[WorkbenchError], object] | None
    started: float = field(default_factory=time.monotonic)
    fraction: float = 0.0
    step: str = ""
    stopped: bool = False
    value: Any = None
    error: BaseException | None = None

    def report(self, fraction: float, step: str) -> None:
        """Take the work's progress, and stop it if it is no longer wanted."""
        if self.stopped or not isValid(self.job):
            raise CancelledError
        self.fraction, self.step = fraction, step


class LatestJob(QObject):
    """Runs one piece of work at a time. A new request cancels the one before it.

    The status bar of the window above `parent` shows its label, its progress and Cancel.
    """

    running_changed = Signal(bool)
    cancelled = Signal()

    def __init__(self, parent: QObject, label: str) -> None:
        super().__init__(parent)
        self.label = label
        self._wanted: Run | None = None

    @property
    def running(self) -> bool:
        """Whether a result is awaited."""
        return self._wanted is not None

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """Call `work` on another thread, then `done` or `failed` on the window's.

        `work` must touch no widget. Without `failed`, an error is shown in a dialog.
        """
        self._want(Run(self, work, done, failed))
        if not any(run.job is self for run in activity.threads):
            self._launch()

    def drop(self) -> None:
        """Stop the work because its result is no longer needed."""
        self._want(None)

    def cancel(self) -> None:
        """Stop the work because the user said so."""
        if self.running:
            self.drop()
            self.cancelled.emit()

    def _want(self, run: Run | None) -> None:
        before, self._wanted = self._wanted, run
        if before:
            before.stopped = True
        if (before is None) != (run is None):
            self.running_changed.emit(run is not None)

    def _launch(self) -> None:
        if self._wanted:
            activity.launch(self._wanted)

    def _finish(self, run: Run) -> None:
        # Staleness is decided here: a run may end just before the edit that outdates it.
        if run is not self._wanted:
            self._launch()
            return
        self._want(None)
        if run.error is None:
            run.done(run.value)
        elif isinstance(run.error, WorkbenchError) and run.failed:
            run.failed(run.error)
        else:
            self.cancelled.emit()
            raise run.error


class WritingJob(LatestJob):
    """Writes a file for the user, so the window asks before it closes on one."""


class _Worker(Thread):
    """A thread that takes one task after another, and never ends.

    On Windows, polars crashes the program once the thread that first imported it has ended.
    """

    def __init__(self) -> None:
        super().__init__(name="job", daemon=True)
        self.tasks: Queue[Callable[[], None]] = Queue()
        self.start()

    def run(self) -> None:
        while True:
            self.tasks.get()()
            self.tasks.task_done()


class _Activity(QObject):
    """Every thread at work. It outlives the widgets that asked."""

    changed = Signal()
    _ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.threads: dict[Run, _Worker] = {}
        self._idle: list[_Worker] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def launch(self, run: Run) -> None:
        self.threads[run] = self._idle.pop() if self._idle else _Worker()
        # Threads share the interpreter, so the window first finishes the edit that asked.
        QTimer.singleShot(0, self, partial(self._hand_over, run))
        self.changed.emit()

    def _hand_over(self, run: Run) -> None:
        # A run leads to widgets, so the worker must not be the last to hold it.
        held = ref(run)
        self.threads[run].tasks.put(lambda: self._work(cast(Run, held())))

    def _work(self, run: Run) -> None:
        # The engine may keep its callback in a cache, which must not keep a closed window.
        report = WeakMethod(run.report)
        try:
            run.report(0.0, "")
            run.value = run.work(lambda fraction, step: (report() or silent)(fraction, step))
        except MemoryError:
            run.error = LimitError(run.job.label, "there is not enough memory")
        except BaseException as error:
            run.error = error
        self._ended.emit(run)

    def _deliver(self, run: Run) -> None:
        worker = self.threads.pop(run)
        worker.tasks.join()
        self._idle.append(worker)
        self.changed.emit()
        if isValid(run.job):
            run.job._finish(run)


activity = _Activity()


def runs_under(owner: QObject) -> list[Run]:
    """Return the wanted runs of the jobs below `owner`, oldest first."""
    wanted = (job._wanted for job in owner.findChildren(LatestJob))
    return sorted((run for run in wanted if run), key=lambda run: run.started)


def is_idle() -> bool:
    """Whether no work is under way anywhere."""
    return not activity.threads
