"""The selected variable's focal sets and states, or the joint marginal of a few variables."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsOpacityEffect,
    QLineEdit,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.variable import Scope, configuration_count, scope_name
from workbench.gui.document import Document
from workbench.gui.jobs import LatestJob
from workbench.gui.network.canvas.view import DIM_AFTER_MS
from workbench.gui.network.findings.observing import Click, click_for, click_state
from workbench.gui.network.inspector import queries
from workbench.gui.network.inspector.query_box import QueryBox
from workbench.gui.network.inspector.ranges import with_ranges
from workbench.gui.network.inspector.table import WrappingTable
from workbench.gui.widgets.layout import column, holder, row
from workbench.gui.widgets.text import ElidedLabel, Label, plain_tip
from workbench.gui.widgets.tools import command
from workbench.reports.ranges import RANGES_REMARK

_MOST_JOINT_VARIABLES, _MOST_JOINT_STATES = 4, 256
_FEW_STATES = 8
_TOO_MANY = (
    f"For a joint marginal, select up to {_MOST_JOINT_VARIABLES} variables "
    f"with up to {_MOST_JOINT_STATES} configurations."
)


class Inspector(QWidget):
    """In the list of states, a click or Space enters a finding as it does on a card."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._names: list[str] = []
        self._scope: Scope = ()
        # As computed, and as shown with its ranges.
        self._bare = self._listing = queries.Listing()
        self._job = LatestJob(self, "Listing focal sets")
        self._build()
        self._dim = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._dim.timeout.connect(partial(self._fade.setEnabled, True))
        document.model_result.changed.connect(self._compute)
        document.ranges.changed.connect(self._add_ranges)
        self._compute()

    def inspect(self, names: list[str]) -> None:
        """Show these variables."""
        if names != self._names:
            self._names = names
            self._filter.clear()
            self._show(queries.Listing())
            self._compute()

    def show_states(self) -> None:
        """Bring the list of states forward, ready to be searched."""
        self.tabs.setCurrentIndex(1)
        self._filter.setFocus()

    def _build(self) -> None:
        self.setAccessibleName("Inspector")
        self.title = ElidedLabel("", "heading")
        self.remark = Label("", "small", wrap=True)
        self.difference = Label(RANGES_REMARK, "small", wrap=True)
        self.focal_sets, self.states = WrappingTable("Focal sets"), WrappingTable("States")
        self.states.clicked.connect(self._clicked)
        keys: dict[str, Click] = {
            "Space": "observe",
            "Ctrl+Space": "one of",
            "Shift+Space": "exclude",
        }
        for key, click in keys.items():
            self.states.addAction(command(self, click, partial(self._observe, click), "", key))
        self._filter = QLineEdit(placeholderText="Find a state; click it to observe it")
        self._filter.setAccessibleName("Find a state")
        self._filter.textChanged.connect(self._list_states)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.focal_sets)
        self._pages.addWidget(holder(column(self._filter, self.states, gap=4)))
        self._pages.setMinimumHeight(60)
        self._fade = QGraphicsOpacityEffect(self._pages, opacity=0.4)
        self._fade.setEnabled(False)
        self._pages.setGraphicsEffect(self._fade)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Inspector pages")
        for title in ("Focal sets", "States"):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self._prompt = Label(_TOO_MANY, "muted", wrap=True)
        self._prompt.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.query = QueryBox(self._document)
        header = row(self.title, self.tabs, stretch=[1])
        parts = header, self._prompt, self._pages, self.remark, self.difference, self.query
        self.setLayout(column(*parts, gap=6, stretch=[0, 1, 1]))

    def _compute(self) -> None:
        document, live = self._document, self._document.model_result
        known = document.network.by_name
        scope = tuple(known[name] for name in self._names if name in known)
        too_many = len(scope) > _MOST_JOINT_VARIABLES or (
            len(scope) > 1 and configuration_count(scope) > _MOST_JOINT_STATES
        )
        self._scope = self.query.scope = scope = () if too_many else scope
        self._job.drop()
        self.title.setText(scope_name(scope))
        self.title.setToolTip(plain_tip(scope_name(scope)))
        self._prompt.setVisible(too_many)
        self.title.setVisible(bool(scope))
        self.tabs.setVisible(bool(scope))
        self._pages.setVisible(bool(scope))
        if not scope:
            self._show(queries.Listing())
        elif live.value is None and not live.stale:
            # The states stay listed, so that a finding in total conflict can be clicked again.
            self._show(queries.without_result(scope[0].states if len(scope) == 1 else ()))
        else:
            if not self._dim.isActive():
                self._dim.start()
            if live.value is not None and not live.stale:
                work = partial(
                    queries.listing, document.intervened, document.findings, live.value, scope
                )
                self._job.start(work, self._show, self._refuse)

    def _show(self, listing: queries.Listing) -> None:
        self._dim.stop()
        self._fade.setEnabled(False)
        self._bare = listing
        self._fill()

    def _add_ranges(self) -> None:
        if not self._document.ranges.stale and not self._job.running:
            self._fill()

    def _fill(self) -> None:
        listing, live = self._bare, self._document.ranges
        has_ranges = len(self._scope) == 1 and bool(listing.focal_sets.rows)
        self.difference.setVisible(has_ranges)
        if has_ranges:
            found = None if live.stale or not live.value else live.value.get(self._scope[0].name)
            refusal = live.error.what if live.error and not live.stale else ""
            listing = with_ranges(listing, found, refusal)
        if listing == self._listing and not listing.states.rows:
            self.remark.setVisible(bool(listing.remark))
            return
        self._listing = listing
        self.focal_sets.show_table(listing.focal_sets)
        self.remark.setText(listing.remark)
        self.remark.setVisible(bool(listing.remark))
        self._filter.setVisible(len(listing.states.rows) > _FEW_STATES)
        self._list_states()

    def _refuse(self, error: WorkbenchError) -> None:
        self._show(queries.Listing(remark=str(error)))

    def _list_states(self) -> None:
        wanted, table = self._filter.text().casefold(), self.states
        rows = [line for line in self._listing.states.rows if wanted in str(line[0]).casefold()]
        same = len(rows) == len(table.rows)
        current, scrolled = table.currentIndex().row(), table.verticalScrollBar().value()
        table.show_table(replace(self._listing.states, rows=rows))
        if same:
            table.setCurrentIndex(table.model().index(current, 0))
            table.verticalScrollBar().setValue(scrolled)

    def _clicked(self, index: QModelIndex) -> None:
        self._observe(click_for(QApplication.keyboardModifiers()))

    def _observe(self, click: Click) -> None:
        if len(self._scope) == 1 and (at := self.states.currentIndex().row()) >= 0:
            state = str(self.states.rows[at][0])
            if state in self._scope[0].states:
                click_state(self._document, self._scope[0], state, click)
