"""How strong each arc is, and how much each variable matters to a target."""

from dataclasses import dataclass

from workbench.engine.analysis.observations import Relevance
from workbench.engine.analysis.strengths import ArcStrengths
from workbench.reports.description import Description, describes
from workbench.reports.marginals import VARIABLE
from workbench.reports.table import SHARE, Column, ResultTable


@describes(ArcStrengths)
@dataclass
class StrengthsDescription(Description):
    """A line for each arc."""

    strengths: ArcStrengths

    def title(self) -> str:
        return "Strengths of the arcs"

    def table(self) -> ResultTable:
        ends = Column("From", key="from"), Column("To", key="to")
        rows = [(*arc, strength) for arc, strength in self.strengths.items()]
        return ResultTable([*ends, Column("Strength", SHARE, "strength")], rows)


@describes(Relevance)
@dataclass
class RelevanceDescription(Description):
    """A line for each variable."""

    relevance: Relevance

    def title(self) -> str:
        return "Relevance to the target"

    def table(self) -> ResultTable:
        columns = VARIABLE, Column("Relevance", SHARE, "relevance")
        return ResultTable(columns, list(self.relevance.items()))
