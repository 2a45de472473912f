"""Icons, which follow the theme.

They are glyphs of the Material Design font that qtawesome ships. Importing qtawesome itself
would load a dozen fonts before the window shows, and fix each icon's colour for good.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from workbench.files.bundled import bundled
from workbench.gui import theme


@cache
def _material() -> tuple[str, dict[str, str]]:
    spec = find_spec("qtawesome")
    assert spec and spec.origin
    fonts = Path(spec.origin).parent / "fonts"
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(fonts.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], codes


class _Glyph(QIconEngine):
    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self._name, self._color = name, color
        self._family, codes = _material()
        self._glyph = chr(int(codes[name], 16))

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = "accent" if state == QIcon.State.On else self._color
        font = QFont(self._family)
        font.setPixelSize(max(1, min(rect.width(), rect.height())))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(getattr(theme.colors(), "disabled" if mode == mode.Disabled else color))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._glyph)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        made = QPixmap(size)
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
