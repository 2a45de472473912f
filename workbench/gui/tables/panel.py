"""The panel under the canvas, which edits the selected variable or relation."""

from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
)

from workbench.engine.network.edits.effects import describe_effects
from workbench.engine.network.network import Network
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.tables.details import ScopePage, VariablePage
from workbench.gui.tables.page import Page
from workbench.gui.tables.relation_page import RelationPage
from workbench.gui.tables.signs import improper_marginals
from workbench.gui.tables.table_page import TablePage
from workbench.gui.widgets.layout import column, holder, row
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import command, tool

Kind: TypeAlias = Literal["variable", "relation"]
_TABS: dict[Kind, tuple[str, str]] = {
    "variable": ("Table", "States and parents"),
    "relation": ("Focal sets", "Name and variables"),
}


class EditorPanel(QFrame):
    """Follows the document by itself.

    `sought` names a variable that it turned to on its own, and `noticed` has news for which
    the panel is not the place.
    """

    sought = Signal(str)
    noticed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Editor")
        self._document, self._network = document, document.network
        self._kind: Kind = "variable"
        self.subject: str | None = None
        self._refusal = self._effects = ""
        self.table, self.variable = TablePage(document), VariablePage(document)
        self.relation, self.scope = RelationPage(document), ScopePage(document)
        self._pages: dict[Kind, tuple[Page, Page]] = {
            "variable": (self.table, self.variable),
            "relation": (self.relation, self.scope),
        }
        self._build()
        document.changed.connect(self._follow)
        document.replaced.connect(self._start_afresh)
        document.model_result.changed.connect(self._advise)
        theme.changed.connect(self._show_afresh)
        self.show_nothing()

    def show_variable(self, name: str) -> None:
        """Edit a variable and its table."""
        self._select("variable", name)

    def show_relation(self, name: str) -> None:
        """Edit a relation."""
        self._select("relation", name)

    def show_nothing(self) -> None:
        """Say how to choose something to edit."""
        self._select(self._kind, None)

    def focus_editor(self) -> None:
        """Give the keyboard to the page on show."""
        if page := self._stack.currentWidget():
            page.setFocus()

    def take_keys(self, keys: str) -> bool:
        """Do what these keys would, if the focus is here: Cut in a menu then cuts cells."""
        focus = self.window().focusWidget()
        if focus is None or not self._stack.isAncestorOf(focus):
            return False
        chord = QKeySequence(keys)[0]  # type: ignore[index]  # The stubs lack it.
        press = QKeyEvent(QEvent.Type.KeyPress, chord.key(), chord.keyboardModifiers())
        focus.setFocus()
        QApplication.sendEvent(focus, press)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show(afresh=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tools()

    def _fit_tools(self) -> None:
        """Drop the buttons' labels where they do not fit."""
        page, styles = self._stack.currentWidget(), Qt.ToolButtonStyle
        buttons = page.tools.findChildren(QToolButton) if isinstance(page, Page) else []
        room = (
            self.width()
            - self.tabs.sizeHint().width()
            - max(self.title.sizeHint().width(), self.title.minimumWidth())
        )
        shown = [each.text() for each in buttons if not each.isHidden()]
        needed = sum(
            self.fontMetrics().horizontalAdvance(text) + theme.scaled(40) for text in shown
        )
        fits = needed + 4 * theme.GAP <= room
        for each in buttons:
            each.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if fits else styles.ToolButtonIconOnly
            )

    def _build(self) -> None:
        self.title = Label("", "heading")
        # The tabs then stay in place from one short name to the next.
        self.title.setMinimumWidth(theme.scaled(72))
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Editor pages")
        for title in _TABS[self._kind]:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._show_afresh)
        tip = "Go to the next row that is over 1"
        self._find = tool(command(self, "Show", self._show_overfull, "arrow-right", tip=tip))
        self.banner = Banner(self._find)
        if line := self.banner.layout():
            line.setContentsMargins(theme.GAP, 2, 2, 2)
        empty = Label(
            "Select a variable or a relation on the canvas to edit it here.", "muted", wrap=True
        )
        empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(empty)
        header = row(self.title, self.tabs, None)
        for page in (page for pages in self._pages.values() for page in pages):
            self._stack.addWidget(page)
            header.addWidget(page.tools)
            page.refused.connect(self._refuse)
        self._header = holder(header)
        self._header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(self._header, self._stack, self.banner, gap=4, stretch=(0, 1))
        layout.setContentsMargins(theme.GAP, 0, theme.GAP, theme.GAP)
        self.setLayout(layout)

    def _select(self, kind: Kind, name: str | None) -> None:
        if name is not None and (kind, name) == (self._kind, self.subject):
            return
        self._finish_typing()
        if self._refusal:
            self.noticed.emit(f"{self.subject} was not changed. {self._refusal}")
        if kind != self._kind:
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(0)
        self._kind, self.subject = kind, name
        self._show_afresh()

    def _finish_typing(self) -> None:
        focus = QApplication.focusWidget()
        if focus is not None and self._stack.isAncestorOf(focus) and self.subject is not None:
            self.tabs.setFocus()
            self.focus_editor()

    def _start_afresh(self) -> None:
        self._effects = ""
        self.show_nothing()

    def _show_afresh(self) -> None:
        self._refusal = ""
        self._show(afresh=True)

    def _follow(self) -> None:
        before, self._network = self._network, self._document.network
        self._refusal, self._effects = "", describe_effects(before, self._network)
        if self._effects and not self.isVisible():
            self.noticed.emit(self._effects)
        old, new = _names(before, self._kind), _names(self._network, self._kind)
        if self.subject in old and self.subject not in new:
            # A rename, or its undoing, leaves the subject in its place under a new name.
            heir = new[old.index(self.subject)] if len(old) == len(new) else None
            self.subject = None if heir in old else heir
        self._show(afresh=False)

    def _show(self, *, afresh: bool) -> None:
        if self.subject not in _names(self._document.network, self._kind):
            self.subject = None
        page = None if self.subject is None else self._pages[self._kind][self.tabs.currentIndex()]
        if page is not None and self.subject is not None:
            metrics, width = self.title.fontMetrics(), theme.scaled(160)
            self.title.setText(metrics.elidedText(self.subject, Qt.TextElideMode.ElideRight, width))
            for at, title in enumerate(_TABS[self._kind]):
                self.tabs.setTabText(at, title)
            page.show_subject(self.subject, afresh=afresh)
        for pages in self._pages.values():
            for each in pages:
                each.tools.setVisible(each is page)
        self._header.setVisible(page is not None)
        self._stack.setCurrentIndex(0 if page is None else self._stack.indexOf(page))
        self._fit_tools()
        self._advise()

    def _refuse(self, text: str) -> None:
        self._refusal = text
        self._advise()

    def _advise(self) -> None:
        drafts, result = self._document.drafts, self._document.model_result
        self._find.setVisible(bool(drafts) and not (self._refusal or self._effects))
        if self._refusal:
            self.banner.say(self._refusal, "error")
        elif self._effects:
            self.banner.say(self._effects, "warning")
        elif drafts:
            self.banner.say(_overfull(self._document), "error")
        elif self._stack.currentWidget() is self.table and result.value and not result.stale:
            self.banner.say(improper_marginals(self.table.sheet.table, result.value), "warning")
        else:
            self.banner.say("")

    def _show_overfull(self) -> None:
        names = [each.table.variable.name for each in self._document.drafts]
        self.show_variable(
            self.subject if self._kind == "variable" and self.subject in names else names[0]
        )
        self.tabs.setCurrentIndex(0)
        self.sought.emit(self.subject)
        self.table.go_to_overfull()


def _names(network: Network, kind: Kind) -> list[str]:
    return list(network.by_name) if kind == "variable" else [r.name for r in network.relations]


def _overfull(document: Document) -> str:
    count = sum(int(each.overfull.sum()) for each in document.drafts)
    names = ", ".join(each.table.variable.name for each in document.drafts)
    rows = f"A row of {names} sums" if count == 1 else f"{count:,} rows of {names} sum"
    return f"{rows} to over 1. Meanwhile the model keeps the last valid masses."
