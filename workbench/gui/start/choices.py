"""A list of things to open, each with a title and some words about it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.gui import theme
from workbench.gui.icons import icon
from workbench.gui.keys import is_enter
from workbench.gui.widgets.table import Index
from workbench.gui.widgets.text import plain_tip

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_PADDING, _SCROLL_BAR, _COLUMN_WIDTH = 8, 14, 400


class Choice(NamedTuple):
    """One line of the list, and what a click or Enter does. Its `sign` names an icon, or paints."""

    sign: str | Callable[[QPainter, QRectF], None]
    title: str
    detail: str
    run: Callable[[], object]


class ChoiceList(QListWidget):
    """One click opens."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.choices: Sequence[Choice] = ()
        self.setObjectName("choices")
        self.setAccessibleName(name)
        self.setItemDelegate(_Tiles(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._run)

    @property
    def columns(self) -> int:
        """How many choices stand side by side."""
        return max(1, self.width() // theme.scaled(_COLUMN_WIDTH))

    def offer(self, choices: Sequence[Choice]) -> None:
        """Replace the content."""
        self.clear()
        self.choices = choices
        for choice in choices:
            item = QListWidgetItem(choice.title, self)
            item.setData(_DETAIL, choice.detail)
            item.setToolTip(plain_tip(choice.detail))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) or event.key() == Qt.Key.Key_Space:
            self._run(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _run(self, index: QModelIndex) -> None:
        if index.isValid():
            self.choices[index.row()].run()


class _Tiles(QStyledItemDelegate):
    """A picture or an icon, beside a title and all of its detail."""

    def __init__(self, view: ChoiceList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view, at = self._view, index.row()
        width = (view.maximumViewportSize().width() - _SCROLL_BAR) // view.columns
        beside = view.choices[at - at % view.columns :][: view.columns]
        heights = (
            max(_sign_size(each).height(), sum(box.height() for box in _text_boxes(each, width)))
            for each in beside
        )
        return QSize(width, max(heights) + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, colors, box = self._view.choices[index.row()], theme.colors(), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.selection if focused else colors.hover)
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
        painter.translate(box.x(), box.y() + _PADDING)
        for (words, font), color, place in zip(
            _texts(choice),
            (colors.text, colors.muted),
            _text_boxes(choice, box.width()),
            strict=True,
        ):
            painter.setFont(font)
            painter.setPen(color)
            painter.drawText(place, _WRAPPED, words)
        sign = QRect(QPoint(_PADDING, 0), _sign_size(choice))
        if isinstance(choice.sign, str):
            icon(choice.sign, "accent").paint(painter, sign)
        else:
            choice.sign(painter, QRectF(sign))
        painter.restore()


def _sign_size(choice: Choice) -> QSize:
    return QSize(22, 30) if isinstance(choice.sign, str) else QSize(124, 92)


def _texts(choice: Choice) -> list[tuple[str, QFont]]:
    is_pictured = not isinstance(choice.sign, str)
    return [(choice.title, theme.font(bold=is_pictured)), (choice.detail, theme.font(0.88))]


def _text_boxes(choice: Choice, width: int) -> list[QRect]:
    left, top, boxes = _sign_size(choice).width() + 2 * _PADDING + 2, 0, []
    for words, font in _texts(choice):
        box = QRect(left, top, width - left - _PADDING, 0)
        box.setHeight(QFontMetrics(font).boundingRect(box, _WRAPPED, words).height() + 2)
        boxes.append(box)
        top = box.bottom() + 1
    return boxes
