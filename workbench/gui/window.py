"""The main window: a rail of workspaces around one document."""

from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.engine.network.network import Network
from workbench.gui import jobs, theme
from workbench.gui.commands import WindowCommands
from workbench.gui.document import Document, State
from workbench.gui.file_commands import FileCommands
from workbench.gui.rail import Rail
from workbench.gui.status import StatusBar
from workbench.gui.widgets.layout import holder, row
from workbench.gui.workspace import Workspace, WorkspaceName

open_windows: list["Window"] = []


class Window(QMainWindow):
    """Builds each workspace when it is first needed."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.document = Document(self)
        self.files = FileCommands(self)
        self.commands = WindowCommands(self)
        self.rail = Rail(self.commands.workspaces)
        self.status = StatusBar(self, self.document)
        self.current: WorkspaceName = "start"
        self._pages = QStackedWidget()
        self._built: dict[WorkspaceName, Workspace] = {}
        self.setStatusBar(self.status)
        self.setCentralWidget(holder(row(self.rail, self._pages, gap=0)))
        self.resize(1280, 720)
        self.document.changed.connect(self._show_title)
        self.document.file_changed.connect(self._show_title)
        theme.changed.connect(self._theme_changed)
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
        if subject:
            workspace.reveal(subject)
        return workspace

    def say(self, message: str) -> None:
        """Show a passing message in the status bar."""
        self.status.showMessage(message, 8000)

    def new_window(self, network: Network | None = None) -> "Window":
        """Open another window: empty, or on an unsaved `network` with this window's data."""
        other = Window()
        other.show()
        if network is not None:
            state = State(network, (), self.document.dataset, self.document.dataset_name)
            other.document.reset(state, modified=True)
            other.go_to("network")
        return other

    def closeEvent(self, event: QCloseEvent) -> None:
        for run in jobs.runs_under(self):
            run.job.drop()
        if self in open_windows:
            open_windows.remove(self)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*]")
        self.setWindowModified(self.document.is_modified)

    def _theme_changed(self) -> None:
        self.commands.show_theme()
