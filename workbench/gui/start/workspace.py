"""The start page: new, recent files, examples and lessons."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.files.bundled import bundled
from workbench.files.disk import changed_at
from workbench.files.models.formats import is_model
from workbench.files.session.values import Origin, RecordsFile
from workbench.gui import theme
from workbench.gui.icons import application_icon
from workbench.gui.jobs import LatestJob
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.settings import recent_files
from workbench.gui.shell import Shell
from workbench.gui.start.choices import Choice, ChoiceList
from workbench.gui.start.gallery import example_choice
from workbench.gui.widgets.layout import Card, button, column, row
from workbench.gui.widgets.notices import Glyph
from workbench.gui.widgets.text import Label
from workbench.gui.workspace import Workspace

_TAGLINE = "Draw, learn and test Dempster–Shafer belief networks. Drop a file here to open it."


class StartWorkspace(Workspace):
    """Where a run begins."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        new = button("New model", shell.files.new, icon="plus", primary=True, tip="Ctrl+N")
        opening = button("Open…", shell.files.ask_open, icon="folder-open-outline", tip="Ctrl+O")
        tutorial = button(
            "Tutorial", partial(shell.show_manual, "tutorial"), icon="book-open-outline"
        )
        self.recent = ChoiceList("Recent files")
        self.examples = ChoiceList("Examples")
        self.lessons = ChoiceList("Lessons")
        self._recent_card = Card("Recent", self.recent)
        self.with_data = QCheckBox("With data")
        self.with_data.setToolTip("Open each example with a small file of records")
        examples = Card("Examples", self.examples)
        examples.header.addWidget(self.with_data)
        lessons = Card("Lessons", self.lessons)
        side = column(self._recent_card, lessons, gap=theme.MARGIN, stretch=[2, 3])
        cards = row(examples, side, gap=theme.MARGIN, stretch=[5, 2])
        self._reading = LatestJob(self, "Reading the records")
        self.document.replaced.connect(self._reading.drop)
        tagline = Label(_TAGLINE, "muted", wrap=True)
        name = column(Label("Belief Workbench", "banner"), tagline, gap=2)
        logo, buttons = Glyph(application_icon(), 56), row(new, opening, tutorial)
        header = row(logo, name, buttons, gap=14, stretch=[0, 1])
        self.setLayout(column(header, cards, margin=20, gap=16, stretch=[0, 1]))
        self.examples.offer(
            [example_choice(path, partial(self._open_example, path)) for path in _example_files()]
        )
        self.lessons.offer(
            [
                Choice(
                    f"numeric-{n + 1}-circle-outline",
                    each.name,
                    each.summary,
                    partial(shell.start_lesson, n),
                )
                for n, each in enumerate(LESSONS)
            ]
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        paths = recent_files()
        self.recent.offer([self._file(path) for path in paths])
        self._recent_card.setVisible(bool(paths))

    def _open_example(self, path: Path) -> None:
        with_data = self.with_data.isChecked()
        self.shell.files.open(path, partial(self._attach, path) if with_data else lambda: None)

    def _attach(self, model: Path) -> None:
        """An example's records need no preview, so its network stays in view."""
        path, document = model.with_suffix(".csv"), self.document
        variables = document.network.variables

        def read(progress: Progress) -> tuple[Dataset, str, Origin]:
            from workbench.files.data.reading import import_data

            found = import_data(path, None, model=variables, progress=progress)
            file = RecordsFile(path, found.choices, found.variables, changed_at(path))
            return found.data, path.name, Origin((), file)

        self._reading.start(read, lambda records: document.attach(*records))

    def _file(self, path: Path) -> Choice:
        icon = "graph-outline" if is_model(path) else "table-large"
        return Choice(icon, path.name, str(path.parent), partial(self.shell.files.open, path))


def _example_files() -> list[Path]:
    return sorted(bundled("sample_models").glob("*.dsnet"), key=lambda path: path.stat().st_size)
