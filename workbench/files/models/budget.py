"""The limit on a whole model, since a short file can imply many large tables."""

from workbench.engine import limits
from workbench.engine.network.table import Table

NETWORK_CELLS = 5 * limits.TABLE_CELLS


class CellBudget:
    """Counts the cells of the tables read so far."""

    def __init__(self) -> None:
        self._cells = 0

    def charge(self, table: Table) -> Table:
        """Return `table`, unless it takes the model past the limit."""
        self._cells += table.masses.size
        limits.check_limit(self._cells, NETWORK_CELLS, "cells in all tables", where="network")
        return table
