"""The calculator: sources with their discounts, their intersections, and rival rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QSizePolicy

from workbench.engine.beliefs.combination import RULES
from workbench.engine.beliefs.decisions import Utilities
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.operations import discount
from workbench.engine.beliefs.rivals import Rivals, rival_rules
from workbench.engine.beliefs.source_table import SourceSheet
from workbench.engine.errors import WorkbenchError
from workbench.engine.formatting import format_share
from workbench.engine.progress import Progress, portion
from workbench.files.session.values import LabInputs
from workbench.gui import theme
from workbench.gui.choices import Kept, together
from workbench.gui.lab.discounts import Discounts
from workbench.gui.lab.fields import FileField, chosen_files, settings_of
from workbench.gui.lab.intersection_grid import IntersectionGrid
from workbench.gui.lab.panel import EXAMPLES, Outcome, Results
from workbench.gui.lab.sheet_panel import SheetPanel
from workbench.gui.lab.transforms import Transforms
from workbench.gui.widgets.fields import Choice, Entry, narrow
from workbench.gui.widgets.layout import Card, column, row
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import ElidedLabel, Label
from workbench.reports.lab import calculator_tables as tables
from workbench.reports.marginals import BELIEF_BAR, BETP, STATE, state_table
from workbench.reports.table import TEXT, Cell, ResultTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ZADEH, _TREATMENTS = EXAMPLES / "zadeh.csv", EXAMPLES / "treatments.csv"
_PAIRED_SOURCES = 200
_WIDE_TITLE = 12


class _Question(NamedTuple):
    sheet: SourceSheet
    percents: Mapping[str, int]
    given: str
    view: str
    pair: tuple[int, int]
    utilities: Path | None

    @property
    def evidence(self) -> tuple[SourceSheet, Mapping[str, int], str]:
        """What the rules' results depend on. The rest is how they are shown."""
        return self.sheet, self.percents, self.given


@dataclass(frozen=True, eq=False)
class _Answer(Outcome):
    """`details` has the bars of each line of the listing."""

    question: _Question
    rivals: Rivals
    grid: tables.Intersections
    details: list[ResultTable]


class CalculatorPanel(SheetPanel[_Answer]):
    """Opens on Zadeh's two doctors."""

    example = LabInputs(files={"utilities": _TREATMENTS})

    def __init__(self) -> None:
        super().__init__("Sources", _ZADEH, "Type a set as a|b. What is left is unknown.")
        self._view, self._pair, self._line = "mass", (0, 1), 0
        self._last: _Answer | None = None
        self.discounts = Discounts()
        self.given = Entry("Condition on", lambda _: self.refresh(), "The truth lies in this set")
        self.given.setPlaceholderText("a set, or nothing")
        self.utilities = FileField(
            "Utilities", "Acts in the first column, then a column for each state", "none"
        )
        Transforms(self.editor)
        for part in (Label("Discounts", "heading"), self.discounts):
            self.editor.body.addWidget(part)
        self.editor.body.addLayout(column(Label("Condition on", "muted"), self.given, gap=2))
        self.editor.body.addWidget(self.utilities)
        self.lay_out(self.editor, self._make_results(), 310)
        self.editor.replaced.connect(self._start_afresh)
        self.editor.renamed.connect(self.discounts.rename)
        self.editor.source_chosen.connect(self._offer_sliders)
        self.discounts.changed.connect(self.refresh)
        self.utilities.changed.connect(lambda: self._choose_view("decision"))
        self.kept = together(
            view=Kept(lambda: self._view, self._choose_view),
            rows=Kept(lambda: self._pair[0], lambda at: self._choose_source(0, abs(int(at)))),
            columns=Kept(lambda: self._pair[1], lambda at: self._choose_source(1, abs(int(at)))),
            line=Kept(lambda: self._line, self._choose_line),
        )

    @property
    def inputs(self) -> LabInputs:
        names = self.editor.own and self.editor.own.columns
        discounts = {n: p for n, p in self.discounts.percents.items() if p and n in (names or [n])}
        settings = settings_of(discounts=discounts, condition=self.given.text().strip())
        return LabInputs(self.editor.own, chosen_files(utilities=self.utilities), settings)

    def show_inputs(self, inputs: LabInputs) -> None:
        super().show_inputs(inputs)
        self.discounts.percents = inputs.settings.get("discounts", {})
        self.given.setText(inputs.settings.get("condition", ""))
        self.utilities.set_path(inputs.files.get("utilities"))
        self._offer_sliders()

    def compute(self) -> None:
        if (sheet := self.editor.sheet).columns:
            self._offer_sliders()
            last = len(sheet.columns) - 1
            pair = min(self._pair[0], last), min(self._pair[1], last)
            given, percents = self.given.text().strip(), self.discounts.percents
            asked = _Question(sheet, percents, given, self._view, pair, self.utilities.path)
            work = partial(_answer, asked, self._last)
            self.results.request((asked, self.utilities.version), work)

    def _make_results(self) -> Results[_Answer]:
        self.grid = IntersectionGrid()
        self.rules, self.bars = ResultView("Rules"), ResultView("States")
        self.rules.row_selected.connect(self._show_line)
        self._sides = [
            Choice[int](name, {}, partial(self._choose_source, side))
            for side, name in enumerate(("Source in rows", "Source in columns"))
        ]
        self.views = Choice("Show", tables.VIEWS, self._choose_view)
        for widget in (self.views, self.bars):
            widget.setMinimumWidth(theme.scaled(56))
        self.conflict, self.summary = Label(role="muted"), Label(role="small", wrap=True)
        self._rule = ElidedLabel(role="heading")
        detail = Card("", self._rule, self.bars, self.summary)
        meetings, rivals = Card("Intersections", self.grid), Card("Rules side by side", self.rules)
        for each in self._sides:
            each.setToolTip(each.accessibleName())
            meetings.header.addWidget(narrow(each))
        detail.body.setStretch(1, 1)
        rivals.header.insertWidget(1, self.conflict)
        rivals.header.addWidget(self.views)
        for table in (self.grid, self.bars, self.rules):
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        top = row(meetings, detail, stretch=(4, 3))
        return Results("Combining", column(top, rivals, stretch=(2, 3)), self._show)

    def _start_afresh(self) -> None:
        self.discounts.percents, self._pair = {}, (0, 1)
        self.given.clear()

    def _offer_sliders(self) -> None:
        if names := list(self.editor.sheet.columns):
            self.discounts.offer(names, self.editor.source)

    def _choose_view(self, view: str) -> None:
        self._view = view if view in tables.VIEWS else "mass"
        self.views.show_value(self._view)
        self.refresh()

    def _choose_line(self, line: int) -> None:
        self._line = abs(int(line))
        self.rules.selectRow(self._line)

    def _choose_source(self, side: int, at: int) -> None:
        self._pair = (self._pair[0], at) if side else (at, self._pair[1])
        self.refresh()

    def _show(self, answer: _Answer) -> None:
        self._last = answer
        names = dict(enumerate(list(answer.rivals.sources)[:_PAIRED_SOURCES]))
        for choice, at in zip(self._sides, answer.question.pair, strict=True):
            choice.offer(names)
            choice.show_value(at)
        self.grid.show_grid(answer.grid)
        self.conflict.setText(f"Conflict {format_share(answer.rivals.conflict)}")
        columns = [
            replace(c, heading=_wrapped(TEXT.text(c.heading))) for c in answer.listing.columns[:-1]
        ]
        rows = [_shown(line) for line in answer.listing.rows]
        self.rules.show_table(ResultTable(columns, rows), stretch=-1)
        line = min(self._line, len(rows) - 1)
        self.rules.selectRow(line)
        self._show_line(line)

    def _show_line(self, line: int) -> None:
        if answer := self._last:
            self._line, cells = line, answer.listing.rows[line]
            summaries = [rule.summary for rule in RULES.values()]
            usual = summaries[line] if line < len(RULES) else "A source, after its discount"
            self._rule.setText(str(cells[0]))
            self.summary.setText(f"No result: {cells[-1]}." if cells[-1] else f"{usual}.")
            self.bars.show_table(answer.details[line], stretch=1)


def _wrapped(title: str) -> str:
    return title.replace("|", "|\n", 1) if len(title) > _WIDE_TITLE else title


def _shown(line: Sequence[Cell]) -> list[Cell]:
    """Return a line without its note: dashes where it has no result, and plain zeros."""
    title, *cells, note = line
    return [title, *("–" if note else cell or "0" for cell in cells)]


def _answer(asked: _Question, last: _Answer | None, progress: Progress) -> _Answer:
    if last and last.question.evidence == asked.evidence:
        rivals, details = last.rivals, last.details
    else:
        sources = {
            name: discount(source, 1 - asked.percents.get(name, 0) / 100)
            for name, source in asked.sheet.sources().items()
        }
        rivals = rival_rules(sources, given=asked.given, progress=portion(progress, 0, 0.8))
        details = [_bars(each) for _, each in tables.lines_of(rivals)]
    listed = list(rivals.sources.values())
    listing = tables.rivals_table(
        rivals, asked.view, _utilities(asked, listed[0].frame), portion(progress, 0.8, 1)
    )
    grid = tables.intersections(*(listed[at] for at in asked.pair))
    return _Answer(listing, partial(_draw, rivals), asked, rivals, grid, details)


def _utilities(asked: _Question, frame: tuple[str, ...]) -> Utilities:
    from workbench.files.lab.sources import read_utilities
    from workbench.files.lab.tables import Reader

    if asked.view != "decision" or asked.utilities is None:
        return {}
    return read_utilities(asked.utilities, frame, Reader())


def _bars(result: MassFunction | WorkbenchError) -> ResultTable:
    """Return the states' bars, the likeliest first."""
    if isinstance(result, WorkbenchError) or result.is_void:
        return ResultTable([STATE, BELIEF_BAR, BETP])
    table, betp = state_table(result, (BELIEF_BAR, BETP)), result.betp()
    return replace(table, rows=sorted(table.rows, key=lambda row: -betp[str(row[0])]))


def _draw(rivals: Rivals, figure: "Figure") -> None:
    from workbench.reports.lab.source_figures import draw_rivals

    draw_rivals(rivals, figure)
