"""Proposals on how a text file is spelled: whose conventions it follows, and its separator."""

import re
from collections import Counter

from workbench.files.data.choices import Conventions
from workbench.files.data.formats.splitting import split_rows

_SEPARATORS = ("\t", ";", ",", "|", " ")
_NETICA_MARK = re.compile(r"//\s*~-?>\[CASE")
_NETICA_HEADER = re.compile(r"\s*(IDnum|NumCases)(( +\w+)+|( *[,\t]\s*\w+)+)\s*")
_HUGIN_NAMES = re.compile(r"\s*(##?[\s,]+)?\w+([\s,]+\w+)*[\s,]*")


def propose_conventions(head: list[str], suffix: str) -> Conventions:
    """Return the program whose case file starts with the lines `head`, or "plain"."""
    if suffix == ".cas" or any(map(_NETICA_MARK.search, head[:3])):
        return "netica"
    lines = [line for line in head if line.strip() and not line.startswith(("//", "%"))]
    # Our own records are written under these endings, with any names and with * for ignorance.
    if not lines or suffix in (".csv", ".tsv"):
        return "plain"
    if _NETICA_HEADER.fullmatch(header := lines[0].replace('"', "")):
        return "netica"
    # Hugin heads its counts with #, and quotes its labels but not its names.
    if suffix != ".dat" or not _HUGIN_NAMES.fullmatch(header):
        return "plain"
    if header.lstrip().startswith("#"):
        # A comment is seldom so spelled, with as many words as the next line has values.
        alike = len(header.split()) == len("".join(lines[1:2]).split())
        counted = re.match(r'\s*"?[\d.]+"?[\s,]', "".join(lines[1:2]))
        return "hugin" if re.match(r"\s*#+ *[,\t]", header) or (alike and counted) else "plain"
    body = "".join(lines[1:])
    return (
        "hugin" if '"' in body and '"' not in lines[0] and not re.search("[|{]", body) else "plain"
    )


def propose_separator(head: list[str], suffix: str, notes: list[str]) -> str:
    """Return the separator that gives the most rows one length."""
    best, most = "\t" if suffix in (".tsv", ".tab") else ",", 0
    for separator in _SEPARATORS:
        rows = split_rows(head, separator)
        widths = [len(cells) for _, cells in rows if cells and not cells[0].startswith("#")]
        width, count = max(Counter(widths).items(), key=lambda pair: pair[::-1], default=(1, 0))
        if width == 1:
            width, count = max(widths, default=1), widths.count(max(widths, default=1))
        # Bars and spaces also occur inside cells, so they must separate the header's names too.
        if separator in "| " and (count < 0.9 * len(widths) or (widths and widths[0] == 1)):
            continue
        if separator == " " and most:
            continue
        if width > 1 and count > most and (widths[0] > 1 or count * 2 >= len(widths)):
            best, most = separator, count
    # `First name` above `Mary Ann` is one column, but `"First" "name"` is two.
    if best == " " and suffix in (".csv", ".tsv") and '" "' not in head[0]:
        notes.append("It is read as one column; if spaces separate several, end its name in .txt.")
        best = "\t" if suffix == ".tsv" else ","
    return "\t" if best == "," and _is_one_column(head) else best


def _is_one_column(head: list[str]) -> bool:
    """Whether a lone name heads cells such as `Rome, Italy` or `1,5`, and is no title."""
    name, *cells = [line.strip() for line in head] or [""]
    if len(cells) < 2 or not name or re.search(r"^#|[,\t]", name) or "," not in cells[0]:
        return False
    if all(re.fullmatch(r"(-?\d+(,\d+)?)?", cell) for cell in cells):
        return not re.search(r"\s", name)
    ends = [cell.rpartition(", ")[2] for cell in cells]
    return ends[0] in ends[1:] and not re.search(r",\S|\t", "\n".join(cells))
