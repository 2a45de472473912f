"""Writing records so that they read back unchanged."""

import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from workbench.engine.errors import DataError
from workbench.engine.limits import check_limit
from workbench.engine.progress import Progress, silent
from workbench.engine.records.bits import word_count
from workbench.engine.records.dataset import Column, Dataset, JointColumn
from workbench.engine.records.selection import beyond_box
from workbench.files.data.cells import spell_name, spell_set
from workbench.files.data.choices import ColumnChoices, ImportChoices, choices_beside, dumps
from workbench.files.data.joint_cells import spell_joint, spell_scope
from workbench.files.data.raw_table import CELLS_IN_BLOCK
from workbench.files.data.result_tables import EXCEL_ROWS, write_workbook
from workbench.files.data.suffixes import WRITTEN_SUFFIXES
from workbench.files.disk import PathLike, replacing

_EXCEL_ROWS_AT_ONCE = 256


def write_data(data: Dataset, path: PathLike, *, progress: Progress = silent) -> None:
    """Write records as CSV, TSV, Excel or Parquet.

    Beside them goes the file of import choices that declares the states.

    Parameters
    ----------
    data
        Records, a data frame or a path.
    path
        Its ending chooses the format.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        If the ending is unknown, the format cannot hold the records, or the file cannot be written.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.write_data(wb.sample(wb.random_network(3, seed=1), 100, seed=1), "records.csv")
    >>> len(wb.read_data("records.csv"))
    100
    """
    check_writable(path, len(data))
    suffix = Path(path).suffix.lower()
    joints = _needed_joints(data)
    count = None if data.counts is None else _free_name("count", data)
    header = [spell_name(name) for name in data.by_name]
    header += [spell_scope(joint.scope) for joint in joints] + ([count] if count else [])
    states = {each.name: ColumnChoices(states=each.states) for each in data.variables}
    data = Dataset(data.columns, joints, data.counts)
    with replacing(choices_beside(path)) as choices_draft, replacing(path) as draft:
        choices_draft.write_bytes(dumps(ImportChoices(count=count, columns=states)).encode())
        if suffix == ".xlsx":
            blocks = _blocks(data, _EXCEL_ROWS_AT_ONCE, progress, quoted=False)
            rows = (row for block in blocks for row in block.rows())
            write_workbook(draft, header, rows, where=str(path))
        elif suffix == ".parquet":
            _write_parquet(data, header, draft, progress)
        else:
            _write_text(data, header, draft, "\t" if suffix == ".tsv" else ",", progress)


def records_frame(data: Dataset) -> pl.DataFrame:
    """Return records as a data frame. A column of single states is an enum, and a gap is null."""
    series = []
    for column in data.columns:
        variable = column.variable
        is_plain = all(mask.bit_count() <= 1 for mask in column.sets)
        spell = variable.text if is_plain else partial(spell_set, variable=variable)
        texts = [spell(mask) if mask else None for mask in column.sets]
        kind = pl.Enum(variable.states) if is_plain else pl.String()
        series.append(pl.Series(variable.name, texts, kind).gather(column.codes))
    for joint in _needed_joints(data):
        series.append(spell_joint(joint, data.columns, len(data)).alias(spell_scope(joint.scope)))
    if data.counts is not None:
        series.append(pl.Series(_free_name("count", data), data.counts))
    return pl.DataFrame(series)


def check_writable(path: PathLike, records: int) -> None:
    """Refuse a kind of file that cannot hold this many records, before they are made."""
    suffix = Path(path).suffix.lower()
    if suffix not in WRITTEN_SUFFIXES:
        raise DataError(str(path), f"records are written as {', '.join(WRITTEN_SUFFIXES)}")
    if suffix == ".xlsx":
        check_limit(records, EXCEL_ROWS, "rows in a workbook", where=str(path))


def _write_text(
    data: Dataset, header: list[str], draft: Path, separator: str, progress: Progress
) -> None:
    with draft.open("wb") as file:
        # Excel shows other letters properly only after a byte order mark.
        names = (text for v in data.variables for text in (v.name, *v.states))
        encoding = "utf-8" if all(map(str.isascii, names)) else "utf-8-sig"
        file.write(f"{separator.join(map(_quoted, header))}\n".encode(encoding))
        for block in _blocks(data, _rows_at_once(data), progress, quoted=True):
            text = io.BytesIO()
            block.write_csv(text, include_header=False, separator=separator, quote_style="never")
            file.write(text.getbuffer())


def _write_parquet(data: Dataset, header: list[str], draft: Path, progress: Progress) -> None:
    frame = pl.concat(_blocks(data, _rows_at_once(data), progress, quoted=False))
    frame.columns = header
    try:
        frame.write_parquet(draft)
    except pl.exceptions.PolarsError as error:
        raise OSError(str(error)) from error


def _rows_at_once(data: Dataset) -> int:
    cells = len(data.columns) + sum(len(joint.bits) // 16 + 1 for joint in data.joints)
    # Each block costs a little for each column, so a wide table has larger ones.
    size = CELLS_IN_BLOCK * min(len(data.columns) // 32 + 1, 8)
    return 64 * max(size // 64 // cells, 16)


def _blocks(
    data: Dataset, step: int, progress: Progress, *, quoted: bool
) -> Iterator[pl.DataFrame]:
    """Yield the cells of `step` records at a time, which is a multiple of 64."""
    spellings = []
    for column in data.columns:
        texts = [spell_set(mask, column.variable) for mask in column.sets]
        spellings.append(pl.Series(list(map(_quoted, texts)) if quoted else texts, dtype=pl.String))
    for start in range(0, max(len(data), 1), step):
        progress(start / max(len(data), 1), "Writing")
        part = _slice(data, start, start + step)
        cells = [texts.gather(c.codes) for texts, c in zip(spellings, part.columns, strict=True)]
        cells += [spell_joint(joint, part.columns, len(part)) for joint in part.joints]
        if part.counts is not None:
            cells.append(pl.Series(part.counts))
        yield pl.DataFrame({str(at): series for at, series in enumerate(cells)})


def _slice(data: Dataset, start: int, end: int) -> Dataset:
    words = slice(start // 64, word_count(end))
    return Dataset(
        tuple(Column(c.variable, c.sets, c.codes[start:end]) for c in data.columns),
        tuple(JointColumn(j.scope, np.ascontiguousarray(j.bits[:, words])) for j in data.joints),
        None if data.counts is None else data.counts[start:end],
    )


def _needed_joints(data: Dataset) -> tuple[JointColumn, ...]:
    """Return the joint columns, one for each scope, that say more than the ordinary cells."""
    by_scope: dict[object, JointColumn] = {}
    for joint in data.joints:
        twin = by_scope.get(joint.scope)
        by_scope[joint.scope] = JointColumn(joint.scope, joint.bits & twin.bits) if twin else joint
    step, needed = _rows_at_once(data), []
    for joint in by_scope.values():
        own = tuple(c for c in data.columns if c.variable in joint.scope) or data.columns[:1]
        parts = (_slice(Dataset(own, (joint,)), at, at + step) for at in range(0, len(data), step))
        if any(beyond_box(p.joints[0], p.columns, len(p))[1].any() for p in parts):
            needed.append(joint)
    return tuple(needed)


def _free_name(name: str, data: Dataset) -> str:
    while name in data.by_name:
        name += " of records"
    return name


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;]', text) else text
