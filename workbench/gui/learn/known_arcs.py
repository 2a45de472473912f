"""The arcs that the user requires or forbids."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from workbench.engine.network.network import Arc
from workbench.gui.choices import Kept
from workbench.gui.learn.fields import by_title
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.layout import button, column, row
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import command


class KnownArcs(QWidget):
    """Two choices of variable, with the list of what was said about such pairs."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._required: dict[Arc, bool] = {}
        self.source = narrow(Choice[str]("Parent", {}, tip="Where the arc starts"))
        self.target = narrow(Choice[str]("Child", {}, tip="Where the arc ends"))
        self.list = QListWidget()
        self.list.setAccessibleName("Known arcs")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addAction(command(self, "Remove", self._remove, "", "Del"))
        self._require = button("Require", lambda: self._add(True), tip="This arc must be there")
        self._forbid = button("Forbid", lambda: self._add(False), tip="This arc must not be there")
        self._removal = button("Remove", self._remove, tip="Forget the selected line (Del)")
        ends = row(self.source, Label("→"), self.target, stretch=(1, 0, 1))
        self.setLayout(column(ends, row(self._require, self._forbid, self._removal), self.list))
        for signal in (
            self.source.currentIndexChanged,
            self.target.currentIndexChanged,
            self.list.currentRowChanged,
        ):
            signal.connect(self._enable)
        self.kept = Kept(lambda: [[*arc, r] for arc, r in self._required.items()], self._restore)

    def offer(self, names: Sequence[str]) -> None:
        """Offer these variables, and forget the arcs of any others."""
        self.source.offer(by_title(names))
        self.target.offer(by_title(names), default=1)
        known = set(names)
        self._required = {arc: state for arc, state in self._required.items() if known >= set(arc)}
        self._fill()

    def arcs(self, among: Collection[str], *, required: bool) -> tuple[Arc, ...]:
        """Return the required or the forbidden arcs between these variables."""
        chosen = (arc for arc, state in self._required.items() if state == required)
        return tuple(arc for arc in chosen if arc[0] in among and arc[1] in among)

    def _restore(self, arcs: Sequence[tuple[str, str, bool]]) -> None:
        self._required = {(parent, child): required for parent, child, required in arcs}
        self.offer([self.source.itemText(at) for at in range(self.source.count())])

    def _add(self, required: bool) -> None:
        self._required[self.source.value, self.target.value] = required
        self._fill()
        self.changed.emit()

    def _remove(self) -> None:
        if self.list.currentRow() >= 0:
            del self._required[list(self._required)[self.list.currentRow()]]
            self._fill()
            self.changed.emit()

    def _fill(self) -> None:
        self.list.clear()
        for (parent, child), required in self._required.items():
            self.list.addItem(f"{'Required' if required else 'Forbidden'}: {parent} → {child}")
        self._enable()

    def _enable(self) -> None:
        for each in (self._require, self._forbid):
            each.setEnabled(self.source.currentText() != self.target.currentText())
        self._removal.setEnabled(self.list.currentRow() >= 0)
