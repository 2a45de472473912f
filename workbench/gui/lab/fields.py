"""Fields for the panels' files and optional numbers."""

from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QWidget

from workbench.files.session.values import LabSettings
from workbench.gui.lab.panel import ask_table
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label, capitalised, plain_tip
from workbench.gui.widgets.tools import command, tool


def chosen_files(**fields: "FileField") -> dict[str, Path]:
    """Return the files of those fields that have one."""
    return {role: each.path for role, each in fields.items() if each.path}


def settings_of(**values: Any) -> LabSettings:
    """Return those settings that are made."""
    return cast(LabSettings, {name: v for name, v in values.items() if v or type(v) is float})


class FileField(QWidget):
    """A table that the user can choose. With a `placeholder` it can also be left out."""

    changed = Signal()

    def __init__(self, title: str, hint: str, placeholder: str = "") -> None:
        super().__init__()
        self.path: Path | None = None
        self._title, self._hint, self._choices = title, hint, 0
        self._name = QLineEdit(readOnly=True, placeholderText=placeholder)
        self._name.setAccessibleName(title)
        opening = command(self, f"Open {title.lower()}", self.ask, "folder-open-outline")
        clearing = command(self, f"Leave out {title.lower()}", lambda: self.choose(None), "close")
        self._clear = tool(clearing, labelled=False)
        line = row(self._name, tool(opening, labelled=False), self._clear, gap=2)
        self.setLayout(column(Label(title, "muted"), line, gap=2))
        if not placeholder:
            self._clear.hide()
        self.set_path(None)

    @property
    def version(self) -> tuple[Path | None, int]:
        """Changes at each choice, even of the same file, which may have been edited."""
        return self.path, self._choices

    def set_path(self, path: Path | None) -> None:
        """Take a file without announcing it."""
        self.path, self._choices = path, self._choices + 1
        self._name.setText(path.name if path else "")
        self._name.setCursorPosition(0)
        self._name.setToolTip(plain_tip(f"{path}\n{self._hint}" if path else self._hint))
        self._clear.setEnabled(path is not None)

    def choose(self, path: Path | None) -> None:
        """Take a file that the user chose."""
        self.set_path(path)
        self.changed.emit()

    def ask(self) -> bool:
        """Ask for a file, and say whether one was chosen."""
        if path := ask_table(self, f"Open {self._title.lower()}"):
            self.choose(path)
        return path is not None


class OptionalNumber(QWidget):
    """A number that the panel finds by itself, unless the user ticks its box."""

    changed = Signal()

    def __init__(self, name: str, tip: str, span: tuple[float, float], decimals: int) -> None:
        super().__init__()
        self._fixed = QCheckBox(f"Set {name}")
        self._number = QDoubleSpinBox(decimals=decimals)
        self._number.setKeyboardTracking(False)
        self._number.setEnabled(False)
        self._number.setRange(*span)
        self._number.setSingleStep(0.05 if decimals else 1)
        self._number.setAccessibleName(capitalised(name))
        self._fixed.toggled.connect(self._number.setEnabled)
        self._fixed.clicked.connect(self.changed)
        self._number.valueChanged.connect(self.changed)
        self.setToolTip(tip)
        self.setLayout(row(self._fixed, None, self._number))

    @property
    def value(self) -> float | None:
        """The user's number, if they set one."""
        return self._number.value() if self._fixed.isChecked() else None

    def set_value(self, value: float | None = None) -> None:
        """Take a number without announcing it, or with None leave it to the panel again."""
        self._fixed.setChecked(value is not None)
        if value is not None:
            with QSignalBlocker(self._number):
                self._number.setValue(value)

    def suggest(self, found: float) -> None:
        """Show the number that the panel found, as a start for the user's own."""
        if not self._fixed.isChecked():
            with QSignalBlocker(self._number):
                self._number.setValue(found)
