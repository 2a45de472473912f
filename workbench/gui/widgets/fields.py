"""Form fields that stand for values, and that report only the user's own changes."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit

from workbench.gui import theme

T = TypeVar("T")
Box = TypeVar("Box", bound=QComboBox)


class Choice(QComboBox, Generic[T]):
    """A drop-down list of values by their titles. Only the user's choices call `chosen`."""

    def __init__(
        self,
        name: str,
        titles: Mapping[T, str],
        chosen: Callable[[T], object] = lambda _: None,
        tip: str = "",
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self._options: list[tuple[T, str]] = []
        self.offer(titles)
        self.activated.connect(lambda at: chosen(self._options[at][0]))

    @property
    def value(self) -> T:
        """The selected value."""
        return self._options[self.currentIndex()][0]

    def offer(self, titles: Mapping[T, str], default: int = 0) -> None:
        """Replace the list without a signal, and keep the selection if it is still there."""
        if (options := list(titles.items())) == self._options:
            return
        selected, self._options = self.currentText(), options
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(titles.values()))
            at = self.findText(selected)
            self.setCurrentIndex(at if at >= 0 else min(default, len(options) - 1))

    def show_value(self, value: T) -> None:
        """Select a value."""
        values = [each for each, _ in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)


def narrow(box: Box) -> Box:
    """Return a drop-down list that no long name of the user's can widen."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(7)
    box.setMinimumWidth(theme.scaled(56))
    return box


class Entry(QLineEdit):
    """A line that hands over its text on Enter, or when it is left."""

    def __init__(self, name: str, entered: Callable[[str], object], tip: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self._entered = entered
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        """Hand over what was typed, if anything."""
        if self.isModified():
            self.setModified(False)
            self._entered(self.text().strip())

    def show_value(self, text: str) -> None:
        """Show `text`, unless the user is typing."""
        if not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)
