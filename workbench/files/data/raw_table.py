"""What every kind of source hands over: a heading, and blocks of text cells."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from workbench.engine.arrays import Ints
from workbench.files.data.choices import Conventions

# A row's line number and its cells.
Row: TypeAlias = tuple[int, list[str]]

# The type that each column's text is to have, by the name that blocks give the column.
Schema: TypeAlias = Mapping[str, pl.DataType]

CELLS_IN_BLOCK = 1 << 20
MOST_CELLS = 1_000_000_000


class Block(NamedTuple):
    """Some rows, the line of each, and the share of the source that has now been read."""

    cells: pl.DataFrame
    lines: Ints
    done: float


@dataclass(frozen=True, slots=True)
class Heading:
    """The columns' names, some perhaps blank, and the line of the heading's last row.

    Under a heading of two rows, `questions` has the upper text that each column is under.
    """

    names: tuple[str, ...]
    last_line: int = 0
    questions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    """An open source. Reading its blocks may add to `notes`.

    `unit` is what a place in it is called. In a `loose` one, laid out by a person, some
    rows may be no records. `declared` has the states that it lists for a column, by position,
    and with `declares_all` it lists the values of identifiers too. `count` is the column in which
    its format keeps counts.
    """

    heading: Heading
    blocks: Callable[[Schema], Iterator[Block]]
    unit: str = "line"
    loose: bool = True
    notes: list[str] = field(default_factory=list)
    declared: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    separator: str = ""
    sheets: tuple[str, ...] = ()
    count: str | None = None
    conventions: Conventions = "plain"
    declares_all: bool = False


def row_blocks(rows: Iterator[Row], last_line: int, schema: Schema) -> Iterator[Block]:
    """Yield rows, each of which has a cell for every column, as blocks."""
    width = len(schema)
    while True:
        lines, cells = list[int](), list[str]()
        for line, row in islice(rows, max(CELLS_IN_BLOCK // 4 // width, 256)):
            lines.append(line)
            cells += row
        if not lines:
            return
        texts = pl.Series(cells, dtype=pl.String)
        series = [
            texts.gather_every(width, at).cast(kind).alias(name)
            for at, (name, kind) in enumerate(schema.items())
        ]
        yield Block(pl.DataFrame(series), np.array(lines, np.uint32), lines[-1] / last_line)


def frame_blocks(frame: pl.DataFrame, first_line: int, schema: Schema) -> Iterator[Block]:
    """Yield a frame's rows as blocks."""
    step = max(CELLS_IN_BLOCK // frame.width, 4096)
    for start in range(0, frame.height, step):
        part = frame.slice(start, step)
        series = [
            column.cast(pl.String).cast(kind).alias(name)
            for (name, kind), column in zip(schema.items(), part, strict=True)
        ]
        lines = np.arange(part.height, dtype=np.uint32) + np.uint32(first_line + start)
        yield Block(pl.DataFrame(series), lines, (start + part.height) / frame.height)
