"""Fagin and Halpern's ranges, beside Bel and Pl."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.engine.inference.ranges.values import Range, Ranges
from workbench.reports.description import Description, describes
from workbench.reports.marginals import BEL, PL, STATE, VARIABLE, state_table
from workbench.reports.ranges import RANGES_REMARK, range_cells, range_columns, range_json
from workbench.reports.table import Column, ResultTable


@describes(Range)
@dataclass
class RangeDescription(Description):
    """One variable's range for each state."""

    found: Range

    def title(self) -> str:
        return "Range"

    def table(self) -> ResultTable:
        return _table(self.found, range_columns(self.found))

    def notes(self) -> Iterator[str]:
        yield RANGES_REMARK

    def json(self) -> dict[str, object]:
        return range_json(self.found)


@describes(Ranges)
@dataclass
class RangesDescription(Description):
    """Every variable's ranges."""

    ranges: Ranges

    def title(self) -> str:
        return "Ranges"

    def table(self) -> ResultTable:
        ends = range_columns(self.ranges)
        own = ((name, _table(each, ends)) for name, each in self.ranges.items())
        rows = [[name, *row] for name, table in own for row in table.rows]
        return ResultTable([VARIABLE, STATE, BEL, PL, *ends], rows)

    def notes(self) -> Iterator[str]:
        yield RANGES_REMARK

    def json(self) -> dict[str, object]:
        return {name: range_json(each) for name, each in self.ranges.items()}


def _table(found: Range, ends: list[Column]) -> ResultTable:
    rows = state_table(found.marginal, (BEL, PL)).rows
    rows = [[*row, *range_cells(found, str(row[0]), ends)] for row in rows]
    return ResultTable([STATE, BEL, PL, *ends], rows)
