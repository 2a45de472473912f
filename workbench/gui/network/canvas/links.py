"""Painting arcs, and the ties between relations and their variables."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.engine.arrays import Ints
from workbench.gui import theme
from workbench.gui.network.canvas.diagram import Diagram
from workbench.gui.network.canvas.faces import Faces
from workbench.gui.widgets.arrows import HEAD_LENGTH, arrow_head

# Lines wider than a pixel cost ten times as much, and smooth ones twice as much as jagged.
_MOST_WIDE_LINKS, _MOST_SMOOTH_LINKS, _MOST_HEADS = 80, 1000, 500
# More links than this in one view are a smear, and some of them give the same picture.
_MOST_LINKS = 2500
_USUAL_WIDTH = 1.3
_LEAST_HEAD_PIXELS, _LEAST_HEAD_ZOOM = 6.0, 0.15
# Arcs of strength 0 to 1 are painted in these widths.
_WIDTHS = 0.6, 1.4, 2.4, 3.6, 5.0, 6.5, 8.0


def paint_all_links(
    painter: QPainter,
    diagram: Diagram,
    faces: Faces,
    links: Ints,
    color: QColor,
    usual: float = _USUAL_WIDTH,
    *,
    on_screen: bool = True,
) -> None:
    """Paint links as thick as they are strong, if that is known. An intervention cuts some."""
    paint = partial(paint_links, painter, diagram, on_screen=on_screen)
    if forced := [diagram.shape_of.get(name, -1) for name in faces.interventions]:
        near = links[np.isin(diagram.ends[links, 1], forced) & (links < diagram.arc_count)]
        cut = near[[diagram.links[at].to in faces.interventions for at in near]]
        paint(cut, theme.faded(color, 0.5), dotted=True)
        links = np.setdiff1d(links, cut)
    strengths = faces.look.strengths
    if strengths is None or (on_screen and len(links) > _MOST_HEADS):
        paint(links, color, usual)
        return
    shares = [strengths.get(diagram.links[at][1:], 0.1) for at in links.tolist()]
    steps = np.ceil(np.round(shares, 9) * (len(_WIDTHS) - 1))
    for step, width in enumerate(_WIDTHS):
        paint(links[steps == step], color, width)


def paint_links(
    painter: QPainter,
    diagram: Diagram,
    links: Ints,
    color: QColor,
    width: float = _USUAL_WIDTH,
    *,
    on_screen: bool = True,
    dotted: bool = False,
) -> None:
    """Paint some links. On screen, the larger the crowd, the less detail each gets."""
    zoom, crowd = (painter.transform().m11(), len(links)) if on_screen else (1.0, 0)
    is_wide = crowd <= (_MOST_WIDE_LINKS if width == _USUAL_WIDTH else _MOST_HEADS)
    is_smooth = crowd <= _MOST_SMOOTH_LINKS
    has_heads = crowd <= _MOST_HEADS and zoom > _LEAST_HEAD_ZOOM and not dotted
    if crowd > _MOST_LINKS:
        links = links[:: math.ceil(crowd / _MOST_LINKS)]
    arcs, ties = links[links < diagram.arc_count], links[links >= diagram.arc_count]

    # A cosmetic pen counts the screen's own pixels, and keeps a line visible at any zoom.
    thinnest = min(width - 0.3, 0.4 + width / 2)
    pixels = max(width * zoom, thinnest) * painter.device().devicePixelRatio() if is_wide else 1.0
    pen = QPen(color, pixels if on_screen else width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setCosmetic(on_screen)
    head = max(HEAD_LENGTH, _LEAST_HEAD_PIXELS / zoom, 3.5 * pixels / zoom if width > 2 else 0)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    pen.setStyle(Qt.PenStyle.DotLine if dotted else Qt.PenStyle.SolidLine)
    painter.setPen(pen)
    _lines(painter, diagram, arcs, short_by=0.8 * head if has_heads else 0, bends=is_smooth)
    pen.setStyle(Qt.PenStyle.DashLine)
    painter.setPen(pen)
    _lines(painter, diagram, ties, short_by=0, bends=is_smooth)
    if has_heads:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        for x, y, across, down in np.hstack([diagram.tips[arcs], diagram.headings[arcs]]).tolist():
            painter.drawConvexPolygon(arrow_head(QPointF(x, y), QPointF(across, down), head))


def _lines(
    painter: QPainter, diagram: Diagram, links: Ints, *, short_by: float, bends: bool
) -> None:
    starts, tips = (diagram.turns if bends else diagram.tails)[links], diagram.tips[links]
    lengths = np.linalg.norm(tips - starts, axis=1, keepdims=True)
    ends = np.hstack([starts, tips - np.minimum(short_by, lengths) * diagram.headings[links]])
    painter.drawLines(list(map(QLineF, *ends.T.tolist())))
    for link in links[diagram.bent[links]].tolist() if bends else ():
        painter.drawPolyline(diagram.polygon(link))
