"""Shapes kept as pictures, so that a frame costs one copy for each."""

import math
import time
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from workbench.engine.arrays import Ints
from workbench.engine.network.geometry.layout import CARD_WIDTH
from workbench.gui import theme
from workbench.gui.network.canvas.diagram import Diagram, Part
from workbench.gui.network.canvas.faces import Face, Faces
from workbench.gui.network.canvas.shapes import OVERHANG, ShapePainter

# Below this zoom, cards drop their numbers to make room for larger names.
READABLE_ZOOM = 0.42
_MOST_PICTURES = 1200
_LEAST_PICTURE_ZOOM = 0.1
# What one frame may spend on drawing changed cards, and on redrawing those made at another zoom.
_NEW_SECONDS, _SHARPEN_SECONDS = 0.025, 0.004
_KEPT_BYTES = 32 << 20
_DOT_PIXELS = 2


class _Picture(NamedTuple):
    face: Face
    size: list[float]
    scale: float
    pixmap: QPixmap


class Pictures:
    """Work that does not fit in one frame is left for the next."""

    def __init__(self) -> None:
        self._kept: dict[Part, _Picture] = {}
        self._bytes = 0

    def clear(self) -> None:
        """Forget every picture."""
        self._kept, self._bytes = {}, 0

    def paint(
        self, painter: QPainter, diagram: Diagram, faces: Faces, shapes: Ints, *, sharpen: bool
    ) -> bool:
        """Paint some shapes, and say whether all of them are complete and sharp.

        Without `sharpen`, pictures made at another zoom are stretched.
        """
        view, ratio = painter.transform(), painter.device().devicePixelRatio()
        zoom, scale = view.m11(), view.m11() * ratio
        if zoom < _LEAST_PICTURE_ZOOM or len(shapes) > _MOST_PICTURES:
            paint_blocks(painter, diagram, shapes, theme.faded(theme.colors().model, 0.6))
            return True
        corners = ((diagram.low[shapes] * zoom + (view.dx(), view.dy())) * ratio).round().tolist()
        above = math.ceil(OVERHANG * scale)
        sizes, blanks, sharp, spent = diagram.sizes[shapes].tolist(), [], True, 0.0
        painter.save()
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for shape, (x, y), size in zip(shapes.tolist(), corners, sizes, strict=True):
            part, start = diagram.shapes[shape], time.perf_counter()
            picture = self._picture(part, faces, size) if spent < _NEW_SECONDS else None
            is_blurred = sharpen and picture and picture.scale != scale
            if (not picture and spent < _NEW_SECONDS) or (is_blurred and spent < _SHARPEN_SECONDS):
                picture = self._render(part, faces, size, scale, far=zoom < READABLE_ZOOM)
                spent += time.perf_counter() - start
            if picture is None:
                blanks.append(shape)
            elif picture.scale == scale:
                painter.drawPixmap(QPointF(x, y - above), picture.pixmap)
            else:
                sharp, (width, height) = False, size
                over = math.ceil(OVERHANG * picture.scale) / picture.scale
                source = QRectF(0, 0, width * picture.scale, (height + over) * picture.scale)
                target = QRectF(x, y - over * scale, width * scale, (height + over) * scale)
                painter.drawPixmap(target, picture.pixmap, source)
        painter.restore()
        paint_blocks(painter, diagram, np.array(blanks, np.intp), theme.colors().track)
        if self._bytes > _KEPT_BYTES:
            self._keep_only({diagram.shapes[shape] for shape in shapes})
        return sharp and not blanks

    def _picture(self, part: Part, faces: Faces, size: list[float]) -> _Picture | None:
        kept = self._kept.get(part)
        if kept and kept.size == size and kept.face == faces.of(part.kind, part.name):
            return kept
        return None

    def _render(
        self, part: Part, faces: Faces, size: list[float], scale: float, *, far: bool
    ) -> _Picture:
        face = faces.of(part.kind, part.name)
        above = math.ceil(OVERHANG * scale)
        pixmap = QPixmap(
            math.ceil(size[0] * scale), min(math.ceil(size[1] * scale) + above, 16_000)
        )
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.translate(0, above)
            painter.scale(scale, scale)
            ShapePainter(painter, theme.colors(), far=far).paint(part.kind, face, *size)
        if old := self._kept.get(part):
            self._bytes -= _bytes(old)
        self._kept[part] = picture = _Picture(face, size, scale, pixmap)
        self._bytes += _bytes(picture)
        return picture

    def _keep_only(self, parts: set[Part]) -> None:
        self._kept = {part: each for part, each in self._kept.items() if part in parts}
        self._bytes = sum(map(_bytes, self._kept.values()))


def paint_blocks(painter: QPainter, diagram: Diagram, shapes: Ints, color: QColor) -> None:
    """Paint shapes as plain boxes, or as dots where they are smaller than that."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if CARD_WIDTH * painter.transform().m11() < _DOT_PIXELS + 1:
        pen = QPen(color, _DOT_PIXELS)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawPointsNp(*np.ascontiguousarray(diagram.centres[shapes].T))
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    boxes = np.hstack([diagram.low[shapes], diagram.sizes[shapes]])
    painter.drawRects(list(map(QRectF, *boxes.T.tolist())))


def _bytes(picture: _Picture) -> int:
    return 4 * picture.pixmap.width() * picture.pixmap.height()
