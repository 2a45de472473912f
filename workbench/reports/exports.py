"""Any described result as rows with every digit, for spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.files.data import result_tables
from workbench.files.disk import PathLike
from workbench.reports.description import describe
from workbench.reports.table import Column, ResultTable, Row


def export_results(result: object, path: PathLike) -> None:
    """Write the table of a result, with every digit and the columns that `to_frame` gives.

    Parameters
    ----------
    result
        Anything that `to_frame` takes.
    path
        Its ending chooses .csv, .tsv or .xlsx.

    Raises
    ------
    WorkbenchError
        For any other value or ending, or if the file cannot be written.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.export_results(wb.MassFunction(["a", "b"], {"a": 0.6, "*": 0.4}), "masses.csv")
    """
    export_table(describe(result, where="export_results", wanted="table").table(), path)


def export_table(table: ResultTable, path: PathLike) -> None:
    """Write a table as CSV, TSV or Excel."""
    flat = table.flat()
    result_tables.write_table(path, flat.headings, _plain_rows(flat.columns, flat.rows))


def clipboard_text(columns: Sequence[Column], rows: Iterable[Row]) -> str:
    """Return rows to paste into a spreadsheet: the columns on show, with every digit."""
    headings = [column.heading for column in columns]
    return result_tables.table_text(headings, _plain_rows(columns, rows), "\t")


def _plain_rows(
    columns: Sequence[Column], rows: Iterable[Row]
) -> Iterator[list[result_tables.Cell]]:
    kinds = [column.kind for column in columns]
    for row in rows:
        yield [k.text(c) if isinstance(c, tuple) else c for k, c in zip(kinds, row, strict=True)]
