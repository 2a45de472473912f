"""How many events do the sources speak of?"""

import math
from dataclasses import dataclass
from functools import partial

from workbench.engine.applications import clustering
from workbench.engine.beliefs.source_table import SourceSheet
from workbench.engine.progress import Progress
from workbench.files.session.values import LabInputs
from workbench.gui import theme
from workbench.gui.choices import Kept, together
from workbench.gui.lab.fields import OptionalNumber, settings_of
from workbench.gui.lab.panel import EXAMPLES, Outcome, Results
from workbench.gui.lab.sheet_panel import SheetPanel
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.layout import Card, column
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.reports.lab import application_tables as tables
from workbench.reports.table import ResultTable

_HINT = "Sources that contradict one another may be speaking of different events."


@dataclass(frozen=True, eq=False)
class _Answer(Outcome):
    found: clustering.Clustering
    listings: dict[str, ResultTable]


class CountingPanel(SheetPanel[_Answer]):
    """Opens on the paper's table 6."""

    def __init__(self) -> None:
        super().__init__("Sources", EXAMPLES / "components.csv", _HINT)
        self._listings, self._view = dict[str, ResultTable](), "Groups"
        self.groups = OptionalNumber(
            "the number of groups",
            "Otherwise the least that is tolerable",
            (1, clustering.GROUPS),
            0,
        )
        self.tolerance = OptionalNumber(
            "the tolerable conflict", "Otherwise drawn from the sources' own weights", (0, 1), 3
        )
        for each in (self.groups, self.tolerance):
            self.editor.body.addWidget(each)
            each.changed.connect(self.refresh)
            self.editor.replaced.connect(each.set_value)
        self.table, self.figure = ResultView("Groups"), FigureView("Conflicts")
        self.summary = Label(role="muted", wrap=True)
        self.views = Choice[str]("Show", {}, self._choose_view)
        self.views.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.views.setMinimumWidth(theme.scaled(72))
        card = Card("Least-conflict grouping", self.summary, self.table)
        card.header.addWidget(self.views)
        cards = column(Card("", self.figure), card, stretch=(1, 1))
        self.lay_out(self.editor, Results("Grouping", cards, self._show), 370)
        self.kept = together(view=Kept(lambda: self._view, self._choose_view))

    @property
    def inputs(self) -> LabInputs:
        settings = settings_of(groups=self.groups.value, tolerance=self.tolerance.value)
        return LabInputs(self.editor.own, settings=settings)

    @property
    def outcome(self) -> Outcome | None:
        answer = self.results.result
        return answer and Outcome(answer.listings[self._view], answer.draw)

    def show_inputs(self, inputs: LabInputs) -> None:
        super().show_inputs(inputs)
        self.groups.set_value(inputs.settings.get("groups"))
        self.tolerance.set_value(inputs.settings.get("tolerance"))

    def compute(self) -> None:
        if (sheet := self.editor.sheet).columns:
            groups = self.groups.value
            inputs = sheet, None if groups is None else int(groups), self.tolerance.value
            self.results.request(inputs, partial(_answer, *inputs))

    def _show(self, answer: _Answer) -> None:
        found, self._listings = answer.found, answer.listings
        self.groups.suggest(len(found.groups))
        # Rounded up to 1, the suggestion would tolerate anything.
        self.tolerance.suggest(min(-math.expm1(-found.tolerable[len(found.groups) - 1]), 0.999))
        self.summary.setText(tables.clustering_summary(found))
        self.views.offer({title: title for title in self._listings})
        self._choose_view(self._view if self._view in self._listings else "Groups")
        self.figure.show_figure(answer.draw)

    def _choose_view(self, view: str) -> None:
        self._view = str(view)
        if listing := self._listings.get(view):
            self.views.show_value(view)
            self.table.show_table(listing, stretch=4 if view == "Groups" else -1)


def _answer(
    sheet: SourceSheet, groups: int | None, tolerance: float | None, progress: Progress
) -> _Answer:
    from workbench.reports.lab.source_figures import draw_clustering

    names, sources = list(sheet.columns), sheet.sources().values()
    found = clustering.cluster_sources(
        sources, groups=groups, tolerance=tolerance, progress=progress
    )
    listings = {
        "Groups": tables.groups_table(names, found),
        "Each source's group": tables.membership_table(names, found),
        "Conflict by number of groups": tables.curve_table(found),
    }
    if len(names) <= clustering.SPLIT_SOURCES:
        splits = clustering.two_way_splits(sources)
        listings["Every split in two"] = tables.splits_table(names, splits)
    return _Answer(listings["Groups"], partial(draw_clustering, names, found), found, listings)
