"""Tables of numbers as text."""

from pydantic_core import to_json

from workbench.engine.arrays import Floats

_CELLS_AT_ONCE = 1 << 12


def numerals(grid: Floats, separator: str = ",") -> list[str]:
    """Return each row in the shortest text that reads back as exactly the same numbers.

    The JSON encoder does this four times as fast as `repr`, and a flat list fastest.
    """
    rows: list[str] = []
    width = grid.shape[1]
    step = max(_CELLS_AT_ONCE // width, 1)
    for start in range(0, len(grid), step):
        # Not split by numpy: it lets go of the interpreter for an instant at each table, which
        # restarts the wait of the window's thread, and so starves it.
        text = to_json(grid[start : start + step].ravel().tolist())[1:-1].decode()
        rows += map(separator.join, zip(*[iter(text.split(","))] * width, strict=True))
    return rows
