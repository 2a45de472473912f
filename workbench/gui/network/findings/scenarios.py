"""Choosing, saving, renaming and deleting the scenarios that are kept with the model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QToolButton, QWidget

from workbench.engine.errors import ModelError
from workbench.engine.network import edits
from workbench.engine.network.network import Scenario
from workbench.gui.document import Document
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.layout import row
from workbench.gui.widgets.text import plain_tip
from workbench.gui.widgets.tools import command, menu_of, tool


class ScenarioBar(QWidget):
    """Names the scenario whose findings are the ones in force, if there is one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._listed: tuple[Scenario, ...] | None = None
        self._last = ""
        self.choice = QComboBox()
        self.choice.setAccessibleName("Scenario")
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.choice.activated.connect(self._enter)
        self.save = command(
            self,
            "Save scenario…",
            self._ask_save,
            "bookmark-plus-outline",
            tip="Keep these findings with the model",
        )
        self._rename = command(self, "Rename or describe…", self._ask_rename, "")
        self._delete = command(self, "Delete", self._remove, "")
        self._more = tool(
            command(self, "Change the scenario", lambda: None, "dots-vertical"), labelled=False
        )
        self._more.setMenu(menu_of(self, [self._rename, self._delete]))
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        saving = tool(self.save, labelled=False)
        self.setLayout(row(self.choice, saving, self._more, gap=2, stretch=[1]))
        document.changed.connect(self._refresh)
        self._refresh()

    @property
    def _chosen(self) -> Scenario | None:
        scenarios = self._document.network.scenarios
        matching = [each for each in scenarios if each.findings == self._document.findings]
        return min(matching, key=lambda each: each.name != self._last, default=None)

    def _refresh(self) -> None:
        scenarios, chosen = self._document.network.scenarios, self._chosen
        if scenarios != self._listed:
            self._listed = scenarios
            self.choice.clear()
            self.choice.setPlaceholderText(
                "Choose a scenario" if scenarios else "No saved scenarios"
            )
            for at, each in enumerate(scenarios):
                self.choice.addItem(each.name)
                self.choice.setItemData(
                    at, plain_tip(each.description), Qt.ItemDataRole.ToolTipRole
                )
        self.choice.setCurrentIndex(scenarios.index(chosen) if chosen else -1)
        self.choice.setEnabled(bool(scenarios))
        self.choice.setToolTip(plain_tip(chosen.description if chosen else ""))
        self._more.setEnabled(chosen is not None)
        self.save.setEnabled(bool(self._document.network.variables))

    def _enter(self, at: int) -> None:
        scenario = self._document.network.scenarios[at]
        self._last = scenario.name
        self._document.set_findings("Enter scenario", scenario.findings)
        self._refresh()

    def _ask_save(self) -> None:
        document = self._document
        saved = {each.name: each for each in document.network.scenarios}
        warned: set[str] = set()

        def save(name: str, description: str) -> None:
            if name in saved and name not in warned:
                warned.add(name)
                raise ModelError(
                    name, "another scenario has this name; press Save again to replace it"
                )
            old = saved.get(name, Scenario(name, ()))
            scenario = Scenario(name, document.findings, description or old.description, old.step)
            document.edit("Save scenario", lambda network: edits.set_scenario(network, scenario))

        self._ask("Save scenario", Scenario(edits.unused_name("Scenario 1", saved), ()), save)

    def _ask_rename(self) -> None:
        if (old := self._chosen) is None:
            return

        def rename(name: str, description: str) -> None:
            new = Scenario(name, old.findings, description, old.step)
            self._document.edit(
                "Rename scenario",
                lambda n: edits.set_scenario(edits.rename_scenario(n, old.name, name), new),
            )

        self._ask("Rename scenario", old, rename)

    def _ask(self, title: str, shown: Scenario, apply: Callable[[str, str], None]) -> None:
        name, description = QLineEdit(shown.name), QLineEdit(shown.description)

        def keep() -> None:
            self._last = name.text().strip()
            apply(self._last, description.text().strip())

        text = (
            "A scenario keeps findings, with their sources and reliabilities, in the model's file."
        )
        dialog = FormDialog(self.window(), title, text, "Save", keep)
        dialog.ask(name, form(("Name", name), ("Description", description)))

    def _remove(self) -> None:
        if chosen := self._chosen:
            self._document.edit("Delete scenario", lambda n: edits.remove_scenario(n, chosen.name))
