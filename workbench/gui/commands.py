"""The window's menus and toolbar, into which the current workspace's commands are merged."""

import sys
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from workbench.gui import desktop, dialogs, theme
from workbench.gui.actions import action, add_commands, literal
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.model_report import report_model
from workbench.gui.presentation import Presentation
from workbench.gui.settings import recent_files, settings
from workbench.gui.shell import WorkspaceName
from workbench.gui.widgets.tools import toolbar
from workbench.gui.workspace import WORKSPACES, Workspace

if TYPE_CHECKING:
    from workbench.gui.window import Window

Key = QKeySequence.StandardKey


class WindowCommands(QObject):
    """The commands that every workspace has."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._action = partial(action, window)
        self.toolbar = toolbar("Toolbar")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.setContentsMargins(8, 0, 8, 0)
        window.addToolBar(self.toolbar)
        titles = "&File", "&Edit", "&View", "", "&Teach", "&Help"
        self._file, self._edit, self._view, self._own, teach, self._help = (
            window.menuBar().addMenu(title) for title in titles
        )
        self._add_file_commands()
        self._add_edit_commands()
        self._add_view_commands()
        self._add_help_commands()
        self.presentation = Presentation(window)
        _fill(teach, self.presentation.commands)
        for menu in (window.menuBar(), *window.findChildren(QMenu)):
            menu.installEventFilter(self)

    def show_for(self, name: WorkspaceName, workspace: Workspace) -> None:
        """Offer this workspace's commands, in place of the last one's."""
        menus, history = workspace.menus, [self.undo, self.redo]
        _fill(self._export, [self.export, self.report, None, *menus.get("export", [])])
        _fill(self._edit, [*history, None, *menus.get("edit", [])])
        _fill(self._view, [*menus.get("view", []), None, *self._viewing])
        _fill(self._own, menus.get("own", []))
        self._own.setTitle(f"&{WORKSPACES[name].title}".replace("&Evidence ", "Evidence &"))
        self._own.menuAction().setVisible("own" in menus)
        own = [None, *workspace.toolbar] if workspace.toolbar else []
        _fill(self.toolbar, [self.new, self.open, self.save, None, *history, *own])
        self.workspaces[name].setChecked(True)

    def eventFilter(self, menu: QObject, event: QEvent) -> bool:
        # While a menu is open a letter picks from it, and is not the canvas's shortcut.
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut:
            event.accept()
        return is_shortcut

    def _add_file_commands(self) -> None:
        make, window, files = self._action, self._window, self._window.files
        self.new = make("&New model", files.new, icon="file-plus-outline", shortcut=Key.New)
        self.open = make(
            "&Open…",
            files.ask_open,
            icon="folder-open-outline",
            shortcut=Key.Open,
            tip="Open a model or data",
        )
        self.save = make("&Save", files.save, icon="content-save-outline", shortcut=Key.Save)
        self.export = make("&Model for another tool…", files.export)
        self.report = make(
            "Report of the mo&del…",
            lambda: report_model(window.workspace(window.current), window.results()),
        )
        self._recent, self._export = QMenu("Open &recent", window), QMenu("&Export", window)
        self._recent.aboutToShow.connect(self._list_recent)
        _fill(
            self._file,
            [
                self.new,
                make("New &window", window.new_window, shortcut="Ctrl+Shift+N"),
                self.open,
                self._recent.menuAction(),
                None,
                self.save,
                make("Save &as…", files.save_as, shortcut="Ctrl+Shift+S"),
                self._export.menuAction(),
                None,
                make("&Close window", window.close, shortcut="Ctrl+W"),
                make("&Quit", window.quit, shortcut="Ctrl+Q"),
            ],
        )

    def _add_edit_commands(self) -> None:
        step, history = self._window.step, self._window.document.history
        self.undo = self._action(
            "&Undo", partial(step, history.undo), icon="undo", shortcut=Key.Undo
        )
        self.redo = self._action(
            "&Redo", partial(step, history.redo), icon="redo", shortcut="Ctrl+Shift+Z"
        )
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        history.changed.connect(self._name_steps)
        self._name_steps()

    def _name_steps(self) -> None:
        history = self._window.document.history
        for command, verb, steps in (
            (self.undo, "&Undo", history.done),
            (self.redo, "&Redo", history.undone),
        ):
            label = literal(steps[-1].label) if steps else ""
            command.setText(f"{verb} {label[:1].lower()}{label[1:]}".strip())
            command.setEnabled(bool(steps))

    def _add_view_commands(self) -> None:
        make, window = self._action, self._window
        group = QActionGroup(window)
        self.workspaces: dict[WorkspaceName, QAction] = {}
        for number, (name, entry) in enumerate(WORKSPACES.items(), 1):
            self.workspaces[name] = make(
                entry.title,
                partial(window.go_to, name),
                icon=entry.icon,
                shortcut=f"Ctrl+{number}",
                tip=entry.tip,
                checkable=True,
                labelled=True,
            )
            group.addAction(self.workspaces[name])
        self.dark = make("&Dark theme", self._restyle, checkable=True, shortcut="Ctrl+Shift+D")
        self.large = make("&Large type", self._restyle, checkable=True, shortcut="Ctrl+Shift+L")
        update = make("&Update results", window.document.recompute, shortcut="F5")
        self._viewing = [*self.workspaces.values(), None, update, None, self.dark, self.large]
        theme.changed.connect(self._show_theme)
        self._show_theme()

    def _add_help_commands(self) -> None:
        make, window = self._action, self._window
        lessons = QMenu("&Lessons", window)
        for number, lesson in enumerate(LESSONS):
            text = f"&{number + 1}  {lesson.name}"
            lessons.addAction(make(text, partial(window.start_lesson, number)))
        launcher = make("Add to the &applications menu", self._install_entry)
        launcher.setVisible(sys.platform == "linux")
        _fill(
            self._help,
            [
                make("&Manual", partial(window.show_manual, "window"), shortcut="F1"),
                make("&Tutorial", partial(window.show_manual, "tutorial")),
                lessons.menuAction(),
                None,
                launcher,
                make("A&bout", self._about),
            ],
        )

    def _install_entry(self) -> None:
        self._window.say(f"Added {desktop.install_entry()}")

    def _about(self) -> None:
        from importlib.metadata import version

        detail = "A desktop workbench for Dempster–Shafer belief networks, under the MIT licence."
        dialogs.inform(self._window, f"Belief Workbench {version('belief-workbench')}", detail)

    def _show_theme(self) -> None:
        self.dark.setChecked(theme.is_dark())
        self.large.setChecked(theme.is_large())

    def _restyle(self) -> None:
        dark, large = self.dark.isChecked(), self.large.isChecked()
        settings().setValue("dark", dark)
        settings().setValue("large", large)
        theme.apply(dark=dark, large=large)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            opening = partial(self._window.files.open, path)
            self._recent.addAction(action(self._recent, literal(str(path)), opening))
        if self._recent.isEmpty():
            self._recent.addAction("No recent files").setEnabled(False)


def _fill(target: QMenu | QToolBar, commands: Iterable[QAction | None]) -> None:
    for old in target.actions():
        target.removeAction(old)
        if old.isSeparator():
            old.deleteLater()
    add_commands(target, commands)
