"""A small read-only drawing of a graph, whose variables and edges can be clicked."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip

from workbench.engine.learning.adoption import Change
from workbench.gui import theme
from workbench.gui.keys import in_native_keys
from workbench.gui.learn.picture import Picture, Strokes, lettering, name_font
from workbench.gui.widgets.text import plain_tip
from workbench.gui.widgets.zoom_view import ZOOM_STEP, ZoomView

_REACH = 6
_MOST_ZOOM = 1.3
_LEAST_LEGIBLE_ZOOM = 0.3
_MOST_WIDE_LINKS = 150
_HIDDEN_CAUSE = QRectF(-10, -10, 20, 20)
_ZOOMS = {"+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP}


class GraphView(ZoomView):
    """Drag to pan, Ctrl+wheel or + and − to zoom, and double-click or 0 to fit."""

    variable_clicked = Signal(str)
    link_clicked = Signal(str, str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.picture = Picture({}, (), ())
        self._marked: tuple[str, ...] = ()
        self._marked_strokes = Strokes()
        self.setAccessibleName(name)
        self.setToolTip(
            in_native_keys("Click an edge or a variable for its reasons. Ctrl+wheel zooms")
        )
        self.setMinimumSize(100, 120)
        theme.changed.connect(self.update)

    def show_picture(self, picture: Picture) -> None:
        """Draw another graph, whole. One that fills the same frame leaves the view as it is."""
        before, self.picture = self.picture, picture
        self.mark()
        if picture.frame != before.frame:
            self._show_all()

    def move_with(self, other: "GraphView") -> None:
        """Follow as the user pans or zooms another view."""

        def follow() -> None:
            if other.hasFocus() and other.picture.frame == self.picture.frame:
                self.centre_on(other.visible_rect().center(), other.zoom)

        other.view_changed.connect(follow)

    def mark(self, *names: str) -> None:
        """Pick out some variables, and the edge if there are two."""
        self._marked, self._marked_strokes = names, Strokes()
        if len(names) == 2 and (at := self.picture.link_between(*names)) is not None:
            self.picture.trace(at, self._marked_strokes)
        for name in names:
            box = self.picture.boxes.get(name)
            if box and not self.visible_rect().contains(box):
                self.reveal(box)
        self.update()

    def content_rect(self) -> QRectF:
        return self.picture.frame

    def paint_content(self, painter: QPainter, visible: QRectF) -> None:
        colors, is_crowded = theme.colors(), len(self.picture.links) > _MOST_WIDE_LINKS
        painter.fillRect(visible, colors.surface)
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, self.zoom > _LEAST_LEGIBLE_ZOOM or not is_crowded
        )
        painter.setFont(name_font())
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.faded(colors.accent, 0.3), 8))
        painter.drawPath(self._marked_strokes.solid)
        painter.drawPath(self._marked_strokes.dashed)
        tones: dict[Change, QColor] = {
            "New": colors.good,
            "Reversed": colors.warning,
            "Missing": colors.error,
        }
        for change, strokes in self.picture.strokes.items():
            width = 0 if is_crowded else 2.2 if change in tones else 1.2
            _paint_strokes(painter, strokes, QPen(tones.get(change, colors.muted), width))
        for name, box in self.picture.boxes.items():
            if box.intersects(visible):
                self._paint_variable(painter, name, box)

    def _paint_variable(self, painter: QPainter, name: str, box: QRectF) -> None:
        colors, is_marked = theme.colors(), name in self._marked
        painter.setPen(QPen(colors.accent if is_marked else colors.disabled, 0))
        painter.setBrush(colors.selection if is_marked else colors.window)
        painter.drawRoundedRect(box, 6, 6)
        if self.zoom > _LEAST_LEGIBLE_ZOOM:
            text = "\n".join(lettering(name).lines)
            painter.setPen(colors.text)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        if name := self._name_at(event.position()):
            self.variable_clicked.emit(name)
        elif link := self.picture.link_near(point, _REACH / self.zoom):
            self.link_clicked.emit(link.source, link.target)
        else:
            self.start_pan(event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (name := self._name_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), plain_tip(name), self)
            return True
        return super().event(event)

    def _show_all(self) -> None:
        self.fit(most=_MOST_ZOOM * theme.scaled(100) / 100)

    def _name_at(self, position: QPointF) -> str:
        point = self.to_content(position)
        return next((name for name, box in self.picture.boxes.items() if box.contains(point)), "")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._show_all()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        pans = {
            keys.Key_Left: (1, 0),
            keys.Key_Right: (-1, 0),
            keys.Key_Up: (0, 1),
            keys.Key_Down: (0, -1),
        }
        if event.text() in _ZOOMS:
            self.zoom_by(_ZOOMS[event.text()])
        elif event.text() == "0":
            self._show_all()
        elif way := pans.get(keys(event.key())):
            self.pan_by(QPointF(*way) * 40)
        else:
            super().keyPressEvent(event)


def _paint_strokes(painter: QPainter, strokes: Strokes, pen: QPen) -> None:
    surface, dashed = theme.colors().surface, QPen(pen)
    dashed.setStyle(Qt.PenStyle.DashLine)
    painter.strokePath(strokes.solid, pen)
    painter.strokePath(strokes.dashed, dashed)
    painter.fillPath(strokes.filled, pen.color())
    painter.setPen(QPen(pen.color(), min(pen.widthF(), 1.2)))
    painter.setBrush(surface)
    painter.drawPath(strokes.hollow)
    for centre in strokes.hidden_causes:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colors().accent)
        painter.drawEllipse(_HIDDEN_CAUSE.translated(centre))
        painter.setPen(theme.colors().on_accent)
        painter.drawText(_HIDDEN_CAUSE.translated(centre), Qt.AlignmentFlag.AlignCenter, "?")
