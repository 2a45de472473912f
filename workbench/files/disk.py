"""Reading users' files, and writing them so that a failure loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import TypeAlias

import charset_normalizer

from workbench.engine.errors import WorkbenchError

PathLike: TypeAlias = str | os.PathLike[str]


class FileError(WorkbenchError):
    """A file cannot be read or written."""


def read_bytes(path: PathLike) -> bytes:
    """Return a file's content."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FileError(str(path), f"it cannot be read: {error.strerror}") from error


def decode(raw: bytes, *, where: str, encoding: str | None = None) -> str:
    """Return the text in `raw`, which is in the named encoding or in a usual one."""
    if encoding:
        try:
            return raw.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise FileError(where, f"it cannot be read as {encoding}: {error}") from error
    usual = ["utf_8", "utf_16", "cp1252"]
    best = charset_normalizer.from_bytes(raw, cp_isolation=usual, threshold=1.0).best()
    if best is None:
        raise FileError(where, "it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """Return a text file's content."""
    return decode(read_bytes(path), where=str(path), encoding=encoding)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    draft = target.with_name(f".{token_hex(6)}.part{target.suffix}")
    try:
        draft.touch()
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(str(path), f"it cannot be written: {error.strerror or error}") from error


def write_text(path: PathLike, text: str) -> None:
    """Write a UTF-8 file whole, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
