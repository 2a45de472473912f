"""The page that lists a relation's focal sets."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workbench.engine.network import edits
from workbench.engine.network.edits.statements import statements_of, unknown_mass
from workbench.engine.network.relation import Box, FocalSet, Relation
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.variable import Scope
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.tables import focal_dialogs
from workbench.gui.tables.cells import OwnKeys, type_in_rows
from workbench.gui.tables.numbers import exact_text, read_mass
from workbench.gui.tables.page import Page
from workbench.gui.tables.tuples_grid import tuples_text
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import LEFT, Label, plain_tip
from workbench.gui.widgets.tools import command, tool

_MASS, _SET = range(2)
_TUPLES_SHOWN = 12


class RelationPage(Page):
    """Rules and tuples with their masses. Whatever they leave over is unknown."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._shown: Relation | None = None
        self.list = QTableWidget(0, 2)
        self.list.setAccessibleName("Focal sets")
        self.list.setHorizontalHeaderLabels(["Mass", "Focal set"])
        self.list.horizontalHeader().setDefaultAlignment(LEFT)
        self.list.horizontalHeader().setSectionResizeMode(_SET, QHeaderView.ResizeMode.Stretch)
        self.list.horizontalHeader().setHighlightSections(False)
        self.list.verticalHeader().hide()
        self.list.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.list.setTabKeyNavigation(False)
        self.list.setWordWrap(False)
        type_in_rows(self.list, self._take_mass)
        self.list.doubleClicked.connect(self._open)
        self.list.currentCellChanged.connect(self._enable)
        self._edit = self._command("Edit…", self._edit_current, "pencil-outline", "Return")
        self._remove = self._command("Remove", self._remove_current, "minus", "Delete")
        commands = [
            self._command(
                "Add rule…", partial(self._ask_for_rule, None), "function-variant", "Insert"
            ),
            self._command(
                "Add tuples…",
                partial(self._ask_for_tuples, None),
                "checkbox-multiple-marked-outline",
                "Shift+Insert",
            ),
            self._edit,
            self._remove,
        ]
        OwnKeys(self.list, commands)
        self.tools.setLayout(row(*map(tool, commands), gap=2))
        self.hint = Label(
            "This relation says nothing yet. Add a rule, or tick the tuples that are possible.",
            "small",
        )
        self.setLayout(column(self.list, self.hint, gap=4))
        self.setFocusProxy(self.list)

    @property
    def relation(self) -> Relation:
        """The relation on show."""
        return edits.relation_named(self.document.network, self.subject)

    def refresh(self, *, afresh: bool) -> None:
        relation = self.relation
        if relation is self._shown and not afresh:
            return
        self._shown, stated = relation, statements_of(relation)
        place = 0 if afresh else min(max(self.list.currentRow(), 0), len(stated))
        lines = [(mass, _describe(focal, relation.scope)) for focal, mass in stated]
        lines.append((unknown_mass(relation), "unknown"))
        self.list.setRowCount(len(lines))
        self.list.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        self.list.setColumnWidth(_MASS, theme.scaled(110))
        for at, (mass, text) in enumerate(lines):
            for place_in_row, words in ((_MASS, exact_text(mass)), (_SET, text)):
                item = QTableWidgetItem(words)
                item.setToolTip(plain_tip(words))
                if place_in_row == _SET or at == len(stated):
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if at == len(stated):
                    item.setForeground(theme.colors().muted)
                self.list.setItem(at, place_in_row, item)
        self.list.setCurrentCell(place, _MASS if afresh else max(self.list.currentColumn(), 0))
        self.hint.setVisible(not stated)
        self._enable()

    def _command(self, text: str, run: Callable[[], object], icon: str, keys: str) -> QAction:
        def run_in_list() -> None:
            self.list.setFocus()
            self.attempt(run)

        return command(self, text, run_in_list, icon, keys)

    def _enable(self) -> None:
        for each in (self._edit, self._remove):
            each.setEnabled(0 <= self.list.currentRow() < self.list.rowCount() - 1)

    def _state(self, label: str, index: int | None, focal: FocalSet, mass: float) -> None:
        change = partial(
            edits.set_focal_set, name=self.subject, index=index, focal=focal, mass=mass
        )
        self.document.edit(label, change)

    def _take_mass(self, index: int, text: str) -> bool:
        focal, signed = statements_of(self.relation)[index][0], self.relation.signed
        return self.attempt(
            lambda: self._state("Change a mass", index, focal, read_mass(text, signed=signed))
        )

    def _open(self, index: QModelIndex) -> None:
        if index.column() == _SET:
            self._edit.trigger()

    def _edit_current(self) -> None:
        index = self.list.currentRow()
        is_rule = isinstance(statements_of(self.relation)[index][0], Rule)
        (self._ask_for_rule if is_rule else self._ask_for_tuples)(index)

    def _remove_current(self) -> None:
        change = partial(edits.remove_focal_set, name=self.subject, index=self.list.currentRow())
        self.document.edit("Remove a focal set", change)

    def _statement(self, index: int | None) -> tuple[FocalSet | None, float]:
        relation = self.relation
        return (None, unknown_mass(relation)) if index is None else statements_of(relation)[index]

    def _ask_for_rule(self, index: int | None) -> None:
        rule, mass = self._statement(index)
        assert rule is None or isinstance(rule, Rule)
        state = partial(self._state, "Edit a rule" if rule else "Add a rule", index)
        focal_dialogs.ask_for_rule(self, self.document.network, self.relation, rule, mass, state)

    def _ask_for_tuples(self, index: int | None) -> None:
        focal, mass = self._statement(index)
        state = partial(self._state, "Edit tuples" if focal else "Add tuples", index)
        focal_dialogs.ask_for_tuples(self, self.relation, focal, mass, state)


def _describe(focal: FocalSet, scope: Scope) -> str:
    """Return a focal set in one line."""
    if isinstance(focal, Rule):
        return " ".join(focal.text.splitlines())
    if isinstance(focal, Box):
        sides = zip(scope, focal.masks, strict=True)
        return " and ".join(f"{v.name} = {v.text(mask)}" for v, mask in sides if mask != v.whole)
    return tuples_text(scope, focal.configurations[:_TUPLES_SHOWN], len(focal.configurations))
