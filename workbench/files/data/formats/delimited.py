"""CSV and its kin.

Polars splits the blocks whose rows are regular. The `csv` module takes any other block,
since it knows the line and the length of each row.
"""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from workbench.engine.errors import DataError
from workbench.engine.formatting import counted
from workbench.engine.limits import DATA_COLUMNS, check_limit
from workbench.files.data.choices import ImportChoices, spell_lines
from workbench.files.data.detection.dialects import propose_conventions, propose_separator
from workbench.files.data.formats.cases import open_cases
from workbench.files.data.formats.heading import HEAD_ROWS, read_heading
from workbench.files.data.formats.splitting import split_rows
from workbench.files.data.raw_table import Block, Row, Schema, Sheet, row_blocks

_BLOCK_LETTERS = 1 << 22
# Each block costs a little for each column, so a wide table has larger ones.
_COLUMNS_IN_BLOCK, _MOST_BLOCKS_IN_ONE = 100, 6
_FOOTNOTE_LINES = 12
_HEAD_LETTERS = 1 << 20
_COMMENT = re.compile(r"#+(\s|$)")
_QUOTE, _NEWLINE = b'"\n'


def open_delimited(
    stream: TextIO, path: Path, choices: ImportChoices, expected: Collection[str]
) -> Sheet:
    """Return the table in a stream of text."""
    where, notes = str(path), list[str]()
    head = _head(stream)
    if any("\0" in line for line in head):
        raise DataError(where, "it is not a table of text; name its encoding if it has one")
    suffix = path.suffix.lower()
    laid_out = choices.separator or choices.header is not None
    conventions = choices.conventions or (
        "plain" if laid_out else propose_conventions(head, suffix)
    )
    if conventions != "plain":
        cases = replace(choices, conventions=conventions)
        return open_cases("".join(head) + stream.read(), where, cases)
    stated = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None
    if stated:
        head[0] = "\n"
    separator = choices.separator or (
        stated[1] if stated else propose_separator(head, suffix, notes)
    )
    rows = list(islice(split_rows(head, separator, 1, where), HEAD_ROWS))
    check_limit(len(rows[0][1]) if rows else 0, DATA_COLUMNS, "columns", where=where)
    heading = read_heading(rows, choices, expected, notes, where)
    openers = {cells[0] for _, cells in rows if len(cells) > 1}
    body = _Body(
        stream, separator, len(heading.names), openers, where, notes, set(choices.skip or ())
    )
    size = max(path.stat().st_size, 1)

    def blocks(schema: Schema) -> Iterator[Block]:
        # A header cell may hold line breaks, so the body starts where the next row does.
        first = next((line for line, _ in rows if line > heading.last_line), len(head) + 1)
        return body.blocks("".join(head[first - 1 :]), first, schema, size)

    return Sheet(heading, blocks, notes=notes, separator=separator)


def _head(stream: TextIO) -> list[str]:
    lines, letters = list[str](), 0
    while len(lines) < 2 * HEAD_ROWS and (letters < _HEAD_LETTERS or len(lines) < 3):
        if not (line := stream.readline()):
            break
        lines.append(line if lines else line.removeprefix("\ufeff"))
        letters += len(line)
    return lines


@dataclass
class _Body:
    """The rows below the header, a block at a time. `openers` are cells that start records."""

    stream: TextIO
    separator: str
    width: int
    openers: set[str]
    where: str
    notes: list[str]
    skip: set[int]
    line: int = 1
    remark: Row | None = None
    asides: list[int] = field(default_factory=list)

    def blocks(self, text: str, line: int, schema: Schema, size: int) -> Iterator[Block]:
        self.line, letters = line, 0
        step = _BLOCK_LETTERS * min(self.width // _COLUMNS_IN_BLOCK + 1, _MOST_BLOCKS_IN_ONE)
        while text := text + self.stream.read(step) + self.stream.readline():
            letters += len(text)
            done = min(letters / size, 1.0)
            cells = None if self.remark else self._split_regular(text, schema)
            if cells is None:
                for block in row_blocks(self._split_irregular(text), 1, schema):
                    yield block._replace(done=done)
            else:
                first, self.line = self.line, self.line + cells.height
                yield Block(cells, np.arange(first, self.line, dtype=np.uint32), done)
            text = ""
        if self.asides:
            lines = f"line{'s' * (len(self.asides) > 1)} {spell_lines(self.asides, 8)}"
            self.notes.append(f"Left out as a comment, a footnote or as chosen: {lines}.")

    def _split_regular(self, text: str, schema: Schema) -> pl.DataFrame | None:
        """Return the cells, if each line is one whole row and all quotes are in their places."""
        if self.separator == " " or self.width == 1:
            return None
        raw = text.encode()
        letters = np.frombuffer(raw, np.uint8)
        separators, ends = letters == ord(self.separator), letters == _NEWLINE
        rows = np.count_nonzero(ends) + (raw[-1] != _NEWLINE)
        if _QUOTE in raw:
            quotes = letters == _QUOTE
            inside = np.logical_xor.accumulate(quotes)
            plain = ~(inside | quotes | separators | ends)
            stray = (quotes[1:] & plain[:-1]).any() or (quotes[:-1] & plain[1:]).any()
            if stray or inside[-1] or (inside & ends).any():
                return None
            separators &= ~inside
        # Polars refuses a long row, so with this total there is no short one either.
        if np.count_nonzero(separators) != rows * (self.width - 1):
            return None
        try:
            cells = pl.read_csv(raw, has_header=False, separator=self.separator, schema=schema)
        except pl.exceptions.PolarsError:
            return None
        return cells if cells.height == rows else None

    def _split_irregular(self, text: str) -> Iterator[Row]:
        """Yield the rows that start in `text`. The last may run on into the stream."""
        first, end = self.line, self.line + text.count("\n") + (not text.endswith("\n"))

        def lines() -> Iterator[str]:
            for line in chain(io.StringIO(text), iter(self.stream.readline, "")):
                self.line += 1
                yield line

        for line, cells in split_rows(lines(), self.separator, first, self.where, strict=True):
            if fitted := self._fitted(line, cells):
                yield line, fitted
            if self.line >= end:
                return

    def _fitted(self, line: int, cells: list[str]) -> list[str] | None:
        """Return a row with one cell for each column, or None if it is no record."""
        if self.width == 1 and not cells:
            return [""]
        if len(cells) != self.width and not "".join(cells).strip():
            return None
        if len(cells) > self.width and not "".join(cells[self.width :]).strip():
            cells = cells[: self.width]
        if len(cells) != self.width:
            aside = line in self.skip or bool(_COMMENT.match(cells[0]))
            if not aside and len(cells) == 1 and self._may_be_footnote(line, cells[0]):
                aside, self.remark = True, self.remark or (line, cells)
            if aside:
                self.asides.append(line)
                return None
        if self.remark or len(cells) != self.width:
            line, cells = self.remark or (line, cells)
            raise DataError(f"{self.where}, line {line}", self._misfit(len(cells)))
        return cells

    def _may_be_footnote(self, line: int, text: str) -> bool:
        """Whether a lone cell is a remark, and not a record that was cut short."""
        if self.remark:
            return line < self.remark[0] + _FOOTNOTE_LINES
        return not re.fullmatch(r"\S*[\w*?]\S*", text.strip()) and text not in self.openers

    def _misfit(self, count: int) -> str:
        found = f"it has {counted(count, 'cell')}, but the header {self.width}"
        if count > self.width:
            return f"{found}; put quotation marks around a cell that holds {self.separator!r}"
        return f"{found}; column {count + 1} is missing, or an earlier one"
