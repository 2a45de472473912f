"""The settings of a search for arcs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QStackedWidget, QTabBar

from workbench.engine.learning.settings import DEFAULT_ALPHA, Method, Settings
from workbench.gui import theme
from workbench.gui.choices import together
from workbench.gui.learn.fields import (
    SETTINGS_WIDTH,
    by_title,
    caution_field,
    prior_field,
    tables_choice,
    test_choice,
)
from workbench.gui.learn.known_arcs import KnownArcs
from workbench.gui.learn.variable_list import VariableList
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.forms import named_fields
from workbench.gui.widgets.layout import Card, button

_METHODS: dict[Method, str] = {
    "auto": "Automatic",
    "score": "Score search",
    "pc": "PC",
    "fci": "Hidden causes (FCI)",
    "tree": "Best tree",
}
_NO_TARGET: dict[str | None, str] = {None: "(none)"}


class Request(NamedTuple):
    """What to learn, and how."""

    variables: tuple[str, ...]
    settings: Settings


class _Level(QDoubleSpinBox):
    """The significance level, shown with no trailing zeros."""

    def __init__(self) -> None:
        super().__init__(decimals=8, minimum=1e-8, maximum=0.5, value=DEFAULT_ALPHA)
        self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.setAccessibleName("Significance")
        self.setToolTip("The level α of the tests. A larger one keeps more edges")

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).rstrip("0")


class SearchForm(Card):
    """The method, the variables and the constraints, above the Learn button."""

    changed = Signal()

    def __init__(self, learn: Callable[[], object]) -> None:
        super().__init__()
        tip = (
            "Automatic takes the arcs from a score and the edges from tests. FCI allows for "
            "causes that were not recorded. The best tree suits small data"
        )
        self.method = narrow(Choice("Method", _METHODS, tip=tip))
        tip = "Choose the arcs and tables that best predict this variable"
        self.target = narrow(Choice("Target", _NO_TARGET, tip=tip))
        self.test, self.caution = test_choice(), caution_field()
        self.alpha, self.prior, self.tables = _Level(), prior_field(), tables_choice()
        self.parents = QSpinBox(maximum=20)
        self.parents.setSpecialValueText("No limit")
        self.parents.setAccessibleName("Most parents")
        self.parents.setToolTip("The most parents that a variable may have")
        self.variables, self.known = VariableList(), KnownArcs()
        self.tabs, pages = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Variables and known arcs")
        for title, page in (("Variables", self.variables), ("Known arcs", self.known)):
            self.tabs.addTab(title)
            pages.addWidget(page)
        # On a low screen the lists give way, and scroll.
        pages.setMinimumHeight(theme.scaled(80))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.run = button("Learn", learn, primary=True, tip="Learn arcs and tables (Ctrl+Return)")
        search = self.target, self.method, self.test, self.alpha, self.parents
        self.body.addLayout(named_fields(*search, self.tables, self.prior, self.caution))
        for part in (self.tabs, pages, self.run):
            self.body.addWidget(part)
        self.setAccessibleName("Settings for learning")
        self.setFixedWidth(theme.scaled(SETTINGS_WIDTH))
        for choice in (self.target, self.method, self.test, self.tables):
            choice.currentIndexChanged.connect(self.changed)
        for number in (self.alpha, self.parents, self.prior, self.caution):
            number.valueChanged.connect(self.changed)
        self.variables.list.changed.connect(self.changed)
        self.known.changed.connect(self.changed)
        self.changed.connect(self._follow_target)
        self.kept = together(
            target=self.target,
            method=self.method,
            test=self.test,
            alpha=self.alpha,
            parents=self.parents,
            tables=self.tables,
            prior=self.prior,
            caution=self.caution,
            variables=self.variables.list.kept,
            tiers=self.variables.kept_tiers,
            arcs=self.known.kept,
            tab=self.tabs,
        )

    def offer(self, names: Sequence[str]) -> None:
        """Offer the columns of new data. What was said of columns with the same names stays."""
        self.variables.list.offer(names)
        self.known.offer(names)
        self.target.offer(_NO_TARGET | by_title(names))
        self.changed.emit()

    def _follow_target(self) -> None:
        self.tables.setEnabled(self.target.value is None)
        if self.target.value is not None:
            self.tables.show_value("by_answer")

    def request(self) -> Request:
        """Return what the form says."""
        names = self.variables.list.ticked()
        settings = Settings(
            method=self.method.value,
            alpha=self.alpha.value(),
            test=self.test.value,
            required=self.known.arcs(set(names), required=True),
            forbidden=self.known.arcs(set(names), required=False),
            tiers=self.variables.tiers(),
            max_parents=self.parents.value() or None,
            caution=self.caution.value(),
            prior=self.prior.value(),
            tables=self.tables.value if self.target.value is None else "by_answer",
            target=self.target.value,
        )
        return Request(tuple(names), settings)
