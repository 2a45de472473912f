"""The classifier for partly known classes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt

from workbench.engine.applications.case_base import CaseBase, classified
from workbench.engine.applications.case_map import map_cases
from workbench.engine.applications.paper_formula import PaperFormula
from workbench.engine.progress import Progress, portion
from workbench.files.session.values import LabInputs
from workbench.gui.actions import action
from workbench.gui.choices import Kept, together
from workbench.gui.jobs import LatestJob
from workbench.gui.lab.fields import FileField, OptionalNumber, chosen_files, settings_of
from workbench.gui.lab.panel import EXAMPLES, Outcome, Panel, Results, show_evenly
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.figure import FigureView
from workbench.gui.widgets.layout import Card, column, row
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.ticks import Ticks
from workbench.reports.lab.application_tables import verdicts_summary, verdicts_table

if TYPE_CHECKING:
    from workbench.files.lab.cases import Learning


_FORMULAS = {"calibrated": "Calibrated", "paper": "The paper's"}


class _Question(NamedTuple):
    learning: tuple[Path | None, int]
    queries: tuple[Path | None, int]
    label: str
    features: tuple[str, ...]
    coded: frozenset[str]
    formula: str
    a: float | None
    cap: float | None


@dataclass(frozen=True, eq=False)
class _Answer(Outcome):
    question: _Question
    learning: "Learning"
    base: CaseBase
    summary: str
    notes: str
    axes: tuple[int, int]


class ClassifierPanel(Panel[_Answer]):
    """Opens on the paper's first case study."""

    example = LabInputs(
        files={"learning": EXAMPLES / "learning_cases.csv", "queries": EXAMPLES / "test_cases.csv"}
    )
    expects = (
        "Open the learning cases",
        "A row for each case, a column for each feature, and a column called class with cells "
        "such as A or A|B. Columns of masses, m(A), m(A|B) and so on, can take its place.",
    )

    def __init__(self) -> None:
        super().__init__()
        self._last: _Answer | None = None
        self._listing_columns = LatestJob(self, "Reading")
        self.learning = FileField(
            "Learning cases", "Features, and classes such as A|B or masses under m(A), m(A|B)…"
        )
        self.queries = FileField("Cases to classify", "The same features", "the learning cases")
        self.label = narrow(Choice[str]("Class column", {}, self._choose_label))
        self.features = Ticks("Features")
        self.features.setToolTip("Right-click a column of numbers to read them as categories")
        self.recode = action(self.features, "Switch between numbers and categories", self._recode)
        self.features.addAction(self.recode)
        self.features.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.formula = narrow(Choice("Formula", _FORMULAS, self._choose_formula))
        self.formula.setToolTip(
            "Calibrated: about as sure as it is right. The paper's: max(1 − a·D², 0) for each case"
        )
        self.a = OptionalNumber(
            "a", "How fast a case's mass falls with distance. Otherwise tuned", (1e-4, 1e6), 4
        )
        self.cap = OptionalNumber(
            "the cap", "The most mass that one case gives. Otherwise tuned", (0.01, 0.99), 2
        )
        self.notes = Banner()
        label = column(Label("Class column", "muted"), self.label, gap=2)
        features = column(Label("Features", "muted"), self.features, gap=2)
        self._axis_choices = [
            narrow(Choice[int](name, {}, partial(self._choose_axis, side)))
            for side, name in enumerate(("Feature drawn across", "Feature drawn up"))
        ]
        for each in self._axis_choices:
            each.setToolTip(
                f"{each.accessibleName()}. The others are held at their medians or modes"
            )
        drawn = column(Label("Drawn across and up", "muted"), row(*self._axis_choices), gap=2)
        files = self.learning, self.queries
        formula = row(Label("Formula", "muted"), self.formula), self.a, self.cap
        inputs = Card("Cases", *files, label, features, drawn, *formula, self.notes)
        self.lay_out(inputs, self._make_results(), 270)
        self._axes = (0, 1)
        self.kept = together(axes=Kept(lambda: list(self._axes), self._choose_axes))
        self.learning.changed.connect(self._take_learning)
        self.features.changed.connect(self._choose_features)
        for field in (self.queries, self.a, self.cap):
            field.changed.connect(self.refresh)

    def ask_open(self) -> None:
        self.learning.ask()

    @property
    def inputs(self) -> LabInputs:
        settings = settings_of(
            label=self._label,
            features=list(self._features),
            categories=sorted(self._coded),
            formula=self._formula != "calibrated" and self._formula,
            a=self.a.value,
            cap=self.cap.value,
        )
        return LabInputs(None, chosen_files(learning=self.learning, queries=self.queries), settings)

    @property
    def is_blank(self) -> bool:
        return self.learning.path is None

    def show_inputs(self, inputs: LabInputs) -> None:
        settings = inputs.settings
        self.learning.set_path(inputs.files.get("learning"))
        self.queries.set_path(inputs.files.get("queries"))
        self._label, self._features = settings.get("label", ""), tuple(settings.get("features", ()))
        self._coded, self._axes = frozenset(settings.get("categories", ())), (0, 1)
        self._set_formula(settings.get("formula", "calibrated"))
        self.a.set_value(settings.get("a"))
        self.cap.set_value(settings.get("cap"))
        self.notes.say("")
        self._offer_columns((), "", ())
        for choice in self._axis_choices:
            choice.offer({})
        self._listing_columns.drop()
        if self.learning.path and inputs is not self.example:
            # Listed apart from the result, so that a wrong guess of the columns can be put right.
            self._listing_columns.start(
                partial(_header, self.learning.path),
                lambda header: None if self.outcome else self._offer_columns(header, "", ()),
                lambda error: None,
            )

    def compute(self) -> None:
        files = self.learning.version, self.queries.version
        fixed = (self.a.value, self.cap.value) if self._formula == "paper" else (None, None)
        asked = _Question(*files, self._label, self._features, self._coded, self._formula, *fixed)
        self.results.request((asked, self._axes), partial(_answer, asked, self._axes, self._last))

    def _make_results(self) -> Results[_Answer]:
        self.table, self.figure = ResultView("Classified cases"), FigureView("Decision regions")
        self.summary = Label(role="muted", wrap=True)
        cards = column(Card("", self.figure), Card("", self.summary, self.table), stretch=(8, 5))
        return Results("Classifying", cards, self._show)

    def _take_learning(self) -> None:
        settings = settings_of(formula=self._formula)
        self.load(LabInputs(None, chosen_files(learning=self.learning), settings))

    def _set_formula(self, name: str) -> None:
        self._formula = name
        self.formula.show_value(name)
        for field in (self.a, self.cap):
            field.setVisible(name == "paper")

    def _choose_formula(self, name: str) -> None:
        self._set_formula(name)
        self.refresh()

    def _choose_label(self, name: str) -> None:
        self._label, self._features = name, tuple(each for each in self._features if each != name)
        self.refresh()

    def _choose_features(self) -> None:
        self._features, self._axes = tuple(self.features.ticked()), (0, 1)
        self.refresh()

    def _recode(self) -> None:
        if item := self.features.currentItem():
            self._coded ^= {item.text()}
            self.refresh()

    def _choose_axis(self, side: int, at: int) -> None:
        kept = self._axes[1 - side] if self._axes[1 - side] != at else self._axes[side]
        self._choose_axes((kept, at) if side else (at, kept))

    def _choose_axes(self, axes: tuple[int, int]) -> None:
        self._axes = abs(int(axes[0])), abs(int(axes[1]))
        self.refresh()

    def _offer_columns(self, header: tuple[str, ...], label: str, used: tuple[str, ...]) -> None:
        self.label.offer({name: name for name in header})
        self.label.show_value(label)
        self.features.offer([name for name in header if name != label])
        with QSignalBlocker(self.features):
            self.features.tick_only(used)

    def _show(self, answer: _Answer) -> None:
        self._last, features = answer, answer.learning.cases.features
        self._offer_columns(answer.learning.header, answer.learning.class_column, features)
        for choice, at in zip(self._axis_choices, answer.axes, strict=True):
            choice.offer(dict(enumerate(features)))
            choice.show_value(at)
        if isinstance(formula := answer.base.formula, PaperFormula):
            self.a.suggest(formula.a)
            self.cap.suggest(formula.cap)
        self.summary.setText(answer.summary)
        self.notes.say(answer.notes)
        show_evenly(self.table, answer.listing, self.results)
        self.figure.show_figure(answer.draw)


def _header(path: Path, progress: Progress) -> tuple[str, ...]:
    from workbench.files.data.sources import read_table
    from workbench.files.lab.cases import header_of

    return header_of(read_table(path, progress=progress))


def _answer(
    asked: _Question, axes: tuple[int, int], last: _Answer | None, progress: Progress
) -> _Answer:
    from workbench.files.lab.cases import read_learning, read_queries
    from workbench.files.lab.tables import Reader
    from workbench.reports.lab.classifier_figure import draw_classifier

    if last and last.question == asked:
        learning, base = last.learning, last.base
        listing, summary, notes = last.listing, last.summary, last.notes
    else:
        reader, (path, _), (queries, _) = Reader(), asked.learning, asked.queries
        assert path is not None
        learning = read_learning(
            path,
            reader,
            label=asked.label,
            features=asked.features,
            categorical=sorted(asked.coded),
        )
        cases = read_queries(queries, learning, reader) if queries else learning.cases
        base, verdicts = classified(
            learning.cases,
            cases,
            formula=asked.formula,
            a=asked.a,
            cap=asked.cap,
            progress=portion(progress, 0, 0.8),
        )
        listing, notes = verdicts_table(cases, verdicts), " ".join(reader.notes)
        summary = verdicts_summary(base, learning.cases, cases, verdicts)
    chart = map_cases(base, learning.cases, axes, portion(progress, 0.8, 1))
    draw = partial(draw_classifier, chart)
    return _Answer(listing, draw, asked, learning, base, summary, notes, chart.features)
