"""The Data workspace: its pages, and the commands that bring records in and out."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout

from workbench.engine.formatting import counted
from workbench.engine.network.findings import AnyFinding, MassFinding
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.files.data.suffixes import DATA_SUFFIXES
from workbench.files.session.values import Origin, RecordsFile
from workbench.gui import dialogs
from workbench.gui.actions import action
from workbench.gui.data.import_page import ImportPage
from workbench.gui.data.preview import Preview
from workbench.gui.data.records_page import RecordsPage
from workbench.gui.data.sample_dialog import SampleDialog, SampleRequest
from workbench.gui.entering import ENTER, ENTER_TIP, enter_record
from workbench.gui.jobs import LatestJob
from workbench.gui.outputs import export_action, write_file
from workbench.gui.settings import remember_file
from workbench.gui.shell import Shell
from workbench.gui.widgets.layout import button
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.engine.inference.samples import Sample

_WRITTEN = {"CSV": [".csv"], "Excel": [".xlsx"], "Parquet": [".parquet"], "TSV": [".tsv"]}


class DataWorkspace(Workspace):
    """Shows the import preview while there is one, or else the attached records."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._request = SampleRequest()
        self._drawing = LatestJob(self, "Drawing a sample")
        self._sample_button = button("Sample the model…", self._ask_sample, icon="dice-5-outline")
        self._empty = EmptyState(
            "table-large",
            "No data yet",
            "Open a CSV, Excel, Parquet or ARFF file with a record in each row, "
            "or draw records from the model. A cell may hold a set, such as wet|damp.",
            button("Open data…", self._ask_open, icon="folder-open-outline", primary=True),
            self._sample_button,
        )
        self._revisit = button("Import choices…", self._reopen, tip="Read the file another way")
        self._enter = button(ENTER, self._enter_record, icon="login-variant", tip=ENTER_TIP)
        self.records = RecordsPage(self.document, self._enter, self._revisit)
        self.records.grid.activated.connect(self._enter_record)
        self.importing = ImportPage(self.document)
        self._pages = QStackedLayout(self)
        for page in (self._empty, self.records, self.importing):
            self._pages.addWidget(page)
        self._add_commands()
        self.importing.accepted.connect(self._attach_file)
        self.importing.closed.connect(self._show_page)
        self.importing.said.connect(shell.say)
        self.records.outcomes_changed.connect(self._enable)
        document = self.document
        self._variables = document.network.variables
        document.replaced.connect(self._drawing.drop)
        document.network_changed.connect(self._network_changed)
        for signal in (document.dataset_changed, document.findings_changed):
            signal.connect(self.records.forget)
        document.replaced.connect(self.importing.close_file)
        self.follow(self._show_page, document.changed)
        self.keep(records=self.records.kept)

    def open_file(self, path: Path) -> None:
        self.importing.open_file(path)
        self._show_page()

    def reveal(self, subject: str) -> None:
        if subject == "open":
            self._ask_open()
        elif subject == "sample" and self.document.network.variables:
            self._ask_sample()
        elif subject == "labelled":
            self.records.show_view("all")

    def _add_commands(self) -> None:
        command = partial(action, self, labelled=True)
        opening = command("&Open data…", self._ask_open, icon="table-arrow-left", shortcut="Ctrl+I")
        tip = "Draw records from the model"
        self._sample = command(
            "&Sample…", self._ask_sample, icon="dice-5-outline", shortcut="Ctrl+Shift+R", tip=tip
        )
        self._export = export_action(self, "Export &records…", self._export_records)
        tip = "Export what the findings leave of the records"
        self._export_copy = command(
            "Export &labelled copy…", self._export_labelled, icon="table-filter", tip=tip
        )
        self._detach = action(
            self, "&Detach the data", partial(self.document.attach, None), icon="table-off"
        )
        commands = opening, self._sample, None, self._export, self._export_copy, None, self._detach
        self.add_to_menu("own", commands)
        self.add_to_menu("export", [self._export, self._export_copy])
        self.add_to_toolbar(commands[:-2])

    def _network_changed(self) -> None:
        if self.document.network.variables != self._variables:
            self._variables = self.document.network.variables
            self.records.forget()
            self.importing.refresh()

    def _show_page(self) -> None:
        attached = self._empty if self.document.dataset is None else self.records
        self._pages.setCurrentWidget(self.importing if self.importing.path else attached)
        origin = self.document.origin
        # Records that were saved beside the model, under another name, have no import choices.
        name = origin.file and origin.file.path.name
        self._revisit.setVisible(name == self.document.dataset_name)
        self.records.notes.setText(" ".join(origin.notes))
        self.records.notes.setVisible(bool(origin.notes))
        self.records.refresh()

    def _enable(self) -> None:
        has_model = bool(self.document.network.variables)
        self._sample.setEnabled(has_model)
        self._sample_button.setEnabled(has_model)
        self._sample_button.setToolTip("" if has_model else "Open or draw a model first")
        for command in (self._export, self._detach):
            command.setEnabled(self.document.dataset is not None and not self.importing.path)
        outcomes = self.records.outcomes
        self._export_copy.setEnabled(
            bool(outcomes and len(outcomes.labelled.data)) and not self.importing.path
        )

    def _enter_record(self) -> None:
        grid = self.records.grid
        if grid.listing and (row := grid.currentIndex().row()) >= 0:
            enter_record(self.shell, grid.listing.data, grid.listing.record(row))
        else:
            self.shell.say("Select a record first")

    def _ask_open(self) -> None:
        if path := dialogs.ask_open_path(self, "Open data", {"Data": DATA_SUFFIXES}):
            self.open_file(path)

    def _reopen(self) -> None:
        if file := self.document.origin.file:
            self.importing.open_file(file.path, file.choices)
            self._show_page()

    def _attach_file(self, path: Path, preview: Preview) -> None:
        read = preview.imported
        file = RecordsFile(path.absolute(), read.choices, read.variables, preview.stamp)
        self.document.attach(preview.data, path.name, Origin(tuple(preview.notes[:3]), file))
        remember_file(path)

    def _ask_sample(self) -> None:
        SampleDialog(self, self.document, self._request, self._draw_sample)

    def _draw_sample(self, request: SampleRequest) -> None:
        self._request, network = request, self.document.network
        findings = self.document.findings_in_force if request.under_findings else ()
        name = f"Sample of {network.name or Path(self.document.title).stem}"
        done = partial(self._attach_sample, name, findings)
        self._drawing.start(partial(_draw, network, findings, request), done)

    def _attach_sample(self, name: str, findings: tuple[AnyFinding, ...], sample: "Sample") -> None:
        document, notes = self.document, list(sample.notes)
        if findings:
            notes.insert(0, f"Drawn under {', '.join(map(str, findings))}.")
        # Labelling these records by an uncertain finding again would count it twice.
        spent = [f for f in findings if f.reliability < 1 or isinstance(f, MassFinding)]
        if spent:
            notes.append("The records already hold the uncertain findings, so those are now off.")
        self.importing.close_file()
        with document.history.one_step("Draw a sample"):
            document.attach(sample.data, name, Origin(tuple(notes)))
            kept = [replace(f, enabled=False) if f in spent else f for f in document.findings]
            document.set_findings("Switch findings off", kept)

    def _export_records(self) -> None:
        if self.document.dataset is not None:
            self._ask_export(self.document.dataset, "Export the records", "records")

    def _export_labelled(self) -> None:
        if outcomes := self.records.outcomes:
            self._ask_export(outcomes.labelled.data, "Export the labelled copy", "labelled")

    def _ask_export(self, data: Dataset, title: str, ending: str) -> None:
        name = f"{Path(self.document.dataset_name).stem} {ending}"
        said = f"Wrote {counted(len(data), 'row')} to "
        write_file(self, title, _WRITTEN, name, partial(_write, data), lambda to: said + to.name)


def _draw(
    network: Network, findings: tuple[AnyFinding, ...], request: SampleRequest, progress: Progress
) -> "Sample":
    from workbench.engine.inference.samples import draw

    return draw(
        network,
        request.records,
        seed=request.seed,
        findings=findings,
        sampler=request.sampler,
        progress=progress,
    )


def _write(data: Dataset, path: Path, progress: Progress) -> None:
    from workbench.files.data.writing import write_data

    write_data(data, path, progress=progress)
