"""A field of a dialog that takes a mass."""

from PySide6.QtWidgets import QLineEdit

from workbench.engine.errors import ModelError
from workbench.gui import theme
from workbench.gui.tables.numbers import read_mass


class MassField(QLineEdit):
    """Takes a number in any form that a cell does."""

    def __init__(self, name: str, text: str = "", placeholder: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setToolTip("Such as 0.25, 0,25, 25% or 1/4")
        self.setFixedWidth(theme.scaled(96))

    def value(self, blank: float | None = None, *, signed: bool = False) -> float:
        """Return the number, or `blank` if none is typed."""
        if self.text().strip():
            return read_mass(self.text(), signed=signed)
        if blank is None:
            raise ModelError(self.accessibleName(), "type a number, such as 0.25 or 25%")
        return blank
