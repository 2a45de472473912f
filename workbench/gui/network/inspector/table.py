"""The inspector's tables, which keep their numbers in view in a narrow panel."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer

from workbench.gui import theme
from workbench.gui.network.inspector.ranges import RANGE
from workbench.gui.widgets.table import ResultView

_MOST_LINES, _CELL_PADDING, _LEAST_NAME_WIDTH = 6, 12, 64
_MOST_WRAPPED_ROWS = 300


class WrappingTable(ResultView):
    """A long set takes several lines, and so does a range, so that it stays beside Bel and Pl."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setWordWrap(True)
        self.setVerticalScrollMode(ResultView.ScrollMode.ScrollPerPixel)
        self._wrapping = QTimer(self, singleShot=True, interval=0)
        self._wrapping.timeout.connect(self._wrap)
        self.model().modelReset.connect(self._wrapping.start)
        self.horizontalHeader().sectionResized.connect(lambda: self._wrapping.start())

    def sizeHint(self) -> QSize:
        # Beside labels that wrap, a layout takes this for the least height, at the list's expense.
        return QSize(0, theme.scaled(60))

    def _wrap(self) -> None:
        model, metrics = self.model(), self.fontMetrics()
        headings = [
            model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())
        ]
        last = headings.index(RANGE.heading) if RANGE.heading in headings else 0
        rows = range(min(model.rowCount(), _MOST_WRAPPED_ROWS))
        texts = [[str(model.index(r, c).data())[:200] for r in rows] for c in range(last + 1)]
        if last:
            self._squeeze([[headings[c], *texts[c]] for c in range(last + 1)])
        usual = self.verticalHeader().defaultSectionSize()
        for row in rows:
            rooms = {c: QRect(0, 0, self.columnWidth(c) - _CELL_PADDING, 0) for c in (0, last)}
            boxes = (
                metrics.boundingRect(r, Qt.TextFlag.TextWordWrap, texts[c][row])
                for c, r in rooms.items()
            )
            lines = min(max(box.height() for box in boxes) // metrics.height(), _MOST_LINES)
            self.setRowHeight(row, usual + max(lines - 1, 0) * metrics.lineSpacing())
        self._wrapping.stop()

    def _squeeze(self, columns: list[list[str]]) -> None:
        """Share the width among the columns up to the range. The rest follow if they fit."""

        def widest(texts: list[str]) -> int:
            return max(map(self.fontMetrics().horizontalAdvance, texts)) + _CELL_PADDING + 2

        names, *numbers, ranges = map(widest, columns)
        least = min(names, theme.scaled(_LEAST_NAME_WIDTH))
        spare = self.viewport().width() - sum(numbers)
        ranges = max(min(ranges, spare - least), widest(" ".join(columns[-1]).split()))
        rest = sum(map(self.columnWidth, range(len(columns), self.model().columnCount())))
        first = spare - ranges - (rest if spare - ranges - rest >= names else 0)
        for at, width in enumerate([max(first, least), *numbers, ranges]):
            self.setColumnWidth(at, width)
