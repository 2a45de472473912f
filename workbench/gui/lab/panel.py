"""What the five panels share: inputs on the left, and a result that can be exported."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLayout, QWidget

from workbench.files.bundled import bundled
from workbench.files.data.suffixes import DATA_SUFFIXES
from workbench.files.session.values import LabInputs
from workbench.gui import dialogs, theme
from workbench.gui.choices import Kept, together
from workbench.gui.widgets.figure import Draw
from workbench.gui.widgets.layout import button, column, holder, split
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.table import ResultView
from workbench.reports.table import ResultTable

EXAMPLES = bundled("sample_models") / "lab"


@dataclass(frozen=True, eq=False)
class Outcome:
    """A result's table and figure, as they are exported."""

    listing: ResultTable
    draw: Draw


T = TypeVar("T", bound=Outcome)


class Results(Page[T], Generic[T]):
    """A page that hands each result to its panel."""

    def __init__(self, label: str, content: QLayout, show: Callable[[T], None]) -> None:
        super().__init__(label, holder(content))
        self._fill = show
        theme.changed.connect(self._measure_again)

    def fill(self, result: T) -> None:
        self._fill(result)

    def _measure_again(self) -> None:
        if self.result:
            self._fill(self.result)


class Panel(QWidget, Generic[T]):
    """One tab of the lab. It computes only while it shows."""

    edited = Signal()
    results: Results[T]
    example: ClassVar = LabInputs()
    blank: ClassVar = LabInputs()
    # What a blank page says: its heading, and the columns that it needs.
    expects: ClassVar[tuple[str, str]]
    kept: Kept = together()

    def lay_out(self, inputs: QWidget, results: Results[T], width: int) -> None:
        """Put the inputs, about `width` pixels wide, beside the results."""
        self.results = results
        opening = button("Open your own…", self.ask_open, icon="table-arrow-left")
        self._expected = EmptyState("table-large", *self.expects, opening)
        results.addWidget(self._expected)
        self.splitter = split(inputs, results, sizes=(theme.scaled(width), theme.scaled(600)))
        self.splitter.setStretchFactor(1, 1)
        self.setLayout(column(self.splitter))

    @property
    def inputs(self) -> LabInputs:
        """What the fields hold."""
        raise NotImplementedError

    @property
    def is_blank(self) -> bool:
        """Whether a table is still needed."""
        raise NotImplementedError

    def show_inputs(self, inputs: LabInputs) -> None:
        """Fill the fields, without a signal."""
        raise NotImplementedError

    def compute(self) -> None:
        """Ask for the result of the inputs."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Announce the inputs, and bring the result in line with them."""
        self.edited.emit()
        if self.is_blank:
            self.results.show_instead(self._expected)
        else:
            self.compute()

    def load(self, inputs: LabInputs) -> None:
        """Replace all the inputs, as a change of the user's."""
        self.show_inputs(inputs)
        self.refresh()

    def ask_open(self) -> None:
        """Let the user choose their own files."""
        raise NotImplementedError

    def load_example(self) -> None:
        """Go back to the paper's example."""
        self.load(self.example)

    @property
    def has_unsaved_work(self) -> bool:
        """Whether the page holds the user's own sources or files."""
        inputs = self.inputs
        return inputs.sheet is not None or inputs.files != self.example.files

    @property
    def outcome(self) -> Outcome | None:
        """What is on show, unless it is out of date."""
        return self.results.result


def ask_table(parent: QWidget, title: str) -> Path | None:
    """Ask which table to read."""
    return dialogs.ask_open_path(parent, title, {"Tables": DATA_SUFFIXES})


def show_evenly(table: ResultView, listing: ResultTable, page: QWidget) -> None:
    """Fill a table as wide as its page. A few narrow columns share that width equally."""
    header = table.horizontalHeader()
    header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
    header.setMinimumSectionSize(-1)
    table.show_table(listing, stretch=-1)
    widest = max(map(header.sectionSize, range(header.count())))
    if header.count() * widest <= page.width() - 3 * theme.MARGIN:
        header.setMinimumSectionSize(widest)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
