"""The verdict's headline, and its three lines side by side."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from workbench.engine.validation.comparison import Comparison
from workbench.engine.validation.summary import Line
from workbench.gui.widgets.layout import Card, column, row
from workbench.gui.widgets.notices import Banner, Glyph, tone_icon
from workbench.gui.widgets.text import Label, plain_tip

_QUESTIONS = {
    "Marginals": "Does each variable have the same masses in the records as in the model?",
    "Links": "Does each pair of variables go together in the records as it does in the model?",
    "Score": "Does the model foresee whole records better than its marginals alone do?",
}


class LineCard(Card):
    """One line: its sign, name and main figure, above its grounds."""

    def __init__(self, name: str) -> None:
        self._sign, self.figure = Glyph(QIcon(), 18), Label(role="heading", wrap=True)
        self.text = Label(role="small", wrap=True)
        self.text.setMinimumWidth(1)
        top = row(self._sign, Label(name, "muted"), self.figure, gap=6, stretch=(0, 0, 1))
        super().__init__("", top, self.text, None)
        self.body.setContentsMargins(12, 8, 12, 6)
        self.body.setSpacing(2)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(_QUESTIONS[name]))

    def show_line(self, line: Line) -> None:
        """Show the line's latest result."""
        self._sign.set_icon(tone_icon(line.verdict.tone))
        self.figure.setText(line.figure)
        self.text.setText(line.text)
        self.setAccessibleDescription(f"{line.verdict}. {line.figure}. {line.text}")


class VerdictPanel(QWidget):
    """The headline with its `buttons`, the three lines, and any notes."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.banner = Banner(*buttons)
        self.banner.label.set_role("heading")
        self.cards = [LineCard(name) for name in _QUESTIONS]
        self.notes = Label(role="small", wrap=True)
        cards = row(*self.cards, stretch=(1, 1, 1))
        self.setLayout(column(self.banner, cards, self.notes, gap=6))

    def show_verdict(self, comparison: Comparison, notes: list[str]) -> None:
        """Show a comparison's verdict."""
        self.banner.say(comparison.headline, comparison.verdict.tone)
        for card, line in zip(self.cards, comparison.lines, strict=True):
            card.show_line(line)
        self.notes.setText(" ".join(notes))
