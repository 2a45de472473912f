"""A list of things to open, each with a title and a line about it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.gui import theme
from workbench.gui.icons import icon
from workbench.gui.widgets.table import Index
from workbench.gui.widgets.text import plain_tip

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole


class Choice(NamedTuple):
    """One line of the list, and what a click or Enter does."""

    icon: str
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
        self.setItemDelegate(_TwoLines(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._run)

    def offer(self, choices: Sequence[Choice]) -> None:
        """Replace the content."""
        self.clear()
        self.choices = choices
        for choice in choices:
            item = QListWidgetItem(choice.title, self)
            item.setData(_DETAIL, choice.detail)
            item.setToolTip(plain_tip(choice.detail))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._run(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _run(self, index: QModelIndex) -> None:
        if index.isValid():
            self.choices[index.row()].run()


class _TwoLines(QStyledItemDelegate):
    def __init__(self, view: ChoiceList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, theme.scaled(46))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        choice, colors, box = self._view.choices[index.row()], theme.colors(), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.selection if focused else colors.hover)
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
        icon(choice.icon, "accent").paint(painter, QRect(box.x() + 8, box.y(), 22, box.height()))
        text, line = box.adjusted(40, 0, -8, 0), theme.scaled(18)
        for words, font, color, top in (
            (choice.title, theme.font(), colors.text, box.center().y() - line),
            (choice.detail, theme.font(0.88), colors.muted, box.center().y() + 1),
        ):
            painter.setFont(font)
            painter.setPen(color)
            short = QFontMetrics(font).elidedText(words, Qt.TextElideMode.ElideRight, text.width())
            place = QRect(text.x(), top, text.width(), line)
            painter.drawText(
                place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, short
            )
        painter.restore()
