"""A slider for each source's discount."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from workbench.gui import theme
from workbench.gui.widgets.text import RIGHT, Label

_SLIDERS = 5
_NAME_WIDTH = 110


class Discounts(QWidget):
    """`percents` by source. Of many sources, those around the current one have the sliders."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.percents: dict[str, int] = {}
        self._names: list[str] = []
        self._rows = [
            (Label(), QSlider(Qt.Orientation.Horizontal), Label(role="muted"))
            for _ in range(_SLIDERS)
        ]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for at, (name, slider, amount) in enumerate(self._rows):
            amount.setAlignment(RIGHT)
            slider.setMaximum(100)
            slider.setToolTip("The share of this source's masses that becomes unknown")
            slider.valueChanged.connect(partial(self._slide, at))
            for column, part in enumerate((name, slider, amount)):
                self._grid.addWidget(part, at, column)
        self.offer([], "")

    def offer(self, names: list[str], current: str) -> None:
        """Show sliders for these sources, and forget the discounts of any others."""
        self._grid.setColumnMinimumWidth(2, theme.scaled(38))
        known = set(names)
        self.percents = {name: each for name, each in self.percents.items() if name in known}
        first = min(names.index(current) - _SLIDERS // 2, len(names) - _SLIDERS) if names else 0
        self._names = names[max(first, 0) :][:_SLIDERS]
        for at, parts in enumerate(self._rows):
            for part in parts:
                part.setVisible(at < len(self._names))
        for name, (label, slider, amount) in zip(self._names, self._rows, strict=False):
            elide, width = Qt.TextElideMode.ElideRight, theme.scaled(_NAME_WIDTH)
            label.setText(self.fontMetrics().elidedText(name, elide, width))
            slider.setAccessibleName(f"Discount of {name}")
            with QSignalBlocker(slider):
                slider.setValue(self.percents.get(name, 0))
            amount.setText(f"{slider.value()}%")

    def rename(self, old: str, new: str) -> None:
        """Keep a source's discount under its new name."""
        self.percents = {new if name == old else name: p for name, p in self.percents.items()}

    def _slide(self, at: int, percent: int) -> None:
        self.percents = {**self.percents, self._names[at]: percent}
        self._rows[at][2].setText(f"{percent}%")
        self.changed.emit()
