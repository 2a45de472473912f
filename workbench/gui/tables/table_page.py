"""The page on which a table is edited."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from workbench.engine.arrays import Floats
from workbench.engine.network import edits, fillers
from workbench.engine.network.edits.drafts import carry_drafts, sheet_for, with_draft
from workbench.engine.network.edits.table_draft import Sheet
from workbench.engine.network.table import Kind, Table
from workbench.engine.network.variable import Variable
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.tables.cells import OwnKeys
from workbench.gui.tables.gate_editor import GateEditor
from workbench.gui.tables.grid import SheetGrid
from workbench.gui.tables.numbers import read_interval, read_mass
from workbench.gui.tables.page import Page
from workbench.gui.tables.signs import signed_view
from workbench.gui.tables.table_commands import TableCommands
from workbench.gui.widgets.forms import FormDialog
from workbench.gui.widgets.layout import column, holder, row
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import command, menu_of, menu_tool, tool

_KINDS: dict[Kind, tuple[str, str]] = {
    "by_state": ("By state", "A row for each combination of the parents' states"),
    "by_answer": (
        "By answer",
        "A row for each answer that the parents give, such as “a or b” or “don't know”",
    ),
    "by_set": (
        "By set",
        "A row for each set of the parents' states, for all the cases that allow it",
    ),
}
_BY_ANSWER = (
    "Each row is for the cases in which the parents gave exactly that answer. "
    "a|b means “a or b”, and * “don't know”."
)
_GATE_ROWS = "The rows follow from the gate. Changing a cell turns it into a table."
_MOST_GATE_ROWS = 1_024
_BLANK = Sheet.of(Table.vacuous(Variable("?", ("?",))))
_WORKED_OUT = "This cell is worked out, and takes no typing. Change the masses of its row."


class TablePage(Page):
    """A spreadsheet of a variable's masses, with the commands that act on it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grid = SheetGrid(_BLANK, self._take)
        self.gate = GateEditor(self, self._set_table)
        self.hint = Label("", "small", wrap=True)
        self._source: object = None
        self._advice = ""
        self.grid.selectionModel().currentRowChanged.connect(self._show_hint)
        self._commands = TableCommands(self, self.grid, self._commit, self._set_table)
        self._signed = command(self, "Signed masses", self._show, "plus-minus-variant")
        self._signed.setToolTip(
            "Show the signed mass of each box: the rows as one pseudo-belief function"
        )
        self._signed.setCheckable(True)
        self._signed_tool = tool(self._signed)
        self._kinds = {kind: self._kind_command(kind) for kind in _KINDS}
        self._build_tools()
        self.grid.itemDelegate().closeEditor.connect(self._forget_refusal)
        self.grid.typed_in_vain.connect(lambda: self.refused.emit(_WORKED_OUT))
        self._rows = holder(column(self.grid, self.hint, gap=4))
        self.setLayout(row(self.gate, self._rows, gap=theme.MARGIN, stretch=(1, 1)))

    @property
    def sheet(self) -> Sheet:
        """The sheet on show."""
        return self.grid.cells.sheet

    def refresh(self, *, afresh: bool) -> None:
        network, drafts = self.document.network, self.document.drafts
        source = (network.variable(self.subject), network.table_by_name.get(self.subject), drafts)
        if afresh or source != self._source:
            self._source = source
            self._show(afresh=afresh)

    def go_to_overfull(self) -> None:
        """Move to the next row that is over 1."""
        self._signed.setChecked(False)
        self._show()
        rows = np.flatnonzero(self.sheet.overfull)
        later = rows[rows > self.grid.currentIndex().row()]
        self.grid.go_to(int(later[0] if later.size else rows[0]), 0)
        self.grid.setFocus()

    def _show(self, *, afresh: bool = False) -> None:
        network = self.document.network
        table = network.table(self.subject)
        is_wide = table.gate is not None and table.row_count > _MOST_GATE_ROWS
        sheet = _BLANK if is_wide else sheet_for(network, self.document.drafts, self.subject)
        if table.gate:
            self.gate.show_gate(table, table.gate)
        self.gate.setVisible(table.gate is not None)
        self._rows.setVisible(not is_wide)
        self.setFocusProxy(self.gate if table.gate else self.grid)
        if afresh or table.kind != "by_set":
            self._signed.setChecked(False)
        signed = signed_view(sheet) if self._signed.isChecked() else None
        self.grid.show_sheet(sheet, signed, afresh=afresh)
        self._signed_tool.setVisible(table.kind == "by_set")
        self._kinds[table.kind].setChecked(True)
        self._kind_tool.setText(f"{_KINDS[table.kind][0]} ▾")
        self._kind_tool.setToolTip(_KINDS[table.kind][1])
        self._commands.enable(table, read_only=signed is not None or is_wide)
        self._kind_tool.setEnabled(not is_wide)
        self._advice = _GATE_ROWS if table.gate else _hint(sheet, signed)
        self._show_hint()

    def _show_hint(self) -> None:
        # Where the parents' names are cut short, the current row is spelled out.
        row = max(self.grid.currentIndex().row(), 0)
        self.hint.setText(self.grid.cells.row_name(row) if self.grid.is_cramped else self._advice)
        self.hint.setVisible(bool(self.hint.text()))

    def _build_tools(self) -> None:
        commands = self._commands
        kinds = [*self._kinds.values(), None, commands.parent_sets]
        self._kind_tool = menu_tool("Kind", "table", "What a row stands for", kinds)
        fill = menu_tool(
            "Fill", "auto-fix", "Fill from an interval, a gate or a rule", commands.fills
        )
        cells = menu_tool("Cells", "table-edit", "Copy, paste and change cells", commands.cells)
        tools = self._signed_tool, fill, tool(commands.add_set), cells, self._kind_tool
        self.tools.setLayout(row(*tools, gap=2))
        OwnKeys(self.grid, [commands.add_set, *filter(None, commands.cells)])
        self._menu = menu_of(self, commands.cells)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._offer_menu)

    def _kind_command(self, kind: Kind) -> QAction:
        def switch() -> None:
            change = partial(edits.set_kind, name=self.subject, kind=kind)
            step = partial(self.document.edit, "Change a table's kind", change)
            if kind != self.sheet.table.kind:
                self.attempt(partial(self._leave_gate, step) if self.sheet.table.gate else step)
            self._show()

        made = command(self, _KINDS[kind][0], switch, "", "", _KINDS[kind][1])
        made.setCheckable(True)
        made.setActionGroup(self.findChild(QActionGroup) or QActionGroup(self))
        return made

    def _forget_refusal(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == QAbstractItemDelegate.EndEditHint.RevertModelCache:
            self.refused.emit("")

    def _offer_menu(self, point: QPoint) -> None:
        self._menu.popup(self.grid.viewport().mapToGlobal(point))

    def _commit(self, label: str, sheet: Sheet) -> None:
        before = self.sheet
        if sheet.table == before.table and np.array_equal(sheet.masses, before.masses):
            return
        if before.table.gate:
            plain = replace(sheet, table=replace(sheet.table))
            self._leave_gate(partial(self._store, label, plain.table, plain))
        else:
            self._store(label, sheet.table, sheet)

    def _leave_gate(self, step: Callable[[], object]) -> None:
        """Ask before a step that turns the gate into a table."""
        title = f"Turn {self.subject} into a table?"
        text = "It will no longer be a gate: a new parent will not join it, but repeat its rows."
        kept = Label("Undo brings the gate back.", "muted")
        FormDialog(self, title, text, "Turn into a table", step).ask(kept, kept)

    def _set_table(self, label: str, table: Table) -> None:
        is_drafted = self.sheet.overfull.any()
        if is_drafted or table != self.document.network.table(self.subject):
            self._store(label, table)

    def _store(self, label: str, table: Table, sheet: Sheet | None = None) -> None:
        # A new answer adds rows to the tables below, and so to their drafts.
        change, network = partial(edits.set_table, table=table), self.document.network
        others = [each for each in self.document.drafts if each.table.variable.name != self.subject]
        edited, drafts = carry_drafts(others, change, network, change(network))
        self.document.edit(
            label, lambda _: edited, drafts=with_draft(drafts, sheet) if sheet else drafts
        )

    def _take(self, row: int, column: int, text: str) -> bool:
        def enter() -> None:
            sheet, mask = self.sheet, self.sheet.sets[column]
            if interval := read_interval(text):
                state = sheet.table.variable.text(mask)
                typed = fillers.with_interval(sheet, [row], state, interval)
            else:
                typed = sheet.with_cells([row], [mask], read_mass(text))
            self._commit(f"Type in the table of {self.subject}", typed)

        return self.attempt(enter)


def _hint(sheet: Sheet, signed: Floats | None) -> str:
    table = sheet.table
    if signed is not None:
        negative = int((signed < 0).sum())
        count = (
            f"{negative:,} of them {'is' if negative == 1 else 'are'}" if negative else "None is"
        )
        return f"The mass of each box “row × column”, worked out from the rows. {count} negative."
    if sheet.masses.any():
        return _BY_ANSWER if table.kind == "by_answer" and table.parents else ""
    ways = ", or an interval such as 1%..3%" if table.variable.size == 2 else ""
    gates = " Fill makes gates." if table.parents else ""
    return f"Type a mass such as 0.25, 25% or 1/4{ways}. The rest of a row is unknown.{gates}"
