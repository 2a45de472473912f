"""The canvas with what lies over and under it: the welcome, notices and the legend."""

import math

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.engine.validation.verdicts import Tone
from workbench.gui import theme
from workbench.gui.network.canvas.descriptions import next_step
from workbench.gui.network.canvas.legend import Entry, entries, legend_boxes, paint_legend
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.widgets.bars import DECADES, NOTCHES, paint_bar
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.notices import Banner, EmptyState
from workbench.gui.widgets.text import RIGHT, ElidedLabel, Label, capitalised
from workbench.reports.table import Bar

_NOTICE_MS = 7000
_LONGEST_NOTICE = 400


class _Legend(QWidget):
    """Names the parts of a bar, and the other marks in use."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.setAccessibleName("Legend")
        self.setToolTip(
            "Solid to belief, lighter to plausibility, ticked at the pignistic probability.\n"
            "Whiskers span the range of probabilities that the model allows, given the findings."
        )

    def _laid_out(self) -> tuple[list[Entry], list[QRectF]]:
        listed = entries(self._canvas.faces, theme.colors())
        return listed, legend_boxes(listed, QFontMetricsF(theme.font(0.85)), math.inf)

    def sizeHint(self) -> QSize:
        end = self._laid_out()[1][-1]
        return QSize(math.ceil(end.right()), math.ceil(end.bottom()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(0.85))
            paint_legend(painter, *self._laid_out(), theme.colors().muted)


class _Scale(QWidget):
    """A logarithmic bar, with the power of ten at each notch."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Logarithmic scale")
        self.setToolTip(f"A bar runs from 1e-{DECADES} to 1. Each notch is a factor of 1,000.")
        self.setFixedSize(theme.scaled(210), theme.scaled(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        margin = theme.scaled(18)
        strip = QRectF(margin, self.height() - 5, self.width() - 1.5 * margin, 4)
        with QPainter(self) as painter:
            painter.setFont(theme.font(0.8))
            painter.setPen(theme.colors().muted)
            paint_bar(painter, strip, Bar(1, 1), logarithmic=True)
            for power in NOTCHES:
                x = strip.right() - strip.width() * power / DECADES
                room = QRectF(x - 2 * margin, 0, 4 * margin, strip.top())
                painter.drawText(
                    room, Qt.AlignmentFlag.AlignCenter, f"1e-{power}" if power else "1"
                )


class Stage(QFrame):
    """Notices lie over the canvas and take no clicks, so that no card moves when one appears."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._document = canvas, canvas.document
        self.welcome = EmptyState(
            "graph-outline",
            "Double-click to add a variable",
            "Type its name and states, as in “Weather: sun, rain, snow”. Then drag one card onto "
            "another to add an arc, type masses in the table, and click a state to observe it.",
        )
        self.notice = Banner()
        self.hint, self._zoom = ElidedLabel(role="small"), Label(role="small")
        self._legend, self._scale = _Legend(canvas), _Scale()
        self._zoom.setMinimumWidth(36)
        self._zoom.setAlignment(RIGHT)
        for overlay in (self.welcome, self.notice):
            overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            overlay.setParent(canvas)
        self.notice.hide()
        footer = row(self.hint, self._scale, self._legend, self._zoom, stretch=[1])
        footer.setContentsMargins(10, 2, 10, 2)
        self.setLayout(column(canvas, footer, gap=0, stretch=[1]))
        self._passing = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._passing.timeout.connect(self._show_error)
        canvas.installEventFilter(self)
        canvas.refused.connect(self.say)
        canvas.view_changed.connect(self._show_footer)
        self._document.changed.connect(self._refresh)
        self._document.model_result.changed.connect(self._show_error)
        self._document.data_result.changed.connect(self._show_footer)
        self._refresh()

    def say(self, text: str, tone: Tone = "warning") -> None:
        """Show a notice until the next edit, or for a few seconds."""
        self._post(text, tone)
        self._passing.start()

    def _refresh(self) -> None:
        self._passing.stop()
        self._show_error()
        self.welcome.setVisible(not self._canvas.diagram.shapes)
        self._show_footer()
        self._legend.setVisible(bool(self._document.network.variables))

    def _show_error(self) -> None:
        live = self._document.model_result
        if not self._passing.isActive():
            error = "" if live.stale or live.error is None else str(live.error)
            self._post(capitalised(error), "error")

    def _post(self, text: str, tone: Tone) -> None:
        if text or self.notice.isVisibleTo(self):
            half = _LONGEST_NOTICE // 2
            self.notice.say(
                text if len(text) <= 2 * half else f"{text[:half]} … {text[-half:]}", tone
            )
            self._place()

    def _show_footer(self) -> None:
        self._scale.setVisible(self._canvas.faces.look.logarithmic)
        self._legend.updateGeometry()
        self._legend.update()
        self.hint.setText(next_step(self._canvas))
        self._zoom.setText(f"{100 * self._canvas.zoom:.{0 if self._canvas.zoom >= 0.01 else 1}f}%")

    def _place(self) -> None:
        room, label = self._canvas.rect(), self.notice.label
        self.welcome.setGeometry(room)
        width = min(
            room.width() - 32, 640, label.fontMetrics().horizontalAdvance(label.text()) + 56
        )
        height = max(self.notice.heightForWidth(width), 36)
        self.notice.setGeometry(
            (room.width() - width) // 2, room.bottom() - height - 14, width, height
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
