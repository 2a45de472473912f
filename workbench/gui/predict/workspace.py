"""The Predict workspace: four tabs that share a target, and their exports."""

from functools import partial
from pathlib import Path
from typing import Any

from workbench.engine.network.network import Network
from workbench.engine.prediction.contest import Contest
from workbench.engine.prediction.filling import fill_gaps, filling_note
from workbench.engine.prediction.folds import cross_validate
from workbench.engine.prediction.predictions import Prediction, predict
from workbench.engine.prediction.scores import score
from workbench.engine.prediction.surprises import surprise
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import GAP, Dataset
from workbench.engine.records.spelling import match_names
from workbench.gui import dialogs, theme
from workbench.gui.actions import action
from workbench.gui.choices import Kept
from workbench.gui.document import meaning
from workbench.gui.entering import enter_record
from workbench.gui.jobs import LatestJob
from workbench.gui.outputs import ask_to_report, export_action, report_action, write_file
from workbench.gui.paged import PagedWorkspace
from workbench.gui.predict.fold_bar import THIS_MODEL, FoldBar
from workbench.gui.predict.record_pages import PredictionsPage, SurprisesPage
from workbench.gui.predict.score_page import ScorePage, Scores, scores_of
from workbench.gui.shell import Shell
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.layout import button, column, holder, row
from workbench.gui.widgets.notices import Banner, EmptyState
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.text import Label
from workbench.reports.exports import export_results, export_table
from workbench.reports.record_tables import records_table
from workbench.reports.report import write_report
from workbench.reports.results.predictions import PredictionDescription

_TABS = {
    "Predictions": "The belief about the target in each record, given its other cells",
    "Score": "How often the model is right on these records",
    "Cross-validate": "Score models on records that they were made without, side by side",
    "Surprises": "The records that the model expects least",
}
_SURPRISES_LISTED = 100


class PredictWorkspace(PagedWorkspace[Page[Any]]):
    """Uses the model on the attached records. The document's findings play no part."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Ways to use the model", _TABS)
        self.target: str | None = None
        self._chosen: str | None = ""
        self.targets = Choice[str | None]("Target", {}, self.choose_target)
        self.fold_bar = FoldBar()
        self._to_folds = button("Cross-validate", partial(self.reveal, "Cross-validate"))
        self.predictions = PredictionsPage(self._enter)
        self.scores = ScorePage("Scoring", self._enter, Banner(self._to_folds))
        self.folds = ScorePage("Cross-validating", self._enter, Banner())
        self.surprises = SurprisesPage(
            lambda data, at, name: enter_record(shell, data, at, show=name)
        )
        self._filling = LatestJob(self, "Filling gaps")
        self._lay_out()
        self._add_commands()
        self.document.replaced.connect(self._filling.drop)
        self.fold_bar.changed.connect(self.refresh)
        target = Kept(lambda: self._chosen, self.choose_target)
        self.keep(target=target, folds=self.fold_bar.kept, tab=self.tabs)

    def reveal(self, subject: str) -> None:
        """Show a tab by its title, or take a variable as the target."""
        if subject in _TABS:
            self.tabs.setCurrentIndex(list(_TABS).index(subject))
        else:
            self.choose_target(subject)

    def choose_target(self, name: str | None) -> None:
        """Predict a variable, or with None judge whole records."""
        self._chosen = name
        self.refresh()

    def refresh(self) -> None:
        network, data = self.document.network, self.document.dataset
        names = list(self.document.variables)
        self.targets.offer({**{name: name for name in names}, None: "None: whole records"})
        is_valid = self._chosen is None or self._chosen in names
        self.target = self._chosen if is_valid else _likely_target(names, network, data)
        self.targets.show_value(self.target)
        self._target_field.setEnabled(data is not None and self.page is not self.surprises)
        self.fold_bar.setVisible(data is not None and self.page is self.folds)
        self.fold_bar.offer(network, has_target=self.target is not None)
        super().refresh()

    def lacking(self, page: Page[Any]) -> EmptyState | None:
        if self.document.dataset is None:
            return self._no_data
        if page is self.folds:
            return None if self.fold_bar.candidates() else self._no_candidate
        if not self.document.network.variables:
            return self._no_model
        return self._no_target if page is self.predictions and self.target is None else None

    def ask(self, page: Page[Any]) -> None:
        network, data, target = self.document.network, self.document.dataset, self.target
        assert data is not None
        inputs = meaning(network), data
        if page is self.folds:
            models = self.fold_bar.candidates()
            options = {"folds": self.fold_bar.folds.value(), "seed": self.fold_bar.seed}
            same = {n: meaning(m) if isinstance(m, Network) else m for n, m in models.items()}
            work = partial(cross_validate, data, target, models=models, **options)
            page.request((data, target, same, options), lambda p: scores_of(work(progress=p)))
        elif page is self.surprises:
            page.request(inputs, lambda p: surprise(network, data, _SURPRISES_LISTED, progress=p))
        elif page is self.scores:
            page.request(
                (inputs, target),
                lambda p: scores_of(
                    Contest({THIS_MODEL: score(network, data, target, progress=p)})
                ),
            )
        elif target is not None:
            page.request((inputs, target), partial(_predicted, network, data, target))

    def enable_commands(self) -> None:
        result, data = self.page.result, self.document.dataset
        is_score = isinstance(result, Scores)
        self.report.setEnabled(is_score)
        self.export.setEnabled(result is not None and not (is_score and self.target is None))
        self._to_folds.setVisible(bool(self.scores.score and self.scores.score.is_flattered))
        has_gaps = data is not None and any(GAP in each.sets for each in data.columns)
        for command in (self.fill, self.export_filled):
            command.setEnabled(has_gaps and bool(self.document.network.variables))

    def _lay_out(self) -> None:
        go, empty = self.shell.go_to, partial(EmptyState, "target")
        self._no_data = empty(
            "There are no records",
            "Open the cases to predict, or to score the model on.",
            button("Open data…", lambda: go("data", "open"), primary=True),
        )
        self._no_model = empty(
            "There is no model",
            "Learn one from the records, or open one. Cross-validation needs none.",
            button("Learn from data", lambda: go("learn"), primary=True),
            button("Open…", self.shell.files.ask_open),
            button("Cross-validate", partial(self.reveal, "Cross-validate")),
        )
        self._no_target = empty("There is no target", "Choose the variable to predict, above.")
        self._no_candidate = empty("No model is ticked", "Tick one or several, above.")
        pages: list[Page[Any]] = [self.predictions, self.scores, self.folds, self.surprises]
        self.add_pages(pages, self._no_data, self._no_model, self._no_target, self._no_candidate)
        self.targets.setFixedWidth(theme.scaled(340))
        self.targets.setMaxVisibleItems(24)
        self._target_field = holder(row(Label("Target", "muted"), self.targets))
        parts = row(self.tabs, None, self._target_field), self.fold_bar, self.stack
        self.setLayout(column(*parts, margin=theme.MARGIN, stretch=(0, 0, 1)))
        self.remember(self.predictions.splitter, "predict/beliefs")

    def _add_commands(self) -> None:
        make = partial(action, self, labelled=True)
        tip = "Write this tab's result for each record, beside the original columns"
        self.export = export_action(self, "&Export records…", self._export_records, tip=tip)
        tip = "Write the measures, the matrix and the curves as HTML or PDF"
        self.report = report_action(self, "&Report…", self._write_report, tip=tip)
        self.fill = make(
            "&Fill gaps",
            self._fill_gaps,
            icon="table-edit",
            tip="Fill each gap in the attached records with the state that the model expects",
        )
        self.export_filled = make(
            "Export with &gaps filled…",
            self._export_filled,
            icon="table-arrow-right",
            tip="Write the original columns, with each gap filled by the model",
        )
        commands = [self.export, self.report, None, self.fill, self.export_filled]
        self.add_to_toolbar(commands)
        self.add_to_menu("export", [self.export, self.export_filled, self.report])
        self.add_to_menu("own", [*self.tabs.commands(), None, *commands])

    def _enter(self, data: Dataset, row: int) -> None:
        enter_record(self.shell, data, row, but=self.target or "", show=self.target or "")

    def _shown_prediction(self) -> Prediction | None:
        page = self.page
        if isinstance(page, ScorePage):
            return page.score.prediction if page.score else None
        return page.result if isinstance(page.result, Prediction) else None

    def _export_records(self) -> None:
        prediction, surprises = self._shown_prediction(), self.surprises.result

        def write(path: Path, progress: Progress) -> None:
            own = surprises if prediction is None else PredictionDescription(prediction, progress)
            export_results(own, path)

        ending = "surprises.csv" if prediction is None else "predicted.csv"
        write_file(self, "Export the records", dialogs.TABLE_KINDS, self._file_name(ending), write)

    def _write_report(self) -> None:
        result = self.page.result
        assert isinstance(result, Scores)
        model, data = self.document.title, self.document.dataset_name

        def write(path: Path, progress: Progress) -> None:
            write_report(result.contest, path, model_name=model, data_name=data, progress=progress)

        ask_to_report(self, self._file_name("score"), write)

    def _export_filled(self) -> None:
        network, data = self.document.network, self.document.dataset

        def write(path: Path, progress: Progress) -> None:
            assert data is not None
            export_table(records_table(fill_gaps(network, data, progress=progress), progress), path)

        name = self._file_name("filled.csv")
        write_file(self, "Export with the gaps filled", dialogs.TABLE_KINDS, name, write)

    def _file_name(self, ending: str) -> str:
        return f"{Path(self.document.dataset_name).stem} {ending}"

    def _fill_gaps(self) -> None:
        document = self.document
        network, data = document.network, document.dataset
        assert data is not None

        def attach(filled: Dataset) -> None:
            if document.dataset is data and meaning(document.network) == meaning(network):
                document.attach(filled, f"{Path(document.dataset_name).stem} filled")
                self.shell.say(f"{filling_note(data, filled)} Undo brings the gaps back.")

        self._filling.start(lambda progress: fill_gaps(network, data, progress=progress), attach)


def _predicted(network: Network, data: Dataset, target: str, progress: Progress) -> Prediction:
    prediction = predict(network, data, target, progress=progress)
    # The notes read every record, and are kept, so the window's thread need not wait for them.
    _ = prediction.notes
    return prediction


def _likely_target(names: list[str], network: Network, data: Dataset | None) -> str | None:
    """Return the one variable that has no column, or else that of the last column."""
    pairs = match_names(data.by_name, names) if data is not None else {}
    absent = set(names).difference(pairs.values(), network.fit_options.hidden)
    if len(absent) == 1:
        return absent.pop()
    written = (each.variable for each in data.source.columns) if data and data.source else pairs
    return next((pairs[name] for name in reversed(list(written)) if name in pairs), None)
