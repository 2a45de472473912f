"""The findings, the conflict that they cause, and the saved scenarios."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from workbench.engine.errors import TotalConflictError
from workbench.engine.formatting import format_conflict, format_share
from workbench.engine.network.findings import RuleFinding
from workbench.engine.results import Result
from workbench.gui import theme
from workbench.gui.actions import action
from workbench.gui.document import Document
from workbench.gui.network.canvas.faces import findings_at_odds
from workbench.gui.network.findings.dialog import FindingDialog
from workbench.gui.network.findings.interventions import InterventionRows
from workbench.gui.network.findings.row import FindingRow
from workbench.gui.network.findings.scenarios import ScenarioBar
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.layout import button, column, holder, row
from workbench.gui.widgets.text import Label, plain_tip
from workbench.gui.widgets.tools import tool

_PAGE = 25
_TALLEST_SHARE = 0.2
_CONFLICT_TIP = (
    "Conflict is the share of the model's mass that the findings rule out. It grows with each "
    "finding, however ordinary: seeing heads on a fair coin has conflict 0.5. It matters where "
    "sources that should agree do not, and at 1 nothing is left."
)


def conflict_text(result: Result) -> str:
    """Show the conflict, marked if it is an estimate."""
    return f"{'≈ ' * (result.method == 'sampled')}{format_conflict(result.log_plausibility)}"


def conflict_sentence(result: Result) -> str:
    """Say how plausible the findings were, which is what the conflict measures."""
    conflict = conflict_text(result)
    # Where the conflict is all but 1, its text already has the digits that it lacks.
    rest = conflict.partition("1−")[2] or format_share(math.exp(result.log_plausibility))
    about = "≈ " * (result.method == "sampled")
    return f"They had plausibility {about}{rest}, and rule out the rest (conflict {conflict})."


class _Rows(QScrollArea):
    """As tall as its rows, up to a share of the window."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._rows = layout
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(holder(layout))

    def sizeHint(self) -> QSize:
        tallest = round(_TALLEST_SHARE * self.window().height())
        return QSize(0, min(self._rows.sizeHint().height() + 2 * self.frameWidth(), tallest))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), theme.scaled(26)))


class FindingsPanel(QWidget):
    """Lists each variable's sources together. `suggested` names the variable for a new one."""

    def __init__(self, document: Document, suggested: Callable[[], str]) -> None:
        super().__init__()
        self._document, self._suggested, self._room = document, suggested, _PAGE
        self.setAccessibleName("Findings")
        self.add_source = action(
            self,
            "Add &source…",
            self.ask_source,
            icon="plus",
            shortcut="Ctrl+Shift+F",
            tip="Add a named source, with its reliability",
        )
        self.clear = action(
            self,
            "&Clear findings",
            lambda: document.set_findings("Clear findings", (), interventions=()),
            icon="eye-off-outline",
            shortcut="Ctrl+Shift+X",
        )
        self.scenarios, self.typed = ScenarioBar(document), FindingsEdit(document, chips=False)
        self.conflict = Label(role="small", wrap=True)
        self.conflict.setAccessibleName("Conflict")
        self.conflict.setToolTip(plain_tip(_CONFLICT_TIP))
        self.rows: list[FindingRow] = []
        self._list, self._more = column(gap=0), button("Show more", self._show_more)
        self.interventions = InterventionRows(document)
        self._area = _Rows(column(self.interventions, self._list, self._more, None, gap=0))
        tools = (tool(each, labelled=False) for each in (self.add_source, self.clear))
        heading = Label("Findings", "heading")
        heading.setContentsMargins(0, 0, 6, 0)
        self._first_scenario = tool(self.scenarios.save, labelled=False)
        header = row(heading, self.typed, self._first_scenario, *tools, gap=2, stretch=[0, 1])
        self.setLayout(column(header, self.scenarios, self._area, self.conflict, gap=4))
        self._batch = QTimer(self, singleShot=True, interval=0)
        self._batch.timeout.connect(self._refresh)
        document.changed.connect(self._refresh)
        document.model_result.changed.connect(self._refresh)
        theme.changed.connect(self._refresh)
        self._refresh()

    def ask_source(self) -> None:
        """Open the dialog for a new source."""
        FindingDialog(self.window(), self._document, variable=self._suggested())

    def _show_more(self) -> None:
        self._room += _PAGE
        self._refresh()

    def _refresh(self) -> None:
        document = self._document
        findings = document.findings if document.network.variables else ()
        at_odds = {id(each) for each in findings_at_odds(document)}
        subjects = [f.rule if isinstance(f, RuleFinding) else f.variable for f in findings]
        first = {subject: at for at, subject in enumerate(dict.fromkeys(subjects))}
        order = sorted(range(len(findings)), key=lambda at: first[subjects[at]])
        shown = [at for n, at in enumerate(order) if n < self._room or id(findings[at]) in at_odds]
        shown = shown[: self._room + _PAGE]
        # Rows are slow to make, so a long list gains a few at a time.
        for _ in range(min(len(shown) - len(self.rows), 5)):
            self.rows.append(FindingRow(document))
            self._list.addWidget(self.rows[-1])
        if len(self.rows) < len(shown):
            self._batch.start()
        for line, at in zip(self.rows, shown, strict=False):
            line.show_finding(at, at_odds=id(findings[at]) in at_odds)
        for number, line in enumerate(self.rows):
            line.setVisible(number < len(shown))
        self.interventions.refresh()
        self._area.setVisible(bool(findings or document.interventions))
        self.scenarios.setVisible(bool(document.network.scenarios))
        self._first_scenario.setVisible(bool(findings) and not document.network.scenarios)
        self._more.setVisible(len(shown) < len(findings))
        self._more.setText(f"Show more ({len(findings) - len(shown):,} hidden)")
        for each in (self.add_source, self.typed):
            each.setEnabled(bool(document.network.variables))
        self.clear.setEnabled(bool(findings or document.interventions))
        self._show_conflict()
        self._list.invalidate()
        self._area.updateGeometry()

    def _show_conflict(self) -> None:
        live = self._document.model_result
        self.conflict.setVisible(bool(self._document.findings_in_force))
        # While a result is awaited the sentence keeps its place, so that the panel holds still.
        self.conflict.setEnabled(not live.stale)
        if live.stale:
            return
        if isinstance(live.error, TotalConflictError):
            self.conflict.setText("Total conflict: the findings in red leave nothing possible.")
            self.conflict.set_role("error")
        else:
            self.conflict.setText(conflict_sentence(live.value) if live.value else "")
            self.conflict.set_role("small")
