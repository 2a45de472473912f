"""The belief bar: solid to Bel, lighter to Pl, with a tick at BetP."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import indices_of
from workbench.gui import theme


class Bar(NamedTuple):
    """The numbers of one state. `is_data` picks the data's colour over the model's."""

    bel: float
    pl: float
    betp: float | None = None
    is_data: bool = False


def bars_of(masses: MassFunction, *, is_data: bool = False) -> list[Bar]:
    """Return a bar for each state, in the frame's order."""
    bel, pl = [0.0] * len(masses.frame), [0.0] * len(masses.frame)
    for mask, mass in masses.items():
        for index in indices_of(mask):
            pl[index] += mass
        if mask.bit_count() == 1:
            bel[mask.bit_length() - 1] = mass
    return [Bar(*each, is_data) for each in zip(bel, pl, masses.betp().values(), strict=True)]


def paint_bar(
    painter: QPainter,
    rect: QRectF,
    bar: Bar,
    *,
    stale: bool = False,
    color: QColor | None = None,
    colors: theme.Colors | None = None,
) -> None:
    """Paint one bar in `rect`. Pass `colors=theme.LIGHT` to paint for paper."""
    colors = colors or theme.colors()
    color = color or (colors.data if bar.is_data else colors.model)
    strength = 0.35 if stale else 1.0
    x, y, width, height = rect.x(), rect.y(), rect.width(), rect.height()

    def reach(share: float) -> float:
        return max(1.0, min(share, 1.0) * width) if share > 0 else 0.0

    painter.fillRect(rect, colors.track)
    painter.fillRect(QRectF(x, y, reach(bar.pl), height), theme.faded(color, 0.35 * strength))
    painter.fillRect(QRectF(x, y, reach(bar.bel), height), theme.faded(color, strength))
    if bar.betp is not None:
        tick = QRectF(x + min(max(bar.betp, 0.0), 1.0) * (width - 1.5), y - 1, 1.5, height + 2)
        painter.fillRect(tick, theme.faded(colors.text, strength))
