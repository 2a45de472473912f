"""Painting one card, relation, folded group or note, with its corner at the painter's origin."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from workbench.engine.formatting import counted
from workbench.engine.network.geometry.layout import CARD_PADDING, CARD_WIDTH, ROW_HEIGHT
from workbench.engine.network.geometry.placing import Size
from workbench.gui import theme
from workbench.gui.network.canvas.faces import Face, Row, Tone, interval_text
from workbench.gui.widgets.bars import paint_bar
from workbench.gui.widgets.lettering import (
    LINE_SPACING,
    TEXT_PIXELS,
    card_font,
    cut,
    fitted,
    text_width,
    told_apart,
)

RADIUS = 7.0
# Badges sit astride the top of a card, and reach this far above it.
OVERHANG = 16.0
_FAR_TEXT_PIXELS, _FAR_BAR_WIDTH = (22, 19, 16), 64.0
_SIGNS = {"observed": "✓ ", "set": "▶ "}
_REMEDY = "fit by answer"
_INSET = 9.0
_NUMBER_GAP, _LEAST_BAR_WIDTH = 6.0, 50.0
_NOTE_WIDTH = 260.0
_MOST_NOTE_LETTERS = 4000
_LINE = int(Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip)
_LEFT = _LINE | Qt.AlignmentFlag.AlignLeft.value
_RIGHT = _LINE | Qt.AlignmentFlag.AlignRight.value
_CENTRE = _LINE | Qt.AlignmentFlag.AlignHCenter.value
_WRAPPED = Qt.TextFlag.TextWordWrap


def mixed(ground: QColor, color: QColor, share: float) -> QColor:
    """Return an opaque colour that is a `share` of the way from `ground` to `color`."""
    red, green, blue = (
        round(part(ground) + share * (part(color) - part(ground)))
        for part in (QColor.red, QColor.green, QColor.blue)
    )
    return QColor(red, green, blue)


def heat_tint(heat: float, colors: theme.Colors) -> QColor:
    """Return the ground of a card that matters this much to the target."""
    return mixed(colors.surface, colors.data, 0.6 * heat)


@lru_cache(maxsize=1024)
def note_size(text: str) -> Size:
    """Return the size of the note that holds `text`."""
    room = QRectF(0, 0, _NOTE_WIDTH, 1e6)
    box = QFontMetricsF(card_font()).boundingRect(room, _WRAPPED, text[:_MOST_NOTE_LETTERS])
    width = max(40, min(box.width(), 2 * _NOTE_WIDTH)) + 2 * _INSET + 4
    return 2.0 * round(width / 2), 2.0 * round(box.height() / 2 + _INSET)


def row_rect(card: QRectF, row: int, rows: int) -> QRectF:
    """Return the box of one of a card's `rows`. Its title takes what they leave."""
    top = card.bottom() - CARD_PADDING - (rows - row) * ROW_HEIGHT
    return QRectF(card.left(), top, card.width(), ROW_HEIGHT)


def title_rect(card: QRectF, rows: int) -> QRectF:
    """Return the box of the title of a card with some rows, or none."""
    return card.adjusted(0, 0, 0, -rows * ROW_HEIGHT - 2 * CARD_PADDING * bool(rows))


def hexagon(box: QRectF) -> QPolygonF:
    """Return a relation's outline."""
    tip, middle = box.height() * 0.4, box.center().y()
    left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    xs = left, left + tip, right - tip, right, right - tip, left + tip
    ys = middle, top, top, middle, bottom, bottom
    return QPolygonF([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])


class NumberStyle(NamedTuple):
    """The size of a card's numbers, and whether the data's stand beside the model's.

    They go `under` the states' names, beside the bars, where the names need the whole line.
    """

    pixels: int
    with_data: bool
    under: bool = False


_NUMBER_STYLES = [NumberStyle(size, both) for both in (True, False) for size in (11, 10, 9)]


def number_texts(face: Face, row: Row, style: NumberStyle) -> tuple[str, str]:
    """Return a row's numbers from the data, and from the model."""
    model = "≈ " * face.sampled + interval_text(row.model) if row.model else ""
    data = interval_text(row.data) if row.data and (style.with_data or not model) else ""
    return (data.replace(" – ", "–"), model.replace(" – ", "–")) if data else (data, model)


def number_style(face: Face, width: float) -> NumberStyle:
    """Choose the fullest style that leaves room for the states' names. No digit is ever cut."""
    names = [text_width(_SIGNS["observed"] + row.label[:60], card_font()) for row in face.rows]
    roomy = []
    for style in _NUMBER_STYLES:
        spare = [width - _numbers_width(face, row, style) for row in face.rows]
        if all(name <= room for name, room in zip(names, spare, strict=True)):
            return style
        if style.pixels < _NUMBER_STYLES[0].pixels and min(spare) >= _LEAST_BAR_WIDTH:
            roomy.append(style)
    return (roomy or [style])[0]._replace(under=True)


def _numbers_width(face: Face, row: Row, style: NumberStyle) -> float:
    texts = filter(None, number_texts(face, row, style))
    return sum(text_width(text, card_font(style.pixels)) + _NUMBER_GAP for text in texts)


class ShapePainter:
    """Paints shapes. From `far`, names are large and there are no numbers."""

    def __init__(self, painter: QPainter, colors: theme.Colors, *, far: bool = False) -> None:
        self._painter, self._colors, self._far = painter, colors, far
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint(self, kind: str, face: Face, width: float, height: float) -> None:
        """Paint one shape."""
        box = QRectF(0, 0, width, height)
        if kind == "note":
            self._note(face, box)
        elif kind == "relation":
            self._relation(face, box)
        elif kind == "group":
            self._group(face, box)
        else:
            self._card(face, box)

    def _note(self, face: Face, box: QRectF) -> None:
        painter, colors = self._painter, self._colors
        painter.setPen(theme.faded(colors.data, 0.35))
        painter.setBrush(colors.warning_fill)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        painter.setPen(colors.text)
        painter.setFont(card_font())
        inside = box.adjusted(_INSET, _INSET - 1, 1 - _INSET, 0)
        painter.drawText(inside, _WRAPPED, face.title[:_MOST_NOTE_LETTERS])

    def _relation(self, face: Face, box: QRectF) -> None:
        self._painter.setPen(self._colors.disabled)
        self._painter.setBrush(self._dyed(face, self._colors.hover))
        self._painter.drawPolygon(hexagon(box.adjusted(0.5, 0.5, -0.5, -0.5)))
        room = box.adjusted(12, 2, -12, -2)
        self._name(room, face.title, 18 if self._far else TEXT_PIXELS, _CENTRE, bold=False)

    def _group(self, face: Face, box: QRectF) -> None:
        """Paint a pile of cards."""
        for depth in (8, 4, 0):
            top = box.adjusted(depth, depth, depth - 8, depth - 8)
            self._ground(face, top, top.height())
        self._name(top.adjusted(6, 2, -6, -17), face.title, 22 if self._far else 15, _CENTRE)
        line = top.adjusted(0, top.height() - 20, 0, -2)
        self._text(line, counted(face.more, "variable"), card_font(), self._colors.text, _CENTRE)
        self._badges(face.badges, box)

    def _card(self, face: Face, box: QRectF) -> None:
        if box.width() < CARD_WIDTH:
            self._ground(face, box, box.height())
            self._name(
                box.adjusted(4, 2, -4, -2), face.title, 24 if self._far else 16, _CENTRE, bold=False
            )
            said = [row for row in face.rows if row.mark in _SIGNS]
            states = _SIGNS[said[0].mark] + "|".join(row.label for row in said) if said else ""
            self._badges(((states, face.tone), *face.badges) if said else face.badges, box)
            return
        rows = face.row_count
        title = title_rect(box, rows).adjusted(0, 0, 0, CARD_PADDING * self._far)
        self._ground(face, box, title.height())
        if self._far:
            self._name(title.adjusted(5, 1, -5, -1), face.title, 24, _CENTRE)
        else:
            self._name(title.adjusted(_INSET, 2, -_INSET, -1), face.title, 13, _LEFT)
        lines = [row_rect(box, at, rows).adjusted(_INSET, 0, -_INSET, 0) for at in range(rows)]
        (self._far_rows if self._far else self._rows)(face, lines)
        if face.more:
            font = card_font(20 if self._far else TEXT_PIXELS)
            self._text(lines[-1], f"{face.more:,} more states…", font, self._colors.accent, _LEFT)
        self._badges(face.badges, box)

    def _ground(self, face: Face, box: QRectF, title_height: float) -> None:
        painter, colors, plain = self._painter, self._colors, face.tone == "muted"
        tone: QColor = getattr(colors, face.tone)
        weight = (1.0 if plain else 1.5) * (3 if self._far else 1)
        edge = box.adjusted(weight / 2, weight / 2, -weight / 2, -weight / 2)
        ground = heat_tint(face.heat, colors)
        painter.setPen(QPen(theme.faded(colors.disabled, 0.8) if plain else tone, weight))
        painter.setBrush(ground)
        painter.drawRoundedRect(edge, RADIUS, RADIUS)
        is_bare = plain and (self._far or title_height == box.height())
        if face.colour or not is_bare:
            band = self._dyed(face, mixed(ground, tone, 0.08 if plain else 0.16))
            inside = edge.adjusted(weight / 2, weight / 2, -weight / 2, -weight / 2)
            painter.fillPath(_band(inside, title_height), band)

    def _dyed(self, face: Face, plain: QColor) -> QColor:
        """Return a shape's own colour, weakened so that text can be read on any."""
        share = 0.3 if self._colors is theme.DARK else 0.5
        return mixed(self._colors.surface, QColor(face.colour), share) if face.colour else plain

    def _name(self, room: QRectF, text: str, largest: int, side: int, *, bold: bool = True) -> None:
        lines, pixels = fitted(text, room.width(), room.height(), largest, 10, bold=bold)
        step = min(pixels * (LINE_SPACING + 0.08), room.height() / max(len(lines), 1))
        self._painter.setFont(card_font(pixels, bold=bold))
        self._painter.setPen(self._colors.text)
        for at, line in enumerate(lines):
            down = (at - (len(lines) - 1) / 2) * step
            self._painter.drawText(room.translated(0, down), side, line)

    def _badges(self, badges: Sequence[tuple[str, Tone]], box: QRectF) -> None:
        """Paint as many as fit along the top edge, where they take no room from the name."""
        font = card_font(17 if self._far else 11 if box.width() < CARD_WIDTH else 10)
        height, right = font.pixelSize() + 4.0, box.right() - 6
        for at, (text, tone) in enumerate(badges):
            color: QColor = getattr(self._colors, tone)
            width = min(text_width(text[:60], font) + 12, box.width() - 12)
            if at and right - width < box.left():
                break
            pill = QRectF(right - width, box.top() + 5.5 - height, width, height)
            self._painter.setPen(QPen(theme.faded(color, 0.5), 1))
            self._painter.setBrush(mixed(self._colors.surface, color, 0.1))
            self._painter.drawRoundedRect(pill, height / 2, height / 2)
            self._text(pill.adjusted(4, 0, -4, 0), text, font, color, _CENTRE)
            right = pill.left() - 3

    def _rows(self, face: Face, lines: list[QRectF]) -> None:
        width = lines[0].width()
        style = number_style(face, width)
        taken = [_numbers_width(face, row, style) for row in face.rows]
        names = [
            QRectF(line.left(), line.top(), width, 14 if style.under else 16) for line in lines
        ]
        if face.fault:
            self._text(names[0], _REMEDY, card_font(11), self._colors.error, _RIGHT)
            width -= text_width(_REMEDY, card_font(11)) + _NUMBER_GAP
        self._states(face, names, width, (TEXT_PIXELS, 11, 10))
        for row, line, name in zip(face.rows, lines, names, strict=False):
            top, height = (15.5, 8.0) if row.data else (16.5, 5.5)
            length = line.width() - style.under * max(taken)
            self._bars(face, row, QRectF(line.left(), line.top() + top, length, height))
            self._numbers(face, row, name.translated(0, 12 * style.under), style)

    def _far_rows(self, face: Face, lines: list[QRectF]) -> None:
        self._states(face, lines, lines[0].width() - _FAR_BAR_WIDTH - 2, _FAR_TEXT_PIXELS)
        strips = [
            QRectF(r.right() - _FAR_BAR_WIDTH, r.top() + 5, _FAR_BAR_WIDTH, 16) for r in lines
        ]
        for row, strip in zip(face.rows, strips, strict=False):
            self._bars(face, row, strip)
        if face.fault:
            self._text(strips[0], "no value", card_font(15), self._colors.error, _RIGHT)

    def _bars(self, face: Face, row: Row, strip: QRectF) -> None:
        colors, height = self._colors, strip.height()
        paint = partial(paint_bar, self._painter, logarithmic=face.logarithmic, colors=colors)
        if row.data:
            strip = strip.adjusted(0, 0, 0, -height / 2 - 0.5)
            paint(strip.translated(0, height / 2 + 0.5), row.data, stale=face.data_stale)
        if row.model:
            paint(strip, row.model, stale=face.stale, color=mark_color(row, colors))
        elif not face.fault:
            self._painter.fillRect(strip, colors.track)

    def _numbers(self, face: Face, row: Row, room: QRectF, style: NumberStyle) -> None:
        colors, font = self._colors, card_font(style.pixels)
        data, model = number_texts(face, row, style)
        for text, stale, color in (
            (data, face.data_stale, colors.warning),
            (model, face.stale, colors.model if row.data else colors.text),
        ):
            if text:
                self._text(room, text, font, colors.disabled if stale else color, _RIGHT)
                room.setRight(room.right() - text_width(text, font) - _NUMBER_GAP)

    def _states(self, face: Face, rooms: list[QRectF], width: float, sizes: Sequence[int]) -> None:
        """Paint the states' names in the largest of some sizes at which they are whole."""
        longest = max(text_width(row.label[:60], card_font(sizes[0])) for row in face.rows)
        pixels = next((each for each in sizes if longest * each <= width * sizes[0]), sizes[-1])
        labels = told_apart([row.label for row in face.rows], card_font(pixels), width)
        for row, label, room in zip(face.rows, labels, rooms, strict=False):
            font = card_font(pixels, bold=row.mark in _SIGNS)
            color = mark_color(row, self._colors) or self._colors.text
            if row.mark == "excluded":
                font, color = QFont(font), self._colors.muted
                font.setStrikeOut(True)
            text = _SIGNS[row.mark] + row.label if row.mark in _SIGNS else label
            self._text(
                QRectF(room.left(), room.top(), width, room.height()), text, font, color, _LEFT
            )

    def _text(self, room: QRectF, text: str, font: QFont, color: QColor, side: int) -> None:
        self._painter.setFont(font)
        self._painter.setPen(color)
        self._painter.drawText(room, side, cut(text, font, room.width()))


def mark_color(row: Row, colors: theme.Colors) -> QColor | None:
    """Return the colour of a state that is observed or set."""
    return {"observed": colors.finding, "set": colors.intervention}.get(row.mark)


def _band(edge: QRectF, height: float) -> QPainterPath:
    """Return the top of a rounded box."""
    band = QPainterPath()
    if height >= edge.height():
        band.addRoundedRect(edge, RADIUS, RADIUS)
        return band
    band.moveTo(edge.left(), height)
    band.arcTo(edge.left(), edge.top(), 2 * RADIUS, 2 * RADIUS, 180, -90)
    band.arcTo(edge.right() - 2 * RADIUS, edge.top(), 2 * RADIUS, 2 * RADIUS, 90, -90)
    band.lineTo(edge.right(), height)
    return band
