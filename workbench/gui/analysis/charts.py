"""The workspace's two charts: labelled spans to pick from, and a belief's curve over one mass."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from workbench.gui import theme
from workbench.gui.widgets.text import LEFT, RIGHT, plain_tip
from workbench.reports.spans import FAINT, SpanChart

if TYPE_CHECKING:
    from workbench.engine.analysis.sensitivity import Number

_CENTER = Qt.AlignmentFlag.AlignCenter
_ROW, _AXIS = 24, 22
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


def ticks(low: float, high: float, most: int) -> list[float]:
    """Return at most about `most` round numbers between two others."""
    rough = (high - low) / max(most, 2)
    power, reach = _power_below(rough), max(-low, high)
    step = power * next(each for each in (1, 2, 5, 10) if each * power >= rough * 0.999)
    # A step that passes both ends would leave 0 as the only number.
    step = min(step, math.floor(reach / _power_below(reach) + 1e-9) * _power_below(reach))
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def _power_below(value: float) -> float:
    return float(10 ** math.floor(math.log10(value)))


def _tick_text(value: float) -> str:
    return f"{value:.6g}".replace("e-0", "e-").replace("-", "−", value < 0)


class SpanView(QWidget):
    """Paints a `SpanChart`. A click, or the arrow keys, pick a row."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chart, self.current = SpanChart("", []), -1
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_chart(self, chart: SpanChart, current: int = -1) -> None:
        """Replace the rows."""
        self.chart, self.current = chart, current
        self.setAccessibleDescription(chart.caption)
        self.updateGeometry()
        self.update()

    def row_rect(self, at: int) -> QRectF:
        """Return where a row is."""
        return QRectF(
            0, theme.scaled(_AXIS) + at * theme.scaled(_ROW), self.width(), theme.scaled(_ROW)
        )

    def sizeHint(self) -> QSize:
        return QSize(300, int(self.row_rect(len(self.chart.rows)).top()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            at, rows = self._row_at(event.y()), self.chart.rows
            QToolTip.showText(event.globalPos(), plain_tip(rows[at].label if at >= 0 else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pick(self._row_at(event.position().y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._pick(min(max(self.current + step, 0), len(self.chart.rows) - 1))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (rows := self.chart.rows):
            return
        colors, metrics = theme.colors(), QFontMetrics(theme.font())
        names = min(max(metrics.horizontalAdvance(each.label) for each in rows), self.width() // 2)
        figures = max(metrics.horizontalAdvance(each.figure) for each in rows)
        left, (low, high) = names + 24, self.chart.extent
        width, lanes = max(self.width() - left - figures - 28, 10), self.chart.lanes

        def place(value: float) -> float:
            return left + (value - low) / (high - low) * width

        with QPainter(self) as painter:
            if self.current >= 0:
                painter.fillRect(self.row_rect(self.current), colors.selection)
            top = self.row_rect(0).top()
            painter.setFont(theme.font(0.85))
            painter.setPen(colors.muted)
            for tick in ticks(low, high, width // theme.scaled(48)):
                painter.fillRect(QRectF(place(tick), top, 1, self.height()), colors.track)
                painter.drawText(QRectF(place(tick) - 50, 0, 100, top), _CENTER, _tick_text(tick))
            painter.setFont(theme.font())
            for at, row in enumerate(rows):
                rect = self.row_rect(at)
                label = metrics.elidedText(row.label, Qt.TextElideMode.ElideRight, names + 2)
                painter.setPen(colors.text)
                painter.drawText(rect.adjusted(6, 0, 0, 0), LEFT, label)
                painter.setPen(colors.muted)
                painter.drawText(rect.adjusted(0, 0, -6, 0), RIGHT, row.figure)
                height = rect.height() * 0.62 / lanes
                for span in row.spans:
                    start, end = sorted((place(span.start), place(span.end)))
                    y = rect.top() + rect.height() * 0.19 + span.lane * height
                    color = colors.data if span.second else colors.model
                    bar = QRectF(start, y, max(end - start, 1), height)
                    painter.fillRect(bar, theme.faded(color, FAINT if span.faint else 1))
            for mark in self.chart.marks:
                painter.fillRect(QRectF(place(mark), top, 1, self.height()), colors.muted)

    def _row_at(self, y: float) -> int:
        at = int((y - theme.scaled(_AXIS)) // theme.scaled(_ROW))
        return at if 0 <= at < len(self.chart.rows) else -1

    def _pick(self, at: int) -> None:
        if at >= 0:
            self.current = at
            self.update()
            self.picked.emit(at)


class CurveView(QWidget):
    """Bel and Pl of the target as one mass goes from 0 to 1. A line marks the mass as it stands."""

    def __init__(self) -> None:
        super().__init__()
        self.number: Number | None = None
        self.setAccessibleName("Curve")
        self.setMinimumSize(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_number(self, number: Number | None) -> None:
        """Plot another number's curve, or none."""
        self.number = number
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (number := self.number):
            return
        # Under unlikely findings, the whole rise can lie next to an end.
        near = np.logspace(-9, -2, 40)
        masses = np.unique([*np.linspace(0, 1, 101), *near, *(1 - near), max(number.mass, 0)])
        bel, pl = number.curve(masses)
        masses, bel, pl = (each[np.isfinite(pl)] for each in (masses, bel, pl))
        top = min(float(pl.max(initial=0)) * 1.05, 1.0) or 1.0
        colors, metrics = theme.colors(), QFontMetrics(theme.font(0.85))
        levels = ticks(0, top, self.height() // theme.scaled(40))
        margin = max(metrics.horizontalAdvance(_tick_text(each)) for each in levels) + 8
        frame = QRectF(self.rect()).adjusted(margin, 8, -10, -theme.scaled(_AXIS))

        def point(mass: float, share: float) -> QPointF:
            height = min(max(share / top, 0), 1) * frame.height()
            return QPointF(frame.left() + mass * frame.width(), frame.bottom() - height)

        with QPainter(self) as painter:
            painter.setFont(theme.font(0.85))
            painter.setPen(colors.muted)
            for level in levels:
                y = point(0, level).y()
                painter.fillRect(QRectF(frame.left(), y, frame.width(), 1), colors.track)
                painter.drawText(QRectF(0, y - 10, margin - 6, 20), RIGHT, _tick_text(level))
            for mass in (0, 0.25, 0.5, 0.75, 1):
                under = QRectF(point(mass, 0).x() - 30, frame.bottom(), 60, theme.scaled(_AXIS))
                painter.drawText(under, _CENTER, _tick_text(mass))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lower, upper = ([*map(point, masses.tolist(), each.tolist())] for each in (bel, pl))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(colors.model, 0.18))
            painter.drawPolygon(QPolygonF([*lower, *upper[::-1]]))
            for points, strength in ((upper, 0.5), (lower, 1.0)):
                painter.setPen(QPen(theme.faded(colors.model, strength), 2))
                painter.drawPolyline(QPolygonF(points))
            painter.setPen(QPen(colors.text, 1, Qt.PenStyle.DashLine))
            painter.drawLine(point(number.mass, 0), point(number.mass, top))
