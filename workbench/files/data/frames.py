"""Sources whose cells have types: Excel, Parquet and data frames."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from workbench.engine.errors import DataError, suggestion
from workbench.engine.limits import check_limit
from workbench.files.data.cells import safe_json
from workbench.files.data.choices import ImportChoices
from workbench.files.data.headings import HEAD_ROWS, find_heading
from workbench.files.data.sheet import MOST_CELLS, Heading, Sheet, frame_blocks
from workbench.files.disk import read_bytes

FRAME = "data frame"

_MOST_SHEET_CELLS = 50_000_000
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_ROUNDED = r"^-?(0|\d+\.\d+)$"


def open_excel(path: Path, choices: ImportChoices, expected: Collection[str]) -> Sheet:
    """Return the chosen sheet of a workbook, or the one with the most cells."""
    import fastexcel

    raw = read_bytes(path)
    _check_extent(raw, str(path))
    try:
        book = fastexcel.read_excel(raw)
        names = book.sheet_names
        if choices.sheet is not None and choices.sheet not in names:
            hint = suggestion(choices.sheet, names) or f"; it has {', '.join(names)}"
            raise DataError(str(path), f"there is no sheet {choices.sheet!r}{hint}")
        load = partial(book.load_sheet, header_row=None, skip_rows=0, dtypes="string")
        sheets = [load(name) for name in names if choices.sheet in (None, name)]
        sheet = max(sheets, key=lambda s: (s.visible == "visible", s.width * s.height))
        frame = sheet.to_polars()
        if any(column.str.contains(_ROUNDED).any() for column in frame):
            frame = _with_all_digits(frame, load(sheet.name, dtypes="float").to_polars())
    except fastexcel.FastExcelError as error:
        raise DataError(str(path), "it is damaged, locked, or not a workbook") from error
    notes = []
    if len(sheets) > 1:
        notes.append(f"Of {len(sheets)} sheets the largest, {sheet.name}, is read.")
    head = [(at + 1, [c or "" for c in row]) for at, row in enumerate(frame[:HEAD_ROWS].rows())]
    heading = find_heading(head, choices.header, expected, notes, str(path))
    blocks = partial(frame_blocks, frame[heading.last_line :], heading.last_line + 1)
    return Sheet(heading, blocks, "row", notes=notes, sheets=tuple(names))


def _check_extent(raw: bytes, where: str) -> None:
    """Refuse a sheet with a stray cell far away, since all the cells up to it are allocated."""
    extents = []
    # What is no sound .xlsx file is left to the workbook reader.
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        book = zipfile.ZipFile(io.BytesIO(raw))
        starts = [
            book.open(n).read(4096) for n in book.namelist() if n.startswith("xl/worksheets/")
        ]
        extents = [found for start in starts if (found := _EXTENT.search(start))]
    for found in extents:
        columns = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(found[1])))
        place = f"{where}, up to cell {(found[1] + found[2]).decode()}"
        check_limit(columns * int(found[2]), _MOST_SHEET_CELLS, "cells in a sheet", where=place)


def _with_all_digits(texts: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """Restore the digits that fastexcel drops when it turns a number into text."""
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        # Excel itself shows 15 digits, which hides the dust of its arithmetic.
        full = number.round_sig_figs(15).cast(pl.String).str.strip_suffix(".0")
        columns.append(full.zip_with(rounded, text))
    return pl.DataFrame(columns)


def open_parquet(path: Path) -> Sheet:
    """Return the table in a Parquet file."""
    try:
        table = pl.scan_parquet(io.BytesIO(read_bytes(path)))
        cells = table.select(pl.len()).collect().item() * len(table.collect_schema())
        check_limit(cells, MOST_CELLS, "cells", where=str(path))
        return open_frame(table, str(path))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(str(path), "it is damaged, or not a Parquet file") from error


def open_frame(source: Any, where: str = FRAME) -> Sheet:
    """Return the table in a data frame, or in a mapping from names to columns."""
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if hasattr(source, "__arrow_c_stream__") and not hasattr(source, "items"):
        source = pl.DataFrame(source)
    if isinstance(source, pl.DataFrame):
        pairs = [(column.name, column) for column in source]
    elif isinstance(source, Mapping) or hasattr(source, "columns"):
        pairs = list(source.items())
    else:
        raise DataError("data", f"give a path or a data frame, not a {type(source).__name__}")
    columns = [_series(values, where).alias(str(at)) for at, (_, values) in enumerate(pairs)]
    if len({len(column) for column in columns}) != 1:
        raise DataError(where, "it needs columns, all of one length")
    declared = {
        at: tuple(column.dtype.categories)
        for at, column in enumerate(columns)
        if isinstance(column.dtype, pl.Enum)
    }
    heading = Heading(tuple(str(name) for name, _ in pairs))
    blocks = partial(frame_blocks, pl.DataFrame(columns), 1)
    return Sheet(heading, blocks, "row", loose=False, declared=declared)


def _series(values: Any, where: str) -> pl.Series:
    """Return a column as a series that can be cast to text."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise DataError(where, f"a column is a sequence of cells, not {values!r}")
    if hasattr(values, "factorize"):
        return _from_pandas(values)
    if isinstance(values, pl.Series):
        kind = values.dtype
        if kind.is_float():
            return values.fill_nan(None)
        if not (kind.is_nested() or kind in (pl.Object, pl.Binary, pl.Duration)):
            return values
        values = values.to_list()
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _from_pandas(values: Any) -> pl.Series:
    try:
        codes, distinct = values.factorize()
    except TypeError:
        pairs = zip(values, values.isna(), strict=True)
        return pl.Series([None if gap else _text(value) for value, gap in pairs], dtype=pl.String)
    # A gap has the code -1, which picks the last text.
    series = pl.Series([*map(_text, distinct), None], dtype=pl.String).gather(codes)
    if values.dtype.name == "category":
        states = dict.fromkeys(_text(each) or "" for each in values.cat.categories)
        return series.cast(pl.Enum(list(states)))
    return series


def _text(value: object) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return safe_json(sorted(map(str, value)))
    return str(value)
