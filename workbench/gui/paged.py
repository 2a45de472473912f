"""A workspace with a page of results under each tab."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtGui import QAction, QShowEvent

from workbench.gui.shell import Shell
from workbench.gui.tabs import Tabs
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.room import Stack
from workbench.gui.workspace import Workspace

P = TypeVar("P", bound=Page[Any])


class PagedWorkspace(Workspace, Generic[P]):
    """Only the page on show is computed. The others drop a result that goes out of date."""

    def __init__(self, shell: Shell, name: str, tips: Mapping[str, str]) -> None:
        super().__init__(shell)
        self.tabs, self.stack = Tabs(name, tips), Stack()
        self.pages: Sequence[P] = ()
        self.tabs.currentChanged.connect(self.refresh)
        self.document.changed.connect(self.refresh)

    @property
    def page(self) -> P:
        """The page of the chosen tab."""
        return self.pages[self.tabs.currentIndex()]

    def add_pages(self, pages: Sequence[P], *empty_states: EmptyState) -> None:
        """Take a page for each tab, and what `lacking` may show in their place."""
        self.pages = pages
        for page in pages:
            self.stack.addWidget(page)
            page.changed.connect(self.enable_commands)
        for empty in empty_states:
            self.stack.addWidget(empty)

    def add_exports(self, *commands: QAction) -> None:
        """Offer commands on the toolbar, under File ▸ Export, and in a menu after the tabs."""
        self.add_to_toolbar(commands)
        self.add_to_menu("export", commands)
        self.add_to_menu("own", [*self.tabs.commands(), None, *commands])

    def refresh(self) -> None:
        """Bring the pages up to date."""
        self.stack.setCurrentWidget(self.lacking(self.page) or self.page)
        for page in self.pages:
            if self.lacking(page):
                page.clear()
            else:
                self.ask(page)
        self.enable_commands()

    def lacking(self, page: P) -> EmptyState | None:
        """Return what to show if the page cannot have a result."""
        raise NotImplementedError

    def ask(self, page: P) -> None:
        """Request a page's result."""
        raise NotImplementedError

    def enable_commands(self) -> None:
        """Offer the commands that suit the page on show."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
