"""A widget that shows an unbounded drawing, with zoom, pan and fit."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QWidget

ZOOM_STEP = 1.25
_LEAST_ZOOM, _MOST_ZOOM = 0.002, 4.0
_MARGIN = 24
_PAN_BUTTON = Qt.MouseButton.MiddleButton


class ZoomView(QWidget):
    """Subclasses give `content_rect` and `paint_content`, both in the drawing's own units.

    The wheel scrolls, and zooms with Ctrl; a pinch zooms; the middle button pans.
    After `fit`, the view stays fitted as it is resized, until the user zooms or pans.
    """

    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.origin = QPointF()  # where the drawing's (0, 0) is in the widget, in whole pixels
        self._fitted_zoom: float | None = None
        self._pan_from: QPointF | None = None
        self._across = self._scroll_bar(Qt.Orientation.Horizontal, "Scroll across")
        self._down = self._scroll_bar(Qt.Orientation.Vertical, "Scroll down")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def content_rect(self) -> QRectF:
        """Return the box around everything that is drawn."""
        raise NotImplementedError

    def paint_content(self, painter: QPainter, visible: QRectF) -> None:
        """Draw at least what lies in `visible`, the background included."""
        raise NotImplementedError

    def transform(self) -> QTransform:
        """Return the mapping from the drawing to the widget."""
        return QTransform(self.zoom, 0, 0, self.zoom, self.origin.x(), self.origin.y())

    def to_content(self, point: QPointF) -> QPointF:
        """Return the point of the drawing that is under a point of the widget."""
        return (point - self.origin) / self.zoom

    def visible_rect(self) -> QRectF:
        """Return the part of the drawing that is in view."""
        return QRectF(self.to_content(QPointF()), self.size().toSizeF() / self.zoom)

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        """Zoom about a point of the widget, by default its middle."""
        anchor = QRectF(self.rect()).center() if anchor is None else anchor
        zoom = min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)
        self._show(zoom, anchor - self.to_content(anchor) * zoom)

    def pan_by(self, shift: QPointF) -> None:
        """Move the drawing by some pixels."""
        self._show(self.zoom, self.origin + shift)

    def fit(self, most: float = 1.0) -> None:
        """Show the whole drawing, at a zoom of at most `most`."""
        content = self.content_rect()
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        whole = min(room.width() / (content.width() or 1), room.height() / (content.height() or 1))
        zoom = max(min(whole, most), _LEAST_ZOOM)
        self.centre_on(content.center(), zoom)
        self._fitted_zoom = most

    def viewpoint(self) -> list[float]:
        """Return the zoom and the origin, or while the drawing is fitted the zoom's limit."""
        return (
            [self._fitted_zoom]
            if self._fitted_zoom
            else [self.zoom, self.origin.x(), self.origin.y()]
        )

    def set_viewpoint(self, viewpoint: list[float]) -> None:
        """Go back to a `viewpoint`."""
        if len(viewpoint) < 3:
            self.fit(viewpoint[-1])
        else:
            zoom, x, y = viewpoint
            self._show(max(zoom, _LEAST_ZOOM), QPointF(x, y))
            if not self.visible_rect().intersects(self.content_rect()):
                self.fit()

    def hold_still(self) -> None:
        """Stop following the widget's size, so that nothing moves under the pointer."""
        self._fitted_zoom = None

    def reveal(self, rect: QRectF) -> None:
        """Pan as little as it takes to bring a part of the drawing into view."""
        if self.visible_rect().contains(rect):
            return
        shown = self.transform().mapRect(rect).adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        across = max(min(0.0, self.width() - shown.right()), -shown.left())
        down = max(min(0.0, self.height() - shown.bottom()), -shown.top())
        if across or down:
            self.pan_by(QPointF(across, down))

    def centre_on(self, point: QPointF, zoom: float) -> None:
        """Show a point of the drawing in the middle."""
        self._show(zoom, QRectF(self.rect()).center() - point * zoom)

    def content_changed(self) -> None:
        """Call when `content_rect` has changed."""
        shown = self.transform().mapRect(self.content_rect())
        for bar, start, end, length in (
            (self._across, shown.left(), shown.right(), self.width()),
            (self._down, shown.top(), shown.bottom(), self.height()),
        ):
            if not bar.isSliderDown():
                # A bar's value is the distance scrolled since this call.
                bar.blockSignals(True)
                bar.setRange(
                    _pixels(min(0, start - _MARGIN)), _pixels(max(0, end + _MARGIN - length))
                )
                bar.setPageStep(length)
                bar.setValue(0)
                bar.setProperty("scrolled", 0)
                bar.blockSignals(False)
                bar.setVisible(not shown.isEmpty() and (start < 0 or end > length))
        self.update()

    def start_pan(self, point: QPointF) -> None:
        """Let the drawing follow the pointer from here until the button is released."""
        self._pan_from = point
        self.setCursor(Qt.CursorShape.ClosedHandCursor)

    @property
    def is_panning(self) -> bool:
        """Whether the drawing is following the pointer."""
        return self._pan_from is not None

    def _show(self, zoom: float, origin: QPointF) -> None:
        self.zoom, self.origin = zoom, QPointF(round(origin.x(), 0), round(origin.y(), 0))
        self._fitted_zoom = None
        self.content_changed()
        self.view_changed.emit()

    def _scroll_bar(self, orientation: Qt.Orientation, name: str) -> QScrollBar:
        bar = QScrollBar(orientation, self)
        bar.setAccessibleName(name)
        bar.setSingleStep(40)
        bar.setCursor(Qt.CursorShape.ArrowCursor)
        bar.hide()
        bar.valueChanged.connect(self._scrolled)
        bar.sliderReleased.connect(self.content_changed)
        return bar

    def _scrolled(self) -> None:
        shift = []
        for bar in (self._across, self._down):
            shift.append(bar.property("scrolled") - bar.value())
            bar.setProperty("scrolled", bar.value())
        self.pan_by(QPointF(shift[0], shift[1]))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setTransform(self.transform())
            self.paint_content(painter, self.visible_rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        thickness = self._down.sizeHint().width()
        width, height = self.width() - thickness, self.height() - thickness
        self._across.setGeometry(0, height, width, thickness)
        self._down.setGeometry(width, 0, thickness, height)
        if self._fitted_zoom:
            self.fit(self._fitted_zoom)
        self.content_changed()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(math.pow(ZOOM_STEP, event.angleDelta().y() / 120), event.position())
            return
        pixels = event.pixelDelta()
        shift = event.angleDelta().toPointF() * 0.6 if pixels.isNull() else pixels.toPointF()
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not shift.x()
        self.pan_by(shift.transposed() if sideways else shift)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == _PAN_BUTTON:
            self.start_pan(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self.pan_by(event.position() - self._pan_from)
            self._pan_from = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self._pan_from = None
            self.unsetCursor()


def _pixels(distance: float) -> int:
    """Keep a distance within what a scroll bar can hold."""
    return int(min(max(distance, -1e9), 1e9))
