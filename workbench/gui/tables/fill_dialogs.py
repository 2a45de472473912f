"""Dialogs that fill a table, or some of its rows, from a few numbers."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QGridLayout, QSpinBox, QWidget

from workbench.engine.network import fillers
from workbench.engine.network.edits.table_draft import Sheet
from workbench.engine.network.gate import TITLES, GateKind, usual_active_state
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.gui import theme
from workbench.gui.tables.gate_editor import MEANINGS
from workbench.gui.tables.mass_field import MassField
from workbench.gui.tables.numbers import exact_text
from workbench.gui.tables.page import Commit
from workbench.gui.tables.rule_edit import RuleEdit, example_rule
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.layout import column, row, scrolling
from workbench.gui.widgets.text import Label

_ROWS_WITHOUT_SCROLLING = 8


class _StateChoice(QComboBox):
    def __init__(self, variable: Variable) -> None:
        super().__init__()
        self._variable = variable
        self.setAccessibleName(f"State of {variable.name}")
        self.setMinimumWidth(theme.scaled(120))
        self.setMaximumWidth(theme.scaled(240))
        self.addItems(variable.states)
        self.setCurrentIndex(variable.states.index(usual_active_state(variable)))
        if variable.size > 2:
            self.setEditable(True)
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            self.setToolTip("One state, or several as a|b")


class _Interval:
    def __init__(self, name: str, lower: str = "", upper: str = "") -> None:
        self.lower = MassField(f"{name}, at least", lower)
        self.upper = MassField(f"{name}, at most", upper, "the same")

    def value(self) -> tuple[float, float]:
        lower = self.lower.value()
        return lower, self.upper.value(blank=lower)


def ask_for_gate(
    parent: QWidget, table: Table, kind: GateKind, fill: Callable[[str, Table], None]
) -> None:
    """Ask which states of a gate's variables count, and for its k or its strengths."""
    child, parents, noisy = table.variable, table.parents, kind == "noisy_or"
    gate = f"{TITLES[kind]} gate"
    states = {each.name: _StateChoice(each) for each in table.scope}
    strengths = [_Interval(f"Strength of {each.name}") for each in parents if noisy]
    leak = _Interval("Leak", "0")
    k = QSpinBox(minimum=1, maximum=len(parents), suffix=f" of {len(parents)}")
    k.setValue(len(parents) // 2 + 1)

    def apply() -> None:
        active = {name: choice.currentText() for name, choice in states.items()}
        if noisy:
            chances = [each.value() for each in strengths]
            filled = fillers.noisy_or(child, parents, chances, leak.value(), active)
        else:
            filled = fillers.logic_gate(
                kind, child, parents, active, k.value() * (kind == "k_of_n")
            )
        fill(f"Fill {child.name} as {gate}", filled)

    grid = QGridLayout()
    grid.setSpacing(theme.GAP)
    lines: list[list[QWidget | None]] = [[Label(f"{p.name} is"), states[p.name]] for p in parents]
    if noisy:
        for line, strength in zip(lines, strengths, strict=True):
            line += [strength.lower, strength.upper]
        lines.insert(0, [None, None, Label("At least", "muted"), Label("At most", "muted")])
        lines.append([Label("With no cause (leak)"), None, leak.lower, leak.upper])
    for at, line in enumerate(lines):
        for place, widget in enumerate(line):
            if widget is not None:
                grid.addWidget(widget, at, place)
    grid.setColumnStretch(4, 1)
    head = row(Label(f"{child.name} is"), states[child.name], None)
    body = column(head, Label(f"{MEANINGS[kind]}:", "muted"))
    body.addLayout(grid)
    if kind == "k_of_n":
        k.setAccessibleName("At least")
        body.addLayout(row(Label("At least"), k, None))
    text = "This replaces every row. A new parent will join the gate."
    first = strengths[0].lower if noisy else k if kind == "k_of_n" else states[child.name]
    dialog = FormDialog(parent, gate, text, "Fill", apply)
    dialog.ask(first, scrolling(body) if len(parents) > _ROWS_WITHOUT_SCROLLING else body)


def ask_for_rule(parent: QWidget, table: Table, fill: Callable[[str, Table], None]) -> None:
    """Ask for a rule that says which states the child may take in each row."""
    child, parents = table.variable, table.parents

    def check(text: str) -> str:
        filled = fillers.from_rule(child, parents, text)
        silent = int(Sheet.of(filled).unknown.sum())
        return f"It speaks of {filled.row_count - silent:,} of the {filled.row_count:,} rows."

    def apply() -> None:
        rule.check()
        filled = fillers.from_rule(child, parents, rule.text(), reliability.value())
        fill(f"Fill {child.name} from a rule", filled)

    example = example_rule([*parents[:1], child])
    rule, reliability = RuleEdit("", example, table.scope, check), MassField("Reliability", "1")
    text = f"Every row will give its mass to the states of {child.name} that the rule allows."
    dialog = FormDialog(parent, "Fill from a rule", text, "Fill", apply)
    dialog.ask(rule, rule, form(("Reliability", reliability)))


def ask_for_interval(parent: QWidget, sheet: Sheet, rows: Sequence[int], fill: Commit) -> None:
    """Ask for the least and the greatest chance of one of two states."""
    variable = sheet.table.variable
    state, interval = _StateChoice(variable), _Interval("Chance")

    def show_present() -> None:
        masses, chosen = sheet.table.row(rows[0]), [state.currentText()]
        if (
            not interval.lower.isModified()
            and not interval.upper.isModified()
            and sheet.unknown[rows[0]] < 1
        ):
            interval.lower.setText(exact_text(masses.bel(chosen)))
            interval.upper.setText(f"{masses.pl(chosen):.15g}")

    def apply() -> None:
        filled = fillers.with_interval(sheet, rows, state.currentText(), interval.value())
        fill(f"Set an interval for {variable.name}", filled)

    show_present()
    state.currentIndexChanged.connect(show_present)
    text = f"For {_rows_named(sheet, rows)}. The width of the interval becomes unknown."
    fields = form(
        (f"Chance that {variable.name} is", row(state, None)),
        ("At least", interval.lower),
        ("At most", interval.upper),
    )
    FormDialog(parent, "Fill from an interval", text, "Fill", apply).ask(interval.lower, fields)


def ask_for_discount(parent: QWidget, sheet: Sheet, rows: Sequence[int], fill: Commit) -> None:
    """Ask what share of some rows' masses becomes unknown."""
    rate = MassField("Rate", "10%")
    text = f"This share of each mass in {_rows_named(sheet, rows)} becomes unknown."

    def apply() -> None:
        fill("Discount rows", sheet.discounted(rows, rate.value()))

    FormDialog(parent, "Discount", text, "Discount", apply).ask(rate, form(("Rate", rate)))


def _rows_named(sheet: Sheet, rows: Sequence[int]) -> str:
    if len(rows) == sheet.table.row_count:
        return f"the table of {sheet.table.variable.name}"
    return "the selected row" if len(rows) == 1 else f"the {len(rows):,} selected rows"
