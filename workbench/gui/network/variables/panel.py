"""Searching, sorting and pinning the variables."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.engine.errors import suggestion
from workbench.engine.network import edits
from workbench.gui.actions import action
from workbench.gui.icons import icon
from workbench.gui.keys import pressed_key
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.network.variables.changes import Changes
from workbench.gui.network.variables.lines import VariableLines
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.tools import tool


class VariablesPanel(QWidget):
    """Pinned variables come first. Enter in the search also finds relations, groups and notes."""

    picked = Signal(object)
    wanted = Signal()

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._document = canvas, canvas.document
        self._changes = Changes(self, self._document)
        self._shifts: Mapping[str, float] = {}
        self.setAccessibleName("Variables")
        self.search = QLineEdit(placeholderText="Find a variable", clearButtonEnabled=True)
        self.search.setAccessibleName("Find")
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.by_change = action(
            self,
            "Most changed",
            self._sort,
            icon="sort-variant",
            tip="Sort the variables by how far the last change of findings moved them",
            checkable=True,
            labelled=True,
        )
        self.lines, self._remark = (
            VariableLines(canvas, self._changes),
            Label("", "small", wrap=True),
        )
        layout = column(
            row(self.search, tool(self.by_change), gap=4), self._remark, self.lines, gap=6
        )
        self.setLayout(layout)
        self.search.textChanged.connect(self._list_from_the_top)
        self.search.returnPressed.connect(self._go)
        self.search.installEventFilter(self)
        self.lines.name_clicked.connect(lambda name: self.picked.emit(Part("variable", name)))
        self.lines.pin_clicked.connect(lambda name: self.toggle_pins([name]))
        self._changes.changed.connect(self._rank)
        self._document.network_changed.connect(self._list)
        self._document.replaced.connect(self.search.clear)
        self._document.replaced.connect(self.lines.scrollToTop)
        canvas.faces_changed.connect(self.lines.viewport().update)
        # The inspector first takes its share of the height.
        following = QTimer(self, singleShot=True, interval=30)
        following.timeout.connect(self._follow_selection)
        canvas.selection_changed.connect(following.start)
        canvas.selection_changed.connect(self.lines.viewport().update)
        self._list()

    @property
    def is_in_use(self) -> bool:
        """Whether the user is searching, sorting, watching or working in the list."""
        captions = self._document.network.captions.values()
        is_asked = self.search.text() or self.by_change.isChecked() or self.lines.hasFocus()
        return bool(is_asked) or any(each.pinned for each in captions)

    def toggle_pins(self, names: list[str]) -> None:
        """Pin some variables, or unpin them if they all are."""
        pinned = not all(self._document.network.caption(name).pinned for name in names)
        label = "Pin" if pinned else "Unpin"
        self._document.edit(label, lambda network: edits.restyle(network, names, pinned=pinned))

    def _sort(self) -> None:
        self.search.clear()
        self._rank()

    def _rank(self) -> None:
        def show(shifts: Mapping[str, float]) -> None:
            self._shifts = shifts if self.by_change.isChecked() else {}
            self._list_from_the_top()

        if self.by_change.isChecked():
            self._changes.rank(show)
        elif self._shifts:
            show({})

    def _list_from_the_top(self) -> None:
        self._list()
        self.lines.scrollToTop()

    def _list(self) -> None:
        network, words = self._document.network, self.search.text().casefold().split()
        names = list(network.by_name)
        if words:
            texts = {name: f"{name} {network.caption(name).label}".casefold() for name in names}
            names = [name for name in names if all(word in texts[name] for word in words)]
            names.sort(key=lambda name: len(network.caption(name).label or name))
        else:
            names.sort(key=lambda n: (not network.caption(n).pinned, -self._shifts.get(n, 0.0)))
        self.lines.show_variables(names)
        remark = ""
        if words and not names:
            typed = self.search.text().strip()[:60]
            remark = f"No variable is called {typed!r}{suggestion(typed, network.by_name)}"
        elif self.by_change.isChecked() and not any(self._shifts.values()):
            remark = "Enter or retract a finding to see what it changes."
        self._remark.setText(remark)
        self._remark.setVisible(bool(remark))
        self.wanted.emit()

    def _go(self) -> None:
        canvas, typed = self._canvas, self.search.text().strip().casefold()
        found = [Part("variable", name) for name in self.lines.names[:1]] or [
            part
            for part in canvas.diagram.shapes
            if typed in canvas.faces.of(part.kind, part.name).title.casefold()
        ]
        if found and typed:
            canvas.setFocus()
            self.search.clear()
            self.picked.emit(found[0])

    def _follow_selection(self) -> None:
        if (names := self._canvas.selected_variables) and not self.is_in_use:
            self.lines.scroll_to(names[-1])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if pressed_key(event) == Qt.Key.Key_Escape:
            self.search.clear()
        elif pressed_key(event) == Qt.Key.Key_Down and self.lines.lines:
            self.lines.setFocus()
            self.lines.setCurrentIndex(self.lines.model().index(0, 0))
            return True
        return False
