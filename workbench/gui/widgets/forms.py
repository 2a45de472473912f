"""Fields beside their names, and a dialog that asks for them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from workbench.engine.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.widgets.layout import Part, column
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import Label


def sentence(error: WorkbenchError) -> str:
    """Return an error as a line for a banner."""
    return str(error) + ("" if error.what.endswith("?") else ".")


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Lay out fields beside their names."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(theme.GAP)
    for name, field in fields:
        label = Label(name, "muted")
        if isinstance(field, QWidget):
            field.setAccessibleName(field.accessibleName() or name)
            label.setToolTip(field.toolTip())
        layout.addRow(label, field)
    return layout


def named_fields(*fields: QWidget) -> QFormLayout:
    """Lay out fields beside their accessible names, as wide as there is room for."""
    layout = form(*((field.accessibleName(), field) for field in fields))
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setVerticalSpacing(6)
    return layout


class FormDialog(QDialog):
    """Asks for something, and calls `apply`. If that is refused it stays open and says why."""

    def __init__(
        self, parent: QWidget, title: str, text: str, verb: str, apply: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(theme.scaled(440))
        self._apply, self._verb = apply, verb
        self._top = Label(title, "heading", wrap=True), Label(text, "muted", wrap=True)
        self.banner = Banner()

    def ask(self, first: QWidget, *parts: Part) -> None:
        """Show the dialog with these parts, and the focus on `first`."""
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accepting = buttons.addButton(self._verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(*self._top, *parts, self.banner, buttons, margin=theme.MARGIN, gap=10)
        )
        # Set once it is in the dialog, or Enter would stay with any button that had the focus.
        accepting.setDefault(True)
        self.setMinimumWidth(max(self.minimumWidth(), self.minimumSizeHint().width()))
        self.resize(self.sizeHint().expandedTo(self.minimumSize()))
        self._make_room()
        self.open()
        first.setFocus()
        if isinstance(first, QLineEdit | QSpinBox):
            first.selectAll()

    def accept(self) -> None:
        try:
            self._apply()
        except WorkbenchError as error:
            self.banner.say(sentence(error), "error")
            self._make_room()
        else:
            super().accept()

    def _make_room(self) -> None:
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
