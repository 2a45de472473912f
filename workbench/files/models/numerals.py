"""Tables of numbers as text."""

from pydantic_core import to_json

from workbench.engine.arrays import Floats

_CELLS_AT_ONCE = 1 << 16


def numerals(grid: Floats, separator: str = ",") -> list[str]:
    """Return each row in the shortest text that reads back as exactly the same numbers.

    The JSON encoder does this four times as fast as `repr`.
    """
    rows: list[str] = []
    step = max(_CELLS_AT_ONCE // grid.shape[1], 1)
    for start in range(0, len(grid), step):
        text = to_json(grid[start : start + step].tolist()).decode()
        rows += text[2:-2].replace(",", separator).split(f"]{separator}[")
    return rows
