"""A list of names that can be added to, cut down and put in order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workbench.gui.tables.cells import OwnKeys, type_in_rows
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import command, tool


class NameList(QWidget):
    """`rearrange(label, positions)` is asked to keep the names at those positions, in that order.

    It says whether that was done, as does `rename(position, text)`.
    """

    def __init__(
        self,
        thing: str,
        add: Callable[[], object],
        rearrange: Callable[[str, list[int]], bool],
        rename: Callable[[int, str], bool] | None = None,
    ) -> None:
        super().__init__()
        self._thing, self._rearrange, self._renames = thing, rearrange, rename is not None
        self._names: Sequence[str] = ()
        title = f"{thing.capitalize()}s"
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self._remove = command(self, f"Remove {thing}", self._remove_current, "minus", "Delete")
        self._up = command(self, f"Move {thing} up", lambda: self._move(-1), "arrow-up", "Alt+Up")
        self._down = command(
            self, f"Move {thing} down", lambda: self._move(1), "arrow-down", "Alt+Down"
        )
        commands = [
            command(self, f"Add {thing}", add, "plus", "Insert"),
            self._remove,
            self._up,
            self._down,
        ]
        OwnKeys(self.list, commands)
        if rename:
            type_in_rows(self.list, rename)
            self.list.setToolTip(f"Double-click a {thing}, or just type, to rename it")
        self.list.currentRowChanged.connect(self._enable)
        tools = (tool(each, labelled=False) for each in commands)
        self.setLayout(column(row(Label(title, "muted"), None, *tools, gap=0), self.list, gap=2))
        self.setFocusProxy(self.list)

    def show_names(self, names: Sequence[str], *, afresh: bool) -> None:
        """Show these names, at the same place in the list unless `afresh`."""
        place = 0 if afresh else max(self.list.currentRow(), 0)
        if afresh or len(names) != len(self._names):
            # Clearing would commit an open editor, to names that it was not opened on.
            self.list.reset()
            self.list.clear()
            for name in names:
                QListWidgetItem(name, self.list)
        for at, name in enumerate(names):
            item = self.list.item(at)
            item.setText(name)
            if self._renames:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self._names = names
        self.list.setCurrentRow(min(place, len(names) - 1))
        self._enable()

    def start_renaming(self, position: int) -> None:
        """Open a name for typing."""
        self.list.setFocus()
        self.list.setCurrentRow(position)
        self.list.editItem(self.list.item(position))

    def _enable(self) -> None:
        place = self.list.currentRow()
        self._remove.setEnabled(place >= 0)
        self._up.setEnabled(place > 0)
        self._down.setEnabled(0 <= place < self.list.count() - 1)

    def _remove_current(self) -> None:
        self.list.setFocus()
        kept = [at for at in range(len(self._names)) if at != self.list.currentRow()]
        self._rearrange(f"Remove a {self._thing}", kept)

    def _move(self, step: int) -> None:
        self.list.setFocus()
        place, order = self.list.currentRow(), list(range(len(self._names)))
        order.insert(place + step, order.pop(place))
        if self._rearrange(f"Reorder {self._thing}s", order):
            self.list.setCurrentRow(place + step)
