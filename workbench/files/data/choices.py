"""Import choices: how a table is to be read, and the file that keeps them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import ClassVar, Literal, Self, TypeAlias

from workbench.engine.errors import DataError
from workbench.files.disk import PathLike, read_text, write_text

Gaps: TypeAlias = Literal["unrecorded", "unknown"]
Kind: TypeAlias = Literal["states", "numbers", "left_out"]
Several: TypeAlias = Literal["one_of", "all_of"]

FORMAT = "import choices"
VERSION = 1
_STRICT = {"strict": True, "extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class ColumnChoices:
    """How one column is read. Whatever is None or empty is found from the cells.

    `answers` says what an answer stands for: one state renames or merges it, several
    make it a set, `*` makes it ignorance, and none makes it a gap.
    """

    __pydantic_config__: ClassVar = _STRICT

    name: str | None = None
    kind: Kind | None = None
    states: tuple[str, ...] | None = None
    answers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    separator: str | None = None
    several: Several | None = None
    cuts: tuple[float, ...] | None = None
    gaps: Gaps | None = None

    def with_answer(self, answer: str, states: tuple[str, ...]) -> Self:
        """Return a copy in which `answer` stands for `states`."""
        return replace(self, answers={**self.answers, answer: states})


@dataclass(frozen=True)
class ImportChoices:
    """How a table is read. `header` is the header's line, or 0 if there is none."""

    __pydantic_config__: ClassVar = _STRICT

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    decimal: Literal[".", ","] | None = None
    count: str | None = None
    gaps: Gaps | None = None
    columns: Mapping[str, ColumnChoices] = field(default_factory=dict)

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise DataError("separator", f"give one plain character, not {separator!r}")
        if self.decimal not in (None, ".", ","):
            raise DataError("decimal mark", f"give '.' or ',', not {self.decimal!r}")
        if self.gaps not in (None, "unrecorded", "unknown"):
            raise DataError("gaps", f"give 'unrecorded' or 'unknown', not {self.gaps!r}")

    def column(self, name: str) -> ColumnChoices:
        """Return the choices for one column."""
        return self.columns.get(name, ColumnChoices())

    def with_column(self, name: str, choices: ColumnChoices) -> Self:
        """Return a copy with other choices for one column."""
        columns = {**self.columns, name: choices}
        return replace(self, columns={n: c for n, c in columns.items() if c != ColumnChoices()})


def choices_beside(data_path: PathLike) -> Path:
    """Return where the choices that are read with a data file are kept."""
    return Path(f"{data_path}.choices.json")


def dumps(choices: ImportChoices) -> str:
    """Return the text of a file of choices, a column to a line."""
    head = {"format": FORMAT, "version": VERSION, **_made(choices)}
    head.pop("columns", None)
    lines = [f"  {_json(name)}: {_json(_made(each))}" for name, each in choices.columns.items()]
    return f'{{\n {_json(head)[1:-1]},\n "columns": {{\n' + ",\n".join(lines) + "\n }\n}\n"


def save_choices(choices: ImportChoices, path: PathLike) -> None:
    """Write a file of choices."""
    write_text(path, dumps(choices))


def load_choices(path: PathLike) -> ImportChoices:
    """Read a file of choices."""
    from pydantic import TypeAdapter, ValidationError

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
    try:
        return TypeAdapter(ImportChoices).validate_json(json.dumps(content))
    except ValidationError as error:
        first = error.errors()[0]
        unknown = first["type"] == "unexpected_keyword_argument"
        what = "there is no such choice" if unknown else first["msg"].removeprefix("Value error, ")
        raise DataError(", ".join(map(str, (path, *first["loc"]))), what) from error


def _made(choices: ImportChoices | ColumnChoices) -> dict[str, object]:
    values = {each.name: getattr(choices, each.name) for each in fields(choices)}
    return {name: value for name, value in values.items() if value not in (None, {})}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=dict)
