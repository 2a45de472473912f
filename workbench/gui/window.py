"""The main window: a rail of workspaces around one document."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.network import Network
from workbench.files.session.values import Session
from workbench.gui import dialogs, jobs, theme
from workbench.gui.commands import WindowCommands
from workbench.gui.document import Document, Part, State
from workbench.gui.file_commands import FileCommands, Then
from workbench.gui.history import changed_subject
from workbench.gui.rail import Rail
from workbench.gui.recovery import Keeper
from workbench.gui.recovery_offer import RecoveryOffer
from workbench.gui.settings import settings
from workbench.gui.shell import WorkspaceName
from workbench.gui.status import StatusBar
from workbench.gui.widgets.layout import column, holder, row
from workbench.gui.widgets.room import Room
from workbench.gui.workspace import WORKSPACES, Workspace

if TYPE_CHECKING:
    from workbench.gui.help.viewer import HelpViewer
    from workbench.gui.lessons.panel import LessonPanel

open_windows: list["Window"] = []
_HOMES: dict[Part, WorkspaceName] = {
    "network": "network",
    "data": "data",
    "findings": "network",
    "lab": "lab",
}
# Room for the title bar and the borders, whose size is not known until the window shows.
_FRAME = QSize(16, 64)


class Window(QMainWindow):
    """Builds each workspace when it is first needed."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        theme.style(self)
        self.document = Document(self)
        self.keeper = Keeper(self.document, self.session)
        self.files = FileCommands(self)
        self.commands = WindowCommands(self)
        self.rail = Rail(self.commands.workspaces)
        self.status = StatusBar(self, self.document)
        self.recovery = RecoveryOffer(self)
        self.current: WorkspaceName = "start"
        self.lesson: LessonPanel | None = None
        self.manual: HelpViewer | None = None
        self._pages = QStackedWidget()
        self._built: dict[WorkspaceName, Workspace] = {}
        self._choices_due: dict[str, Mapping[str, Any]] = {}
        self._may_close = False
        self._middle = row(self.rail, column(self.recovery, Room(self._pages), gap=0), gap=0)
        self.setCentralWidget(holder(self._middle))
        self.setStatusBar(self.status)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(theme.WINDOW_SIZE))
        self.document.changed.connect(self._show_title)
        self.document.file_changed.connect(self._show_title)
        self.document.replaced.connect(self._choices_due.clear)
        self.document.replaced.connect(self._close_menus)
        self.keeper.failed.connect(self.say)
        self._show_title()
        self.go_to("start")
        open_windows.append(self)

    def workspace(self, name: WorkspaceName) -> Workspace:
        """Return a workspace, without showing it."""
        if name not in self._built:
            module = import_module(f"workbench.gui.{name}.workspace")
            self._built[name] = getattr(module, f"{name.title()}Workspace")(self)
            self._pages.addWidget(self._built[name])
        return self._built[name]

    def go_to(self, name: WorkspaceName, subject: str = "") -> Workspace:
        """Show a workspace, and in it `subject` if one is named."""
        workspace = self.workspace(name)
        self.current = name
        self.commands.show_for(name, workspace)
        self._pages.setCurrentWidget(workspace)
        if not workspace.isAncestorOf(self.focusWidget() or self):
            workspace.setFocus()
        if choices := self._choices_due.pop(name, None):
            workspace.restore(choices)
        if subject:
            workspace.reveal(subject)
        self.keeper.follow()
        return workspace

    def session(self) -> Session:
        """Return all that Save keeps."""
        state, origin = self.document.state, self.document.origin
        choices = {str(name): each.choices() for name, each in self._built.items()}
        records = state.dataset, state.dataset_name, origin
        views = self.current, {**choices, **self._choices_due}
        return Session(
            state.network, state.findings, *records, state.lab, *views, state.interventions
        )

    def results(self) -> list[object]:
        """Return what the workspaces have worked out, for a report of the model."""
        return [result for each in self._built.values() for result in each.results()]

    def show_choices(self, session: Session) -> None:
        """Go to a session's workspace. Each of the others takes its choices when it next shows."""
        self._choices_due.update(session.choices)
        # The start page shows nothing of the document.
        known = (name for name in WORKSPACES if name == session.workspace != "start")
        self.go_to(next(known, "network"))

    def step(self, move: Callable[[], None]) -> None:
        """Undo or redo, and bring what that changes into view."""
        # Else a half-typed number could end up in a cell that the step has moved.
        self.finish_typing()
        before = self.document.state
        move()
        after = self.document.state
        if changes := after.changes_from(before):
            home = _HOMES[changes[0]]
            if self.current == home or not self._built[self.current].shows(changes[0]):
                self.go_to(home, changed_subject(before, after))

    def say(self, message: str) -> None:
        """Show a passing message in the status bar."""
        self.status.showMessage(message, 8000)

    def show_error(self, error: WorkbenchError) -> None:
        """Show a mistake in a dialog."""
        dialogs.show_error(self, error)

    def _close_menus(self) -> None:
        """A menu that was opened while a file loaded is about the model before it."""
        for menu in self.findChildren(QMenu):
            menu.hide()

    def finish_typing(self) -> None:
        """Make a half-typed cell or name part of the document, as leaving its field would."""
        field = self.focusWidget()
        if field and field.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
            field.clearFocus()
            # A cell's editor closes when it is left, and its grid should have the keys again.
            (field if field.isVisible() else field.parentWidget() or self).setFocus()

    def new_window(self, network: Network | None = None) -> "Window":
        """Open another window: empty, or on an unsaved `network` with this window's data."""
        other = Window()
        other.resize(self.size())
        other.show()
        if network is not None:
            state = State(network, (), self.document.dataset, self.document.dataset_name)
            other.document.origins.update(self.document.origins)
            other.document.reset(state, modified=True)
            other.go_to("network")
        return other

    def free_window(self) -> "Window":
        """Return this window if it holds nothing, and otherwise a new one."""
        history = self.document.history
        is_empty = self.document.state == State() and not (history.done or history.undone)
        return self if is_empty and not self.lesson else self.new_window()

    def start_lesson(self, number: int) -> "Window":
        """Begin a lesson where it disturbs no work, and return that window."""
        window = self if self.lesson and not self.lesson.is_own else self.free_window()
        window.lesson_panel().begin(number)
        return window

    def lesson_panel(self) -> "LessonPanel":
        """Return the panel beside the workspaces, which is opened if need be."""
        from workbench.gui.lessons.panel import LessonPanel

        if self.lesson is None:
            self.lesson = LessonPanel(self, self._pages)
            self.lesson.ended.connect(self._lesson_ended)
            self._middle.addWidget(self.lesson)
            self.rail.show_titles(False)
        return self.lesson

    def show_manual(self, page: str) -> None:
        """Open the manual at a page, such as `tutorial`."""
        from workbench.gui.help.viewer import HelpViewer

        self.manual = self.manual or HelpViewer(self.size() * 0.88)
        self.manual.open_page(page)

    def restore_layout(self) -> None:
        """Take the size and place that the last window had. At first, fill a small screen."""
        if geometry := settings().value("geometry"):
            self.restoreGeometry(geometry)
        elif self.size() != theme.WINDOW_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def quit(self) -> None:
        """Close each window in turn, until the user cancels."""

        def close_and_go_on() -> None:
            self._close_now()
            if open_windows:
                open_windows[-1].quit()

        self._ask_to_close(close_and_go_on)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        if (self.document.is_modified or self._other_work()) and not self._may_close:
            event.ignore()
            self._ask_to_close(lambda: QTimer.singleShot(0, self, self._close_now))
            return
        settings().setValue("geometry", self.saveGeometry())
        for run in jobs.runs_under(self):
            run.job.drop()
        self.keeper.discard()
        self.recovery.leave()
        if self.manual:
            self.manual.close()
        if self in open_windows:
            open_windows.remove(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # A dialog opened inside the drop would freeze the program that it came from.
            QTimer.singleShot(0, self, lambda: self.files.open_all(paths))

    def _other_work(self) -> str:
        writing = (job for job in self.findChildren(jobs.WritingJob) if job.running)
        return "\n".join(f"{job.label} has not finished, and would be stopped." for job in writing)

    def _ask_to_close(self, close: Then) -> None:
        other = self._other_work()
        if not other or dialogs.confirm_loss(self, "Close anyway?", other, "Close"):
            self.files.keep_work(close)

    def _lesson_ended(self) -> None:
        self.lesson = None
        self.rail.show_titles(True)

    def _close_now(self) -> None:
        self._may_close = True
        self.close()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*]")
        self.setWindowModified(self.document.is_modified)


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
