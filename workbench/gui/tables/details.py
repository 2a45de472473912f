"""The pages that name and describe a variable or a relation, and list what it is made of."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.engine.errors import ModelError
from workbench.engine.network import edits
from workbench.engine.network.network import Caption, Network
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.tables.name_list import NameList
from workbench.gui.tables.page import Page
from workbench.gui.widgets.forms import form
from workbench.gui.widgets.layout import row
from workbench.gui.widgets.ticks import ask_to_tick


class _Details(Page):
    """A name, a label and a description, beside some lists."""

    def __init__(
        self,
        document: Document,
        rename: Callable[[Network, str, str], Network],
        set_caption: Callable[[Network, str, Caption], Network],
        *lists: NameList,
    ) -> None:
        super().__init__(document)
        self._rename, self._set_caption = rename, set_caption
        self._caption = Caption()
        self.name, self.label = QLineEdit(), QLineEdit(placeholderText="A longer name, if needed")
        self.description = QPlainTextEdit(tabChangesFocus=True)
        self.description.setMinimumHeight(theme.scaled(36))
        self.name.editingFinished.connect(self._take_name)
        self.label.textEdited.connect(self._take_caption)
        self.description.textChanged.connect(self._take_caption)
        fields = form(("Name", self.name), ("Label", self.label), ("Description", self.description))
        self.setLayout(row(fields, *lists, gap=theme.MARGIN, stretch=[3] + [2] * len(lists)))
        self.setFocusProxy(self.name)

    def show_caption(self, caption: Caption, *, afresh: bool) -> None:
        """Fill the fields, but leave alone a name that is being typed."""
        self._caption = caption
        if afresh or not self.name.isModified():
            self.name.setText(self.subject)
        if self.label.text() != caption.label:
            self.label.setText(caption.label)
        if self.description.toPlainText() != caption.description:
            with QSignalBlocker(self.description):
                self.description.setPlainText(caption.description)

    def change(self, label: str, edit: Callable[[Network], Network]) -> bool:
        """Make one undo step, or say why not."""
        return self.attempt(lambda: self.document.edit(label, edit))

    def ask_for_variables(
        self, title: str, text: str, taken: Collection[str], add: Callable[[list[str]], object]
    ) -> None:
        """Offer the variables that are not `taken`."""
        free = [name for name in self.document.network.by_name if name not in taken]
        if not free:
            raise ModelError(
                title, "no other variable can be added; double-click the canvas to make one"
            )
        ask_to_tick(self, title, text, free, add)

    def _take_name(self) -> None:
        if not self.name.isModified():
            return
        self.name.setModified(False)
        old, new = self.subject, self.name.text().strip()
        self.change(f"Rename {old}", lambda network: self._rename(network, old, new))
        self.name.setText(self.subject)

    def _take_caption(self) -> None:
        name, text = self.subject, self.description.toPlainText()
        caption = replace(self._caption, label=self.label.text(), description=text)
        label = f"Describe {name}"
        self.document.edit(label, lambda n: self._set_caption(n, name, caption), merge=label)


class VariablePage(_Details):
    """Edits a variable's name, description, states and parents."""

    def __init__(self, document: Document) -> None:
        self.states = NameList("state", self._add_state, self._rearrange_states, self._rename_state)
        self.parents = NameList(
            "parent", lambda: self.attempt(self._ask_for_parents), self._rearrange_parents
        )
        super().__init__(
            document, edits.rename_variable, edits.set_caption, self.states, self.parents
        )

    def refresh(self, *, afresh: bool) -> None:
        self.show_caption(self.document.network.caption(self.subject), afresh=afresh)
        self.states.show_names(self._states(), afresh=afresh)
        self.parents.show_names(self._parents(), afresh=afresh)

    def _states(self) -> tuple[str, ...]:
        return self.document.network.variable(self.subject).states

    def _parents(self) -> list[str]:
        return [each.name for each in self.document.network.parents(self.subject)]

    def _add_state(self) -> None:
        self.states.setFocus()
        states = self._states()
        state = edits.unused_name(f"state{len(states) + 1}", states)
        if self.change("Add a state", partial(edits.add_state, name=self.subject, state=state)):
            self.states.start_renaming(len(states))

    def _rename_state(self, position: int, text: str) -> bool:
        edit = partial(
            edits.rename_state, name=self.subject, old=self._states()[position], new=text.strip()
        )
        return self.change("Rename a state", edit)

    def _rearrange_states(self, label: str, positions: list[int]) -> bool:
        states = [self._states()[at] for at in positions]
        return self.change(label, partial(edits.set_states, name=self.subject, states=states))

    def _rearrange_parents(self, label: str, positions: list[int]) -> bool:
        parents = [self._parents()[at] for at in positions]
        return self.change(label, partial(edits.set_parents, name=self.subject, parents=parents))

    def _ask_for_parents(self) -> None:
        def add(names: list[str]) -> None:
            edit = partial(edits.set_parents, name=self.subject, parents=self._parents() + names)
            self.document.edit("Add parents", edit)

        text = f"The rows of {self.subject} are repeated for each state of a new parent."
        if self.document.network.table(self.subject).gate:
            text = f"A new parent joins the gate {self.subject}."
        self.ask_for_variables("Add parents", text, {self.subject, *self._parents()}, add)


class ScopePage(_Details):
    """Edits a relation's name, description and variables."""

    def __init__(self, document: Document) -> None:
        self.variables = NameList(
            "variable", lambda: self.attempt(self._ask_for_more), self._rearrange
        )
        super().__init__(
            document, edits.rename_relation, edits.set_relation_caption, self.variables
        )

    def refresh(self, *, afresh: bool) -> None:
        caption = self.document.network.relation_captions.get(self.subject) or Caption()
        self.show_caption(caption, afresh=afresh)
        self.variables.show_names(self._scope(), afresh=afresh)

    def _scope(self) -> list[str]:
        return [
            each.name for each in edits.relation_named(self.document.network, self.subject).scope
        ]

    def _rearrange(self, label: str, positions: list[int]) -> bool:
        scope = [self._scope()[at] for at in positions]
        return self.change(label, partial(edits.set_scope, name=self.subject, scope=scope))

    def _ask_for_more(self) -> None:
        def add(names: list[str]) -> None:
            edit = partial(edits.set_scope, name=self.subject, scope=self._scope() + names)
            self.document.edit("Add variables to a relation", edit)

        text = "The relation says nothing about a new variable until a rule or tuples do."
        self.ask_for_variables("Add variables", text, self._scope(), add)
