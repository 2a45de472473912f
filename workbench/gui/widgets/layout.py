"""Rows, columns, cards and buttons with the theme's spacing."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from workbench.gui import theme
from workbench.gui.icons import icon as named_icon
from workbench.gui.keys import in_native_keys, is_enter
from workbench.gui.widgets.text import Label

# None stands for space that stretches.
Part: TypeAlias = QWidget | QLayout | None
Box = TypeVar("Box", bound=QBoxLayout)


def row(
    *parts: Part, margin: int = 0, gap: int = theme.GAP, stretch: Sequence[int] = ()
) -> QHBoxLayout:
    """Lay parts out from left to right. `stretch` has their shares of the spare room."""
    return _filled(QHBoxLayout(), parts, margin, gap, stretch)


def column(
    *parts: Part, margin: int = 0, gap: int = theme.GAP, stretch: Sequence[int] = ()
) -> QVBoxLayout:
    """Lay parts out from top to bottom. `stretch` has their shares of the spare room."""
    return _filled(QVBoxLayout(), parts, margin, gap, stretch)


def split(*parts: QWidget, sizes: Sequence[int] = (), vertical: bool = False) -> QSplitter:
    """Put a handle between parts, which start with room in the proportions of `sizes`."""
    made = QSplitter(childrenCollapsible=False, handleWidth=theme.GAP)
    made.setOrientation(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    for part in parts:
        made.addWidget(part)
    made.setSizes(list(sizes))
    return made


def holder(layout: QLayout) -> QWidget:
    """Return a plain widget around a layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """Return an area that scrolls when the layout does not fit."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt lets Enter press a button only in a dialog.
        if is_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str, run: Callable[[], object], *, icon: str = "", primary: bool = False, tip: str = ""
) -> QPushButton:
    """Return a button. At most one in view should be `primary`."""
    made = _Button(text)
    made.setProperty("primary", primary)
    made.setAutoDefault(False)
    made.setToolTip(in_native_keys(tip))
    if icon:
        made.setIcon(named_icon(icon, "on_accent" if primary else "muted"))
        # Wider than the glyph, to keep it off the text.
        made.setIconSize(QSize(22, 16))
    made.clicked.connect(lambda: run())
    return made


class Card(QFrame):
    """A raised section with a heading. More can be added to `body`, and beside it to `header`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.heading = Label(title, "heading")
        self.header = row(self.heading, None)
        self.body = column(*([self.header] if title else []), *parts, margin=12)
        self.setLayout(self.body)
        self.setAccessibleName(title)


def _filled(
    box: Box, parts: tuple[Part, ...], margin: int, gap: int, stretch: Sequence[int]
) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    for at, share in enumerate(stretch):
        box.setStretch(at, share)
    return box
