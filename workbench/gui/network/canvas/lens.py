"""The card under the pointer, shown at full size beside itself while it is compact or small."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from workbench.gui import theme
from workbench.gui.network.canvas.faces import Face
from workbench.gui.network.canvas.shapes import RADIUS, ShapePainter, row_rect

LENS_ZOOM = 0.6
_GAP = 10


def lens_rect(card: QRectF, size: QSizeF, room: QRectF) -> QRectF:
    """Return the lens's box. It prefers the left, since tooltips open on the right."""
    left = card.left() - _GAP - size.width()
    top = min(card.center().y() - size.height() / 2, room.bottom() - _GAP - size.height())
    x, y = left if left >= room.left() else card.right() + _GAP, max(top, room.top() + _GAP)
    return QRectF(round(x), round(y), size.width(), size.height())


def paint_lens(
    painter: QPainter, face: Face, card: QRectF, size: QSizeF, row: int | None, room: QRectF
) -> None:
    """Show `card`, a box of the drawing, at its full `size` within `room`, a box of the widget."""
    colors, scale = theme.colors(), theme.scaled(100) / 100
    lens = lens_rect(painter.transform().mapRect(card), size * scale, room)
    box = QRectF(0, 0, size.width(), size.height())
    painter.save()
    painter.setTransform(QTransform(scale, 0, 0, scale, lens.x(), lens.y()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 14))
    for out in (1, 3, 5):
        shadow = box.adjusted(-out, 2 - out, out, 2 + out)
        painter.drawRoundedRect(shadow, RADIUS + out, RADIUS + out)
    ShapePainter(painter, colors).paint("variable", face, box.width(), box.height())
    if row is not None:
        painter.fillRect(row_rect(box, row, face.row_count), theme.faded(colors.accent, 0.16))
    painter.restore()
