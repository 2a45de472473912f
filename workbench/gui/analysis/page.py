"""What every page of the workspace does."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout

from workbench.engine.network.findings import AnyFinding, Finding
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.gui.document import meaning
from workbench.gui.widgets.layout import column, holder
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.page import Page
from workbench.reports.description import Description

Told = TypeVar("Told", bound=Description)


class Asked(NamedTuple):
    """The target as typed, and as a `finding` where it is some states of one variable."""

    network: Network
    findings: tuple[AnyFinding, ...]
    statement: str
    finding: Finding | None


class AnalysisPage(Page[Told]):
    """Its result is a description. `reconsidered` says that one of its own settings changed.

    The analyses are imported within their work, to keep the kernels off the window's thread.
    """

    reconsidered = Signal()

    def __init__(self, label: str, body: QLayout) -> None:
        self.banner = Banner()
        super().__init__(label, holder(column(self.banner, body, stretch=(0, 1))))

    def ask(self, asked: Asked) -> None:
        """Bring the page up to date."""
        raise NotImplementedError

    def analyse(self, asked: Asked, work: Callable[[Progress], Told], *settings: object) -> None:
        """Run `work`, unless the question and the settings are those of last time."""
        self.request((meaning(asked.network), asked.findings, asked.statement, settings), work)

    def analyse_target(
        self, asked: Asked, work: Callable[[Progress], Told], *settings: object
    ) -> None:
        """Do the same for work that needs a target, or else ask for one."""
        if asked.statement:
            self.analyse(asked, work, *settings)
        else:
            self.lack_target()

    def lack_target(self) -> None:
        """Ask for a target."""
        text = "Pick a state above, or select a card in Network."
        self.lack("crosshairs-question", "Choose a target", text)
