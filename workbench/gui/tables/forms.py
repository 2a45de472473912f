"""What the editors and their dialogs are made of."""

from collections.abc import Callable, Collection, Iterable, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSpinBox,
    QToolButton,
    QWidget,
)

from workbench.engine.errors import ModelError, WorkbenchError
from workbench.gui import theme
from workbench.gui.actions import action
from workbench.gui.icons import icon as named_icon
from workbench.gui.tables.numbers import read_mass
from workbench.gui.widgets.layout import Part, button, column, row
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import Label

_MANY = 12


def sentence(error: WorkbenchError) -> str:
    """Return an error as a line for a banner."""
    return str(error) + ("" if error.what.endswith("?") else ".")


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


def menu_of(parent: QWidget, commands: Iterable[QAction | None]) -> QMenu:
    """Return a menu, in which None stands for a separator."""
    menu = QMenu(parent)
    menu.setToolTipsVisible(True)
    for each in commands:
        if each is None:
            menu.addSeparator()
        else:
            menu.addAction(each)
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


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Lay out fields beside their names."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(theme.GAP)
    for name, field in fields:
        label = Label(name, "muted")
        if isinstance(field, QWidget):
            field.setAccessibleName(field.accessibleName() or name)
        layout.addRow(label, field)
    return layout


class MassField(QLineEdit):
    """Takes a number in any form that a cell does."""

    def __init__(self, name: str, text: str = "", placeholder: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setToolTip("Such as 0.25, 0,25, 25% or 1/4")
        self.setFixedWidth(theme.scaled(96))

    def value(self, blank: float | None = None, *, signed: bool = False) -> float:
        """Return the number, or `blank` if none is typed."""
        if self.text().strip():
            return read_mass(self.text(), signed=signed)
        if blank is None:
            raise ModelError(self.accessibleName(), "type a number, such as 0.25 or 25%")
        return blank


class TickList(QWidget):
    """Names to tick. A long list can be filtered."""

    changed = Signal()

    def __init__(self, title: str, names: Sequence[str], ticked: Collection[str] = ()) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setLayoutMode(QListWidget.LayoutMode.Batched)
        # PySide notices the deletion only of items made in Python. Holding others can crash it.
        self._items = [QListWidgetItem(name, self.list) for name in names]
        self._names = names
        self._tick(lambda name, item: name in ticked)
        for item in self._items:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
        self.list.itemClicked.connect(self._toggle)
        self.list.itemDoubleClicked.connect(self._toggle)
        space = command(self, "Tick", lambda: self._toggle(self.list.currentItem()), "")
        space.setShortcut(QKeySequence(Qt.Key.Key_Space))
        self.list.addAction(space)
        self.list.setCurrentRow(0)
        self.setLayout(column(self.list, *([self._finder()] if len(names) > _MANY else [])))
        self.setFocusProxy(self.list)

    def ticked(self) -> list[str]:
        """Return the ticked names, in order."""
        pairs = zip(self._names, self._items, strict=True)
        return [name for name, item in pairs if _is_ticked(item)]

    def _finder(self) -> QLayout:
        def filter_by(text: str) -> None:
            for name, item in zip(self._names, self._items, strict=True):
                item.setHidden(text.casefold() not in name.casefold())

        def tick_shown(on: bool) -> None:
            self._tick(lambda name, item: _is_ticked(item) if item.isHidden() else on)

        search = QLineEdit(placeholderText="Filter")
        search.setAccessibleName("Filter")
        search.textChanged.connect(filter_by)
        return row(
            search,
            button("All", lambda: tick_shown(True)),
            button("None", lambda: tick_shown(False)),
        )

    def _tick(self, wanted: Callable[[str, QListWidgetItem], bool]) -> None:
        for name, item in zip(self._names, self._items, strict=True):
            item.setCheckState(_state(wanted(name, item)))
        self.changed.emit()

    def _toggle(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            item.setCheckState(_state(not _is_ticked(item)))
            self.changed.emit()


def _is_ticked(item: QListWidgetItem) -> bool:
    return item.checkState() == Qt.CheckState.Checked


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


class FormDialog(QDialog):
    """Asks for something, and calls `apply`. If that is refused it stays open and says why."""

    def __init__(
        self, parent: QWidget, title: str, text: str, verb: str, apply: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(theme.scaled(440))
        self._apply, self._verb = apply, verb
        self._top = Label(title, "heading", wrap=True), Label(text, "muted", wrap=True)
        self.banner = Banner()

    def ask(self, first: QWidget, *parts: Part) -> None:
        """Show the dialog with these parts, and the focus on `first`."""
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(self._verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(*self._top, *parts, self.banner, buttons, margin=theme.MARGIN, gap=10)
        )
        self.open()
        first.setFocus()
        if isinstance(first, QLineEdit | QSpinBox):
            first.selectAll()

    def accept(self) -> None:
        try:
            self._apply()
        except WorkbenchError as error:
            self.banner.say(sentence(error), "error")
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            super().accept()


def ask_to_tick(
    parent: QWidget,
    title: str,
    text: str,
    names: Sequence[str],
    apply: Callable[[list[str]], object],
) -> None:
    """Ask for some names to add."""

    def add() -> None:
        if not ticks.ticked():
            raise ModelError(title, "nothing is ticked")
        apply(ticks.ticked())

    ticks = TickList(title, names)
    FormDialog(parent, title, text, "Add", add).ask(ticks, ticks)
