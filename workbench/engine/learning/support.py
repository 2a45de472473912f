"""The records behind the rows of fitted tables."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.network.table import Table

SUPPORT_HEADINGS = ("Variable", "Parents", "Table", "Rows", "Fewest records", "Empty rows")


def row_supports(table: Table) -> Iterator[tuple[str, float]]:
    """Yield each row's case of the parents, with the number of records behind it."""
    counts = [] if table.support is None else table.support.tolist()
    for given, count in zip(table.givens(), counts, strict=False):
        cases = zip(table.parents, given, strict=True)
        yield ", ".join(f"{parent.name}={parent.text(mask)}" for parent, mask in cases), count


def empty_rows(table: Table) -> int:
    """Return the number of rows that no record supports."""
    return 0 if table.support is None else int(np.count_nonzero(table.support == 0))


def table_support(table: Table) -> tuple[str, str, str, int, int, int]:
    """Sum up a table under `SUPPORT_HEADINGS`."""
    parents = ", ".join(parent.name for parent in table.parents)
    fewest = 0 if table.support is None else round(table.support.min())
    return table.variable.name, parents, table.kind, table.row_count, fewest, empty_rows(table)
