"""Painting one variable of the list: its name, beside a line for each state."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap

from workbench.gui import theme
from workbench.gui.icons import icon
from workbench.gui.network.canvas.faces import Face, interval_text
from workbench.gui.network.canvas.shapes import mark_color
from workbench.gui.widgets.bars import paint_bar
from workbench.gui.widgets.lettering import LINE_SPACING, card_font, fitted, text_width, told_apart
from workbench.gui.widgets.text import LEFT, RIGHT

LINE_HEIGHT, PIN_WIDTH, NAME_SHARE = 22, 20, 0.4
_SHIFT_WIDTH, _LEAST_SHIFT = 46, 5e-4
_ONE_LINE = Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
_LEFT, _RIGHT = int(LEFT | _ONE_LINE), int(RIGHT | _ONE_LINE)


class Block(NamedTuple):
    """All that a variable's picture depends on, but for the theme. `shifts` go with its rows."""

    face: Face
    shifts: tuple[float, ...]
    pinned: bool
    selected: bool
    width: int
    pixel_ratio: float


def picture_of(block: Block) -> QPixmap:
    """Return a variable's lines."""
    face, colors, step = block.face, theme.colors(), theme.scaled(LINE_HEIGHT)
    box = QRectF(0, 0, block.width, step * face.row_count)
    pixmap = QPixmap((box.size() * block.pixel_ratio).toSize())
    pixmap.setDevicePixelRatio(block.pixel_ratio)
    pixmap.fill(colors.selection if block.selected else colors.surface)
    split = NAME_SHARE * block.width
    with QPainter(pixmap) as painter:
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), colors.border)
        _name(painter, block, QRectF(0, 0, split, box.height()))
        _states(painter, block, QRectF(split, 0, block.width - split, step))
    return pixmap


def _name(painter: QPainter, block: Block, box: QRectF) -> None:
    side, face = theme.scaled(PIN_WIDTH), block.face
    pin = icon("pin", "accent") if block.pinned else icon("pin-outline", "disabled")
    pin.paint(painter, QRectF(3, side / 5, 0.7 * side, 0.7 * side).toRect())
    if face.colour:
        painter.fillRect(QRectF(0, 0, 3, box.height()), QColor(face.colour))
    room, sizes = box.adjusted(side, 3, -6, -2), (theme.scaled(12), theme.scaled(10))
    lines, pixels = fitted(face.title, room.width(), room.height(), *sizes)
    room.setHeight(1.2 * pixels)
    for at, text in enumerate(lines):
        line = room.translated(0, at * LINE_SPACING * pixels)
        _text(painter, line, text, card_font(pixels, bold=True), theme.colors().text, _LEFT)


def _states(painter: QPainter, block: Block, line: QRectF) -> None:
    face, colors, step = block.face, theme.colors(), line.height()
    font, small = card_font(theme.scaled(11)), card_font(theme.scaled(10))
    words = line.adjusted(0, 0, -theme.scaled(_SHIFT_WIDTH), -0.3 * step)
    numbers = [
        "≈ " * face.sampled + interval_text(row.model).replace(" – ", "–") if row.model else ""
        for row in face.rows
    ]
    spare = words.width() - max(text_width(number, font) for number in numbers) - 6
    labels = told_apart([row.label for row in face.rows], font, spare)
    for row, label, number, shift in zip(face.rows, labels, numbers, block.shifts, strict=True):
        if abs(shift) >= _LEAST_SHIFT and not face.stale:
            text = f"{'▲' if shift > 0 else '▼'}{abs(shift):.3f}"
            _text(painter, line.adjusted(0, 0, -2, 0), text, small, colors.muted, _RIGHT)
        color, own = mark_color(row, colors), QFont(font)
        own.setStrikeOut(row.mark == "excluded")
        _text(painter, words, label, own, color or colors.text, _LEFT)
        if row.model:
            _text(
                painter, words, number, font, colors.disabled if face.stale else colors.text, _RIGHT
            )
            strip = QRectF(words.left(), words.bottom(), words.width(), 0.16 * step)
            paint_bar(
                painter,
                strip,
                row.model,
                stale=face.stale,
                logarithmic=face.logarithmic,
                color=color,
            )
        painter.translate(0, step)
    if face.more:
        _text(painter, line, f"{face.more:,} more states…", font, colors.accent, _LEFT)


def _text(painter: QPainter, box: QRectF, text: str, font: QFont, color: QColor, side: int) -> None:
    painter.setFont(font)
    painter.setPen(color)
    painter.drawText(box, side, text)
