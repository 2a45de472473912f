"""The dialog in which a source's report is entered or changed."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workbench.engine.errors import ModelError
from workbench.engine.network.findings import AnyFinding, Finding, RuleFinding
from workbench.gui.document import Document
from workbench.gui.tables.mass_field import MassField
from workbench.gui.widgets.fields import narrow
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.layout import column
from workbench.gui.widgets.ticks import TickList

_TEXT = "Sources count as independent evidence. What a source's reliability leaves is unknown."


class FindingDialog(FormDialog):
    """Adds a finding on `variable`, or changes the one at position `at`."""

    def __init__(
        self, parent: QWidget, document: Document, *, variable: str = "", at: int | None = None
    ) -> None:
        title, verb = ("Add a source", "Add") if at is None else ("Edit the finding", "Change")
        super().__init__(parent, title, _TEXT, verb, self._keep)
        # A file that is being opened can replace the model while the dialog is up.
        self._document, self._variables = document, document.network.by_name
        self._old = old = None if at is None else document.findings[at]
        self._source = QLineEdit(old.source if old else "", placeholderText="Such as Sensor A")
        self._reliability = MassField("Reliability", str(old.reliability) if old else "90%")
        self._rule = QLineEdit(old.rule if isinstance(old, RuleFinding) else "")
        self._variable, self._states = narrow(QComboBox()), column()
        self._ticks: TickList | None = None
        if isinstance(old, RuleFinding):
            fields = form(
                ("Source", self._source), ("Rule", self._rule), ("Reliability", self._reliability)
            )
        elif old is None or isinstance(old, Finding):
            self._variable.addItems(list(self._variables))
            self._variable.setCurrentText(old.variable if old else variable)
            self._variable.currentTextChanged.connect(self._list_states)
            self._list_states()
            fields = form(
                ("Source", self._source),
                ("Variable", self._variable),
                ("Is one of", self._states),
                ("Reliability", self._reliability),
            )
        else:
            fields = form(("Source", self._source), ("Reliability", self._reliability))
        self.ask(self._source, fields)
        self._order_tabs()

    def _list_states(self) -> None:
        if self._ticks:
            self._ticks.hide()
            self._ticks.deleteLater()
        name, old = self._variable.currentText(), self._old
        ticked = old.states if isinstance(old, Finding) and old.variable == name else ()
        self._ticks = TickList("States", self._variables[name].states, ticked)
        self._ticks.list.setMaximumHeight(150)
        self._states.addWidget(self._ticks)
        self._order_tabs()

    def _order_tabs(self) -> None:
        if self._ticks and self.isVisible():
            for before, after in pairwise(
                (self._source, self._variable, self._ticks, self._reliability)
            ):
                self.setTabOrder(before, after)

    def _keep(self) -> None:
        document, old = self._document, self._old
        new: AnyFinding | None = old
        if self._ticks:
            name = self._variable.currentText()
            if not self._ticks.ticked():
                raise ModelError(name, "tick the states that the source leaves possible")
            new = Finding(name, tuple(self._ticks.ticked()), enabled=old.enabled if old else True)
        elif isinstance(old, RuleFinding):
            new = replace(old, rule=self._rule.text().strip())
        assert new is not None
        new = replace(
            new, source=self._source.text().strip(), reliability=self._reliability.value(1.0)
        )
        new.relation(document.network.by_name)
        if old is None:
            document.set_findings("Add source", [*document.findings, new])
        else:
            document.set_findings(
                "Edit finding", [new if f is old else f for f in document.findings]
            )
