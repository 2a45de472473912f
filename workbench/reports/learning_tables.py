"""The columns that tell of learning, for its descriptions and for the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.engine.learning.parameters.row_counts import empty_rows
from workbench.reports.marginals import VARIABLE
from workbench.reports.table import (
    COUNT,
    NAMES,
    P_VALUE,
    PERCENT,
    RECORDS,
    Column,
    ResultTable,
    Row,
    decimals,
)

if TYPE_CHECKING:
    from workbench.engine.learning.bootstrap import Confidence
    from workbench.engine.learning.independence.tests import Independence
    from workbench.engine.learning.reasons import Reason
    from workbench.engine.network.network import Network

REASON, GIVEN = Column("Reason", key="reason"), Column("Given", key="given")
P = Column("p-value", P_VALUE, "p_value")
STATISTIC_COLUMNS = (
    Column("χ²", decimals(2), "statistic"),
    Column("Degrees of freedom", decimals(1), "degrees_of_freedom"),
    Column("Records", RECORDS, "records"),
)
_CONFIDENCE_COLUMNS = (
    Column("Confidence", PERCENT, "confidence"),
    Column("This way", PERCENT, "this_way"),
)
_SUPPORT_COLUMNS = (
    VARIABLE,
    Column("Parents", NAMES, "parents"),
    Column("Table", key="table"),
    Column("Rows", COUNT, "rows"),
    Column("Fewest records", COUNT, "fewest_records"),
    Column("Empty rows", COUNT, "empty_rows"),
)


def given_text(test: Independence) -> str:
    """List the variables that a test held fixed."""
    return ", ".join(test.given) or "nothing"


def statistic_cells(test: Independence) -> Row:
    """Return a test's cells under `STATISTIC_COLUMNS`."""
    return test.statistic, test.degrees_of_freedom, test.records


def reason_cells(reason: Reason) -> Row:
    """Return the cells under `REASON`, `GIVEN` and `P`."""
    return reason.verdict, given_text(reason.test), reason.test.p_value


def confidence_columns(confidence: Confidence | None) -> tuple[Column, ...]:
    """Return the columns of a bootstrap, if one was run."""
    return _CONFIDENCE_COLUMNS if confidence else ()


def confidence_cells(confidence: Confidence | None, source: str, target: str) -> Row:
    """Return how often an edge came back, and how often in this direction."""
    if not confidence:
        return ()
    return confidence.of_edge(source, target), confidence.of_arc(source, target)


def support_table(network: Network) -> ResultTable:
    """Return a line on the records behind each fitted table."""
    rows: list[Row] = []
    for table in (each for each in network.tables if not each.gate):
        parents = tuple(parent.name for parent in table.parents)
        fewest = 0 if table.support is None else round(table.support.min())
        counts = table.row_count, fewest, empty_rows(table)
        rows.append([table.variable.name, parents, table.kind, *counts])
    return ResultTable(_SUPPORT_COLUMNS, rows)
