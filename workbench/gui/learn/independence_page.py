"""One test of conditional independence."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from workbench.engine.formatting import format_p_value, listed
from workbench.engine.learning.settings import DEFAULT_ALPHA
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.gui import theme
from workbench.gui.choices import together
from workbench.gui.learn.fields import SETTINGS_WIDTH, by_title, test_choice
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.forms import named_fields
from workbench.gui.widgets.layout import Card
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page, Work
from workbench.gui.widgets.table import ResultView
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.ticks import Ticks
from workbench.reports import learning_tables as tables
from workbench.reports.table import TEXT, ResultTable, columns_of

if TYPE_CHECKING:
    from workbench.engine.learning.independence.tests import Independence

_COLUMNS = (
    *columns_of(TEXT, ("First", "Second", "Given", "Test")),
    *tables.STATISTIC_COLUMNS,
    tables.P,
)
_REMEMBERED = 50


class IndependenceForm(Card):
    """Two variables, and those to hold fixed."""

    changed = Signal()

    def __init__(self) -> None:
        self.first = narrow(Choice[str]("First", {}, tip="One of the two variables to test"))
        self.second = narrow(Choice[str]("Second", {}, tip="The other variable to test"))
        self.test, self.given = test_choice(), Ticks("Given", ticked=False)
        super().__init__(
            "",
            named_fields(self.first, self.second, self.test),
            Label("Given", "heading"),
            self.given,
        )
        self.setAccessibleName("Independence to test")
        self.setFixedWidth(theme.scaled(SETTINGS_WIDTH))
        for choice in (self.first, self.second, self.test):
            choice.currentIndexChanged.connect(self.changed)
        self.given.changed.connect(self.changed)
        self.kept = together(
            first=self.first, second=self.second, test=self.test, given=self.given.kept
        )

    def question(self, data: Dataset) -> tuple[object, "Work[Independence]"]:
        """Offer the data's columns, and return the test that is asked for with its inputs."""
        names = list(data.by_name)
        self.first.offer(by_title(names))
        self.second.offer(by_title([name for name in names if name != self.first.value]))
        x, y, test = self.first.value, self.second.value, self.test.value
        self.given.offer([name for name in names if name not in (x, y)])
        given = self.given.ticked()

        def work(progress: Progress) -> "Independence":
            from workbench.engine.learning.independence.tests import independence

            return independence(data, x, y, given, test=test, progress=progress)

        return (data, x, y, given, test), work


class IndependencePage(Page["Independence"]):
    """The verdict in words, above the tests that were run on these data."""

    def __init__(self) -> None:
        self.verdict, self.detail = Label(role="title", wrap=True), Label(role="muted", wrap=True)
        self.banner, self.history = Banner(), ResultView("Tests so far")
        self._tests: list[Independence] = []
        heading = Label("Tests so far", "heading")
        card = Card("", self.verdict, self.detail, self.banner, heading, self.history)
        card.body.insertSpacing(3, theme.GAP)
        super().__init__("Testing", card)

    def start_afresh(self) -> None:
        """Forget the tests on earlier data."""
        self._tests = []

    def fill(self, result: "Independence") -> None:
        given = f", given {listed(result.given)}" if result.given else ""
        is_dependent = result.p_value < DEFAULT_ALPHA
        state = "are dependent" if is_dependent else "show no dependence"
        self.verdict.setText(f"{result.x} and {result.y} {state}{given}")
        self.detail.setText(
            f"The p-value is {format_p_value(result.p_value)}. That is the chance of so large a "
            f"departure if they were independent, and below {DEFAULT_ALPHA} counts as dependence."
        )
        self.banner.say(" ".join(result.notes()))
        self._tests = [result, *(each for each in self._tests[:_REMEMBERED] if each != result)]
        rows = [
            (t.x, t.y, tables.given_text(t), t.test, *tables.statistic_cells(t), t.p_value)
            for t in self._tests
        ]
        self.history.show_table(ResultTable(_COLUMNS, rows), stretch=2)
