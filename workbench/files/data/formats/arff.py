"""Weka's ARFF files: dense, sparse and weighted."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TextIO

from workbench.engine.beliefs.mass import check_frame
from workbench.engine.errors import DataError
from workbench.files.data.formats.splitting import Words
from workbench.files.data.raw_table import Heading, Row, Sheet, row_blocks

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_WORDS = Words(_QUOTED)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(rf"@attribute[\s,]+({_QUOTED}|[^\s,{{]+)[\s,]*(.*)", re.IGNORECASE)
_WEIGHT = re.compile(r"\{\s*([-+\d.eE]+)\s*\}[\s,]*$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_UNLISTED_TYPES = ("numeric", "real", "integer", "string", "date")
_WEIGHTS = "{weight}"


def open_arff(stream: TextIO, where: str) -> Sheet:
    """Return the table in an ARFF file, with the states that its header declares."""
    texts = (_uncommented(text.removeprefix("\ufeff")).strip(" \t\n,\x1a") for text in stream)
    lines = [(line, text) for line, text in enumerate(texts, 1) if text]
    end = next((at for at, (_, text) in enumerate(lines) if text[:5].lower() == "@data"), None)
    head, body = lines[:end], lines[(end or 0) + 1 :]
    names, declared = list[str](), dict[int, tuple[str, ...]]()
    for line, text in head:
        if attribute := _ATTRIBUTE.fullmatch(text):
            if states := _states(attribute[2], body, f"{where}, line {line}"):
                declared[len(names)] = states
            names.append(_unquoted(attribute[1]))
        elif not text.lower().startswith("@relation"):
            what = "an @attribute with a name and a type is expected here"
            raise DataError(f"{where}, line {line}", what)
    if end is None or not names:
        raise DataError(where, "it has no @data line" if names else "it has no @attribute line")
    # A sparse row leaves out zeros, and each nominal attribute's first state.
    zeros = [declared.get(at, ("0",))[0] for at in range(len(names))]
    weighted = any(text[-1] == "}" and _WEIGHT.search(text) for _, text in body)

    def rows() -> Iterator[Row]:
        for line, text in body:
            weight = _WEIGHT.search(text) if weighted else None
            values = text[: weight.start()].rstrip(" \t,") if weight else text
            try:
                cells = _row(values, zeros)
            except ValueError as error:
                raise DataError(f"{where}, line {line}", str(error)) from None
            yield line, [*cells, weight[1] if weight else "1"] if weighted else cells

    heading = Heading((*names, _WEIGHTS) if weighted else tuple(names))
    blocks, count = partial(row_blocks, rows(), lines[-1][0]), _WEIGHTS if weighted else None
    return Sheet(heading, blocks, loose=False, declared=declared, count=count, declares_all=True)


def _uncommented(text: str) -> str:
    return found[0] if "%" in text and (found := _BEFORE_COMMENT.match(text)) else text


def _states(kind: str, body: list[tuple[int, str]], where: str) -> tuple[str, ...]:
    if kind.lower().startswith(_UNLISTED_TYPES):
        return ()
    if not (listed := re.match(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}", kind)):
        raise DataError(where, f"the type {kind[:40]!r} is not nominal, numeric, string or date")
    labels = []
    for label in _WORDS.split_at(",", listed[1]):
        # To Weka `very low` is two labels, but people who type files mean one.
        words = _WORDS.split(label)
        is_one = len(words) > 1 and "," in listed[1] and any(label in text for _, text in body)
        labels += [label] if is_one else words
    states = tuple(map(_unquoted, labels))
    check_frame(states, where=where)
    return states


def _row(text: str, zeros: list[str]) -> list[str]:
    if not (text.startswith("{") and text.endswith("}")):
        cells = _WORDS.split(text, len(zeros))
        if "?" in text or "'" in text or '"' in text:
            cells = list(map(_cell, cells))
        if len(cells) != len(zeros):
            raise ValueError(f"it has {len(cells)} values for {len(zeros)} attributes")
        return cells
    cells, words = zeros.copy(), iter(_WORDS.split(text[1:-1]))
    for number in words:
        value = next(words, "")
        if not (value and re.fullmatch(r"\d{1,9}", number) and int(number) < len(cells)):
            raise ValueError(f"'{number} {value}' is not an attribute's number and a value")
        cells[int(number)] = _cell(value)
    return cells


@lru_cache(maxsize=1 << 12)
def _cell(value: str) -> str:
    if value[:1] not in ("'", '"'):
        return "" if value == "?" else value
    if len(value) < 2 or value[-1] != value[0]:
        raise ValueError(f"a quotation mark is out of place in {value[:40]}")
    return _unquoted(value)


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"":
        return value
    if "\\" not in value:
        return value[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
