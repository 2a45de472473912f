"""The editor of a gate's own parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QSpinBox, QTableView, QWidget

from workbench.engine.errors import ModelError
from workbench.engine.network.edits.gates import gate_of_kind, with_chance
from workbench.engine.network.gate import TITLES, Gate, GateKind, two_outputs
from workbench.engine.network.table import Table
from workbench.gui import theme
from workbench.gui.tables.cells import TYPING, OwnKeys, TypingDelegate
from workbench.gui.tables.mass_field import MassField
from workbench.gui.tables.numbers import cell_text, exact_text, read_mass
from workbench.gui.tables.page import Page
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.table import TOP, Index
from workbench.gui.widgets.text import Label

MEANINGS: dict[GateKind, str] = {
    "or": "when any of these holds",
    "and": "when all of these hold",
    "k_of_n": "when enough of these hold",
    "not": "when none of these holds",
    "nand": "unless all of these hold",
    "xor": "when an odd number of these hold",
    "noisy_or": "through each cause that holds, with that cause's strength",
    "noisy_max": "in the gravest state that any cause gives it, each by these chances",
}
_LEAK = "(leak)"
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Tab: (0, 1),
    Qt.Key.Key_Backtab: (0, -1),
}


class _Inputs(QAbstractTableModel):
    """A row for each parent, or in a noisy-MAX for each of its states, and one for a leak."""

    def __init__(self) -> None:
        super().__init__()
        self.headings: list[str] = []
        self.rows: list[list[str | float]] = []
        # Each row's parent and state. The leak has no parent.
        self.places: list[tuple[int | None, int]] = []
        self._typed = range(0)

    def show_gate(self, table: Table, gate: Gate) -> None:
        headings, is_max = ["Parent", "is"], gate.kind == "noisy_max"
        rows: list[list[str | float]] = []
        places: list[tuple[int | None, int]] = []
        for at, (parent, own) in enumerate(zip(table.parents, gate.inputs, strict=True)):
            states = parent.states if is_max else [parent.text(own.active) if own.active else ""]
            chances = own.effects if is_max else [own.strength if gate.is_noisy else ()]
            rows += [[parent.name, s, *each] for s, each in zip(states, chances, strict=True)]
            places += [(at, state) for state in range(len(states))]
        if gate.is_noisy:
            rows.append([_LEAK, "", *gate.leak])
            places.append((None, 0))
            headings += (
                map(table.variable.text, gate.outputs) if is_max else ["At least", "At most"]
            )
        self._typed = range(2 if is_max else 1, len(headings))
        if is_max:
            headings.append("unknown")
            for cells in rows:
                cells.append(max(round(1 - sum(map(float, cells[2:])), 14), 0))
        if (headings, places) == (self.headings, self.places):
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(headings) - 1))
        else:
            self.beginResetModel()
            self.headings, self.rows, self.places = headings, rows, places
            self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and section < len(self.headings)
        return self.headings[section] if is_heading and role == 0 else None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return cell if isinstance(cell, str) else cell_text(cell)
        if role == Qt.ItemDataRole.EditRole:
            return cell if isinstance(cell, str) else exact_text(cell)
        return Qt.AlignmentFlag.AlignCenter if role == Qt.ItemDataRole.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_blank = index.column() == 1 and self.places[index.row()][0] is None
        typed = index.isValid() and index.column() in self._typed and not is_blank
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if typed else Qt.ItemFlag(0))


class GateEditor(QWidget):
    """Shows a gate's kind and inputs. Each change goes to `commit`, with its undo step's name."""

    def __init__(self, page: Page, commit: Callable[[str, Table], None]) -> None:
        super().__init__()
        self._page, self._commit = page, commit
        self.kind, self.output = QComboBox(), QComboBox()
        self.k, self.ignorance = QSpinBox(minimum=1), MassField("Ignorance")
        self.ignorance.setToolTip("The chance that the gate as a whole says nothing")
        self.kind.addItems(list(TITLES.values()))
        self.k.setKeyboardTracking(False)
        self._subject, self._meaning = Label(""), Label("", "muted", wrap=True)
        self._model, self.inputs = _Inputs(), QTableView()
        self._build_inputs()
        named = self.kind, self.output, self.k, self.inputs
        for widget, name in zip(named, ("Gate", "Active state", "At least", "Inputs"), strict=True):
            widget.setAccessibleName(name)
        self.kind.activated.connect(lambda at: self._change(self._of_kind))
        self.output.activated.connect(lambda at: self._change(self._with_output))
        self.k.valueChanged.connect(lambda k: self._change(lambda gate: replace(gate, k=k)))
        self.ignorance.editingFinished.connect(
            lambda: self._change(lambda gate: replace(gate, ignorance=self.ignorance.value(0)))
        )
        head = row(self.kind, self.k, None, Label("Ignorance", "muted"), self.ignorance)
        meaning = row(self._subject, self.output, self._meaning, stretch=(0, 0, 1))
        self.setLayout(column(head, meaning, self.inputs, gap=4))
        self.setFocusProxy(self.inputs)

    def show_gate(self, table: Table, gate: Gate) -> None:
        """Show a gate as it now is."""
        self._table, self._gate, variable = table, gate, table.variable
        self.kind.setCurrentText(TITLES[gate.kind])
        with QSignalBlocker(self.k):
            self.k.setMaximum(len(table.parents))
            self.k.setSuffix(f" of {len(table.parents)}")
            self.k.setValue(gate.k)
        self.k.setVisible(gate.kind == "k_of_n")
        self.output.clear()
        self.output.addItems(
            list(dict.fromkeys([variable.text(gate.outputs[0]), *variable.states]))
        )
        self.output.setVisible(gate.kind != "noisy_max")
        self.ignorance.setText(exact_text(gate.ignorance))
        metrics, width = self.fontMetrics(), theme.scaled(140)
        name = metrics.elidedText(variable.name, Qt.TextElideMode.ElideRight, width)
        self._subject.setText(f"{name} is")
        self._meaning.setText(f"{MEANINGS[gate.kind]}:")
        self._model.show_gate(table, gate)
        if not self.inputs.currentIndex().isValid():
            self.inputs.setCurrentIndex(self._model.index(0, 2 if gate.is_noisy else 1))

    def _build_inputs(self) -> None:
        view, typing = self.inputs, TypingDelegate(self.inputs, self._take)
        typing.left.connect(self._step)
        view.setModel(self._model)
        view.setItemDelegate(typing)
        view.setEditTriggers(TYPING)
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(theme.scaled(24))
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().setMinimumSectionSize(theme.scaled(68))
        OwnKeys(view, [])

    def _step(self, event: QKeyEvent) -> None:
        here, (down, right) = self.inputs.currentIndex(), _STEPS.get(event.key(), (1, 0))
        if (there := here.sibling(here.row() + down, here.column() + right)).isValid():
            self.inputs.setCurrentIndex(there)

    def _change(self, change: Callable[[Gate], Gate]) -> bool:
        def commit() -> None:
            old = self._table
            new = Table.of_gate(old.variable, old.parents, change(self._gate))
            self._commit(f"Change the gate {old.variable.name}", new)

        return self._page.attempt(commit)

    def _of_kind(self, gate: Gate) -> Gate:
        return gate_of_kind(self._table, list(TITLES)[self.kind.currentIndex()])

    def _with_output(self, gate: Gate) -> Gate:
        variable = self._table.variable
        return replace(gate, outputs=two_outputs(variable, self.output.currentText()))

    def _take(self, row: int, column: int, text: str) -> bool:
        at, state = self._model.places[row]

        def typed(gate: Gate) -> Gate:
            if column > 1 or at is None:
                return with_chance(gate, at, state, column - 2, read_mass(text))
            inputs, parent = list(gate.inputs), self._table.parents[at]
            if not text.strip():
                raise ModelError(parent.name, "type the states that count, such as a or a|b")
            inputs[at] = inputs[at]._replace(active=parent.mask(text.strip()))
            return replace(gate, inputs=tuple(inputs))

        return self._change(typed)
