"""Setting a variable to a state from outside, which unlike a finding says nothing of its causes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.engine.network.findings import Finding
from workbench.gui.document import Document
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import ElidedLabel, Label, plain_tip
from workbench.gui.widgets.tools import command, tool

MEANING = "Set by an intervention: its arcs are cut, so it tells nothing about its causes."


def toggle_intervention(document: Document, name: str, state: str) -> None:
    """Set a variable, in the place of any findings on it, or take that back."""
    kept = [each for each in document.interventions if each.variable != name]
    if (setting := Finding(name, (state,))) in document.interventions:
        document.set_findings("Take back intervention", document.findings, interventions=kept)
    else:
        others = (f for f in document.findings if getattr(f, "variable", None) != name)
        document.set_findings("Intervene", others, interventions=[*kept, setting])


class InterventionRows(QWidget):
    """A line for each intervention, with a button that takes it back."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[Finding, ...] = ()
        self._lines: list[QWidget] = []
        self._column = column(gap=0)
        self.setLayout(self._column)

    def refresh(self) -> None:
        """Follow the document."""
        if self._shown != self._document.interventions:
            self._shown = self._document.interventions
            for line in self._lines:
                line.hide()
                line.deleteLater()
            self._lines = [self._line(each) for each in self._shown]

    def _line(self, setting: Finding) -> QWidget:
        line, name, (state,) = QWidget(self), setting.variable, setting.states
        back = partial(toggle_intervention, self._document, name, state)
        button = tool(command(line, "Take back", back, "close"), labelled=False)
        button.setAccessibleName(f"Take back setting {name}")
        text = ElidedLabel(f"{name} is set to {state}")
        text.setToolTip(plain_tip(MEANING))
        line.setLayout(row(Label(" ▶ "), text, button, gap=3, stretch=[0, 1]))
        self._column.addWidget(line)
        line.show()
        return line
