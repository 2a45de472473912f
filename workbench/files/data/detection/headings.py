"""Proposing the header among the first rows of a table that a person laid out."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from workbench.engine.errors import DataError
from workbench.engine.network.cells import is_gap
from workbench.engine.network.spelling import name_key
from workbench.files.data.detection.scales import is_answer
from workbench.files.data.raw_table import Row

# How far down a title, and a preamble of names with values, may reach.
_TITLE_ROWS, _PREAMBLE_ROWS = 5, 12
# Fewer records than this do not show which cells are usual.
_ENOUGH_ROWS = 4

_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_SET = re.compile(r"^[*{[]|\|")


def propose_start(rows: Sequence[Row], expected: Collection[str]) -> int:
    """Return the place of the first row that is no title. No row is blank."""
    known = set(map(name_key, expected))
    counts = Counter(_filled(cells) for _, cells in rows)
    usual = max(counts, key=lambda count: (counts[count], count))
    width = max(len(cells) for _, cells in rows if _filled(cells) == usual)
    for at, (line, cells) in enumerate(rows[:-1]):
        filled, (next_line, following) = _filled(cells), rows[at + 1]
        if sum(name_key(cell) in known for cell in cells) * 2 > filled:
            return at
        is_comment = cells[0].startswith("#") and len(cells) != width
        # In a table of two columns, a lone second cell is a header whose first name is blank.
        is_alone = filled == 1 and (width > 2 or (width == 2 and bool(cells[0])))
        is_alone = is_alone and max(usual, _filled(following)) > 1
        is_narrow = 2 * filled < usual and not any(cells[2:])
        if usual == 1 and not at:
            # In a single column, only a header that no record repeats tells of a title above.
            is_smaller = following not in (later for _, later in rows[2:])
        else:
            is_smaller = filled < min(usual, _filled(following))
        is_set_off = is_smaller and next_line > line + 1 and at < _TITLE_ROWS
        if not (is_comment or is_alone or is_narrow or is_set_off):
            return _after_preamble(rows, at)
    return len(rows) - 1 if usual > 1 else 0


def propose_header(
    rows: Sequence[Row], expected: Collection[str], notes: list[str], where: str
) -> int:
    """Return the line of the first row, or 0 if that row is plainly a record."""
    (line, first), body = rows[0], [cells for _, cells in rows[1:]]
    if not body or set(map(name_key, first)) & set(map(name_key, expected)):
        return line
    alike = all(_is_like(cell, _below(body, at)) for at, cell in enumerate(first))
    if alike and not _could_be_names(first, body):
        notes.append(
            f"Line {line} is read as a record, and the columns are numbered;"
            f" --header {line} reads it as their names."
        )
        return 0
    others = [cells for cells in body if cells != first]
    like = [cell for at, cell in enumerate(first) if cell and _is_like(cell, _below(others, at))]
    if 2 * len(like) > len(first):
        notes.append(f"Line {line} is read as the header; --header 0 reads it as a record.")
    elif _stands_out(body[0], body[1:]) and not _has_two_rows(first, body):
        what = f"it is unlike every record, so it may be the header in place of line {line}"
        if all(_has_pattern(_below(body[1:], at)) for at in range(len(body[0]))):
            place = f"{where}, line {rows[1][0]}"
            raise DataError(place, f"{what}; name the header's line (--header), or delete one")
        notes.append(f"Line {rows[1][0]} is read as a record, but {what} (--header).")
    return line


def propose_header_rows(rows: Sequence[Row]) -> int:
    """Return 2 if the second row names the parts of questions, as in survey exports, or else 1."""
    return 1 + _has_two_rows(rows[0][1], [cells for _, cells in rows[1:]])


def _has_two_rows(upper: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if len(below) < 2 or len(lower := below[0]) != len(upper) or any(map(_NUMBER.fullmatch, lower)):
        return False
    if not any(lower[at] and not upper[at] and any(upper[:at]) for at in range(len(upper))):
        return False
    columns = (set(_below(below[1:], at)) for at in range(len(upper)))
    # Only a ticked box repeats its part's name, and then it holds nothing else.
    return all(
        cell not in held or len(held) == 1 for cell, held in zip(lower, columns, strict=True)
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _after_preamble(rows: Sequence[Row], start: int) -> int:
    """Return the place of a header that is set off from rows above it, or else `start`."""
    table = [cells for _, cells in rows]
    for at in range(start + 1, min(start + _PREAMBLE_ROWS, len(rows))):
        if rows[at][0] > rows[at - 1][0] + 1 or len(table[at]) > len(table[at - 1]):
            above, body = table[start:at], table[at + 1 :]
            is_header = _stands_out(table[at], body) and not any(_recurs(r, body) for r in above)
            rival = len(above) == 1 and _filled(above[0]) == _filled(table[at])
            return at if is_header and not rival else start
    return start


def _below(body: Sequence[Sequence[str]], at: int) -> list[str]:
    return [cells[at] for cells in body if at < len(cells) and not is_gap(cells[at])]


def _is_like(cell: str, below: Sequence[str]) -> bool:
    return is_gap(cell) or cell in below or all(map(_NUMBER.fullmatch, [cell, *below]))


def _has_pattern(cells: Sequence[str]) -> bool:
    """Whether a column holds numbers, or words that recur."""
    return 2 * len(set(cells)) <= len(cells) or all(map(_NUMBER.fullmatch, cells))


def _recurs(row: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Whether some cell of a row is found in the same column of another."""
    return any(cell in _below(others, at) for at, cell in enumerate(row))


def _stands_out(row: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether a row is all words that occur nowhere below, where two columns have a pattern."""
    if len(body) < _ENOUGH_ROWS or _recurs(row, body):
        return False
    if any(is_gap(cell) or _NUMBER.fullmatch(cell) or _SET.search(cell) for cell in row):
        return False
    patterned = list(filter(_has_pattern, (_below(body, at) for at in range(len(row)))))
    return len(patterned) > 1 and not all(_NUMBER.fullmatch(c) for each in patterned for c in each)


def _could_be_names(cells: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether cells that are like those below them may name the columns all the same."""
    if all(re.fullmatch(r"\d{1,9}|\w", cell) for cell in cells) and len(cells) > 1:
        # Such names rise: by steps of one, as years, or beyond the numbers below them.
        steps = [int(cell) if cell.isdecimal() else ord(cell) for cell in cells]
        rises = {after - before for before, after in pairwise(steps)}
        far = all(_is_far(cell, _below(body, at)) for at, cell in enumerate(cells))
        if min(rises) > 0 and (far or (rises == {1} and len(cells) > 2)):
            return True
    # A column `rain` may hold `rain` and `sun`, but not four such columns at once.
    answers = any(_NUMBER.fullmatch(cell) or is_answer(cell) or cell == "*" for cell in cells)
    return not answers and len(set(cells)) == len(cells) < 4


def _is_far(cell: str, below: Sequence[str]) -> bool:
    """Whether a whole number is a year among other numbers, or far from all of them."""
    values = [float(text) for text in below if re.fullmatch(r"-?\d+(\.\d+)?", text)]
    if not cell.isdecimal() or not values or cell in below:
        return False
    low, high = min(values), max(values)
    is_year = 1900 <= int(cell) <= 2100 and not 1900 <= low <= high <= 2100
    return is_year or (
        len(values) >= _ENOUGH_ROWS and not 2 * low - high <= int(cell) <= 2 * high - low
    )
