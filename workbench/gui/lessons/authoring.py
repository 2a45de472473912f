"""Making and changing the steps of a model's own lesson."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from workbench.engine.errors import ModelError
from workbench.engine.formatting import listed
from workbench.engine.network import edits
from workbench.engine.network.network import Network, Scenario, Step
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.lessons.scene import Scene
from workbench.gui.shell import WorkspaceName
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import ElidedLabel, Label, plain_tip
from workbench.gui.widgets.ticks import TickList
from workbench.gui.workspace import WORKSPACES

_TEXT = "A step is saved in the model's file, with its findings. The lesson shows each in turn."


def workspace_of(step: Step) -> WorkspaceName:
    """Return a step's workspace. A file may name one that this release lacks."""
    return next((name for name in WORKSPACES if name == step.workspace), "network")


def own_scenes(document: Document) -> list[Scene]:
    """Return the model's steps, as they would set up the document now."""
    return [
        Scene(
            each.name,
            each.description,
            replace(document.state, findings=each.findings),
            workspace_of(step),
            highlight=step.highlight,
            hide_results=step.hide_results,
            answer=step.answer,
            tab=step.tab,
        )
        for each in document.network.scenarios
        if (step := each.step)
    ]


def new_step(document: Document, workspace: WorkspaceName, tab: str, cards: list[str]) -> Scenario:
    """Return a step that shows what is on screen."""
    network = document.network
    name = edits.unused_name(f"Step {len(network.lesson) + 1}", {s.name for s in network.scenarios})
    step = Step("network" if workspace == "start" else workspace, tuple(cards), tab=tab)
    return Scenario(name, document.findings, step=step)


def ask_for_step(
    parent: QWidget, document: Document, shown: Scenario, done: Callable[[str], object]
) -> None:
    """Let the user change a step, or fill in a new one. `done` is given its title."""
    step, is_new = shown.step or Step(), shown not in document.network.scenarios
    title, text, answer = QLineEdit(shown.name), _lines(shown.description), _lines(step.answer)
    names: list[WorkspaceName] = [name for name in WORKSPACES if name != "start"]
    workspace = Choice("Workspace", {n: WORKSPACES[n].title for n in names})
    workspace.show_value(workspace_of(step))
    cards = TickList("Highlighted cards", list(document.network.by_name), step.highlight)
    hiding = QCheckBox("&Hide the results until they are revealed")
    hiding.setChecked(step.hide_results)
    hiding.toggled.connect(answer.setEnabled)
    answer.setEnabled(step.hide_results)
    answer.setPlaceholderText("Shown with the results")
    retake = QCheckBox("Take the &findings now in force instead")
    findings = ElidedLabel(listed([str(each) for each in shown.findings] or ["none"]))
    findings.setToolTip(plain_tip(findings.text()))

    def save() -> None:
        name = title.text().strip()
        if name != shown.name and name in {each.name for each in document.network.scenarios}:
            raise ModelError(name, "another step or scenario has this title")
        chosen = names[max(workspace.currentIndex(), 0)]
        made = Scenario(
            name,
            document.findings if retake.isChecked() else shown.findings,
            text.toPlainText().strip(),
            Step(
                chosen,
                tuple(cards.ticked()),
                hiding.isChecked(),
                answer.toPlainText().strip(),
                step.tab if chosen == step.workspace else "",
            ),
        )

        def change(network: Network) -> Network:
            renamed = network if is_new else edits.rename_scenario(network, shown.name, name)
            return edits.set_scenario(renamed, made)

        document.edit("Add step" if is_new else "Edit step", change)

    fields = form(("Title", title), ("Text", text), ("", hiding), ("Answer", answer))
    fields.addRow(Label("Findings", "muted"), findings)
    fields.addRow("", retake)
    fields.setRowVisible(retake, shown.findings != document.findings)
    side = column(Label("Workspace", "muted"), workspace, Label("Highlight", "muted"), cards)
    heading, verb = ("Add a step", "Add") if is_new else ("Edit the step", "Save")
    dialog = FormDialog(parent, heading, _TEXT, verb, save)
    dialog.accepted.connect(lambda: done(title.text().strip()))
    dialog.ask(title, row(fields, side, gap=16, stretch=[2]))


def _lines(text: str) -> QPlainTextEdit:
    field = QPlainTextEdit(text, tabChangesFocus=True)
    field.setFixedHeight(theme.scaled(104))
    return field
