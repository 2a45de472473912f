"""Import choices: how a table is to be read, and the file that keeps them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import groupby, islice
from pathlib import Path
from typing import ClassVar, Literal, Self, TypeAlias

from workbench.engine.errors import DataError
from workbench.files.disk import PathLike, read_text, write_text

Gaps: TypeAlias = Literal["unrecorded", "unknown"]
Kind: TypeAlias = Literal["states", "numbers", "left_out"]
Several: TypeAlias = Literal["one_of", "all_of"]
Conventions: TypeAlias = Literal["plain", "netica", "hugin"]

NOT_APPLICABLE = "not applicable"
FORMAT = "import choices"
VERSION = 1
_LONGEST_RUN = 1_000_000
_STRICT = {"strict": True, "extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class ColumnChoices:
    """How one column is read. With no `kind`, what is left open is proposed from the cells.

    `answers` says what an answer stands for: one state renames or merges it, several
    make it a set, `*` makes it ignorance, and none makes it a gap. `order` lists the states
    that come first.
    """

    __pydantic_config__: ClassVar = _STRICT

    name: str | None = None
    kind: Kind | None = None
    states: tuple[str, ...] | None = None
    answers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    separator: str | None = None
    several: Several | None = None
    cuts: tuple[float, ...] | None = None
    gaps: Gaps | Literal["not_applicable"] | None = None
    order: tuple[str, ...] | None = None

    def with_answer(self, answer: str, states: tuple[str, ...]) -> Self:
        """Return a copy in which `answer` stands for `states`."""
        return replace(self, answers={**self.answers, answer: states})


@dataclass(frozen=True)
class ImportChoices:
    """How a table is read. Whatever is None is proposed from the file.

    `header` is the header's line, or 0 if there is none. `skip` are the lines that are no records.
    """

    __pydantic_config__: ClassVar = _STRICT

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    decimal: Literal[".", ","] | None = None
    count: str | None = None
    gaps: Gaps | None = None
    columns: Mapping[str, ColumnChoices] = field(default_factory=dict)
    conventions: Conventions | None = None
    header_rows: Literal[1, 2] | None = None
    skip: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise DataError("separator", f"give one plain character, not {separator!r}")
        if self.decimal not in (None, ".", ","):
            raise DataError("decimal mark", f"give '.' or ',', not {self.decimal!r}")
        if self.gaps not in (None, "unrecorded", "unknown"):
            raise DataError("gaps", f"give 'unrecorded' or 'unknown', not {self.gaps!r}")
        if self.conventions not in (None, "plain", "netica", "hugin"):
            what = f"give 'plain', 'netica' or 'hugin', not {self.conventions!r}"
            raise DataError("conventions", what)

    def column(self, name: str) -> ColumnChoices:
        """Return the choices for one column."""
        return self.columns.get(name, ColumnChoices())

    def with_column(self, name: str, choices: ColumnChoices) -> Self:
        """Return a copy with other choices for one column."""
        columns = {**self.columns, name: choices}
        return replace(self, columns={n: c for n, c in columns.items() if c != ColumnChoices()})


def read_lines(text: str) -> tuple[int, ...]:
    """Return the line numbers in `5, 9-12`, or no line for `none`."""
    lines: set[int] = set()
    for part in [] if text.strip().lower() == "none" else re.split(r"[,;\s]+", text.strip()):
        run = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", part)
        if not run or not 0 <= int(run[2] or run[1]) - int(run[1]) < _LONGEST_RUN:
            raise DataError("lines to skip", f"give such as '5, 9-12' or 'none', not {part!r}")
        lines.update(range(int(run[1]), int(run[2] or run[1]) + 1))
    return tuple(sorted(lines))


def spell_lines(lines: Sequence[int], most: int | None = None) -> str:
    """Return the text that `read_lines` reads as some rising lines, cut after `most` runs."""
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda p: p[1] - p[0])
    )
    texts = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return (", ".join(islice(texts, most)) or "none") + (", …" if next(texts, "") else "")


def choices_beside(data_path: PathLike) -> Path:
    """Return where the choices that are read with a data file are kept."""
    return Path(f"{data_path}.choices.json")


def dumps(choices: ImportChoices) -> str:
    """Return the text of a file of choices, a column to a line."""
    head = {"format": FORMAT, "version": VERSION, **_made(replace(choices, columns={}))}
    lines = [f"  {_json(name)}: {_json(_made(each))}" for name, each in choices.columns.items()]
    return f'{{\n {_json(head)[1:-1]},\n "columns": {{\n' + ",\n".join(lines) + "\n }\n}\n"


def save_choices(choices: ImportChoices, path: PathLike) -> None:
    """Write a file of choices."""
    write_text(path, dumps(choices))


def load_choices(path: PathLike) -> ImportChoices:
    """Read a file of choices."""
    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        where = f"{path}, line {error.lineno}, column {error.colno}"
        raise DataError(where, f"it is not valid JSON: {error.msg}") from error
    except RecursionError as error:
        raise DataError(str(path), "it is nested too deeply") from error
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise DataError(str(path), "it is not a file of import choices")
    if (version := content.pop("version", None)) != VERSION:
        raise DataError(str(path), f"it has version {version!r}, and this release reads {VERSION}")
    return choices_from(content, str(path))


def choices_keys(choices: ImportChoices) -> dict[str, object]:
    """Return the choices that are made, as the JSON that `choices_from` reads."""
    keys = json.loads(dumps(choices))
    return {key: keys[key] for key in keys if key not in ("format", "version") and keys[key] != {}}


def choices_from(content: Mapping[str, object], where: str) -> ImportChoices:
    """Return the choices in a JSON object."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(ImportChoices).validate_json(json.dumps(content))
    except ValidationError as error:
        first = error.errors()[0]
        unknown = first["type"] == "unexpected_keyword_argument"
        what = "there is no such choice" if unknown else first["msg"].removeprefix("Value error, ")
        raise DataError(", ".join(map(str, (where, *first["loc"]))), what) from error


def _made(choices: ImportChoices | ColumnChoices) -> dict[str, object]:
    values = {each.name: getattr(choices, each.name) for each in fields(choices)}
    return {name: value for name, value in values.items() if value not in (None, {})}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=dict)
