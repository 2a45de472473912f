"""A list of names to tick, and a dialog around it."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.engine.errors import ModelError
from workbench.gui.choices import Kept
from workbench.gui.widgets.forms import FormDialog
from workbench.gui.widgets.layout import button, column, row
from workbench.gui.widgets.text import plain_tip
from workbench.gui.widgets.tools import command

_MANY = 12
_CHECKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Ticks(QListWidget):
    """Names to tick. Each keeps its tick for as long as it is offered."""

    changed = Signal()

    def __init__(self, name: str, *, ticked: bool = False) -> None:
        super().__init__()
        self._ticked_at_first = ticked
        self.entries: dict[str, QListWidgetItem] = {}
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self.changed)
        self.kept = Kept(self.ticked, self.tick_only)

    def offer(self, names: Sequence[str]) -> None:
        """Replace the names, without a signal."""
        if list(self.entries) == list(names):
            return
        with QSignalBlocker(self):
            before = {name: self.takeItem(0) for name in self.entries}
            self.entries = {name: before.get(name) or self._entry(name) for name in names}
            for item in self.entries.values():
                self.addItem(item)

    def ticked(self) -> list[str]:
        """Return the ticked names, in order."""
        return [name for name, item in self.entries.items() if item.checkState() == _CHECKS[True]]

    def tick_only(self, names: Collection[str]) -> None:
        """Tick these and no others."""
        wanted = set(names)
        with QSignalBlocker(self):
            for name, item in self.entries.items():
                item.setCheckState(_CHECKS[name in wanted])
        self.changed.emit()

    def _entry(self, name: str) -> QListWidgetItem:
        # PySide notices the deletion only of items made in Python. Holding others can crash it.
        item = QListWidgetItem(name)
        item.setToolTip(plain_tip(name))
        item.setCheckState(_CHECKS[self._ticked_at_first])
        return item


class TickList(QWidget):
    """Ticks for a dialog. A click anywhere on a row ticks it, and a long list can be filtered."""

    changed = Signal()

    def __init__(self, title: str, names: Sequence[str], ticked: Collection[str] = ()) -> None:
        super().__init__()
        self.list = Ticks(title)
        # Rows laid out before the style sheet applies would move at the first click.
        self.list.ensurePolished()
        self.list.setLayoutMode(QListWidget.LayoutMode.Batched)
        self.list.offer(names)
        for item in self.list.entries.values():
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
        self.list.tick_only(ticked)
        self.list.changed.connect(self.changed)
        self.list.itemClicked.connect(_toggle)
        self.list.itemDoubleClicked.connect(_toggle)
        space = command(self, "Tick", lambda: _toggle(self.list.currentItem()), "", "Space")
        self.list.addAction(space)
        self.list.setCurrentRow(0)
        self.setLayout(column(self.list, *([self._finder()] if len(names) > _MANY else [])))
        self.setFocusProxy(self.list)

    def ticked(self) -> list[str]:
        """Return the ticked names, in order."""
        return self.list.ticked()

    def _finder(self) -> QLayout:
        def filter_by(text: str) -> None:
            for name, item in self.list.entries.items():
                item.setHidden(text.casefold() not in name.casefold())

        def tick_shown(on: bool) -> None:
            shown = {name for name, item in self.list.entries.items() if not item.isHidden()}
            self.list.tick_only(shown.union(self.ticked()) if on else set(self.ticked()) - shown)

        search = QLineEdit(placeholderText="Filter")
        search.setAccessibleName("Filter")
        search.textChanged.connect(filter_by)
        return row(
            search,
            button("All", lambda: tick_shown(True)),
            button("None", lambda: tick_shown(False)),
        )


def _toggle(item: QListWidgetItem | None) -> None:
    if item is not None:
        item.setCheckState(_CHECKS[item.checkState() != _CHECKS[True]])


def ask_to_tick(
    parent: QWidget,
    title: str,
    text: str,
    names: Sequence[str],
    apply: Callable[[list[str]], object],
    verb: str = "Add",
    ticked: Collection[str] = (),
) -> None:
    """Ask for one name or more."""

    def take() -> None:
        if not ticks.ticked():
            raise ModelError(title, "nothing is ticked")
        apply(ticks.ticked())

    ticks = TickList(title, names, ticked)
    FormDialog(parent, title, text, verb, take).ask(ticks, ticks)
