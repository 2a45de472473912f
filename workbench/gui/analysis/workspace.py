"""The Analysis workspace: six pages that share the findings and a target."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent

from workbench.engine.network.findings import Finding, applies
from workbench.engine.progress import Progress
from workbench.gui import theme
from workbench.gui.analysis.chart_pages import (
    ChartPage,
    IgnorancePage,
    ImportancePage,
    ScenariosPage,
    SensitivityPage,
)
from workbench.gui.analysis.diagnose_page import DiagnosePage
from workbench.gui.analysis.explain_page import ExplainPage
from workbench.gui.analysis.page import AnalysisPage, Asked
from workbench.gui.analysis.target import TargetBox, statement_for, usual_statement
from workbench.gui.choices import Kept
from workbench.gui.document import Part
from workbench.gui.network.workspace import NetworkWorkspace
from workbench.gui.outputs import (
    ask_to_export,
    ask_to_report,
    export_action,
    model_name,
    model_stem,
    report_action,
)
from workbench.gui.paged import PagedWorkspace
from workbench.gui.shell import Shell
from workbench.gui.tables.panel import EditorPanel
from workbench.gui.tables.table_page import TablePage
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.layout import button, column, holder, row, split
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.widgets.text import Label
from workbench.reports.description import Description
from workbench.reports.report import write_report

if TYPE_CHECKING:
    from workbench.engine.analysis.sensitivity import Number

_TABS = {
    "&Diagnose": "Ranked causes, the best explanations, and what to observe next",
    "&Sensitivity": "The numbers that move the target most",
    "&Ignorance": "The table to pin down first, to narrow the target's interval",
    "I&mportance": "The inputs of a fault tree that matter most to the target",
    "S&cenarios": "The saved scenarios, side by side",
    "E&xplain": "How the target and the conflict change without each source",
}
_NAMES = [title.replace("&", "") for title in _TABS]
_EDITOR_HEIGHT = 190


class AnalysisWorkspace(PagedWorkspace[AnalysisPage[Any]]):
    """The target follows the card that is selected."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Analyses", _TABS)
        self.target, self.findings = TargetBox(), FindingsEdit(self.document)
        self.diagnose, self.sensitivity = DiagnosePage(), SensitivityPage()
        self.ignorance, self.importance = IgnorancePage(), ImportancePage()
        self.scenarios, self.explain = ScenariosPage(), ExplainPage()
        editing: list[ChartPage[Any]] = [self.sensitivity, self.ignorance, self.importance]
        self._no_model = EmptyState(
            "stethoscope",
            "There is no model to analyse",
            "Draw or open one. You will see what explains the findings, what to observe next, "
            "and which numbers matter.",
            button("Draw a model", lambda: shell.go_to("network"), primary=True),
            button("Open…", shell.files.ask_open),
        )
        self._hidden = EmptyState(
            "crosshairs-question",
            "The results are hidden",
            "They come back when the lesson shows them.",
        )
        pages = [self.diagnose, *editing, self.scenarios, self.explain]
        self.add_pages(pages, self._no_model, self._hidden)
        # It is made at the first pick, which keeps the first visit quick.
        self.editor: EditorPanel | None = None
        self._selected, self._is_aimed = "", False
        self._found: Finding | None = None
        self._lay_out()
        self._add_commands()
        self.diagnose.observed.connect(self._observe)
        self.diagnose.aimed.connect(self._aim)
        for each in editing:
            each.picked.connect(self._edit)
        for page in self.pages:
            page.reconsidered.connect(self.refresh)
        self.document.replaced.connect(self._start_afresh)
        self.tabs.currentChanged.connect(self._hide_editor)
        self.target.changed.connect(lambda: self._aim(self.target.statement))
        self.document.model_result.changed.connect(self.refresh)
        self.keep(
            target=Kept(lambda: self.target.statement, lambda text: self._aim(str(text))),
            chosen=Kept(lambda: dict(self.diagnose.chosen), self.diagnose.choose),
            spread=self.sensitivity.spread,
            discount=self.explain.rate,
            tab=self.tabs,
        )

    def results(self) -> list[Description]:
        """Return the analyses that were run on the model, findings and target as they are now."""
        return [page.result for page in self.pages if page.result]

    def reveal(self, subject: str) -> None:
        """Show a page such as `explain`, and with `explain:STATEMENT` set the target too."""
        name, _, statement = subject.partition(":")
        if statement:
            self._aim(statement)
        if name.title() in _NAMES:
            self.tabs.setCurrentIndex(_NAMES.index(name.title()))

    def shows(self, part: Part) -> bool:
        is_editing = self.editor is not None and self.editor.isVisible()
        return is_editing if part == "network" else super().shows(part)

    def showEvent(self, event: QShowEvent) -> None:
        drawing, network = self.shell.workspace("network"), self.document.network
        assert isinstance(drawing, NetworkWorkspace)
        before, self._selected = self._selected, "".join(drawing.canvas.selected_variables[-1:])
        target = self.target.finding(network)
        if self._selected not in ("", before, target and target.variable):
            self._aim(statement_for(network, self._selected))
        super().showEvent(event)

    def refresh(self) -> None:
        network = self.document.intervened
        self._asking.setVisible(bool(network.variables))
        self._interventions.setText(f"These results are for {model_name(self.document)}.")
        self._interventions.setVisible(bool(self.document.interventions))
        if self._found and not applies(self._found, network.by_name):
            self._is_aimed = False
        if self.isVisible() and network.variables:
            self.target.offer(network)
            if not self._is_aimed and (usual := usual_statement(network)) != self.target.statement:
                self.target.show_statement(usual)
        self._found = self.target.finding(network)
        super().refresh()

    def lacking(self, page: AnalysisPage[Any]) -> EmptyState | None:
        if not self.document.network.variables:
            return self._no_model
        return self._hidden if self.document.results_hidden else None

    def ask(self, page: AnalysisPage[Any]) -> None:
        network, findings = self.document.intervened, self.document.findings_in_force
        page.ask(Asked(network, findings, self.target.statement, self._found))

    def enable_commands(self) -> None:
        for each in (self.report, self.export):
            each.setEnabled(self.page.result is not None)

    def _lay_out(self) -> None:
        self._splitter = split(self.stack, vertical=True)
        self._splitter.setStretchFactor(0, 1)
        # A page must not keep the editor from its room.
        self.stack.setMinimumHeight(200)
        self._interventions = Label(role="warning", wrap=True)
        question = row(Label("Target"), self.target, self.findings, stretch=(0, 0, 1))
        self._asking = holder(column(question, self._interventions))
        parts = row(self.tabs, None), self._asking, self._splitter
        self.setLayout(column(*parts, margin=theme.MARGIN, stretch=(0, 0, 1)))

    def _add_commands(self) -> None:
        tip = "Write an HTML or PDF report of this page, and of the others that were run"
        self.report = report_action(self, "&Report…", self._write_report, tip=tip)
        tip = "Write this page's numbers as CSV or Excel"
        self.export = export_action(self, "Export &table…", self._export, tip=tip)
        self.add_exports(self.report, self.export)

    def _start_afresh(self) -> None:
        self._selected, self._is_aimed = "", False
        self._hide_editor()
        self.diagnose.choose({})

    def _hide_editor(self) -> None:
        if self.editor:
            self.editor.hide()

    def _aim(self, statement: str) -> None:
        self._is_aimed, self._found = True, None
        self.target.show_statement(statement)
        self.refresh()

    def _observe(self, finding: Finding) -> None:
        self.document.set_findings("Enter finding", [*self.document.findings, finding])

    def _edit(self, subject: Number | str) -> None:
        """Open the editor on a variable's table, or at a number's own cell."""
        editor = self.editor = self.editor or EditorPanel(self.document)
        if editor.isHidden():
            self._splitter.addWidget(editor)
            editor.show()
            height = theme.scaled(_EDITOR_HEIGHT)
            self._splitter.setSizes([self._splitter.height() - height, height])
        if isinstance(subject, str):
            editor.show_variable(subject)
        elif subject.kind == "relation":
            editor.show_relation(subject.variable)
            editor.relation.list.setCurrentCell(subject.column, 0)
        else:
            editor.show_variable(subject.variable)
            editor.tabs.setCurrentIndex(0)
            _go_to_cell(editor.table, subject)

    def _write_report(self) -> None:
        shown, name = self.page.result, model_name(self.document)
        others = [each for each in self.results() if each is not shown]

        def write(path: Path, progress: Progress) -> None:
            write_report(shown, path, analyses=others, model_name=name, progress=progress)

        ask_to_report(self, self._file_name(), write)

    def _export(self) -> None:
        ask_to_export(self, self._file_name(), self.page.result)

    def _file_name(self) -> str:
        return f"{model_stem(self.document)} {_NAMES[self.tabs.currentIndex()].lower()}"


def _go_to_cell(page: TablePage, number: Number) -> None:
    if number.kind == "table":
        sets = page.sheet.sets
        page.grid.go_to(number.row, sets.index(number.mask) if number.mask in sets else len(sets))
    elif number.parents:
        names = [each.name for each in page.document.network.parents(number.variable)]
        page.gate.inputs.selectRow(names.index(number.parents[0]))
