"""Splitting lines of text into cells."""

import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec, module_from_spec

from workbench.engine.errors import DataError
from workbench.files.data.raw_table import Row

# A cell may be longer than `csv` allows. Its limit is the whole process's, so this is a copy.
_spec = find_spec("_csv")
assert _spec and _spec.loader
_csv = module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(1 << 30)


def split_rows(
    lines: Iterable[str], separator: str, first: int = 1, where: str = "", *, strict: bool = False
) -> Iterator[Row]:
    """Yield the rows of CSV text whose first line is numbered `first`."""
    padded = re.compile(f'("(?:[^"]|"")*+")(?: +(?={re.escape(separator)}|$))?')
    lines = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    if separator == " ":
        lines = (f"{line.strip()}\n" for line in lines)
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first
    try:
        for cells in reader:
            braced = separator == "," and "}" in "".join(cells)
            yield line, _with_braces_joined(cells) if braced else cells
            line = first + reader.line_num
    except _csv.Error as error:
        what = "a quotation mark opens a cell and does not close it at its end"
        raise DataError(f"{where}, line {line}", what) from error


def _with_braces_joined(cells: list[str]) -> list[str]:
    """Put together a set such as `{a, b}` that was typed without quotation marks."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].startswith("{") and "}" not in joined[-1]:
            joined[-1] += f", {cell}"
        else:
            joined.append(cell)
    return cells if joined[-1].startswith("{") and "}" not in joined[-1] else joined


class Words:
    """Splits the lines of formats in which spaces separate values, as commas and tabs do.

    `enclosed` is the pattern of a value that may hold any of those.
    """

    def __init__(self, enclosed: str) -> None:
        self._words = re.compile(rf"{enclosed}|[^\s,]+")
        self._cells = {
            mark: re.compile(rf"(?:^|{mark}) *+((?:{enclosed})?[^{mark}]*)") for mark in ",\t"
        }

    def split(self, text: str, width: int = 0) -> list[str]:
        """Return a line's values. For `width` of them, some may be empty or hold spaces."""
        is_bare = not ('"' in text or "'" in text or "{" in text or "[" in text)
        words: list[str] = text.replace(",", " ").split() if is_bare else self._words.findall(text)
        if width and len(words) != width:
            for mark in self._cells:
                if len(cells := self.split_at(mark, text)) == width:
                    return cells
        return words

    def split_at(self, mark: str, text: str) -> list[str]:
        """Return the values between commas, or between tabs."""
        return [cell.strip() for cell in self._cells[mark].findall(f" {text}")]
