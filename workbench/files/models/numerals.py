"""Tables of numbers as text."""

import numpy as np
from pydantic_core import to_json

from workbench.engine.arrays import Floats

_CELLS_AT_ONCE = 1 << 14


def numerals(grid: Floats, separator: str = ",") -> list[str]:
    """Return each row in the shortest text that reads back as exactly the same numbers.

    The JSON encoder does this four times as fast as `repr`, and a flat list fastest.
    """
    rows: list[str] = []
    width = grid.shape[1]
    step = max(_CELLS_AT_ONCE // width, 1)
    for start in range(0, len(grid), step):
        block = grid[start : start + step]
        # A NaN ends each row. Finding the commas with numpy's `nonzero` would let go of the
        # interpreter for an instant at each table, and that starves the window's thread.
        marked = np.empty((len(block), width + 1))
        marked[:, :width], marked[:, width] = block, np.nan
        text = to_json(marked.ravel().tolist())[1 : -len(",NaN]")].decode()
        rows += text.replace(",", separator).split(f"{separator}NaN{separator}")
    return rows
