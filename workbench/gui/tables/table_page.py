"""The page on which a table is edited."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network import edits, fillers
from workbench.engine.network.edits.drafts import sheet_for, with_draft
from workbench.engine.network.edits.sheet import Sheet
from workbench.engine.network.table import Kind, Table
from workbench.engine.network.variable import Variable
from workbench.gui.document import Document
from workbench.gui.tables import blocks, fill_dialogs, set_dialogs
from workbench.gui.tables.forms import command, menu_of, menu_tool, tool
from workbench.gui.tables.grid import SheetGrid
from workbench.gui.tables.numbers import exact_text, read_interval, read_mass
from workbench.gui.tables.page import Page
from workbench.gui.tables.signs import signed_view
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label

_KINDS: dict[Kind, tuple[str, str]] = {
    "by_state": ("By state", "A row for each combination of the parents' states"),
    "by_set": ("By set", "A row for each combination of sets of the parents' states"),
}


class TablePage(Page):
    """A spreadsheet of a variable's masses, with the commands that act on it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grid = SheetGrid(Sheet.of(Table.vacuous(Variable("?", ("?",)))), self._take)
        self.hint = Label("", "small", wrap=True)
        self._source: object = None
        self._needs: dict[QAction, Callable[[Table], bool]] = {}
        self._signed = command(self, "Signed masses", self._show, "plus-minus-variant")
        self._signed.setToolTip(
            "Show the signed mass of each box: the rows as one pseudo-belief function"
        )
        self._signed.setCheckable(True)
        self._signed_tool = tool(self._signed)
        self._kinds = {kind: self._kind_command(kind) for kind in _KINDS}
        self._build_commands()
        self.setLayout(column(self.grid, self.hint, gap=4))
        self.setFocusProxy(self.grid)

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
        sheet = sheet_for(self.document.network, self.document.drafts, self.subject)
        table = sheet.table
        if afresh or table.kind != "by_set":
            self._signed.setChecked(False)
        signed = signed_view(sheet) if self._signed.isChecked() else None
        self.grid.show_sheet(sheet, signed, afresh=afresh)
        self._signed_tool.setVisible(table.kind == "by_set")
        self._kinds[table.kind].setChecked(True)
        self._kind_tool.setText(f"{_KINDS[table.kind][0]} ▾")
        for each, needs in self._needs.items():
            each.setEnabled(signed is None and needs(table))
        self.hint.setText(_hint(sheet, signed))
        self.hint.setVisible(bool(self.hint.text()))

    def _build_commands(self) -> None:
        do = self._command
        add_set = do(
            "Add set…",
            self._ask_for_set,
            "plus",
            "Insert",
            "Add a column for “one of these states”",
            lambda t: t.variable.size > 2,
        )
        clipboard = [
            do("Cut", self._cut, "content-cut", "Ctrl+X"),
            command(self, "Copy", self._copy, "content-copy", "Ctrl+C"),
            command(
                self,
                "Copy table with headings",
                self._copy_table,
                "table-headers-eye",
                "Ctrl+Shift+C",
            ),
            do("Paste", self._paste, "content-paste", "Ctrl+V"),
            do(
                "Paste transposed",
                partial(self._paste, turned=True),
                "rotate-right-variant",
                "Ctrl+Shift+V",
            ),
        ]
        clear = do("Clear", self._clear, "eraser", "Delete", "Give these cells' masses to unknown")
        clear.setShortcuts([QKeySequence("Delete"), QKeySequence("Backspace")])
        rows = [
            do(
                "Fill down",
                self._fill_down,
                "arrow-expand-down",
                "Ctrl+D",
                "Repeat the top of the selection, or the row above",
            ),
            clear,
            None,
            do(
                "Normalise rows",
                self._normalise,
                "scale-balance",
                "Ctrl+M",
                "Rescale the rows to sum to 1, with nothing unknown",
            ),
            do(
                "Discount rows…",
                partial(self._ask_about_rows, fill_dialogs.ask_for_discount),
                "percent-outline",
                "",
                "Give a share of each mass to unknown",
            ),
            do(
                "Make rows vacuous",
                self._make_vacuous,
                "help-circle-outline",
                "",
                "Give all the mass to unknown",
            ),
            do(
                "Remove set",
                self._remove_sets,
                "table-column-remove",
                "",
                "Remove the selected sets; their mass becomes unknown",
            ),
        ]
        fills = [
            do(
                "From an interval…",
                partial(self._ask_about_rows, fill_dialogs.ask_for_interval),
                "arrow-expand-horizontal",
                "",
                "For a variable with two states, such as a failure rate",
                lambda t: t.variable.size == 2,
            ),
            None,
            *(
                do(
                    f"{gate}…",
                    partial(self._ask_for_gate, gate),
                    icon,
                    "",
                    "For a variable with parents",
                    _can_be_gate,
                )
                for gate, icon in zip(
                    fill_dialogs.GATES, ("gate-or", "gate-and", "counter", "waveform"), strict=True
                )
            ),
            None,
            do("From a rule…", self._ask_for_rule, "function-variant"),
        ]
        parent_sets = do(
            "Parents' sets…",
            self._ask_for_cases,
            "table-row",
            "",
            "Choose the sets that have rows",
            lambda t: t.kind == "by_set" and bool(t.parents),
        )
        self._kind_tool = menu_tool(
            "Kind", "table", "What a row stands for", [*self._kinds.values(), None, parent_sets]
        )
        cells = [*clipboard, None, *rows]
        self.tools.setLayout(
            row(
                self._signed_tool,
                menu_tool(
                    "Fill",
                    "auto-fix",
                    "Fill the table as a gate, or from an interval or a rule",
                    fills,
                ),
                tool(add_set),
                menu_tool(
                    "Cells", "table-edit", "Copy, paste and change the selected cells", cells
                ),
                self._kind_tool,
                gap=2,
            )
        )
        self.grid.commands = [add_set, *filter(None, cells)]
        self._menu = menu_of(self, cells)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._offer_menu)

    def _command(
        self,
        text: str,
        run: Callable[[], object],
        icon: str,
        keys: str = "",
        tip: str = "",
        needs: Callable[[Table], bool] = lambda table: True,
    ) -> QAction:
        def run_in_grid() -> None:
            # Moving the focus also finishes any typing in a cell.
            self.grid.setFocus()
            self.attempt(run)

        made = command(self, text, run_in_grid, icon, keys, tip)
        self._needs[made] = needs
        return made

    def _kind_command(self, kind: Kind) -> QAction:
        def switch() -> None:
            change = partial(edits.set_kind, name=self.subject, kind=kind)
            self.attempt(lambda: self.document.edit("Change a table's kind", change))
            self._show()

        made = command(self, _KINDS[kind][0], switch, "", "", _KINDS[kind][1])
        made.setCheckable(True)
        made.setActionGroup(self.findChild(QActionGroup) or QActionGroup(self))
        return made

    def _offer_menu(self, point: QPoint) -> None:
        self._menu.popup(self.grid.viewport().mapToGlobal(point))

    def _commit(self, label: str, sheet: Sheet) -> None:
        before = self.sheet
        if sheet.table == before.table and np.array_equal(sheet.masses, before.masses):
            return
        drafts = with_draft(self.document.drafts, sheet)
        self.document.edit(label, partial(edits.set_table, table=sheet.table), drafts=drafts)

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

    def _selected_sets(self) -> list[int]:
        sets = self.sheet.sets
        if not (chosen := [sets[at] for at in self.grid.area().columns if at < len(sets)]):
            raise ModelError("unknown", "it is whatever the other columns leave; change those")
        return chosen

    def _copy(self) -> None:
        area = self.grid.area()
        _to_clipboard(self._texts(area))

    def _copy_table(self) -> None:
        cells = self.grid.cells
        area = blocks.Area(range(cells.rowCount()), range(cells.columnCount()))
        _to_clipboard(
            blocks.with_headings(
                self.sheet.table, list(map(cells.heading, area.columns)), self._texts(area)
            )
        )

    def _texts(self, area: blocks.Area) -> blocks.Cells:
        # A spreadsheet takes a number only with the decimal sign of the user's own settings.
        point, value = QLocale().decimalPoint(), self.grid.cells.value
        return [
            [exact_text(value(r, c)).replace(".", point) for c in area.columns] for r in area.rows
        ]

    def _cut(self) -> None:
        self._copy()
        self._clear()

    def _paste(self, *, turned: bool = False) -> None:
        cells = blocks.read_block(QGuiApplication.clipboard().text())
        sheet, area = blocks.pasted(
            self.sheet, blocks.transposed(cells) if turned else cells, self.grid.area()
        )
        self._commit("Paste cells", sheet)
        self.grid.select(area)

    def _clear(self) -> None:
        cleared = self.sheet.with_cells(self.grid.area().rows, self._selected_sets(), 0.0)
        self._commit("Clear cells", cleared)

    def _fill_down(self) -> None:
        rows, sets, sheet = self.grid.area().rows, self._selected_sets(), self.sheet
        top = rows[0] if len(rows) > 1 else max(rows[0] - 1, 0)
        values = sheet.masses[top, [sheet.sets.index(mask) for mask in sets]]
        self._commit("Fill down", sheet.with_cells(rows, sets, values))

    def _normalise(self) -> None:
        self._commit("Normalise rows", self.sheet.normalised(self.grid.area().rows))

    def _make_vacuous(self) -> None:
        self._commit("Make rows vacuous", self.sheet.discounted(self.grid.area().rows, 1))

    def _remove_sets(self) -> None:
        sets = [mask for mask in self._selected_sets() if mask.bit_count() > 1]
        if not sets:
            raise ModelError(
                self.subject,
                "a single state keeps its column until it is removed under “States and parents”",
            )
        self._commit("Remove a set", self.sheet.without_sets(sets))

    def _ask_for_set(self) -> None:
        def add(mask: int) -> None:
            self._commit("Add a set", self.sheet.with_sets([mask]))
            self.grid.go_to(self.grid.currentIndex().row(), self.sheet.sets.index(mask))

        set_dialogs.ask_for_set(self, self.sheet.table.variable, add)

    def _ask_for_cases(self) -> None:
        set_dialogs.ask_for_cases(self, self.document, self.subject)

    def _ask_about_rows(self, ask: fill_dialogs.AskAboutRows) -> None:
        ask(self, self.sheet, self.grid.area().rows, self._commit)

    def _ask_for_gate(self, gate: fill_dialogs.Gate) -> None:
        fill_dialogs.ask_for_gate(self, self.sheet.table, gate, self._commit)

    def _ask_for_rule(self) -> None:
        fill_dialogs.ask_for_rule(self, self.sheet.table, self._commit)


def _can_be_gate(table: Table) -> bool:
    return bool(table.parents) and table.variable.size > 1


def _to_clipboard(cells: blocks.Cells) -> None:
    QGuiApplication.clipboard().setText(blocks.block_text(cells))


def _hint(sheet: Sheet, signed: Floats | None) -> str:
    table = sheet.table
    if signed is not None:
        negative = int((signed < 0).sum())
        count = (
            f"{negative:,} of them {'is' if negative == 1 else 'are'}" if negative else "None is"
        )
        return f"The mass of each box “row × column”, worked out from the rows. {count} negative."
    if sheet.masses.any():
        return ""
    ways = " or an interval such as 1%..3%" if table.variable.size == 2 else ""
    gates = ", or use Fill for a gate" if table.parents else ""
    return (
        f"Type a mass such as 0.25, 25% or 1/4{ways}{gates}. Whatever a row leaves over is unknown."
    )
