"""Open groups: a patch of colour behind their cards, with the group's name."""

from collections import defaultdict

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.gui import theme
from workbench.gui.network.canvas.diagram import Diagram
from workbench.gui.network.canvas.shapes import mixed
from workbench.gui.widgets.lettering import card_font, cut

# The patches of cards that are laid out side by side just meet.
HALO = 30.0


def paint_halos(painter: QPainter, diagram: Diagram, visible: QRectF, colors: theme.Colors) -> None:
    """Paint behind each card of an open group. One frame round them could enclose others."""
    network, boxes = diagram.network, defaultdict(list)
    if not network.groups:
        return
    for shape in diagram.shapes_in(visible.adjusted(-HALO, -HALO, HALO, HALO)).tolist():
        kind, name, _ = diagram.shapes[shape]
        if kind == "variable":
            boxes[network.caption(name).group].append(diagram.rect(shape))
        elif kind == "group":
            boxes[network.groups[name].within].append(diagram.rect(shape))
    open_groups = {name: cards for name, cards in boxes.items() if name in network.groups}
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for name, cards in open_groups.items():
        colour = network.groups[name].colour
        painter.setBrush(mixed(colors.canvas, QColor(colour or colors.disabled), 0.28))
        for box in cards:
            painter.drawRoundedRect(box.adjusted(-HALO, -HALO, HALO, HALO), HALO / 2, HALO / 2)
    font = card_font(15, bold=True)
    painter.setFont(font)
    painter.setPen(colors.muted)
    for name, cards in open_groups.items():
        first = min(cards, key=lambda box: (box.center().y(), box.left()))
        painter.drawText(
            first.topLeft() - QPointF(HALO / 2, 13), cut(name, font, first.width() + HALO)
        )
