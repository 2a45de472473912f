"""Form fields that stand for values, and that report only the user's own changes."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtWidgets import QComboBox, QLineEdit

T = TypeVar("T")


class Choice(QComboBox, Generic[T]):
    """A drop-down list of values by their titles."""

    def __init__(self, name: str, titles: Mapping[T, str], chosen: Callable[[T], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.offer(titles)
        self.activated.connect(lambda at: chosen(self._values[at]))

    def offer(self, titles: Mapping[T, str]) -> None:
        """Replace the list."""
        self._values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))

    def show_value(self, value: T) -> None:
        """Select a value."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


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
