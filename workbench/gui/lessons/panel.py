"""The panel that leads through a lesson, beside the real workspaces."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from workbench.engine.network import edits
from workbench.engine.network.edits.scenarios import swap_scenarios
from workbench.engine.network.findings import in_force
from workbench.engine.progress import Progress
from workbench.gui import theme
from workbench.gui.jobs import LatestJob
from workbench.gui.keys import in_native_keys
from workbench.gui.lab.workspace import LabWorkspace
from workbench.gui.lessons import authoring
from workbench.gui.lessons.board import Board
from workbench.gui.lessons.scene import Scene, mass_table, unchanged
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.network.workspace import NetworkWorkspace
from workbench.gui.shell import Shell
from workbench.gui.widgets.layout import button, column, holder, row, scrolling
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import command, tool
from workbench.gui.workspace import Workspace

# The panel grows with its type, but leaves the workspace most of the window.
_WIDTH, _MOST_OF_WINDOW = 300, 0.36
_BESIDE_TABLE = 44


def scenes_of(number: int, progress: Progress) -> list[Scene]:
    """Compute a lesson's steps."""
    return list(import_module(f"{__package__}.{LESSONS[number].module}").scenes(progress))


class LessonPanel(QFrame):
    """Leads through one of our lessons, or the model's own.

    Each step is an undo step, so nothing that the learner tries out is lost.
    """

    ended = Signal()

    def __init__(self, shell: Shell, pages: QStackedWidget) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setAccessibleName("Lesson")
        self._shell, self._document = shell, shell.document
        self._job, self._board = LatestJob(self, "Preparing the lesson"), Board(pages, self._covers)
        self.scenes: list[Scene] = []
        self.is_own = self._presenting = False
        self._number = self._step = 0
        self._staged = shell.document.network
        self._build()
        self._job.cancelled.connect(self.end)
        self._connections = [
            self._document.replaced.connect(self.end),
            self._document.network_changed.connect(self._follow_own_steps),
            self._document.model_result.changed.connect(self._show_table),
            pages.currentChanged.connect(self._offer_picture),
        ]
        pages.window().installEventFilter(self)
        theme.changed.connect(self._fit)
        # Queued, so that the canvas has first followed the size of the type.
        theme.changed.connect(self._frame, Qt.ConnectionType.QueuedConnection)

    def begin(self, number: int) -> None:
        """Start one of our lessons at its first step."""
        self._number, self.is_own, self.scenes = number, False, []
        self.place.setText(f"Lesson {number + 1}")
        self.title.setText(LESSONS[number].name)
        self.text.setText("Working out the numbers…")
        for part in (self.table, self.exercise, self.given, self.answer, self._tools):
            part.hide()
        self.back.setEnabled(False)
        self.next.setEnabled(False)
        self._fit()
        self._job.start(partial(scenes_of, number), self._start)

    def begin_own(self, title: str = "") -> None:
        """Start the model's own lesson, at the step with this title or else its first."""
        self._job.drop()
        self.is_own, self.scenes = True, authoring.own_scenes(self._document)
        self._show(next((at for at, each in enumerate(self.scenes) if each.title == title), 0))

    def set_presenting(self, presenting: bool) -> None:
        """Put away the tools for changing the lesson, or bring them back."""
        self._presenting = presenting
        self._tools.setVisible(self.is_own and not presenting)
        self.next.setFocus()
        self._frame()

    def end(self) -> None:
        """Close the panel, and leave the document as it is."""
        self._job.drop()
        for connection in self._connections:
            QObject.disconnect(connection)
        self._document.after_edit = unchanged
        self._document.hide_results(False)
        self._board.remove()
        self.ended.emit()
        self.hide()
        self.is_own = False
        self._shell.go_to(self._shell.current)
        self._prepare_canvas((), with_findings=True)
        self.deleteLater()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _build(self) -> None:
        self.place, self.title = Label(role="small", wrap=True), Label(role="title", wrap=True)
        self.text, self.exercise, self.answer = Label(wrap=True), Banner(), Banner()
        self.given = Label(role="muted", wrap=True)
        self.table = ResultView("Numbers of this step")
        self._picture = button("Show the picture", self._board.show_picture, icon="image-outline")
        self._picture.hide()
        self.back = button("Back", lambda: self._go(self._step - 1), tip="Alt+Left")
        self.next = button("Next", self._advance, primary=True, tip="Alt+Right")
        self._earlier = command(self, "Move the step earlier", partial(self._move, -1), "arrow-up")
        self._later = command(self, "Move the step later", partial(self._move, 1), "arrow-down")
        editing = command(self, "Edit the step…", self._edit, "pencil-outline")
        deleting = command(self, "Delete the step", self._delete, "delete-outline")
        small = (tool(each, labelled=False) for each in (self._earlier, self._later, deleting))
        self._tools = holder(row(tool(editing), None, *small, gap=2))
        parts = self.title, self.text, self.given, self.answer, self.table, self.exercise
        self._page = scrolling(column(*parts, self._picture, None, gap=12))
        leave = tool(command(self, "Close the lesson", self.end, "close"), labelled=False)
        heading = row(self.place, leave, stretch=[1])
        moving = row(self.back, None, self.next)
        self.setLayout(column(heading, self._page, self._tools, moving, margin=14))

    def _start(self, scenes: list[Scene]) -> None:
        self.scenes, self._step = scenes, -1
        self.text.setText("Press Next to begin.")
        self.next.setEnabled(True)
        self._go(0)

    def _advance(self) -> None:
        if self._document.results_hidden:
            self._document.hide_results(False)
            self._shell.go_to(self._shell.current)
            self._describe()
            self.next.setFocus()
        elif self._step + 1 < len(self.scenes):
            self._go(self._step + 1)
        elif self._has_sequel:
            self.begin(self._number + 1)
        else:
            self.end()

    @property
    def _scene(self) -> Scene | None:
        return self.scenes[self._step] if self.scenes and self._step >= 0 else None

    @property
    def _has_sequel(self) -> bool:
        return not self.is_own and self._number + 1 < len(LESSONS)

    def _covers(self) -> bool:
        """Whether the page must be covered: only the canvas can show a model with no results."""
        return self._document.results_hidden and self._shell.current not in ("start", "network")

    def _go(self, step: int) -> None:
        """Go to a step. Offer to save first if the learner changed the variables or has a file."""
        self._shell.finish_typing()
        document = self._document
        if not self.is_own and (
            document.path or document.network.variables != self._staged.variables
        ):
            self._shell.files.keep_work(partial(self._show, step))
        else:
            self._show(step)

    def _show(self, step: int) -> None:
        self._step = step
        self._set_up(self.scenes[step])
        self._describe()
        self._page.verticalScrollBar().setValue(0)
        self.next.setFocus()

    def _describe(self) -> None:
        step, scene, hidden = self._step, self.scenes[self._step], self._document.results_hidden
        is_last = step + 1 == len(self.scenes)
        name = self._document.network.name if self.is_own else LESSONS[self._number].name
        self.place.setText(f"{name or 'Lesson'}  ·  {step + 1} of {len(self.scenes)}")
        self.title.setText(scene.title)
        self.text.setText(scene.text)
        given = [str(each) for each in in_force(scene.state.findings)] if self.is_own else []
        self.given.setText(f"Findings: {', '.join(given)}")
        self.given.setVisible(bool(given))
        self.exercise.say(scene.exercise and in_native_keys(f"Try it: {scene.exercise}"))
        self.answer.say(scene.answer if scene.hide_results and not hidden else "", "good")
        self._show_table()
        for each in (self.back, self._earlier):
            each.setEnabled(step > 0)
        self._later.setEnabled(not is_last)
        self._tools.setVisible(self.is_own and not self._presenting)
        ending = "Next lesson" if self._has_sequel else "Finish"
        self.next.setText("Reveal" if hidden else ending if is_last else "Next")
        self.next.setEnabled(True)

    def _show_table(self) -> None:
        scene = self._scene
        table, result = scene and scene.table, self._document.model_result.value
        if scene and scene.watched and result:
            found = {key: result[name] for key, name in scene.watched.items() if name in result}
            if len({each.frame for each in found.values()}) == 1:
                table = mass_table(dict(found))
        self.table.setVisible(bool(table))
        if table:
            self.table.show_table(table)
        self._fit()

    def _offer_picture(self) -> None:
        self._picture.setVisible(self._board.is_put_away)

    def _set_up(self, scene: Scene) -> None:
        document, self._staged = self._document, scene.state.network
        if self.is_own:
            document.set_findings("Lesson step", scene.state.findings)
        else:
            if document.is_modified:
                self._shell.say("The lesson has moved on. Undo brings your changes back.")
            document.stage("Lesson step", scene.state)
        document.after_edit = scene.after_edit
        document.hide_results(scene.hide_results)
        self._fit()
        workspace = self._shell.go_to(scene.workspace, scene.subject)
        if scene.tab and isinstance(workspace, Workspace):
            workspace.restore({"tab": scene.tab})
        if isinstance(workspace, NetworkWorkspace):
            self._prepare_canvas(scene.highlight, with_findings=scene.with_findings)
        elif isinstance(workspace, LabWorkspace) and not self.is_own:
            if workspace.panel.has_unsaved_work:
                self._shell.say("Your own sources are kept. Example brings the lesson's back.")
            else:
                workspace.panel.load_example()
        self._board.put_up(scene.picture() if scene.picture else None)
        self._board.draw_curtain()
        self._offer_picture()

    def _frame(self) -> None:
        if (scene := self._scene) and scene.workspace == "network" and not self.isHidden():
            self._prepare_canvas(scene.highlight, with_findings=scene.with_findings)

    def _prepare_canvas(self, highlight: tuple[str, ...], *, with_findings: bool) -> None:
        workspace = self._shell.workspace("network")
        assert isinstance(workspace, NetworkWorkspace)
        # Beside this panel there is little room for the canvas and the findings together.
        is_authoring = self.is_own and not self._presenting
        if workspace.commands.side.isChecked() != with_findings and not is_authoring:
            workspace.commands.side.trigger()
        if workspace.commands.editor.isChecked():
            workspace.show_editor(False)
        workspace.select([])
        workspace.highlight(highlight)
        workspace.fit()

    def _follow_own_steps(self) -> None:
        """Follow edits and Undo. The step's findings are not set: that would be another edit."""
        if not self.is_own:
            return
        before = self.scenes[self._step].title
        self.scenes = authoring.own_scenes(self._document)
        titles = [each.title for each in self.scenes]
        if not titles:
            self.end()
            return
        self._step = titles.index(before) if before in titles else min(self._step, len(titles) - 1)
        self._describe()

    def _edit(self) -> None:
        step = self._document.network.lesson[self._step]
        authoring.ask_for_step(self.window(), self._document, step, self.begin_own)

    def _move(self, by: int) -> None:
        first, second = (self.scenes[at].title for at in (self._step, self._step + by))
        self._document.edit("Move step", lambda network: swap_scenarios(network, first, second))

    def _delete(self) -> None:
        title = self.scenes[self._step].title
        self._document.edit("Delete step", lambda network: edits.remove_scenario(network, title))

    def _fit(self) -> None:
        most = round(self.window().width() * _MOST_OF_WINDOW)
        numbers = 0 if self.table.isHidden() else self.table.least_width + _BESIDE_TABLE
        self.setFixedWidth(max(_WIDTH, min(theme.scaled(_WIDTH), most), numbers))
        self.table.setFixedHeight(theme.scaled(25) * (len(self.table.rows) + 1) + 6)
