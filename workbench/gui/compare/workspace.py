"""The Compare workspace: two tabs that share the findings, and their exports."""

from pathlib import Path
from typing import Any

from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Arc, Network
from workbench.engine.progress import Progress
from workbench.engine.validation.repair import with_arc
from workbench.gui import theme
from workbench.gui.choices import Kept
from workbench.gui.compare.settings_bar import SettingsBar
from workbench.gui.compare.subject import Subject
from workbench.gui.compare.sweep_page import SweepPage
from workbench.gui.compare.variables_page import VariablesPage
from workbench.gui.jobs import LatestJob
from workbench.gui.outputs import (
    ask_to_export,
    ask_to_report,
    export_action,
    model_stem,
    report_action,
)
from workbench.gui.paged import PagedWorkspace
from workbench.gui.shell import Shell
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.layout import button, column, row
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.widgets.page import Page
from workbench.reports.report import write_report

_VARIABLES, _SWEEP = range(2)
_TABS = {
    "&Variables": "The verdict, and model and data side by side, under the findings",
    "&Sweep": "Try every single finding, to see where model and data part most",
}


class CompareWorkspace(PagedWorkspace[Page[Any]]):
    """Tests the model against the attached data."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Ways to test the model", _TABS)
        self._subject: Subject | None = None
        self.settings = SettingsBar()
        self.findings = FindingsEdit(self.document)
        self.variables = VariablesPage(self.settings.hold_out, self._add_arc)
        self.sweep = SweepPage(self._use_finding)
        self._no_model = EmptyState(
            "scale-balance",
            "There is no model to test",
            "Draw or open one, or learn one from data.",
            button("Draw a model", lambda: shell.go_to("network"), primary=True),
            button("Open…", shell.files.ask_open),
            button("Learn from data", lambda: shell.go_to("learn")),
        )
        self._no_data = EmptyState(
            "scale-balance",
            "There are no data to compare with",
            "Open a file of records, or sample the model to see what agreement looks like.",
            button("Open data…", lambda: shell.go_to("data", "open"), primary=True),
            button("Sample the model…", lambda: shell.go_to("data", "sample")),
        )
        self.add_pages([self.variables, self.sweep], self._no_model, self._no_data)
        self._arc_job = LatestJob(self, "Fitting the model with the new arc")
        parts = row(self.tabs, None, self.settings), self.findings, self.stack
        self.setLayout(column(*parts, margin=theme.MARGIN, stretch=(0, 0, 1)))
        self.remember(self.variables.splitter, "compare/bars")
        self.remember(self.sweep.splitter, "compare/sweep")
        tip = "Write an HTML or PDF report, with the sweep if it was run"
        self.report = report_action(self, "&Report…", self._write_report, tip=tip)
        tip = "Write this tab's numbers as CSV or Excel"
        self.export = export_action(self, "Export &table…", self._export, tip=tip)
        self.add_exports(self.report, self.export)
        self.document.replaced.connect(self.settings.use_all)
        self.settings.changed.connect(self.refresh)
        self.keep(
            records=self.settings.records,
            held=self.settings.held,
            level=self.settings.level,
            variable=Kept(lambda: self.variables.selected, self.variables.select),
            tab=self.tabs,
        )

    def reveal(self, subject: str) -> None:
        """Show a variable by its name, or the `sweep`."""
        if subject in self.document.network.by_name:
            self.tabs.setCurrentIndex(_VARIABLES)
            self.variables.select(subject)
        elif subject == "sweep":
            self.tabs.setCurrentIndex(_SWEEP)

    def refresh(self) -> None:
        subject = self._new_subject()
        if not (subject and self._subject and subject.is_like(self._subject)):
            self._subject = subject
        self.settings.setVisible(subject is not None)
        self.findings.setVisible(subject is not None and self.page is self.variables)
        super().refresh()

    def lacking(self, page: Page[Any]) -> EmptyState | None:
        if not self.document.network.variables:
            return self._no_model
        return self._no_data if self.document.dataset is None else None

    def ask(self, page: Page[Any]) -> None:
        assert self._subject
        if page is self.sweep:
            self.sweep.sweep(self._subject, self.settings.alpha)
        else:
            self.variables.compare(
                self._subject, self.document.findings_in_force, self.settings.alpha
            )

    def enable_commands(self) -> None:
        self.report.setEnabled(bool(self._subject))
        self.export.setEnabled(self.page.result is not None)

    def _new_subject(self) -> Subject | None:
        network, data = self.document.network, self.document.dataset
        if not network.variables or data is None:
            return None
        return Subject(network, data, self.settings.share, self.settings.relearn)

    def _use_finding(self, finding: Finding | None) -> None:
        self.document.set_findings("Use the sweep's finding", [finding] if finding else [])
        self.tabs.setCurrentIndex(_VARIABLES)

    def _add_arc(self, arc: Arc) -> None:
        network, data = self.document.network, self.document.dataset

        def work(progress: Progress) -> Network:
            assert data is not None
            return with_arc(network, data, arc, progress)

        def done(fitted: Network) -> None:
            if self.document.network is network and self.document.dataset is data:
                findings = self.document.findings
                self.document.edit(
                    "Add arc and refit", lambda _: fitted, findings=findings, drafts=()
                )
                self.shell.say(f"Added {' → '.join(arc)}, and fitted the tables to all the records")

        self._arc_job.start(work, done, lambda error: self.shell.say(f"No arc was added. {error}"))

    def _write_report(self) -> None:
        # The kept subject ignores moves on the canvas, which the report's picture must show.
        subject, sweep = self._new_subject(), self.sweep.result
        state, alpha, title = self.document.state, self.settings.alpha, self.document.title

        def write(path: Path, progress: Progress) -> None:
            assert subject is not None
            write_report(
                subject.compare(state.findings, alpha, progress),
                path,
                sweep=sweep,
                model_name=title,
                data_name=state.dataset_name,
                notes=subject.notes(),
                progress=progress,
            )

        ask_to_report(self, f"{model_stem(self.document)} report", write)

    def _export(self) -> None:
        ending = "sweep" if self.page is self.sweep else "comparison"
        ask_to_export(self, f"{model_stem(self.document)} {ending}", self.page.result)
