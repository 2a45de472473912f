"""A small dialog of text fields."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.widgets.layout import column, scrolling
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import Label

_UNSCROLLED = 10


def ask_fields(
    parent: QWidget,
    title: str,
    fields: Mapping[str, str],
    apply: Callable[..., object],
    hint: str = "",
) -> None:
    """Ask for some texts and pass them to `apply`. If it refuses them, the dialog says why."""
    dialog, form, problem = QDialog(parent), QFormLayout(), Banner()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(theme.scaled(400))
    lines = [QLineEdit(text) for text in fields.values()]
    for name, line in zip(fields, lines, strict=True):
        line.setAccessibleName(name)
        form.addRow(Label(name), line)
    lines[0].selectAll()

    def accept() -> None:
        try:
            apply(*(line.text().strip() for line in lines))
        except WorkbenchError as error:
            problem.say(str(error), "error")
        else:
            dialog.accept()

    kinds = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    words = [Label(hint, "muted", wrap=True)] if hint else []
    body = form if len(lines) <= _UNSCROLLED else scrolling(form)
    dialog.setLayout(column(*words, body, problem, buttons, margin=theme.MARGIN))
    dialog.exec()
    dialog.deleteLater()
