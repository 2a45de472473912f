"""The import preview: what was read from each column, and the choices that change it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QTabWidget, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.formatting import counted
from workbench.engine.records.wording import size_of
from workbench.files.data.choices import (
    Gaps,
    ImportChoices,
    Several,
    choices_beside,
    load_choices,
    save_choices,
)
from workbench.gui import dialogs, theme
from workbench.gui.actions import action
from workbench.gui.data.column_card import GAP_READINGS, ColumnCard
from workbench.gui.data.file_options import FileOptions
from workbench.gui.data.grid import Listing, RecordGrid
from workbench.gui.data.preview import Preview, in_window, preview_of
from workbench.gui.document import Document
from workbench.gui.jobs import LatestJob, WritingJob
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.layout import button, column, holder, row, scrolling, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import ElidedLabel, Label
from workbench.reports.table import ResultTable

_CHOICES_FILES = {"Import choices": [".json"]}
_FOREIGN = "No column is named after a variable of the model. Rename columns to compare the two."
_GAP_MEANINGS: dict[Gaps, str] = {
    "unrecorded": "A record is left out of each result that needs the cell.",
    "unknown": "A gap allows every state, which widens each interval.",
}


class ImportPage(QWidget):
    """`accepted` gives the path and the preview whose records the user wants."""

    accepted = Signal(Path, object)
    closed = Signal()
    said = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.path: Path | None = None
        self._choices: ImportChoices | None = None
        self._preview: Preview | None = None
        self._column, self._accept_when_read = 0, False
        self._job = LatestJob(self, "Reading the data")
        self._job.cancelled.connect(self.close_file)
        self._saving = WritingJob(self, "Saving the choices")
        self._options, self.card = FileOptions(), ColumnCard()
        self._options.chosen.connect(self._choose)
        self._options.refused.connect(lambda text: self.problem.say(text, "error"))
        self.card.chosen.connect(self._choose)
        self._build_banners()
        banners = self._options, self.problem, self._question, self._gaps_banner
        parts = self._build_heading(), *banners, self._build_body()
        self.setLayout(column(*parts, margin=theme.MARGIN, stretch=(0, 0, 0, 0, 0, 1)))

    def open_file(self, path: Path, choices: ImportChoices | None = None) -> None:
        """Read a file. One with saved choices beside it is accepted at once, if all is well."""
        self.path, self._choices, self._preview, self._column = path, choices, None, 0
        self._accept_when_read = choices is None and choices_beside(path).exists()
        self._title.setText(path.name)
        self._match.setChecked(True)
        self._layout_button.setChecked(False)
        self.problem.say("")
        self._show_nothing("Reading…")
        self.refresh()

    def close_file(self) -> None:
        """Give up the import."""
        self._job.drop()
        self.path = self._choices = self._preview = None
        self._show_nothing("")
        self.closed.emit()

    def refresh(self) -> None:
        """Read the table by the present choices and the present model."""
        variables = self._document.network.variables
        self._match.setVisible(bool(variables))
        if self.path:
            model = variables if variables and self._match.isChecked() else None
            work = partial(preview_of, self.path, self._choices, model, self._preview)
            self._job.start(work, self._show, self._refuse)

    def _build_heading(self) -> QWidget:
        self._title, self._size = ElidedLabel(role="title"), Label(role="muted")
        self._match = QCheckBox("Match the model")
        self._match.setToolTip("Read only the model's variables, with its states and bins")
        self._match.clicked.connect(self.refresh)
        self._layout_button = button(
            "File layout", lambda: None, tip="Sheet, separator, header, lines to skip, encoding"
        )
        self._layout_button.setCheckable(True)
        self._layout_button.toggled.connect(self._options.setVisible)
        self._options.hide()
        choices = button(
            "Saved choices ▾", lambda: menu.popup(choices.mapToGlobal(choices.rect().bottomLeft()))
        )
        choices.setToolTip("Save these choices, or use saved ones")
        menu = QMenu(choices)
        self.save_choices = action(menu, "&Save choices…", self._save_choices)
        menu.addActions(
            [self.save_choices, action(menu, "&Use saved choices…", self._load_choices)]
        )
        self._use = button("Use these records", self._accept, primary=True)
        cancel = button("Cancel", self.close_file)
        titles = column(self._title, self._size, gap=0)
        buttons = self._match, self._layout_button, choices, cancel, self._use
        return holder(row(titles, *buttons, stretch=(1,)))

    def _build_banners(self) -> None:
        self.problem = Banner()
        self._question = Banner(
            button("One of these", partial(self._answer, "one_of"), tip="It is not known which"),
            button("All of these", partial(self._answer, "all_of"), tip="Make yes/no variables"),
        )
        self._gaps = Choice("Read gaps as", GAP_READINGS, self._set_gaps)
        self._gaps_banner = Banner(self._gaps)

    def _build_body(self) -> QWidget:
        self.summary, self.grid = ResultView("Columns"), RecordGrid("Records as read")
        self.summary.setSelectionMode(ResultView.SelectionMode.SingleSelection)
        self.summary.row_selected.connect(self._show_column)
        self.notes = Label(wrap=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._tabs = QTabWidget()
        self._tabs.setAccessibleName("Preview")
        self._tabs.addTab(self.summary, "Columns")
        self._tabs.addTab(self.grid, "Records")
        self._tabs.addTab(scrolling(column(self.notes, None, margin=theme.GAP)), "Notes")
        self._side = scrolling(column(self.card))
        self._fit_side()
        theme.changed.connect(self._fit_side)
        return split(self._tabs, self._side, sizes=(760, 380))

    def _fit_side(self) -> None:
        self._side.setMinimumWidth(theme.scaled(360))

    def _choose(self, choices: ImportChoices) -> None:
        self._choices = choices
        self._show_options()
        self.refresh()

    def _show_options(self) -> None:
        sheets = self._preview.imported.table.sheets if self._preview else ()
        self._options.show_choices(self.path or Path(), self._choices or ImportChoices(), sheets)

    def _set_gaps(self, gaps: Gaps) -> None:
        self._choose(replace(self._choices or ImportChoices(), gaps=gaps))

    def _answer(self, several: Several) -> None:
        if self._preview and self._choices and self._preview.undecided:
            name = self._preview.undecided[0]
            own = replace(self._choices.column(name), several=several)
            self._choose(self._choices.with_column(name, own))

    def _show(self, preview: Preview) -> None:
        imported, data = preview.imported, preview.data
        if self._preview is None:
            self._column = next((at for at, r in enumerate(imported.reports) if r.columns), 0)
            self.summary.setFocus()
        self._preview, self._choices = preview, imported.choices
        if self._accept_when_read and data is not None:
            self._accept()
            return
        self._accept_when_read = False
        self._size.setText("" if data is None else size_of(data))
        self._show_options()
        self._use.setEnabled(data is not None)
        self.save_choices.setEnabled(True)
        self._show_banners(preview)
        self.grid.show_listing(None if data is None else Listing(data))
        self.notes.setText("\n\n".join(preview.notes) or "Every column was read as it is written.")
        self._tabs.setTabText(2, f"Notes ({len(preview.notes)})" if preview.notes else "Notes")
        scrolled = self.summary.verticalScrollBar().value()
        self.summary.show_table(preview.columns, stretch=preview.columns.headings.index("States"))
        self.summary.doItemsLayout()
        self.summary.verticalScrollBar().setValue(scrolled)
        troubled = [at for at, report in enumerate(imported.reports) if report.problem]
        if (
            troubled
            and self._column not in troubled
            and not self.card.isAncestorOf(self.focusWidget())
        ):
            self._column = troubled[0]
        self.summary.selectRow(min(self._column, len(preview.columns.rows) - 1))
        self._side.show()

    def _show_banners(self, preview: Preview) -> None:
        if preview.error:
            self.problem.say(self._without_folder(preview.error), "error")
        else:
            self.problem.say(_FOREIGN if preview.is_foreign else "", "warning")
        asked = "".join(preview.undecided[:1])
        question = f"Some cells of “{asked}” hold several answers. What do those mean?"
        self._question.say(question if preview.undecided else "", "warning")
        gaps = preview.imported.choices.gaps or "unrecorded"
        self._gaps.show_value(gaps)
        found = f"{counted(preview.gaps, 'gap')}. {_GAP_MEANINGS[gaps]}"
        self._gaps_banner.say(found if preview.gaps else "")

    def _show_column(self, at: int) -> None:
        self.card.commit()
        self._column = at
        if self._preview and self._choices:
            imported = self._preview.imported
            matched = imported.variables is not None
            self.card.show_column(imported.reports[at], self._choices, matched=matched)

    def _refuse(self, error: WorkbenchError) -> None:
        self._accept_when_read = False
        self._show_nothing("")
        self.problem.say(self._without_folder(error), "error")
        self._show_options()
        self._layout_button.setChecked(True)

    def _without_folder(self, error: WorkbenchError) -> str:
        return in_window(str(error).replace(str(self.path), self._title.text(), 1))

    def _show_nothing(self, text: str) -> None:
        self._size.setText(text)
        self._use.setEnabled(False)
        self.save_choices.setEnabled(False)
        self._question.say("")
        self._gaps_banner.say("")
        self.summary.show_table(ResultTable())
        self.grid.show_listing(None)
        self.notes.clear()
        self._tabs.setTabText(2, "Notes")
        self._side.hide()

    def _accept(self) -> None:
        self.card.commit()
        self._accept_when_read = self._job.running
        if not self._job.running and self.path and self._preview:
            self.accepted.emit(self.path, self._preview)
            self.close_file()

    def _save_choices(self) -> None:
        if not self.path:
            return
        beside = choices_beside(self.path)
        target = dialogs.ask_save_path(self, "Save the import choices", _CHOICES_FILES, beside.name)
        if target and self._preview:
            choices = self._preview.imported.settled_choices
            self._saving.start(
                lambda _: save_choices(choices, target),
                lambda _: self.said.emit(f"Saved {target.name}"),
            )

    def _load_choices(self) -> None:
        if source := dialogs.ask_open_path(self, "Use saved import choices", _CHOICES_FILES):
            self._saving.start(lambda _: load_choices(source), self._choose)
