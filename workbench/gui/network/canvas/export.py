"""The canvas as a picture: SVG, PNG or PDF, always in the light theme."""

import math
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from workbench.engine.progress import Progress, portion, silent
from workbench.files.disk import replacing
from workbench.gui import theme
from workbench.gui.network.canvas.diagram import Diagram
from workbench.gui.network.canvas.faces import Faces
from workbench.gui.network.canvas.halos import HALO, paint_halos
from workbench.gui.network.canvas.legend import entries, legend_boxes, paint_legend
from workbench.gui.network.canvas.links import paint_all_links
from workbench.gui.network.canvas.shapes import ShapePainter
from workbench.gui.widgets.lettering import card_font

PICTURE_KINDS = {"SVG": [".svg"], "PNG": [".png"], "PDF": [".pdf"]}
_MARGIN, _BAND_ROWS = HALO + 2, 128
# On a picture wider than this the legend grows, to stay legible when the picture is seen whole.
_PAGE_WIDTH = 1100
_MOST_PIXELS, _LONGEST_PIXELS, _LONGEST_POINTS = 64e6, 30_000, 14_400


def export_picture(diagram: Diagram, faces: Faces, path: Path, progress: Progress = silent) -> None:
    """Write the whole network, over its legend, in the format that the path's suffix names."""
    box = diagram.bounds.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
    diagram.set_detours(diagram.routing()(portion(progress, 0, 0.3)))
    legend, larger = entries(faces, theme.LIGHT, spelt_out=True), max(1, box.width() / _PAGE_WIDTH)
    lines = legend_boxes(legend, QFontMetricsF(card_font()), box.width() / larger - _MARGIN)
    corner = box.bottomLeft() + QPointF(_MARGIN, 0)
    box.setBottom(box.bottom() + lines[-1].bottom() * larger + _MARGIN / 2)
    longest, buffer = max(box.width(), box.height()), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.translate(-box.topLeft())
            _paint(painter, diagram, faces, portion(progress, 0.3, 1))
            painter.translate(corner)
            painter.scale(larger, larger)
            painter.setFont(card_font())
            paint_legend(painter, legend, lines, theme.LIGHT.muted)

    if path.suffix.lower() == ".png":
        area = box.width() * box.height()
        scale = min(2.0, math.sqrt(_MOST_PIXELS / area), _LONGEST_PIXELS / longest)
        image = QImage(
            (box.size() * scale).toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32
        )
        _whiten(image)
        paint(image, scale)
        QImageWriter(buffer, b"png").write(image)
    elif path.suffix.lower() == ".pdf":
        scale = min(0.75, _LONGEST_POINTS / longest)
        pdf = QPdfWriter(buffer)
        pdf.setResolution(72)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(box.size() * scale, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(diagram.network.name)
        paint(pdf, scale)
    else:
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setResolution(96)
        svg.setSize(box.size().toSize())
        svg.setViewBox(QRectF(0, 0, box.width(), box.height()))
        svg.setTitle(diagram.network.name or "Belief network")
        paint(svg, 1.0)
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def _whiten(image: QImage) -> None:
    """Fill a band at a time, since the window's thread waits during each call."""
    with QPainter(image) as painter:
        for top in range(0, image.height(), _BAND_ROWS):
            painter.fillRect(0, top, image.width(), _BAND_ROWS, Qt.GlobalColor.white)


def _paint(painter: QPainter, diagram: Diagram, faces: Faces, progress: Progress) -> None:
    paint_halos(painter, diagram, diagram.bounds, theme.LIGHT)
    links = np.arange(len(diagram.links))
    paint_all_links(painter, diagram, faces, links, theme.LIGHT.muted, on_screen=False)
    shapes = ShapePainter(painter, theme.LIGHT)
    for at, part in enumerate(diagram.shapes):
        progress(at / len(diagram.shapes), "Drawing")
        box = diagram.rect(at)
        painter.save()
        painter.translate(box.topLeft())
        shapes.paint(part.kind, faces.of(part.kind, part.name), box.width(), box.height())
        painter.restore()
