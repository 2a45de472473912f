"""What a page says when it is empty, or has something to point out."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.engine.validation.verdicts import Tone
from workbench.gui import theme
from workbench.gui.icons import icon as named_icon
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label, restyle

_SIGNS: dict[Tone, tuple[str, str]] = {
    "info": ("information-outline", "accent"),
    "good": ("check-circle-outline", "good"),
    "warning": ("alert-outline", "warning"),
    "error": ("alert-circle-outline", "error"),
}


def tone_color(tone: Tone) -> QColor:
    """Return the colour of a tone's sign and words."""
    color: QColor = getattr(theme.colors(), _SIGNS[tone][1])
    return color


def tone_icon(tone: Tone) -> QIcon:
    """Return a tone's sign."""
    return named_icon(*_SIGNS[tone])


class Glyph(QWidget):
    """An icon on its own."""

    def __init__(self, icon: QIcon, size: int) -> None:
        super().__init__()
        self._icon = icon
        self.setFixedSize(QSize(size, size))

    def set_icon(self, icon: QIcon) -> None:
        """Show another icon."""
        self._icon = icon
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class EmptyState(QWidget):
    """Fills a page that has nothing to show, and says what to do next."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self._sign = Glyph(QIcon(), 52)
        self.title, self.text = Label(role="title", wrap=True), Label(role="muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setMaximumWidth(520)
        self.text.setContentsMargins(0, 0, 0, theme.GAP)
        words = row(None, self.text, None, stretch=[1, 100, 1])
        parts = row(None, self._sign, None), self.title, words, row(None, *buttons, None)
        self.setLayout(column(None, *parts, None, margin=theme.MARGIN))
        self.say(icon, title, text)

    def say(self, icon: str, title: str, text: str) -> None:
        """Show another message."""
        self._sign.set_icon(named_icon(icon, "disabled"))
        self.title.setText(title)
        self.text.setText(text)
        self.setAccessibleName(title)


class Banner(QFrame):
    """A line of news above some content, with any buttons. It is hidden while it has none."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._sign = Glyph(QIcon(), 20)
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(row(self._sign, self.label, *buttons, margin=theme.GAP, stretch=[0, 1]))
        self.hide()

    def say(self, text: str, tone: Tone = "info") -> None:
        """Show `text`, or hide if it is empty."""
        self.label.setText(text)
        self._sign.set_icon(tone_icon(tone))
        restyle(self, "tone", tone)
        self.setVisible(bool(text))
