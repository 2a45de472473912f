"""The Teach menu: presenting on a projector, and the model's own lesson."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.actions import action
from workbench.gui.keys import in_native_keys, pressed_key
from workbench.gui.settings import settings

if TYPE_CHECKING:
    from workbench.gui.window import Window

_FIRST_PIXELS, _TYPE_STEP = 19, 2
_ANY_HEIGHT = 2**24 - 1
# A clicker sends Page Down and Page Up, or the arrows, and B or a full stop for a blank screen.
_NEXT, _BACK, _BLANK = ("PgDown", "Right"), ("PgUp", "Left"), ("B", ".")


class _Blank(QWidget):
    """Black over the whole window, until any key or click."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Blank screen")
        self.hide()

    def cover(self) -> None:
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._lift()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._lift()

    def _lift(self) -> None:
        self.window().setFocus()
        self.hide()


class Presentation(QObject):
    """`commands` is the menu, in which None stands for a separator."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._blank = window, _Blank(window)
        self._state_before = window.windowState()
        make = partial(action, window)
        self.present = make("&Present", self._toggle, shortcut="F11", checkable=True)
        larger = make("&Larger type", partial(self._resize_type, _TYPE_STEP), shortcut="Ctrl+]")
        smaller = make("S&maller type", partial(self._resize_type, -_TYPE_STEP), shortcut="Ctrl+[")
        blank = make("Blan&k the screen", self._blank.cover)
        blank.setShortcuts([QKeySequence(key) for key in _BLANK])
        self._presenting_only = larger, smaller, blank
        self._next, self._back = make("&Next step", self._go_on), make("Step &back", self._go_back)
        self._add = make("&Add a step…", self._add_step, shortcut="Ctrl+Shift+A")
        self._start = make("&Start this model's lesson", self._start_own)
        self.commands: list[QAction | None] = [
            *(self.present, *self._presenting_only, None),
            *(self._add, self._start, None, self._next, self._back),
        ]
        window.document.network_changed.connect(self._enable)
        window.document.replaced.connect(self._point_out_lesson)
        self._enable()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        # Only an Escape that nothing else has a use for reaches the window.
        is_escape = pressed_key(event) == Qt.Key.Key_Escape
        if is_escape or event.type() == QEvent.Type.Close:
            self.present.trigger()
        return is_escape

    def _toggle(self) -> None:
        window, on = self._window, self.present.isChecked()
        window.finish_typing()
        self._blank.hide()
        # A hidden menu bar would take its commands' keys with it.
        window.menuBar().setMaximumHeight(0 if on else _ANY_HEIGHT)
        window.commands.toolbar.setVisible(not on)
        window.commands.large.setEnabled(not on)
        window.rail.setVisible(not on)
        theme.magnify(int(str(settings().value("presenting", _FIRST_PIXELS))) if on else None)
        self._enable()
        if on:
            self._state_before = window.windowState()
            window.installEventFilter(self)
            window.showFullScreen()
            window.say(
                in_native_keys("Page Down goes on  ·  Ctrl+] enlarges  ·  B blanks  ·  F11 ends")
            )
        else:
            window.removeEventFilter(self)
            window.setWindowState(self._state_before)
            window.status.clearMessage()
        if window.lesson:
            window.lesson.set_presenting(on)
        elif on and window.document.network.lesson:
            self._start_own()

    def _enable(self) -> None:
        on, network = self.present.isChecked(), self._window.document.network
        for each in self._presenting_only:
            each.setEnabled(on)
        for command, always, clicker in (
            (self._next, "Alt+Right", _NEXT),
            (self._back, "Alt+Left", _BACK),
        ):
            command.setShortcuts([QKeySequence(key) for key in (always, *clicker * on)])
        self._add.setEnabled(bool(network.variables))
        self._start.setEnabled(bool(network.lesson))

    def _point_out_lesson(self) -> None:
        if self._window.document.network.lesson:
            self._window.say("This model has a lesson. Start it from the Teach menu, or press F11.")

    def _resize_type(self, by: int) -> None:
        theme.magnify(theme.type_pixels() + by)
        settings().setValue("presenting", theme.type_pixels())

    def _go_on(self) -> None:
        if self._window.lesson:
            self._window.lesson.next.click()
        elif self._window.document.network.lesson:
            self._start_own()

    def _go_back(self) -> None:
        if self._window.lesson:
            self._window.lesson.back.click()

    def _start_own(self, title: str = "") -> None:
        panel = self._window.lesson_panel()
        panel.set_presenting(self.present.isChecked())
        panel.begin_own(title)

    def _add_step(self) -> None:
        from workbench.gui.lessons import authoring
        from workbench.gui.network.workspace import NetworkWorkspace

        window = self._window
        window.finish_typing()
        network = window.workspace("network")
        assert isinstance(network, NetworkWorkspace)
        tab = window.workspace(window.current).choices().get("tab", "")
        cards = network.canvas.selected_variables
        step = authoring.new_step(window.document, window.current, tab, cards)
        authoring.ask_for_step(window, window.document, step, self._start_own)
