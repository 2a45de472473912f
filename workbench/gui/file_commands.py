"""Opening, saving and exporting, for one window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.edits.drafts import describe_drafts
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion
from workbench.files.bundled import is_example
from workbench.files.data.suffixes import DATA_SUFFIXES
from workbench.files.disk import changed_at, clear_drafts
from workbench.files.models import formats
from workbench.files.models.mission import MissionTimeError
from workbench.files.session.values import Origin, Session
from workbench.gui import dialogs
from workbench.gui.jobs import LatestJob, WritingJob
from workbench.gui.mission_time import ask_for_mission_time
from workbench.gui.outputs import model_stem
from workbench.gui.settings import remember_file

if TYPE_CHECKING:
    from workbench.gui.window import Window

Then: TypeAlias = Callable[[], object]
OWN_SUFFIX = ".dsnet"


def read_session(
    path: Path, hours: float | None, progress: Progress
) -> tuple[Session, list[str], int]:
    """Open a model with all that was saved with it, and return its notes and the file's stamp."""
    from workbench.files.session.reading import session_in

    stamp = changed_at(path)
    file = formats.load_whole(path, hours, progress=portion(progress, 0, 0.4))
    session, notes = session_in(file, path, portion(progress, 0.4, 0.8))
    clear_drafts(path.parent)
    progress(0.8, "laying out")
    return replace(session, network=arranged(session.network)), notes, stamp


def _save(session: Session, path: Path, progress: Progress) -> tuple[Origin, int]:
    from workbench.files.session.writing import save_session

    return save_session(session, path, progress), changed_at(path)


class FileCommands:
    """What the File menu does. Files are read and written off the window's thread."""

    def __init__(self, window: "Window") -> None:
        self._window, self._document = window, window.document
        self._opening = LatestJob(window, "Opening")
        self._saving = LatestJob(window, "Saving")
        self._exporting = WritingJob(window, "Exporting")
        self._document.replaced.connect(self._forget_last_document)

    def new(self) -> None:
        """Start an empty model."""
        self.keep_work(partial(self._show, Session(Network()), None, 0))

    def ask_open(self) -> None:
        """Ask for a model or data, and open it."""
        kinds = {
            "Models and data": (*formats.MODEL_SUFFIXES, *DATA_SUFFIXES),
            "Models": formats.MODEL_SUFFIXES,
            "Data": DATA_SUFFIXES,
        }
        if path := dialogs.ask_open_path(self._window, "Open", kinds):
            self.open(path)

    def open(self, path: Path, then: Then = lambda: None) -> None:
        """Open a model in place of this one, or attach data to it."""
        state, is_new = self._document.state, self._document.path is None
        has_work = state.network.variables or state.findings or state.lab
        if not formats.is_model(path):
            self._window.go_to("data").open_file(path)
        elif is_new and self._document.origin.file and not has_work:
            # Records that were only opened are waiting for their model.
            self._read(path.absolute(), then)
        else:
            self.keep_work(partial(self._read, path.absolute(), then))

    def open_all(self, paths: Sequence[Path]) -> None:
        """Open the first model here with the first data, and each other file in a new window."""
        models = [path for path in paths if formats.is_model(path)]
        tables = [path for path in paths if not formats.is_model(path)]
        if models and tables:
            self.open(models[0], partial(self.open, tables[0]))
        else:
            self.open(paths[0])
        for path in [*models[1:], *tables[1:]]:
            self._window.new_window().files.open(path)

    def keep_work(self, then: Then) -> None:
        """Call `then` once unsaved work is saved or given up, and not if the user cancels."""
        self._window.finish_typing()
        if not self._document.is_modified:
            then()
            return
        question = f"Save the changes to {self._document.title}?"
        detail = "They will be lost otherwise."
        answer = dialogs.choose(self._window, question, detail, ["Save", "Don't save"])
        if answer == "Save":
            self.save(then)
        elif answer:
            then()

    def save(self, then: Then = lambda: None) -> None:
        """Save to the document's file. An example or another tool's file is never replaced."""
        path = self._document.path
        if path is None or path.suffix.lower() != OWN_SUFFIX or is_example(path):
            self.save_as(then)
        elif self._drafts_may_stay_out() and self._may_replace(path):
            self._write(path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        """Ask for a file, and save to it."""
        if not self._drafts_may_stay_out():
            return
        kinds, name = {"Belief network": [OWN_SUFFIX]}, model_stem(self._document) + OWN_SUFFIX
        if path := dialogs.ask_save_path(self._window, "Save", kinds, name):
            self._write(path, then)

    def export(self) -> None:
        """Write the model in another tool's format."""
        writable = (each for each in formats.FORMATS if each.writable)
        kinds = {each.name: each.suffixes for each in writable if OWN_SUFFIX not in each.suffixes}
        if not self._drafts_may_stay_out():
            return
        if path := dialogs.ask_save_path(
            self._window, "Export model", kinds, model_stem(self._document)
        ):
            self._export(self._document.network, path, pignistic=False)

    def _read(self, path: Path, then: Then, hours: float | None = None) -> None:
        given_up = self._document.state

        def show(opened: tuple[Session, list[str], int]) -> None:
            session, notes, stamp = opened
            # The user may have gone on working while the file was read.
            went_on = self._document.state is not given_up
            window = self._window.new_window() if went_on else self._window
            window.files._show(session, path, stamp)
            # The first note only repeats a mission time that was just typed.
            if news := notes[hours is not None :]:
                dialogs.inform(window, f"Opened {path.name}", "\n\n".join(news))
            then()

        def refused(error: WorkbenchError) -> None:
            if isinstance(error, MissionTimeError):
                ask_for_mission_time(self._window, path.name, partial(self._read, path, then))
            else:
                self._window.show_error(error)

        self._opening.start(partial(read_session, path, hours), show, refused)

    def _with_attached_data(self, session: Session) -> Session:
        """Keep the attached data if they are about this model, and it has none of its own."""
        document = self._document
        names, before = session.network.by_name.keys(), document.network.by_name.keys()
        about_it = names == before or (not before and names & document.variables.keys())
        if not names or not about_it or document.dataset is None or session.origin.file:
            return session
        data, name = document.dataset, document.dataset_name
        return replace(session, data=data, data_name=name, origin=document.origin)

    def _show(self, session: Session, path: Path | None, stamp: int) -> None:
        self._document.restore(self._with_attached_data(session), path, stamp, session)
        self._window.show_choices(session)
        if path and not is_example(path):
            remember_file(path)

    def _write(self, path: Path, then: Then) -> None:
        state, session = self._document.state, self._window.session()

        def saved(written: tuple[Origin, int]) -> None:
            origin, stamp = written
            said = f"Saved {path}"
            if state.dataset is not None and origin.file and origin is not session.origin:
                self._document.origins[state.dataset] = origin
                said += f", and its records in {origin.file.path.name}"
            self._document.mark_saved(replace(state, drafts=()), path, stamp)
            remember_file(path)
            self._window.say(said)
            if self._document.state is state:
                then()

        def failed(error: WorkbenchError) -> None:
            self._window.say("Not saved")
            advice = "Your work is still here. File ▸ Save as… can put it somewhere else."
            self._window.show_error(WorkbenchError(error.where, f"{error.what}.\n\n{advice}"))

        # Until the file is whole the work is unsaved, so that closing asks and a failure shows.
        self._document.mark_saved(None, self._document.path, self._document.stamp)
        self._saving.start(partial(_save, session, path), saved, failed)

    def _export(self, network: Network, path: Path, *, pignistic: bool) -> None:
        def written(notes: tuple[str, ...]) -> None:
            self._window.say(f"Exported {path}")
            if notes:
                dialogs.inform(self._window, f"Exported {path.name}", "\n".join(notes))

        def refused(error: WorkbenchError) -> None:
            if not isinstance(error, formats.IgnoranceError):
                self._window.show_error(error)
                return
            detail = (
                "This format holds only probabilities, and the model has ignorance. The "
                "approximation shares each mass equally among its states. The model is unchanged."
            )
            if dialogs.choose(
                self._window, "Export the pignistic approximation?", detail, ["Export"]
            ):
                self._export(network, path, pignistic=True)

        self._exporting.start(
            lambda _: formats.save(network, path, pignistic=pignistic), written, refused
        )

    def _drafts_may_stay_out(self) -> bool:
        self._window.finish_typing()
        drafts = self._document.drafts
        question, answers = "Leave out the rows that sum to over 1?", ["Leave them out"]
        return not drafts or bool(
            dialogs.choose(self._window, question, describe_drafts(drafts), answers)
        )

    def _may_replace(self, path: Path) -> bool:
        if changed_at(path) in (self._document.stamp, 0):
            return True
        detail = "It has been changed elsewhere since it was opened. Saving loses those changes."
        return dialogs.confirm_loss(self._window, f"Replace {path.name}?", detail, "Replace")

    def _forget_last_document(self) -> None:
        self._opening.drop()
        self._saving.drop()
