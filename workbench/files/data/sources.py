"""Reading any supported file or data frame as a table of text."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from workbench.engine import limits
from workbench.engine.arrays import Ints
from workbench.engine.errors import DataError
from workbench.engine.formatting import counted
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import code_type
from workbench.engine.records.selection import take_bits
from workbench.engine.records.spelling import match_names
from workbench.files.data.cells import read_name
from workbench.files.data.choices import ImportChoices, spell_lines
from workbench.files.data.detection.stray_rows import stray_rows
from workbench.files.data.formats import frames
from workbench.files.data.formats.arff import open_arff
from workbench.files.data.formats.delimited import open_delimited
from workbench.files.data.joint_cells import JointCells, is_joint_header, read_scope
from workbench.files.data.raw_table import MOST_CELLS, Sheet
from workbench.files.data.suffixes import EXCEL_SUFFIXES, PARQUET_SUFFIXES
from workbench.files.data.text_table import TextColumn, TextTable, tally
from workbench.files.disk import open_text

# What pandas calls a column that has no header cell.
_NO_NAME = re.compile(r"(Unnamed: \d+|__index_level_\d+__)?")


def read_table(
    source: object,
    choices: ImportChoices | None = None,
    *,
    expected: Collection[str] = (),
    states: Collection[str] = (),
    progress: Progress = silent,
) -> TextTable:
    """Return the header and cells of a file or a data frame.

    What `choices` leave open of the layout is proposed, with a note. `expected` names help to
    tell the header from a title, and known `states` a record from a footnote.
    """
    choices = choices or ImportChoices()
    where = str(source) if isinstance(source, str | os.PathLike) else frames.FRAME
    with _opened(source, choices, expected) as sheet:
        limits.check_limit(len(sheet.heading.names), limits.DATA_COLUMNS, "columns", where=where)
        table = replace(_gathered(sheet, where, progress), decimal=choices.decimal)
    if choices.skip is not None:
        table = _without(table, {"chosen": np.flatnonzero(np.isin(table.lines, choices.skip))})
    elif sheet.loose:
        count = match_names([choices.count or ""], table.header).get(choices.count or "")
        stray = stray_rows(table, states, count, sheet.notes)
        table = _without(replace(table, notes=tuple(sheet.notes)), stray)
    columns = tuple(c for c in table.columns if c.named or (c.texts != "").any())
    if not columns:
        raise DataError(where, "it has no ordinary column")
    return replace(table, columns=columns)


@contextmanager
def _opened(source: object, choices: ImportChoices, expected: Collection[str]) -> Iterator[Sheet]:
    if not isinstance(source, str | os.PathLike):
        yield frames.open_frame(source)
    elif (suffix := (path := Path(source)).suffix.lower()) in EXCEL_SUFFIXES:
        from workbench.files.data.formats.workbooks import open_workbook

        yield open_workbook(path, choices, expected)
    elif suffix in PARQUET_SUFFIXES:
        yield frames.open_parquet(path)
    else:
        with open_text(path, choices.encoding) as stream:
            if suffix == ".arff":
                yield open_arff(stream, str(path))
            else:
                yield open_delimited(stream, path, choices, expected)


def _gathered(sheet: Sheet, where: str, progress: Progress) -> TextTable:
    """Read every block, keeping each distinct text once and joint cells as bits."""
    header = sheet.heading.names

    def place(at: int, line: int) -> str:
        return f"{where}, {sheet.unit} {line}, column {at + 1}"

    joints = {
        at: JointCells(read_scope(cell, f"{where}, column {at + 1}"), partial(place, at))
        for at, cell in enumerate(header)
        if is_joint_header(cell)
    }
    texts = {at: _TextCells() for at in range(len(header)) if at not in joints}
    schema = {str(at): texts[at].kind if at in texts else pl.String() for at in range(len(header))}
    lines: list[Ints] = [np.empty(0, np.uint32)]
    records = 0
    for block in sheet.blocks(schema):
        progress(block.done, "Reading")
        lines.append(block.lines)
        records += len(block.lines)
        limits.check_limit(records * len(header), MOST_CELLS, "cells", where=where)
        for at, cells in enumerate(block.cells):
            if at in joints:
                joints[at].add(cells, block.lines)
            else:
                texts[at].add(cells)
    columns = []
    for at, name in zip(texts, _names(sheet, list(texts)), strict=True):
        progress(1.0, "Reading")
        question = sheet.heading.questions[at] if sheet.heading.questions else ""
        named = not _NO_NAME.fullmatch(header[at])
        cells_of = texts[at].finish()
        columns.append(TextColumn(name, *cells_of, sheet.declared.get(at), question, named))
    return TextTable(
        where,
        tuple(columns),
        np.concatenate(lines),
        sheet.unit,
        tuple(sheet.notes),
        tuple(joint.finish() for joint in joints.values()),
        sheet.separator,
        sheets=sheet.sheets,
        count=sheet.count,
        conventions=sheet.conventions,
        declares_all=sheet.declares_all,
    )


def _names(sheet: Sheet, places: list[int]) -> list[str]:
    """Return a distinct name for each of the columns at `places`."""
    given = [read_name(sheet.heading.names[at]) for at in places]
    taken, names = set(given), dict[str, None]()
    for at, name in zip(places, given, strict=True):
        free = name or f"column {at + 1}"
        while free in names or (free != name and free in taken):
            free = f"{free} ({at + 1})"
        if name and free != name:
            sheet.notes.append(f"Column {at + 1} repeats the name {name}, so it is called {free}.")
        names[free] = None
    return list(names)


class _TextCells:
    """Gathers a column's cells as codes, in which 0 is an empty cell."""

    def __init__(self) -> None:
        self.kind: pl.DataType = pl.Categorical(pl.Categories.random())
        self._parts: list[Ints] = [np.empty(0, np.uint8)]
        # Polars forgets the texts once no series uses them.
        self._anchor = pl.Series([""], dtype=self.kind)

    def add(self, cells: pl.Series) -> None:
        physical = cells.to_physical()
        codes = (physical.fill_null(0) if physical.has_nulls() else physical).to_numpy()
        self._parts.append(codes.astype(code_type(int(codes.max(initial=0)) + 1)))

    def finish(self) -> tuple[pl.Series, Ints]:
        codes, self._parts = np.concatenate(self._parts), []
        # Unlike `Categories.to_series`, this lets other threads run meanwhile.
        numbers = pl.int_range(int(codes.max(initial=0)) + 1, dtype=pl.UInt32)
        texts = pl.select(numbers.cat.to(self.kind).cast(pl.String).str.strip_chars())
        return _used_only(texts.to_series(), codes)


def _used_only(texts: pl.Series, codes: Ints) -> tuple[pl.Series, Ints]:
    used = tally(codes, len(texts)) > 0
    if used.all():
        return texts, codes
    if used[1:].all():
        return texts[1:], codes - codes.dtype.type(1)
    return texts.filter(used), (used.cumsum() - 1).astype(code_type(int(used.sum())))[codes]


def _without(table: TextTable, stray: Mapping[str, Ints]) -> TextTable:
    """Return `table` without some rows, and with a note on each kind of them."""
    notes = []
    for kind, rows in stray.items():
        if len(rows):
            lines = spell_lines(table.lines[rows].tolist(), 8)
            which = (
                f"{counted(len(rows), table.unit)} ({lines})"
                if rows[1:].size
                else f"{table.unit} {lines}"
            )
            remedy = "" if kind == "chosen" else "; --skip none keeps every row"
            notes.append(f"Left out as {kind}: {which}{remedy}.")
    if not notes:
        return table
    kept = np.delete(np.arange(len(table)), np.concatenate([*stray.values()]).astype(np.intp))
    columns = []
    for column in table.columns:
        texts, codes = _used_only(column.texts, column.codes[kept])
        columns.append(replace(column, texts=texts, codes=codes))
    return replace(
        table,
        columns=tuple(columns),
        lines=table.lines[kept],
        notes=(*table.notes, *notes),
        joints=tuple(replace(each, bits=take_bits(each.bits, kept)) for each in table.joints),
    )
