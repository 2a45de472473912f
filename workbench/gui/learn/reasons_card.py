"""The table of edges with their reasons, and their bootstrap confidence."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from workbench.engine.learning.settings import DEFAULT_RESAMPLES
from workbench.engine.progress import Progress
from workbench.gui.jobs import LatestJob
from workbench.gui.learn.outcome import Line, Outcome
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.layout import Card, button
from workbench.gui.widgets.table import ResultView
from workbench.reports import learning_tables as tables
from workbench.reports.table import TEXT, Cell, ResultTable, columns_of

if TYPE_CHECKING:
    from workbench.engine.learning.bootstrap import Confidence

_SIGNS = {"-->": "→", "---": "—", "<->": "↔", "o->": "o→", "o-o": "o–o", "": "no edge"}
_EDGES = "All edges"


class ReasonsCard(Card):
    """Lists the edges of both networks, or every pair that one variable is in."""

    marked = Signal(tuple)

    def __init__(self) -> None:
        self.table = ResultView("Reasons")
        super().__init__("Reasons", self.table)
        self._outcome: Outcome | None = None
        self._confidence: Confidence | None = None
        self._lines: list[Line] = []
        self._listing = LatestJob(self, "Gathering reasons")
        self._resampling = LatestJob(self, "Bootstrap")
        tip = "Choose a variable to see what separated it from each of the others"
        self.subject: Choice[str | None] = narrow(Choice("Pairs to list", {None: _EDGES}, tip=tip))
        self.subject.setMinimumContentsLength(14)
        tip = f"See how often each edge returns in {DEFAULT_RESAMPLES} resamples of the data"
        self.bootstrap = button("Bootstrap", self._resample, icon="dice-multiple-outline", tip=tip)
        self.header.addWidget(self.subject)
        self.header.addWidget(self.bootstrap)
        self.subject.currentIndexChanged.connect(self._list)
        self.table.row_selected.connect(lambda row: self.marked.emit(self._lines[row].link[:2]))

    def show_outcome(self, outcome: Outcome) -> None:
        """List a result. The confidence stays for as long as the learned network does."""
        if self._outcome is None or outcome.learned is not self._outcome.learned:
            self.forget()
        self._outcome = outcome
        names = outcome.learned.network.by_name
        self.subject.offer({None: _EDGES, **{name: f"Pairs with {name}" for name in names}})
        self._list()

    def forget(self) -> None:
        """Drop the result, and all work on it."""
        self._listing.drop()
        self._resampling.drop()
        self._outcome = self._confidence = None
        self._show([])

    def list_pairs_with(self, name: str) -> None:
        """List every pair that a variable is in."""
        self.subject.setCurrentIndex(max(self.subject.findText(f"Pairs with {name}"), 0))

    def select(self, one: str, other: str) -> None:
        """Select an edge's line."""
        self.subject.setCurrentIndex(0)
        self.table.selectRow([set(line.link[:2]) for line in self._lines].index({one, other}))

    def _list(self) -> None:
        self._listing.drop()
        if self._outcome is None:
            return
        name = self.subject.value
        self._show([] if name else self._outcome.lines)
        self.marked.emit((name,) if name else ())
        if name:
            self._listing.start(partial(self._outcome.lines_about, name), self._show)

    def _show(self, lines: list[Line]) -> None:
        self._lines = lines
        compared = ["Change"] if self._outcome and self._outcome.model.variables else []
        columns = columns_of(TEXT, ["From", "Edge", "To", *compared])
        columns += tables.confidence_columns(self._confidence)
        columns += [tables.REASON, tables.GIVEN, tables.P]
        rows: list[list[Cell]] = []
        for line in lines:
            source, target, mark, change = line.link
            cells: list[Cell] = [source, _SIGNS[mark], target, *([change] if compared else [])]
            cells += tables.confidence_cells(self._confidence, source, target)
            cells += tables.reason_cells(line.reason) if line.reason else ("Not learned", "", None)
            rows.append(cells)
        self.table.show_table(ResultTable(columns, rows), stretch=len(columns) - 2)

    def _resample(self) -> None:
        assert self._outcome is not None
        learned = self._outcome.learned

        def work(progress: Progress) -> "Confidence":
            from workbench.engine.learning.bootstrap import bootstrap

            return bootstrap(learned, seed=0, progress=progress)

        self._resampling.start(work, self._show_confidence)

    def _show_confidence(self, confidence: "Confidence") -> None:
        self._confidence = confidence
        self._show(self._lines)
