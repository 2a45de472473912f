"""Netica's and Hugin's case files."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from workbench.engine.errors import DataError
from workbench.files.data.choices import ImportChoices, spell_lines
from workbench.files.data.formats.splitting import Words
from workbench.files.data.raw_table import Heading, Row, Sheet, row_blocks

_QUOTED = r'"(?:[^"\n]++|"")*+"'
_WORDS = Words(rf"{_QUOTED}|~?\{{[^{{}}]*+\}}|~?\[[^][]*+\]")
_COMMENTS = {"netica": r"//.*|/\*(?s:.*?)(?:\*/|\Z)", "hugin": r"%.*"}
_COUNTS = {"netica": ("NumCases",), "hugin": ("#", "##")}
_MISSING = ("*", "?", "N/A")


def open_cases(text: str, where: str, choices: ImportChoices) -> Sheet:
    """Return the table in a case file. Its first line that is no comment names the columns."""
    conventions, skip = choices.conventions or "netica", set(choices.skip or ())
    numbered = enumerate(_uncommented(text, _COMMENTS[conventions]).split("\n"), 1)
    lines = [(at, line) for at, line in numbered if line.strip() and at not in skip]
    blank = [at for at, line in lines if not line.strip(", \t")]
    lines = [(at, line) for at, line in lines if line.strip(", \t")]
    if not lines:
        raise DataError(where, "it is empty")
    width = len(_WORDS.split(lines[1][1])) if lines[1:] else 0
    names = list(map(_unquoted, _WORDS.split(lines[0][1], width)))

    def rows() -> Iterator[Row]:
        for at, line in lines[1:]:
            cells = list(map(_cell, _WORDS.split(line, len(names))))
            if len(cells) != len(names):
                what = f"it has {len(cells)} values for {len(names)} columns; * is a missing value"
                raise DataError(f"{where}, line {at}", what)
            yield at, cells

    notes = [f"It is read as a case file of {conventions.title()}, in which * is a gap."]
    notes += [f"Left out as blank: line {spell_lines(blank, 8)}."] if blank else []
    count = next((name for name in names if name in _COUNTS[conventions]), None)
    blocks = partial(row_blocks, rows(), lines[-1][0])
    heading = Heading(tuple(names))
    return Sheet(heading, blocks, loose=False, notes=notes, count=count, conventions=conventions)


def _uncommented(text: str, comment: str) -> str:
    """Drop the comments outside quotation marks, and keep every line where it is."""
    mark = comment[0]
    code = f'((?:[^"{mark}]++|{_QUOTED})++)'
    return re.sub(f"{code}|{comment}", lambda found: found[1] or "\n" * found[0].count("\n"), text)


@lru_cache(maxsize=1 << 12)
def _cell(value: str) -> str:
    return "" if (text := _unquoted(value)) in _MISSING else text


def _unquoted(value: str) -> str:
    return value.strip('" ') if value.startswith('"') else value
