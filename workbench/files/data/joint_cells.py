"""How joint columns are spelled.

The header is `joint {"X": ["a", "b"], "Y": ["c", "d"]}`. A cell is `x` and then bytes in
hexadecimal, in which bit c % 8 of byte c // 8 says that configuration c is allowed.
A blank cell allows all that the record's ordinary cells do.
"""

import binascii
import json
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.engine import limits
from workbench.engine.arrays import Ints
from workbench.engine.errors import DataError, ModelError
from workbench.engine.network.variable import Scope, Variable, configuration_count
from workbench.engine.records.bits import unpack, word_count
from workbench.engine.records.dataset import Column, JointColumn
from workbench.engine.records.selection import beyond_box
from workbench.files.data.cells import safe_json

_HEADER = "joint {"
_CELL = "x"
# An array has at most 64 axes, and the records take one.
_MOST_VARIABLES = 63

Bytes = NDArray[np.uint8]


def spell_scope(scope: Scope) -> str:
    """Return the header of a joint column."""
    return _HEADER + safe_json({variable.name: variable.states for variable in scope})[1:]


def is_joint_header(text: str) -> bool:
    """Whether a header cell is meant to head a joint column."""
    return text.lower().startswith(_HEADER)


def read_scope(header: str, where: str) -> Scope:
    """Return the variables that a joint column's header lists."""
    try:
        frames = json.loads(header[len(_HEADER) - 1 :])
        if not frames or not all(isinstance(states, list) for states in frames.values()):
            raise TypeError
        scope = tuple(Variable(name, states) for name, states in frames.items())
    except (json.JSONDecodeError, ModelError, TypeError, RecursionError) as error:
        raise DataError(where, "a joint column's header must list variables and states") from error
    limits.check_limit(configuration_count(scope), limits.TABLE_CELLS, "tuples", where=where)
    limits.check_limit(len(scope), _MOST_VARIABLES, "variables", where=where)
    return scope


def spell_joint(joint: JointColumn, columns: Iterable[Column], records: int) -> pl.Series:
    """Return a joint column's cells, blank where the cells of `columns` say it all."""
    allowed, is_needed = beyond_box(joint, columns, records)
    planes = np.zeros((_width(joint.scope), records), np.uint8)
    for bit in range(8):
        flags = unpack(allowed[bit::8], records).view(np.uint8)
        planes[: len(flags)] |= flags * np.uint8(1 << bit)
    digits = np.frombuffer(binascii.hexlify(planes.T.tobytes()), np.uint8).reshape(
        records, 2 * len(planes)
    )
    letters = np.hstack([np.full((records, 1), ord(_CELL), np.uint8), digits])
    cells = pl.Series(letters.view(f"S{letters.shape[1]}")[:, 0]).cast(pl.String)
    return pl.select(pl.when(pl.Series(unpack(is_needed, records))).then(cells)).to_series()


class JointCells:
    """Gathers a joint column's cells, a block at a time, as a bit to a record."""

    def __init__(self, scope: Scope, place: Callable[[int], str]) -> None:
        self._scope, self._place = scope, place
        self._cells, self._width = configuration_count(scope), _width(scope)
        # One growing buffer goes back to the system when it is freed, as many small ones do not.
        self._packed, self._lengths = bytearray(), list[int]()
        self._waiting: Bytes = np.empty((self._width, 0), np.uint8)
        self._records = 0

    def add(self, cells: pl.Series, lines: Ints) -> None:
        """Take the cells on these lines."""
        self._records += len(cells)
        size = self._records * self._width
        limits.check_limit(size, limits.MEMORY_BYTES, "bytes", where=self._place(int(lines[-1])))
        rows = self._decoded(cells)
        if rows is None:
            rows = self._decoded(self._tidied(cells, lines))
        assert rows is not None
        planes = np.concatenate([self._waiting, rows.T], axis=1)
        whole = planes.shape[1] // 8 * 8
        self._pack(planes[:, :whole])
        self._waiting = planes[:, whole:].copy()

    def finish(self) -> JointColumn:
        """Return the column of all the cells taken."""
        self._pack(self._waiting)
        packed, self._packed = np.frombuffer(self._packed, np.uint8), bytearray()
        bits = np.zeros((self._cells, word_count(self._records) * 8), np.uint8)
        for start, end in pairwise(accumulate(self._lengths, initial=0)):
            part = packed[start * self._cells : end * self._cells]
            bits[:, start:end] = part.reshape(self._cells, end - start)
        return JointColumn(self._scope, bits.view(np.uint64))

    def _decoded(self, cells: pl.Series) -> Bytes | None:
        """Return a row of bytes for each cell, if all are spelled just as they are written."""
        length = 1 + 2 * self._width
        filled = pl.first().fill_null(_CELL + "ff" * self._width)
        joined = cells.to_frame().select(filled.str.join()).item().encode()
        if len(joined) != length * len(cells) or joined[::length] != _CELL.encode() * len(cells):
            return None
        digits = np.ndarray(len(cells), f"V{length - 1}", joined, 1, (length,))
        try:
            raw = binascii.unhexlify(digits.tobytes())
        except binascii.Error:
            return None
        return np.frombuffer(raw, np.uint8).reshape(len(cells), self._width)

    def _tidied(self, cells: pl.Series, lines: Ints) -> pl.Series:
        cells = cells.str.strip_chars().str.to_lowercase().replace(["", "na", "nan"], None)
        fits = cells.str.contains(f"^{_CELL}[0-9a-f]+$")
        wrong = (~fits | (cells.str.len_bytes() != 1 + 2 * self._width)).arg_true()
        if len(wrong):
            what = f"is not {_CELL} and {2 * self._width} hexadecimal digits"
            raise DataError(self._place(int(lines[wrong[0]])), f"{cells[wrong[0]][:40]!r} {what}")
        return cells

    def _pack(self, planes: Bytes) -> None:
        bits = np.empty((self._width * 8, (planes.shape[1] + 7) // 8), np.uint8)
        planes = np.ascontiguousarray(planes)
        for bit in range(8):
            bits[bit::8] = np.packbits(planes & np.uint8(1 << bit), axis=1, bitorder="little")
        self._packed += bits[: self._cells].tobytes()
        self._lengths.append(bits.shape[1])


def _width(scope: Scope) -> int:
    return (configuration_count(scope) + 7) // 8
