"""Icons, which follow the theme.

They are glyphs of the Material Design Icons font, and take their colour when they are painted.
"""

from functools import cache

from fonticon_mdi7 import MDI7
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from workbench.files.bundled import bundled
from workbench.gui import theme


@cache
def _font_family() -> str:
    loaded = QFontDatabase.addApplicationFont(MDI7.__font_file__)
    return QFontDatabase.applicationFontFamilies(loaded)[0]


class _Glyph(QIconEngine):
    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self._name, self._color = name, color
        # The package gives each glyph as `font.character`.
        self._glyph: str = getattr(MDI7, name.replace("-", "_"))[-1]

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = "accent" if state == QIcon.State.On else self._color
        font = QFont(_font_family())
        font.setPixelSize(max(1, min(rect.width(), rect.height())))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(getattr(theme.colors(), "disabled" if mode == mode.Disabled else color))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._glyph)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        made = QPixmap(size.expandedTo(QSize(1, 1)))
        made.fill(Qt.GlobalColor.transparent)
        with QPainter(made) as painter:
            self.paint(painter, made.rect(), mode, state)
        return made


@cache
def icon(name: str, color: str = "muted") -> QIcon:
    """Return a Material Design icon, such as `content-save-outline`, in a theme colour."""
    return QIcon(_Glyph(name, color))


def application_icon() -> QIcon:
    """Return the product's own icon."""
    return QIcon(str(bundled("resources") / "belief-workbench.svg"))
