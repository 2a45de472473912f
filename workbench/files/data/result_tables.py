"""Writing plain tables as CSV or Excel, so that no text becomes a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from workbench.engine.errors import DataError
from workbench.engine.limits import check_limit
from workbench.files.data.cells import defused
from workbench.files.disk import PathLike, replacing, write_text

Cell: TypeAlias = str | float | None

EXCEL_ROWS = 1_048_575
_EXCEL_COLUMNS = 16_384
_EXCEL_LETTERS = 32_767


def check_table_name(path: PathLike) -> None:
    """Refuse a name that does not say which kind of table to write."""
    if Path(path).suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx"):
        raise DataError(str(path), "a table is written as .csv, .tsv or .xlsx")


def write_table(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table as .xlsx, .tsv or .csv, by the ending of `path`. None is an empty cell."""
    check_table_name(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        with replacing(path) as draft:
            write_workbook(draft, header, rows, where=str(path))
    else:
        text = table_text(header, rows, "\t" if suffix == ".tsv" else ",")
        # Excel shows other letters properly only after a byte order mark.
        write_text(path, text if text.isascii() else f"\ufeff{text}")


def table_text(header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str = ",") -> str:
    """Return a table as CSV. Text that a spreadsheet would compute gets an apostrophe first."""
    # Records repeat a few texts very often.
    text, safe = io.StringIO(), lru_cache(maxsize=1 << 16)(defused)
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [safe(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([header], rows)
    )
    return text.getvalue()


def write_workbook(
    draft: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], *, where: str
) -> None:
    """Write one sheet to `draft`, in which text is always text."""
    import xlsxwriter

    check_limit(len(header), _EXCEL_COLUMNS, "columns in a workbook", where=where)
    content = io.BytesIO()
    # The library leaves its scratch files behind if it is stopped.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for at, name in enumerate(header):
            sheet.set_column(at, at, min(max(len(name) + 2, 12), 40))
        for line, row in enumerate(chain([header], rows)):
            check_limit(line, EXCEL_ROWS, "rows in a workbook", where=where)
            _write_row(sheet, line, row, where)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
    draft.write_bytes(content.getbuffer())


def _write_row(sheet: Any, line: int, row: Sequence[Cell], where: str) -> None:
    for at, cell in enumerate(row):
        if isinstance(cell, str | bool) or (cell and not math.isfinite(cell)):
            check_limit(len(str(cell)), _EXCEL_LETTERS, "letters in a cell", where=where)
            sheet.write_string(line, at, str(cell))
        elif cell is not None:
            sheet.write_number(line, at, cell)
