"""Tables of numbers as text."""

import numpy as np
from pydantic_core import to_json

from workbench.engine.arrays import Floats

_CELLS_AT_ONCE = 1 << 16


def numerals(grid: Floats, separator: str = ",") -> list[str]:
    """Return each row in the shortest text that reads back as exactly the same numbers.

    The JSON encoder does this four times as fast as `repr`, and a flat list fastest.
    """
    rows: list[str] = []
    width = grid.shape[1]
    step = max(_CELLS_AT_ONCE // width, 1)
    for start in range(0, len(grid), step):
        text = bytearray(to_json(grid[start : start + step].ravel().tolist()))
        letters = np.frombuffer(text, np.uint8)
        letters[(letters == ord(",")).nonzero()[0][width - 1 :: width]] = ord("\n")
        rows += text[1:-1].decode().replace(",", separator).split("\n")
    return rows
