"""The view of a sheet of sources: the sets stay in sight, and no mass is half in it."""

import math

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from workbench.gui import theme
from workbench.gui.keys import is_enter
from workbench.gui.lab.sheet_grid import SheetModel
from workbench.gui.widgets.table import Index

_MEASURED = 50


class SheetView(QTableView):
    """Scrolls by whole sources. While it is scrolled, a second view of the sets lies on top."""

    def __init__(self, model: SheetModel) -> None:
        super().__init__()
        self._model, self.sets = model, QTableView(self)
        self._sets_width = self._source_width = 1
        self._scrolled = 0
        for view in (self, self.sets):
            view.setModel(model)
            view.setWordWrap(False)
            view.verticalHeader().hide()
            view.horizontalHeader().setHighlightSections(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.sets.hide()
        self.sets.setAccessibleName("Sets")
        self.sets.setStyleSheet("QTableView { border: none; border-radius: 0; }")
        self.sets.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sets.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.sets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sets.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sets.clicked.connect(self._go_to)
        self.sets.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(self.sets.verticalScrollBar().setValue)
        self.horizontalScrollBar().valueChanged.connect(self._snap)
        theme.changed.connect(self.fit)

    def fit(self) -> None:
        """Measure the content again."""
        model, width_of = self._model, self.fontMetrics().horizontalAdvance
        rows, sources = range(min(model.rowCount(), _MEASURED)), model.names[:_MEASURED]

        def widest(columns: range) -> int:
            cells = (model.data(model.index(r, c)) for r in rows for c in columns)
            return max(map(width_of, ["0.000", *map(str, cells)])) + theme.scaled(18)

        names = max(map(width_of, ["", *sources])) + theme.scaled(22)
        self._sets_width = min(widest(range(1)), theme.scaled(170))
        self._source_width = max(widest(range(1, len(sources) + 1)), min(names, theme.scaled(110)))
        for view in (self, self.sets):
            view.verticalHeader().setDefaultSectionSize(theme.scaled(25))
        self.setMinimumWidth(self._sets_width + 2 * self._source_width + 2 * self.frameWidth())
        self._share_width()

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        super().scrollTo(index, hint)
        bar = self.horizontalScrollBar()
        if index.column() > 0:
            bar.setValue(min(bar.value(), (index.column() - 1) * self.columnWidth(1)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, idle = self.currentIndex(), self.state() != QTableView.State.EditingState
        editable = idle and index.isValid() and Qt.ItemFlag.ItemIsEditable in index.flags()
        if editable and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.model().setData(index, "")
        elif editable and is_enter(event):
            self.edit(index)
        else:
            super().keyPressEvent(event)

    def _share_width(self) -> None:
        """Give the room beside the sets to a whole number of sources."""
        whole = self.viewport().width()
        room = max(whole - self._sets_width, self._source_width)
        shown = max(min(room // self._source_width, len(self._model.names)), 1)
        each = room // shown
        self.horizontalHeader().setDefaultSectionSize(each)
        self.horizontalScrollBar().setSingleStep(each)
        first = max(whole - shown * each, 1)
        for view in (self, self.sets):
            view.setColumnWidth(0, first)
        top = self.horizontalHeader().geometry()
        self.sets.setGeometry(top.x(), top.y(), first, top.height() + self.viewport().height())
        self._snap(self.horizontalScrollBar().value())

    def _snap(self, value: int) -> None:
        bar, step = self.horizontalScrollBar(), max(self.columnWidth(1), 1)
        onward = math.ceil if value > self._scrolled else math.floor
        self._scrolled = step * (round if bar.isSliderDown() else onward)(value / step)
        bar.setValue(self._scrolled)
        self.sets.setVisible(bar.value() > 0)

    def _go_to(self, index: QModelIndex) -> None:
        self.setFocus()
        self.setCurrentIndex(index)
        self.horizontalScrollBar().setValue(0)
