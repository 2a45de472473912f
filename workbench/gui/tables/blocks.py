"""Blocks of cells, as spreadsheets put them on the clipboard and take them from it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress
from workbench.files.data.cells import defused
from workbench.gui.tables.numbers import exact_text, read_mass

# The garbage collector skips tuples of text. A pass over as many lists would stall the window.
Cells: TypeAlias = list[tuple[str, ...]]
UNKNOWN, RECORDS = "unknown", "records"
PASTE = "paste"
# A cell with some text, in the HTML that LibreOffice Calc copies. A number has its value there.
_FILLED_CELL = re.compile(r'<td(?:[^<>]*? sdval="([^"<>]*)")?[^<>]*>(?:<(?!/?td)[^<>]*>)*[^<>]')


def heading(variable: Variable, mask: int) -> str:
    """Return the heading of a set's column."""
    if mask == variable.whole and UNKNOWN not in variable.states:
        return UNKNOWN
    return variable.text(mask)


def number_cells(values: Floats, point: str, progress: Progress) -> Iterator[Sequence[str]]:
    """Yield rows of numbers with every digit, and with `point` as their decimal sign."""
    for line, row in enumerate(values):
        progress(line / len(values), "Writing cells")
        yield [exact_text(value).replace(".", point) for value in row.tolist()]


def block_text(rows: Iterable[Sequence[str]]) -> str:
    """Return cells as tab-separated text."""
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue()


def with_headings(
    table: Table, headings: Sequence[str], numbers: Iterable[Sequence[str]]
) -> Iterator[Sequence[str]]:
    """Yield all a table's numbers under their headings and beside their parents' cases."""
    pairs = zip(table.parents, table.cases, strict=True)
    cases = [[defused(parent.text(mask)) for mask in masks] for parent, masks in pairs]
    yield [defused(title) for title in (*(parent.name for parent in table.parents), *headings)]
    for given, row in zip(product(*cases), numbers, strict=True):
        yield *given, *row


def read_block(text: str) -> Cells:
    """Return the cells of tab-separated text, in rows of one length."""
    try:
        rows = [
            tuple(row or [""]) for row in csv.reader(io.StringIO(text, newline=""), "excel-tab")
        ]
    except csv.Error:
        raise ModelError(PASTE, "the clipboard does not hold a block of cells") from None
    if not rows:
        raise ModelError(PASTE, "the clipboard holds no text")
    # An empty line is a blank cell in a single column, and in a wider block no row at all.
    width = max(map(len, rows))
    return [row + ("",) * (width - len(row)) for row in rows if width == 1 or row != ("",)]


def transposed(cells: Cells) -> Cells:
    """Return a block with its rows as columns."""
    return [tuple(row[at] for row in cells) for at in range(len(cells[0]) if cells else 0)]


def unrounded(cells: Cells, markup: str) -> Cells:
    """Return a block with the digits that its spreadsheet did not display, if `markup` has them."""
    values = _FILLED_CELL.findall(markup) if "sdval" in markup else []
    if not values or len(values) != sum(bool(text) for row in cells for text in row):
        return cells
    remaining = iter(values)
    return [tuple(text and _in_full(text, next(remaining)) for text in row) for row in cells]


def read_numbers(cells: Cells, progress: Progress) -> Floats:
    """Return the masses in a block, or say which cell holds none."""
    masses = np.empty((len(cells), len(cells[0])))
    for line, row in enumerate(cells):
        progress(line / len(cells), "Reading cells")
        try:
            masses[line] = [read_mass(text) for text in row]
        except ModelError as error:
            column = next(at for at, text in enumerate(row) if not is_number(text))
            where = f"{PASTE}, row {line + 1}, column {column + 1}, {error.where}"
            raise ModelError(where, error.what) from None
    return masses


def is_number(text: str) -> bool:
    """Whether a cell holds a mass, or is blank."""
    try:
        read_mass(text)
    except ModelError:
        return False
    return True


def _in_full(text: str, value: str) -> str:
    # Labels, dates and truth values stay as they are displayed.
    if value in ("", text) or not is_number(value):
        return text
    if text.replace(",", "") == value:
        return value
    return value if is_number(text) and read_mass(text) != read_mass(value) else text
