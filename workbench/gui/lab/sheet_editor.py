"""The card in which sources are opened, typed and saved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton

from workbench.engine.beliefs.source_table import SourceSheet
from workbench.engine.progress import Progress
from workbench.gui import dialogs
from workbench.gui.actions import action
from workbench.gui.jobs import LatestJob, WritingJob
from workbench.gui.lab.forms import ask_fields
from workbench.gui.lab.panel import ask_table
from workbench.gui.lab.sheet_grid import SheetModel
from workbench.gui.lab.sheet_view import SheetView
from workbench.gui.widgets.layout import Card
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import Label


class SheetEditor(Card):
    """Shows the user's `own` sources, or while there are none the example."""

    changed = Signal()
    replaced = Signal()
    renamed = Signal(str, str)
    source_chosen = Signal()

    def __init__(self, title: str, example: Path, hint: str) -> None:
        self._model, self._news = SheetModel(), Banner()
        self.grid = SheetView(self._model)
        super().__init__(title, self.grid, self._news, Label(hint, "small", wrap=True))
        self.own: SourceSheet | None = None
        self._example, self._example_sheet = example, SourceSheet((), {})
        self._reading, self._saving = LatestJob(self, "Reading"), WritingJob(self, "Saving")
        self._loading = LatestJob(self, "Reading the example")
        self.body.setStretch(1, 1)
        self._set_up_grid(title)
        self.menu = QMenu(self)
        commands = {
            "&Add a source": self._add,
            "Re&name this source…": self._rename,
            "Re&move this source": self._remove,
            "E&xport the sources…": self._save,
        }
        self.menu.addActions([action(self, text, run) for text, run in commands.items()])
        self._more = QPushButton("Edit")
        self._more.setEnabled(False)
        self._more.setToolTip(f"Add, rename, remove or export {title.lower()}")
        self._more.setMenu(self.menu)
        self.header.addWidget(self._more)

    @property
    def sheet(self) -> SourceSheet:
        """The sources as they stand."""
        return self._model.sheet

    @property
    def source(self) -> str:
        """The name of the source that has the current cell, or of the first."""
        return self._model.names[max(self.grid.currentIndex().column() - 1, 0)]

    def ask_open(self) -> None:
        """Ask for a table of sources, and read it."""
        if path := ask_table(self, f"Open {self.heading.text().lower()}"):
            self.open(path)

    def show_own(self, sheet: SourceSheet | None) -> None:
        """Show these sources, or with None the example, without a signal."""
        self._reading.drop()
        self.own = sheet
        self._show()

    def open(self, path: Path) -> None:
        """Read a table in the background. If it is refused, the sources stay as they are."""
        self._reading.start(
            partial(_read, path), self._show_file, partial(dialogs.show_error, self)
        )

    def edit(self, sheet: SourceSheet) -> None:
        """Take a change that the user made."""
        self.show_own(sheet)
        self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._example_sheet.columns and not self._loading.running:
            self._loading.start(partial(_read, self._example), self._take_example)

    def _set_up_grid(self, title: str) -> None:
        self.grid.setAccessibleName(f"Masses of the {title.lower()}")
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        self.grid.selectionModel().currentColumnChanged.connect(self.source_chosen)
        self._model.edited.connect(self.edit)
        self._model.refused.connect(lambda text: self._news.say(text, "error"))

    def _show(self) -> None:
        sheet = self.own or self._example_sheet
        current: QModelIndex = self.grid.currentIndex()
        row, column = current.row(), min(current.column(), len(sheet.columns))
        self._model.show_sheet(sheet)
        self.grid.setCurrentIndex(self._model.index(row, column))
        self.grid.fit()
        self._news.say("")
        self._more.setEnabled(bool(sheet.columns))

    def _take_example(self, read: tuple[SourceSheet, list[str]]) -> None:
        self._example_sheet = read[0]
        if self.own is None:
            self._show()
            self.changed.emit()

    def _show_file(self, read: tuple[SourceSheet, list[str]]) -> None:
        self.replaced.emit()
        self.grid.setCurrentIndex(QModelIndex())
        self.edit(read[0])
        self._news.say(" ".join(read[1]))

    def _add(self) -> None:
        name = self.sheet.free_name(f"Source {len(self.sheet.columns) + 1}")
        self.edit(self.sheet.with_source(name))
        self.grid.setCurrentIndex(self._model.index(0, len(self.sheet.columns)))
        self.grid.setFocus()

    def _rename(self) -> None:
        if self.sheet.columns:
            old = self.source
            ask_fields(self, "Rename the source", {"Name": old}, partial(self._name_anew, old))

    def _name_anew(self, old: str, new: str) -> None:
        sheet = self.sheet.with_source(new, instead_of=old)
        self.renamed.emit(old, new)
        self.edit(sheet)

    def _remove(self) -> None:
        if len(self.sheet.columns) > 1:
            self.edit(self.sheet.without_source(self.source))
        else:
            self._news.say("The last source cannot be removed.", "warning")

    def _save(self) -> None:
        if path := dialogs.ask_save_path(
            self, "Export the sources", dialogs.TABLE_KINDS, "sources.csv"
        ):
            self._saving.start(
                partial(_write, self.sheet, path),
                lambda _: self._news.say(f"Wrote {path.name}, with the masses alone.", "good"),
                partial(dialogs.show_error, self),
            )


def _read(path: Path, progress: Progress) -> tuple[SourceSheet, list[str]]:
    from workbench.files.lab.sources import read_sources
    from workbench.files.lab.tables import Reader

    reader = Reader()
    return read_sources([path], reader), reader.notes


def _write(sheet: SourceSheet, path: Path, progress: Progress) -> None:
    from workbench.files.lab.sources import write_sources

    write_sources(sheet, path)
