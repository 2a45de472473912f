"""The links that the model misses most, each with an offer to add its arc."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from workbench.engine.network.network import Arc, Network
from workbench.engine.validation.outcomes import Link, Links
from workbench.engine.validation.repair import arc_for
from workbench.gui.widgets.layout import Card, button, column, holder, row
from workbench.gui.widgets.text import Label, plain_tip
from workbench.reports import wording

_MOST, _ONE_LINE = 12, 26


class MissedLinks(Card):
    """A list of the worst links."""

    def __init__(self, add_arc: Callable[[Arc], object]) -> None:
        self._add_arc, self._area = add_arc, QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        super().__init__("Links that it misses most", self._area)

    def show_links(self, links: Links, network: Network, *, can_refit: bool) -> None:
        """List the links. Arcs are offered if the model `can_refit` to the records."""
        lines: list[QWidget | QLayout] = [
            self._line(link, network, arc_for(network, link) if can_refit else None)
            for link in links.missed[:_MOST]
        ]
        if (more := len(links.missed) - _MOST) > 0:
            lines.append(Label(f"and {more:,} more", "small"))
        content = holder(column(*lines, None, gap=12))
        content.setObjectName("links")
        content.setContentsMargins(0, 0, 6, 0)
        self._area.setWidget(content)

    def _line(self, link: Link, network: Network, arc: Arc | None) -> QLayout:
        first, second = (network.caption(n).label or n for n in (link.first, link.second))
        between = "\n" if len(first + second) > _ONE_LINE else " "
        has_arc = ", though they have an arc" if link.has_arc else ""
        labels = [
            Label(f"{first}{between}↔ {second}", wrap=True),
            Label(wording.link_summary(link) + has_arc, "small", wrap=True),
        ]
        for label in labels:
            label.setMinimumWidth(1)
        line = row(column(*labels, gap=1), stretch=(1,))
        if arc:
            tip = f"Add {' → '.join(arc)}, and fit every table to all the records, as one undo step"
            add = button("Add arc", partial(self._add_arc, arc), tip=plain_tip(tip))
            add.setAccessibleName(f"Add the arc {' → '.join(arc)}")
            line.addWidget(add, alignment=Qt.AlignmentFlag.AlignTop)
        return line
