"""Documents ranked anew by the arguments that their links give."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from workbench.engine.applications.retrieval import Ranking
from workbench.engine.applications.search import Reranked
from workbench.engine.progress import Progress
from workbench.files.session.values import LabInputs
from workbench.gui.choices import Kept, together
from workbench.gui.jobs import LatestJob
from workbench.gui.lab.fields import FileField, OptionalNumber, chosen_files, settings_of
from workbench.gui.lab.panel import EXAMPLES, Outcome, Panel, Results
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.layout import Card, column, row
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.reports.lab import application_tables as tables


@dataclass(frozen=True, eq=False)
class _Answer(Outcome):
    reranked: Reranked
    summary: str
    notes: str
    first: int


class RetrievalPanel(Panel[_Answer]):
    """Opens on the paper's six documents."""

    example = LabInputs(files={"ranks": EXAMPLES / "ranks.csv", "links": EXAMPLES / "links.csv"})
    expects = (
        "Open the ranks and the links",
        "Ranks: the columns document and rank, or document and prior.\n"
        "Links: the columns from and to.\n"
        "Judged queries, if you have any: query, document, rank and relevant.",
    )

    def __init__(self) -> None:
        super().__init__()
        self._explained: Outcome | None = None
        self._explaining = LatestJob(self, "Finding the arguments")
        self.ranks = FileField("Ranks", "A column of documents, and one called rank or prior")
        self.links = FileField("Links", "Two columns of documents: from and to")
        self.judgements = FileField(
            "Judged queries",
            "The columns query, document, rank and relevant",
            "none: nothing is fitted",
        )
        self.both_ways = QCheckBox("Links hold both ways")
        self.reliability = OptionalNumber(
            "λ", "The chance that a link holds. Otherwise fitted, or the paper's", (0, 1), 4
        )
        self.summary, self.notes = Label(role="muted", wrap=True), Banner()
        files = self.ranks, self.links, self.judgements
        inputs = Card("Documents", *files, self.both_ways, self.reliability, self.notes, None)
        self.table, self.arguments = ResultView("Ranking"), ResultView("Minimal arguments")
        self.figure = FigureView("Arguments and ranks")
        lists = row(Card("Ranking", self.table), Card("Arguments", self.arguments), stretch=(3, 2))
        cards = column(Card("", self.summary, self.figure), lists, stretch=(5, 4))
        self.lay_out(inputs, Results("Ranking", cards, self._show), 270)
        self._document = ""
        self.kept = together(document=Kept(lambda: self._document, self._select))
        for each in (*files, self.reliability):
            each.changed.connect(self.refresh)
        self.both_ways.clicked.connect(self.refresh)
        self.table.row_selected.connect(self._explain)

    @property
    def outcome(self) -> Outcome | None:
        answer = self.results.result
        return answer and Outcome(answer.listing, (self._explained or answer).draw)

    def ask_open(self) -> None:
        if self.ranks.ask():
            self.links.ask()

    @property
    def inputs(self) -> LabInputs:
        files = chosen_files(ranks=self.ranks, links=self.links, judgements=self.judgements)
        both_ways, reliability = self.both_ways.isChecked(), self.reliability.value
        return LabInputs(None, files, settings_of(both_ways=both_ways, reliability=reliability))

    @property
    def is_blank(self) -> bool:
        return not (self.ranks.path and self.links.path)

    def show_inputs(self, inputs: LabInputs) -> None:
        self.ranks.set_path(inputs.files.get("ranks"))
        self.links.set_path(inputs.files.get("links"))
        self.judgements.set_path(inputs.files.get("judgements"))
        self.both_ways.setChecked(inputs.settings.get("both_ways", False))
        self.reliability.set_value(inputs.settings.get("reliability"))
        self.notes.say("")

    def compute(self) -> None:
        ranks, links, judged = self.ranks, self.links, self.judgements
        assert ranks.path and links.path
        choices = self.both_ways.isChecked(), self.reliability.value
        work = partial(_answer, ranks.path, links.path, judged.path, *choices)
        self.results.request((ranks.version, links.version, judged.version, choices), work)

    def _select(self, name: str) -> None:
        """Explain this document, or if it is not ranked the one that its links help most."""
        self._document = name
        if answer := self.results.result:
            lines = (at for at, line in enumerate(answer.listing.rows) if line[0] == name)
            self.table.selectRow(next(lines, answer.first))

    def _show(self, answer: _Answer) -> None:
        self.reliability.suggest(answer.reranked.ranking.reliability)
        self.summary.setText(answer.summary)
        self.notes.say(answer.notes)
        self.table.show_table(answer.listing)
        self._select(self._document)

    def _explain(self, line: int) -> None:
        self._explained = None
        if answer := self.results.result:
            self._document = str(answer.listing.rows[line][0])
            work = partial(_explain, answer.reranked.ranking, self._document)
            self._explaining.start(work, self._show_arguments)

    def _show_arguments(self, explained: Outcome) -> None:
        self._explained = explained
        self.arguments.show_table(explained.listing)
        self.figure.show_figure(explained.draw)


def _answer(
    ranks: Path,
    links: Path,
    judgements: Path | None,
    undirected: bool,
    reliability: float | None,
    progress: Progress,
) -> _Answer:
    from workbench.files.lab.documents import read_search
    from workbench.files.lab.tables import Reader

    reader = Reader()
    search = read_search(ranks, links, judgements, reader)
    reranked = search.reranked(undirected=undirected, reliability=reliability, progress=progress)
    ranking = reranked.ranking
    first = ranking[ranking.most_helped]
    return _Answer(
        tables.ranking_table(ranking),
        _explain(ranking, first.name, progress).draw,
        reranked,
        tables.ranking_summary(reranked),
        " ".join(reader.notes),
        first.new_rank - 1,
    )


def _explain(ranking: Ranking, name: str, progress: Progress) -> Outcome:
    from workbench.reports.lab.retrieval_figure import draw_retrieval

    arguments = ranking.arguments(name)
    draw = partial(draw_retrieval, ranking, name, arguments)
    return Outcome(tables.arguments_table(arguments), draw)
