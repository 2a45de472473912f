"""The learned graph beside the current model, with the reasons below."""

from PySide6.QtWidgets import QCheckBox

from workbench.engine.formatting import counted
from workbench.gui.learn.graph_view import GraphView
from workbench.gui.learn.outcome import Outcome
from workbench.gui.learn.reasons_card import ReasonsCard
from workbench.gui.widgets.layout import Card, column, holder, row, split
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.gui.widgets.text import Label

_OPEN_KEY = "A hollow head: the tests leave the direction open"
_HIDDEN_KEY = "A question mark: a hidden common cause. A ring: that end could be a head or a tail"


class SearchPage(Page[Outcome]):
    """Both graphs are on the same layout, and their differences are coloured."""

    def __init__(self) -> None:
        self.banner, self.reasons = Banner(), ReasonsCard()
        self.current, self.learned = GraphView("Current model"), GraphView("Learned graph")
        self._counts = {
            "Missing": Label(role="error"),
            "New": Label(role="good"),
            "Reversed": Label(role="warning"),
        }
        self._key = Label(role="small")
        self._key.setContentsMargins(12, 0, 0, 0)
        self.as_saved = QCheckBox("As a DAG")
        self.as_saved.setToolTip(
            "Show the network that adopting gives, in place of the partial graph"
        )
        self._current_card = Card("Current model", self.current)
        self._current_card.header.addWidget(self._counts["Missing"])
        self._learned_card = Card("Learned", self.learned)
        for change in ("New", "Reversed"):
            self._learned_card.header.addWidget(self._counts[change])
        self._learned_card.header.insertWidget(1, self.as_saved)
        for card in (self._current_card, self._learned_card):
            card.body.setStretch(1, 1)
        graphs = row(self._current_card, self._learned_card, stretch=(1, 1))
        top = holder(column(graphs, self._key, gap=4))
        self.splitter = split(top, self.reasons, sizes=(6500, 3500), vertical=True)
        layout = column(self.banner, self.splitter, stretch=(0, 1))
        super().__init__("Learning", holder(layout))
        self.as_saved.toggled.connect(self._draw_learned)
        self.reasons.marked.connect(self._mark)
        for view, other in ((self.current, self.learned), (self.learned, self.current)):
            view.move_with(other)
            view.variable_clicked.connect(self.reasons.list_pairs_with)
            view.link_clicked.connect(self.reasons.select)

    def fill(self, result: Outcome) -> None:
        self.banner.say(" ".join(result.notes))
        self._current_card.setVisible(bool(result.model.variables))
        self.current.show_picture(result.current)
        for change, label in self._counts.items():
            count = sum(line.link.change == change for line in result.lines)
            label.setText(f"{count:,} {change.lower()}")
            label.setVisible(bool(count))
        self._learned_card.heading.setText(f"Learned: {counted(len(result.learned.edges), 'edge')}")
        self.as_saved.setVisible(result.learned.settings.method == "fci")
        self._draw_learned()
        self.reasons.show_outcome(result)

    def _draw_learned(self) -> None:
        if result := self.result:
            is_partial = result.learned.settings.method == "fci" and not self.as_saved.isChecked()
            self.learned.show_picture(result.partial if is_partial else result.saved)
            self._key.setText(_HIDDEN_KEY if is_partial else _OPEN_KEY)

    def _mark(self, names: tuple[str, ...]) -> None:
        for view in (self.current, self.learned):
            view.mark(*names)
