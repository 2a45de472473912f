"""A seeded user who does anything that the window offers, without waiting for its work."""

import gc
import random
import sys
import time
import traceback
import weakref
from collections import Counter

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from tests.gui.driving import settle
from tests.gui.network.pointing import CTRL, LEFT, PLAIN, SHIFT, row_of, title_of
from workbench.engine.beliefs.bounds import out_of_range
from workbench.engine.errors import WorkbenchError
from workbench.files.bundled import bundled
from workbench.gui import answers, jobs
from workbench.gui.document import State
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.faces import marginal_in
from workbench.gui.window import Window, open_windows
from workbench.gui.workspace import WORKSPACES
from workbench.reports.marginals import bars_of

MODELS = "captain", "diagnosis", "sprinkler", "zadeh", "fault_tree", "matches"
TEXTS = "0.3", "0.8", "1/4", "25%", "2", "", "x", "yes", "a|b", "<b>&x", "=1", "Node1=yes@0.7"
KEYS = (
    *("Left", "Right", "Up", "Down", "Shift+Down", "Ctrl+Left", "Space", "Shift+Space", "Tab"),
    *("Return", "Escape", "Del", "F2", "1", "2", "0", "V", "A", "R", "N", "L"),
    *("C", "P", "G", "F", "Shift+G", "H", "I", "Ctrl+M", "Ctrl+F", "Ctrl+Shift+T", "Ctrl+Shift+H"),
    *("Ctrl+A", "Ctrl+C", "Ctrl+X", "Ctrl+V", "Ctrl+D", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y"),
    *("Alt+Left", "Alt+Right", "PgDown", "PgUp", "B"),
)
# These end the run, open windows of their own, or restyle every widget, which is slow.
SKIPPED = "Quit", "Close window", "New window", "Help", "Dark theme", "Large type"
MOST_VARIABLES = 40


class RandomUser:
    """Files are written only in `folder`. `faults` counts each unexpected error's traceback.

    `stale` counts the results that were shown as fresh and were not.
    """

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.faults, self.done, self.stale = Counter(), Counter(), 0
        self._documents = weakref.WeakSet()
        self.window = self._new_window()
        self._weights = {
            self.click_state: 12,
            self.use_canvas: 14,
            self.dress_cards: 5,
            self.press_key: 16,
            self.use_menu: 14,
            self.use_widget: 26,
            self.switch_workspace: 7,
            self.open_file: 3,
            self.teach: 5,
            self.cancel: 2,
            self.close_in_mid_run: 0.6,
            self.check_results: 5,
        }

    def run(self, actions):
        """Start and end by closing a window in mid-run, and leave none open."""
        hook, sys.excepthook = sys.excepthook, self._note
        timer = QTimer(interval=3)
        # On a later turn of the loop, so that the timer can go on to answer what an answer opens.
        timer.timeout.connect(lambda: QTimer.singleShot(0, timer, self._answer))
        timer.start()
        try:
            self.close_in_mid_run()
            for _ in range(actions):
                (act,) = self.random.choices(list(self._weights), self._weights.values())
                self.done[act.__name__] += 1
                act()
                self._breathe()
            self.check_results()
            self.window.document.recompute()
            while open_windows:
                self._discard(open_windows[0])
                settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        finally:
            timer.stop()
            sys.excepthook = hook

    def documents_kept(self):
        """After a run, return how many closed windows' documents are still in memory."""
        self.window = None
        gc.unfreeze()
        for _ in range(3):
            settle()
            gc.collect()
        return len(self._documents)

    def click_state(self):
        canvas = self.window.go_to("network").canvas
        if names := list(self.window.document.network.by_name):
            name = self.random.choice(names)
            self.window.go_to("network", name)
            if Part("variable", name) not in canvas.diagram:
                return
            keys = self.random.choice([PLAIN, PLAIN, CTRL, SHIFT])
            QTest.mouseClick(canvas, LEFT, keys, row_of(canvas, name, self.random.randrange(2)))

    def use_canvas(self):
        if self.window.current != "network":
            return self.use_widget()
        canvas = self.window.workspace("network").canvas
        points = [self._point_in(canvas) for _ in range(3)]
        points += [title_of(canvas, part.name, part.kind) for part in canvas.diagram.shapes]
        start, end = self.random.choices(points, k=2)
        canvas.setFocus()
        if self.random.random() < 0.2:
            return QTest.mouseDClick(canvas, LEFT, PLAIN, start)
        QTest.mousePress(canvas, LEFT, self.random.choice([PLAIN, PLAIN, CTRL]), start)
        if self.random.random() < 0.6:
            QTest.mouseMove(canvas, end)
            if self.random.random() < 0.2:
                self.press_key()
        return QTest.mouseRelease(canvas, LEFT, PLAIN, end)

    def dress_cards(self):
        """Select a few shapes, and change how they are shown or what they are set to."""
        workspace = self.window.go_to("network")
        commands, shapes = workspace.commands, workspace.canvas.diagram.shapes
        workspace.canvas.select(
            self.random.sample(shapes, min(len(shapes), self.random.randint(1, 3)))
        )
        views = commands.neighbourhood, commands.strengths, commands.tints, commands.intervene
        colours = commands.cards.colour.menu().actions()[:1]
        self.random.choice([*commands.cards.all, *views, *colours]).trigger()

    def press_key(self):
        if focus := QApplication.focusWidget():
            QTest.keySequence(focus, self.random.choice(KEYS))

    def use_menu(self):
        menus = [a for a in self.window.menuBar().actions() if self._offered(a)]
        chosen = self.random.choice([*menus[1:], *menus[1:], menus[0]])
        while chosen and chosen.menu():
            chosen = self.random.choice(
                [a for a in chosen.menu().actions() if self._offered(a)] or [None]
            )
        if chosen:
            chosen.trigger()

    def use_widget(self, within=None):
        kinds = QAbstractButton, QLineEdit, QComboBox, QSlider, QTabBar, QAbstractItemView
        within = within or self.window.workspace(self.window.current)
        widgets = [w for w in within.findChildren(QWidget) if isinstance(w, kinds)]
        widget = self.random.choice(
            [w for w in widgets if w.isVisible() and w.isEnabled()] or [None]
        )
        if widget is None:
            return
        widget.setFocus()
        if isinstance(widget, QComboBox | QSlider):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_PageUp]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            self._type(widget)
        elif isinstance(widget, QAbstractItemView):
            corner = self._point_in(widget.viewport()) / 2
            QTest.mouseClick(widget.viewport(), LEFT, PLAIN, corner)
            self._type(widget)
        else:
            QTest.mouseClick(widget, LEFT, PLAIN, self._point_in(widget))

    def switch_workspace(self):
        self.window.go_to(self.random.choice([*WORKSPACES, "network", "learn", "compare"]))

    def open_file(self):
        stem = bundled("sample_models") / self.random.choice(MODELS)
        paths = [stem.with_suffix(".dsnet"), stem.with_suffix(".csv")]
        self.window.files.open_all(self.random.choice([paths, paths, paths[:1], paths[1:]]))

    def teach(self):
        """Add steps, present them, and use the lesson's panel."""
        if self.window.lesson and self.random.random() < 0.6:
            return self.use_widget(self.window.lesson)
        commands = self.window.commands.presentation.commands
        return self.random.choice(
            [each for each in commands if each and each.isEnabled()]
        ).trigger()

    def cancel(self):
        self.window.document.recompute()
        self.done["jobs cancelled"] += len(jobs.runs_under(self.window))
        self.window.status.cancel_all()

    def close_in_mid_run(self):
        self.window.document.recompute()
        self.done["jobs at a close"] += len(jobs.runs_under(self.window))
        self._discard(self.window)
        self.window = self._new_window()
        self.open_file()

    def check_results(self):
        """Once the work is done, what shows as fresh must be what a new computation gives."""
        self._finish_work()
        document = self.window.document
        live, network = document.model_result, document.network
        if live.stale or not network.variables or document.results_hidden:
            return
        self.done["results checked"] += 1
        try:
            fresh = answers.marginals(
                document.state.intervened(), document.findings, lambda *_: None
            )
        except WorkbenchError as error:
            self.stale += live.value is not None or str(live.error) != str(error)
            return
        canvas, margin = self.window.workspace("network").canvas, 1e-9
        margin += 0.05 * ("sampled" in (fresh.method, live.value.method))
        for variable in network.variables:
            wanted = dict(zip(variable.states, bars_of(marginal_in(fresh, variable)), strict=True))
            face = canvas.faces.of("variable", variable.name)
            if fault := out_of_range(marginal_in(fresh, variable)):
                self.stale += face.fault != fault
            for row in () if face.fault else face.rows:
                pairs = zip(row.model[:3], wanted[row.state][:3], strict=True)
                gaps = (abs(a - b) for a, b in pairs)
                self.stale += max(gaps) > margin
        self.stale += document.dataset is None and document.data_result.value is not None

    def _finish_work(self):
        for _ in range(3):
            settle()
            self._breathe()

    def _breathe(self):
        time.sleep(self.random.choice([0, 0, 0.002]))
        QApplication.processEvents()
        while QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._answer()
            QApplication.processEvents()
        if self.window not in open_windows:
            self.window = self._new_window()
        for other in [each for each in open_windows if each is not self.window]:
            self._discard(other)
        if len(self.window.document.network.variables) > MOST_VARIABLES:
            self.window.document.reset(State())
        if not self.window.isActiveWindow():
            self.window.activateWindow()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _answer(self):
        """Deal with whatever menu or dialog is open."""
        if popup := QApplication.activePopupWidget():
            for key in [Qt.Key.Key_Down] * self.random.randint(1, 6) + [Qt.Key.Key_Return]:
                QTest.keyClick(popup, key)
            if isValid(popup):
                popup.close()
        elif isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            if saving and self.random.random() < 0.5:
                self.done["files written"] += 1
                line = dialog.findChild(QLineEdit, "fileNameEdit")
                line.setText(str(self.folder / f"file{self.done['files written']}"))
                dialog.accept()
            else:
                dialog.reject()
        elif isinstance(dialog, QDialog) and self.random.random() < 0.1:
            dialog.reject()
        elif dialog:
            self.use_widget(dialog)

    def _type(self, widget):
        variables = list(self.window.document.variables.values())
        findings = [f"{v.name}={v.states[0]}" for v in variables[:4]]
        # QTest aborts the process at a letter that it has no key for.
        typable = [each for each in findings if each.isascii() and each.isprintable()]
        for letter in [*self.random.choice([*TEXTS, *typable]), Qt.Key.Key_Return]:
            if not isValid(widget):
                return
            inner = widget.focusWidget() if isinstance(widget, QAbstractItemView) else None
            QTest.keyClick(inner or widget, letter)

    def _point_in(self, widget):
        return QPoint(*(self.random.randint(1, max(1, n - 2)) for n in widget.size().toTuple()))

    def _note(self, kind, error, trace):
        # Python keeps the last error for a debugger, and with it a closed window's document.
        sys.last_value = sys.last_traceback = None
        if not isinstance(error, WorkbenchError):
            self.faults["".join(traceback.format_exception(error))] += 1

    @staticmethod
    def _offered(action):
        text = action.text().replace("&", "")
        return text and text not in SKIPPED and action.isEnabled() and action.isVisible()

    def _new_window(self):
        window = Window()
        self._documents.add(window.document)
        window.show()
        window.activateWindow()
        window.go_to("network")
        return window

    @staticmethod
    def _discard(window):
        window.document.mark_saved(window.document.state, window.document.path)
        if window.document.is_modified:
            window.document.reset(State())
        while window in open_windows:
            window.close()
