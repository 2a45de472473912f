"""Commands, flat buttons and menus that belong to one panel."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from workbench.gui import theme
from workbench.gui.actions import action, add_commands
from workbench.gui.icons import icon as named_icon


def command(
    parent: QWidget, text: str, run: Callable[[], object], icon: str, keys: str = "", tip: str = ""
) -> QAction:
    """Return a command whose keys work only in the widget that is given it to handle."""
    made = action(parent, text, run, icon=icon, shortcut=keys, tip=tip, labelled=True)
    made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    made.setShortcutVisibleInContextMenu(True)
    return made


def tool(command: QAction, *, labelled: bool = True) -> QToolButton:
    """Return a flat button for a command."""
    made = _flat_button(command.iconText(), labelled=labelled)
    made.setDefaultAction(command)
    return made


def toolbar(name: str) -> QToolBar:
    """Return a row of commands, which folds those that have no room into a menu."""
    made = QToolBar(name, movable=False, iconSize=QSize(20, 20))
    made.setAccessibleName(name)
    # Qt's own arrow cannot be seen in the dark theme.
    (more,) = made.findChildren(QToolButton)
    more.setIcon(named_icon("chevron-double-right", "text"))
    more.setAccessibleName("More")
    return made


def menu_of(parent: QWidget, commands: Iterable[QAction | None]) -> QMenu:
    """Return a menu, in which None stands for a separator."""
    menu = QMenu(parent)
    menu.setToolTipsVisible(True)
    add_commands(menu, commands)
    return menu


def menu_tool(text: str, icon: str, tip: str, commands: Iterable[QAction | None]) -> QToolButton:
    """Return a flat button that opens a menu."""
    made = _flat_button(text, labelled=True)
    made.setText(f"{text} ▾")
    made.setIcon(named_icon(icon))
    made.setToolTip(tip)
    made.setMenu(menu_of(made, commands))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def _flat_button(name: str, *, labelled: bool) -> QToolButton:
    made = QToolButton()
    made.setAccessibleName(name)
    made.setIconSize(QSize(theme.scaled(16), theme.scaled(16)))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if labelled:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made
