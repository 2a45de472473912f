"""The limit on a whole model, since a short file can imply many large tables."""

from workbench.engine import limits

NETWORK_CELLS = 3 * limits.TABLE_CELLS


class CellBudget:
    """Counts the cells of tables before they are made."""

    def __init__(self) -> None:
        self._cells = 0

    def charge(self, cells: int) -> None:
        """Count one more table, and refuse it if it takes the model past the limit."""
        self._cells += cells
        limits.check_limit(self._cells, NETWORK_CELLS, "cells in all tables", where="network")
