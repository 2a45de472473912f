"""The undo steps between a document's states."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.engine.records.dataset import Dataset

if TYPE_CHECKING:
    from workbench.gui.document import State

MERGE_SECONDS = 1.5
# How much the history holds of data that are no longer attached.
KEPT_DATA_BYTES = 500 << 20


@dataclass(slots=True)
class Step:
    """A swap between two states."""

    label: str
    before: "State"
    after: "State"
    merge: str
    made: float


class History(QObject):
    """The steps that are `done`, and those `undone`. The last of each is the nearest.

    Under PySide, `QUndoStack` can crash after a step raises or pushes another, so it is not used.
    """

    changed = Signal()

    def __init__(self, parent: QObject, show: Callable[["State"], None]) -> None:
        super().__init__(parent)
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._show = show

    def push(self, label: str, before: "State", after: "State", merge: str) -> None:
        """Go to a new state. Quick successive steps with the same `merge` key become one."""
        step = Step(label, before, after, merge, time.monotonic())
        last = self.done[-1] if self.done else None
        if last and merge and last.merge == merge and step.made - last.made <= MERGE_SECONDS:
            last.after, last.made = after, step.made
        else:
            self.done.append(step)
        self.undone.clear()
        self._go(after)

    @contextmanager
    def one_step(self, label: str) -> Iterator[None]:
        """Make one step of those that are pushed meanwhile."""
        start = len(self.done)
        yield
        if steps := self.done[start:]:
            self.done[start:] = [Step(label, steps[0].before, steps[-1].after, "", steps[-1].made)]
            self.changed.emit()

    def undo(self) -> None:
        """Go back a step, if there is one."""
        if self.done:
            self.undone.append(self.done.pop())
            self._go(self.undone[-1].before)

    def redo(self) -> None:
        """Take the last undone step again, if there is one."""
        if self.undone:
            self.done.append(self.undone.pop())
            self._go(self.done[-1].after)

    def clear(self) -> None:
        """Forget every step."""
        self.done, self.undone = [], []
        self.changed.emit()

    def forget_old_data(self) -> None:
        """Detach the oldest data from the steps that hold them. The last two sets always stay."""
        held = (state.dataset for step in self.done[::-1] for state in (step.after, step.before))
        newest_first = [data for data in dict.fromkeys(held) if data is not None]
        total, forgotten = sum(map(_size, newest_first[1:2])), set()
        for data in newest_first[2:]:
            total += _size(data)
            if total > KEPT_DATA_BYTES:
                forgotten.add(data)

        def lightened(state: "State") -> "State":
            if state.dataset not in forgotten:
                return state
            return replace(state, dataset=None, dataset_name="").without_idle_findings()

        for step in self.done:
            step.before, step.after = lightened(step.before), lightened(step.after)

    def _go(self, state: "State") -> None:
        self._show(state)
        self.changed.emit()


def changed_subject(before: "State", after: "State") -> str:
    """Return the page of the lab, or the one variable's table, in which two states differ."""
    if after.changes_from(before) == ["lab"]:
        pages = {**before.lab, **after.lab}
        return next(page for page in pages if before.lab.get(page) != after.lab.get(page))
    old, new = before.network, after.network
    if old.tables is new.tables or old.variables != new.variables or old.arcs != new.arcs:
        return ""
    kept = set(map(id, old.tables))
    names = [table.variable.name for table in new.tables if id(table) not in kept]
    return names[0] if len(names) == 1 else ""


def _size(data: Dataset) -> int:
    arrays = [*(each.codes for each in data.columns), *(each.bits for each in data.joints)]
    return sum(each.nbytes for each in arrays)
