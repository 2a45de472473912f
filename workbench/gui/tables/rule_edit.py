"""A field for a rule, which underlines the place of a mistake."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.rules.rule import RuleError, quote
from workbench.engine.network.variable import Variable
from workbench.gui import theme
from workbench.gui.keys import is_enter
from workbench.gui.widgets.layout import column
from workbench.gui.widgets.text import Label

_PAUSE_MS = 400
_LISTED = 8


class _Text(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)


class RuleEdit(QWidget):
    """After each pause in typing, shows what `check(text)` returns or raises."""

    def __init__(
        self, text: str, example: str, scope: Sequence[Variable], check: Callable[[str], str]
    ) -> None:
        super().__init__()
        self._check = check
        self.field = _Text(text)
        self.field.setAccessibleName("Rule")
        self.field.setPlaceholderText(example)
        self.field.setTabChangesFocus(True)
        self.field.setFixedHeight(theme.scaled(64))
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.verdict = Label("", "muted", wrap=True)
        self.verdict.setMinimumHeight(theme.scaled(36))
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.check)
        self.field.textChanged.connect(self._pause.start)
        self.setLayout(
            column(self.field, self.verdict, Label(_vocabulary(scope), "small", wrap=True), gap=4)
        )
        self.setFocusProxy(self.field)
        self.setMinimumWidth(theme.scaled(500))
        self.check()

    def text(self) -> str:
        """Return the rule as typed."""
        return self.field.toPlainText()

    def check(self) -> None:
        """Say what the rule allows, or what is wrong with it and where."""
        self._pause.stop()
        self.field.setExtraSelections([])
        try:
            verdict = self._check(self.text()) if self.text().strip() else ""
        except WorkbenchError as error:
            self.verdict.set_role("error")
            self.verdict.setText(self._pointed_at(error))
        else:
            self.verdict.set_role("good")
            self.verdict.setText(verdict)

    def _pointed_at(self, error: WorkbenchError) -> str:
        if not isinstance(error, RuleError):
            return str(error)
        text = self.text()
        start = min(error.column, len(text.rstrip())) - 1
        word = re.match(r"\w+|.", text[start:], re.DOTALL)
        mark = QTextEdit.ExtraSelection()
        cursor, style = QTextCursor(self.field.document()), QTextCharFormat()
        cursor.setPosition(_qt_length(text[:start]))
        end = start + (word.end() if word else 0)
        cursor.setPosition(_qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(theme.colors().error)
        style.setBackground(theme.colors().error_fill)
        mark.cursor, mark.format = cursor, style
        self.field.setExtraSelections([mark])
        return f"Column {error.column}: {error.what}"


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def example_rule(variables: Sequence[Variable]) -> str:
    """Return a rule about one variable or two, to show how rules are written."""
    claims = [f"{quote(each.name)} == {quote(each.states[0])}" for each in variables]
    return f"if {claims[0]} then {claims[1]}" if len(claims) > 1 else claims[0]


def _vocabulary(scope: Sequence[Variable]) -> str:
    lines = [
        f"{quote(each.name)}: {', '.join(map(quote, each.states[:_LISTED]))}"
        + (", …" if each.size > _LISTED else "")
        for each in scope[:_LISTED]
    ]
    signs = "==  !=  <  >  in {a, b}  and  or  not  if … then … else  + - * /  at least 2 of (…, …)"
    return "\n".join([*lines, signs])
