"""Parquet files and data frames, whose cells have types."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from workbench.engine.arguments import described
from workbench.engine.beliefs.state_names import is_missing
from workbench.engine.errors import DataError
from workbench.engine.limits import check_limit
from workbench.files.data.cells import safe_json
from workbench.files.data.raw_table import MOST_CELLS, Heading, Sheet, frame_blocks
from workbench.files.disk import read_bytes

FRAME = "data frame"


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
    """Return the table in a data frame, a mapping from names to columns, or a list of rows."""
    source = with_names(source)
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if hasattr(source, "__arrow_c_stream__") and not hasattr(source, "items"):
        source = pl.DataFrame(source)
    if isinstance(source, pl.DataFrame):
        pairs = [(column.name, column) for column in source]
    elif isinstance(source, Mapping) or (hasattr(source, "columns") and hasattr(source, "items")):
        # Pandas keeps some variables in its index, as after `groupby`.
        levels = source.index.names if hasattr(source, "reset_index") else ()
        if named := [name for name in levels if name and name not in source]:
            source = source.reset_index(named)
        pairs = list(source.items())
    else:
        raise DataError("data", f"give a path or a data frame or array, not {described(source)}")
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


def with_names(source: Any, names: Sequence[str] = (), *, but: str | None = None) -> Any:
    """Return an array or a list of rows as named columns, and anything else as it is.

    Columns with no names of their own take the model's `names` in order, among which
    one, `but`, may be left out.
    """
    if isinstance(source, np.ndarray) and source.dtype.names:
        return {name: source[name].ravel() for name in source.dtype.names}
    if not isinstance(source, np.ndarray | list | tuple):
        return source
    if isinstance(source, np.ndarray) and source.ndim == 2:
        columns = list((source.A if isinstance(source, np.matrix) else source).T)
    elif isinstance(source, np.ndarray) or not source:
        raise DataError("data", "an array needs a row for each record, and a column per variable")
    elif all(isinstance(row, Mapping) for row in source):
        keys = dict.fromkeys(key for row in source for key in row)
        return {key: [row.get(key) for row in source] for key in keys}
    else:
        columns = _transposed(source)
    if own := getattr(source[0], "_fields", None) if len(source) else None:
        return dict(zip(own, columns, strict=True))
    if len(columns) == len(names) - 1:
        names = [name for name in names if name != but]
    if names and len(names) != len(columns):
        what = f"the array has {len(columns)} unnamed columns, for {len(names)} variables"
        raise DataError("data", f"{what}; give them all in the model's order, or a data frame")
    names = names or [f"column {at + 1}" for at in range(len(columns))]
    return dict(zip(names, columns, strict=True))


def _transposed(rows: Sequence[Any]) -> list[Any]:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple | np.ndarray):
            raise DataError(f"data, row {number}", f"it must list cells, not be {described(row)}")
        if len(row) != len(rows[0]):
            what = f"it has {len(row)} cells, and the first row has {len(rows[0])}"
            raise DataError(f"data, row {number}", what)
    return list(zip(*rows, strict=True))


def _series(values: Any, where: str) -> pl.Series:
    """Return a column as a series that can be cast to text."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise DataError(where, f"a column is a sequence of cells, not {values!r}")
    if hasattr(values, "factorize"):
        return _from_pandas(values)
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biufU":
        is_masked = isinstance(values, np.ma.MaskedArray)
        values = values.tolist() if is_masked else pl.Series(np.ascontiguousarray(values))
    if isinstance(values, pl.Series):
        kind = values.dtype
        if kind.is_float():
            return values.fill_nan(None)
        if not (kind.is_nested() or kind in (pl.Object, pl.Binary, pl.Duration)):
            return values
        values = values.to_list()
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _from_pandas(values: Any) -> pl.Series:
    if values.dtype.name in ("float32", "float64"):
        # As a Python float, a float32's 0.1 would be spelled 0.10000000149011612.
        return pl.Series(np.ascontiguousarray(values), nan_to_null=True)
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
    if is_missing(value):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return safe_json(sorted(map(str, value)))
    return str(value)
