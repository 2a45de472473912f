"""The start page."""

from typing import TYPE_CHECKING

from workbench.gui.widgets.layout import button, column
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.gui.window import Window


class StartWorkspace(Workspace):
    """Recent files, examples and lessons."""

    def __init__(self, shell: "Window") -> None:
        super().__init__(shell)
        new = button("New model", shell.files.new, primary=True)
        self.setLayout(column(EmptyState("graph-outline", "Belief Workbench", "Start here.", new)))
