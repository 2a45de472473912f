"""Shapes kept as pictures, so that a frame costs one copy for each."""

import math
import time
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from workbench.engine.arrays import Ints
from workbench.gui import theme
from workbench.gui.network.diagram import Diagram, Part
from workbench.gui.network.faces import Face, Faces
from workbench.gui.network.shapes import ShapePainter

# Below this zoom, states cannot be read, and so cannot be clicked.
READABLE_ZOOM = 0.42
_MOST_PICTURES = 1200
_LEAST_PICTURE_ZOOM = 0.1
# What one frame may spend on pictures that say something new, and on those that are only blurred.
_NEW_SECONDS, _SHARPEN_SECONDS = 0.025, 0.004
_KEPT_BYTES = 96 << 20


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
        corners = (diagram.low[shapes] * zoom + (view.dx(), view.dy())) * ratio
        places = zip(
            shapes.tolist(), corners.round().tolist(), diagram.sizes[shapes].tolist(), strict=True
        )
        painter.save()
        painter.resetTransform()
        painter.scale(1 / ratio, 1 / ratio)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        tiny = zoom < _LEAST_PICTURE_ZOOM or len(shapes) > _MOST_PICTURES
        blanks, whole, spent = [], True, 0.0
        for shape, (x, y), size in places:
            picture = None
            if not tiny:
                part, start = diagram.shapes[shape], time.perf_counter()
                picture = self._picture(part, faces, size) if spent < _NEW_SECONDS else None
                blurred = picture and picture.scale != scale and sharpen
                if spent < (_SHARPEN_SECONDS if blurred else 0 if picture else _NEW_SECONDS):
                    picture = self._render(part, faces, size, scale, far=zoom < READABLE_ZOOM)
                    spent += time.perf_counter() - start
                whole = whole and picture is not None and picture.scale == scale
            if picture is None:
                blanks.append(QRectF(x, y, max(1, size[0] * scale), max(1, size[1] * scale)))
            elif picture.scale == scale:
                painter.drawPixmap(QPointF(x, y), picture.pixmap)
            else:
                source = QRectF(0, 0, size[0] * picture.scale, size[1] * picture.scale)
                painter.drawPixmap(
                    QRectF(x, y, size[0] * scale, size[1] * scale), picture.pixmap, source
                )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colors().model if tiny else theme.colors().track)
        painter.drawRects(blanks)
        painter.restore()
        self._trim(
            {diagram.shapes[shape] for shape in shapes} if self._bytes > _KEPT_BYTES else None
        )
        return whole

    def _picture(self, part: Part, faces: Faces, size: list[float]) -> _Picture | None:
        kept = self._kept.get(part)
        if kept and kept.size == size and kept.face == faces.of(part.kind, part.name):
            return kept
        return None

    def _render(
        self, part: Part, faces: Faces, size: list[float], scale: float, *, far: bool
    ) -> _Picture:
        face = faces.of(part.kind, part.name)
        pixmap = QPixmap(math.ceil(size[0] * scale), min(math.ceil(size[1] * scale), 16_000))
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.scale(scale, scale)
            ShapePainter(painter, theme.colors(), far=far).paint(part.kind, face, *size)
        if old := self._kept.get(part):
            self._bytes -= _bytes(old)
        self._kept[part] = picture = _Picture(face, size, scale, pixmap)
        self._bytes += _bytes(picture)
        return picture

    def _trim(self, visible: set[Part] | None) -> None:
        if visible is not None:
            self._kept = {part: each for part, each in self._kept.items() if part in visible}
            self._bytes = sum(map(_bytes, self._kept.values()))


def _bytes(picture: _Picture) -> int:
    return 4 * picture.pixmap.width() * picture.pixmap.height()
