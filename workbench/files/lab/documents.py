"""Tables of ranks, links and relevance judgements."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.applications.citations import Link
from workbench.engine.applications.relevance import Judged
from workbench.engine.applications.search import Search
from workbench.engine.errors import DataError
from workbench.files.data.text_table import TextColumn, TextTable
from workbench.files.disk import PathLike
from workbench.files.lab.tables import NameBook, Reader, column_called, names_in, refuse_unless

_DOCUMENT_NAMES = ("document", "doc", "id", "name")
_ENDS = (("from", "citing", "source"), ("to", "cited", "target"))
_ANSWERS = {"1": True, "yes": True, "true": True, "y": True, "x": True}
_ANSWERS |= dict.fromkeys(("0", "no", "false", "n", ""), False)


class _Listed(NamedTuple):
    numbers: Mapping[str, float]
    are_ranks: bool


def read_search(
    ranks: PathLike, links: PathLike, judgements: PathLike | None, reader: Reader
) -> Search:
    """Read one query's ranks or priors, the links, and any judged queries."""
    book = NameBook()
    numbers, are_ranks = _read_ranks(reader.table(ranks, [*_DOCUMENT_NAMES, "rank", "prior"]), book)
    table = reader.table(links, [*_ENDS[0], *_ENDS[1]])
    if reader.choices.header is None and any(book(name) in numbers for name in table.header):
        # What looked like a header names a document, so it is the first link.
        table = replace(reader, choices=replace(reader.choices, header=0)).table(links)
    pairs = _read_links(table, book)
    if not any(name in numbers for pair in pairs for name in pair):
        reader.notes.append("No link names a ranked document, so the links change nothing.")
    judged = []
    if judgements:
        judged = _read_judged(reader.table(judgements, ["query", "document", "rank"]), book)
    return Search(numbers, are_ranks, pairs, judged)


def _read_ranks(table: TextTable, book: NameBook) -> _Listed:
    priors = column_called(table, "prior")
    column = priors or column_called(table, "rank")
    if column is None:
        raise DataError(table.where, "it needs a column called rank or prior")
    values = table.numbers(column.name)
    if priors:
        refuse_unless(table, column, (values >= 0) & (values <= 1), "a prior runs from 0 to 1")
    else:
        refuse_unless(table, column, values >= 1, "ranks start at 1")
    numbers: dict[str, float] = {}
    for row, name in enumerate(_documents(table, column, book)):
        if name in numbers:
            raise DataError(table.place(row), f"the document {name!r} is listed twice")
        numbers[name] = float(values[row])
    return _Listed(numbers, not priors)


def _read_links(table: TextTable, book: NameBook) -> list[Link]:
    ends = [column for names in _ENDS if (column := column_called(table, *names))]
    if len(ends) < 2:
        ends = list(table.columns)
    if len(ends) != 2:
        raise DataError(table.where, "it needs two columns, or columns called from and to")
    tails, heads = (names_in(table, column, book) for column in ends)
    return list(zip(tails, heads, strict=True))


def _read_judged(table: TextTable, book: NameBook) -> list[Judged]:
    column = table.column("relevant")
    answers = [_ANSWERS.get(text.casefold().removesuffix(".0")) for text in column.texts]
    if None in answers:
        raise table.refusal(column, np.array([answers.index(None)]), "is neither yes nor no")
    ranks = table.numbers("rank", gaps=True)
    refuse_unless(table, table.column("rank"), ~(ranks < 1), "ranks start at 1")
    queries = names_in(table, table.column("query"), NameBook())
    documents = names_in(table, table.column("document"), book)
    judged = {query: dict[str, int]() for query in queries}
    for row, (query, name) in enumerate(zip(queries, documents, strict=True)):
        if judged[query].setdefault(name, row) != row:
            raise DataError(table.place(row), f"{name!r} is judged twice for query {query!r}")
    is_relevant, numbers = np.array(answers)[column.codes].tolist(), ranks.tolist()
    return [
        Judged(
            {name: numbers[row] for name, row in rows.items() if numbers[row] >= 1},
            [name for name, row in rows.items() if is_relevant[row]],
        )
        for rows in judged.values()
    ]


def _documents(table: TextTable, numbers: TextColumn, book: NameBook) -> list[str]:
    others = (column for column in table.columns if column is not numbers)
    column = column_called(table, *_DOCUMENT_NAMES) or next(others, None)
    if column is None:
        raise DataError(table.where, "it needs a column of documents")
    return names_in(table, column, book)
