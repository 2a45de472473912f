"""Reading users' files, and writing them so that a failure loses nothing."""

import os
import platform
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import TextIO, TypeAlias

import charset_normalizer

from workbench.engine.errors import WorkbenchError

PathLike: TypeAlias = str | os.PathLike[str]

_SAMPLE_BYTES = 8 << 20
# A draft is named after the machine and the process that write it.
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"
_DRAFT = re.compile(r"\.([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{12}\.part(\.[^.]*)?")
_ABANDONED_SECONDS = 24 * 3600


class FileError(WorkbenchError):
    """A file cannot be read or written."""


def read_bytes(path: PathLike) -> bytes:
    """Return a file's content."""
    with _reading(str(path)):
        return Path(path).read_bytes()


def changed_at(path: Path) -> int:
    """Return when a file was last written, in nanoseconds, or 0 if it cannot be found."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def decode(raw: bytes, *, where: str, encoding: str | None = None) -> str:
    """Return the text in `raw`, which is in the named encoding or in a usual one."""
    encoding = encoding or _usual_encoding(raw, where)
    with _reading(where, encoding):
        return raw.decode(encoding).removeprefix("\ufeff")


@contextmanager
def open_text(path: PathLike, encoding: str | None = None) -> Iterator[TextIO]:
    """Yield a text file that may be too large to hold, with each line end read as a newline."""
    if not encoding:
        with _reading(str(path)), Path(path).open("rb") as file:
            sample = file.read(_SAMPLE_BYTES) + file.readline()
        # The sample ends on a whole letter, but for the second byte of a UTF-16 newline.
        sample += bytes(len(sample) % 2)
        encoding = _usual_encoding(sample, str(path))
    with _reading(str(path), encoding), Path(path).open(encoding=encoding) as stream:
        yield stream


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """Return a text file's content."""
    return decode(read_bytes(path), where=str(path), encoding=encoding)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    draft = target.with_name(f".{_MACHINE}-{os.getpid()}-{token_hex(6)}.part{target.suffix}")
    clear_drafts(target.parent)
    try:
        # A rename would replace even a file that its owner has made read-only.
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError(str(path), "it is read-only")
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


def clear_drafts(folder: Path) -> None:
    """Delete the half-written files that killed runs have left in a folder."""
    with suppress(OSError):
        for path in list(folder.glob(".*.part*")):
            if (name := _DRAFT.fullmatch(path.name)) and (
                (name[1] == _MACHINE and _has_ended(int(name[2])))
                or time.time() - changed_at(path) / 1e9 > _ABANDONED_SECONDS
            ):
                path.unlink(missing_ok=True)


@contextmanager
def collecting(path: PathLike) -> Iterator[BytesIO]:
    """Yield a buffer that becomes the file, for a library that would hide a failed write."""
    with replacing(path) as draft:
        yield (buffer := BytesIO())
        draft.write_bytes(buffer.getbuffer())


def write_text(path: PathLike, text: str) -> None:
    """Write a UTF-8 file whole, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _has_ended(process: int) -> bool:
    try:
        # On Windows this is no harmless question, so there only age tells.
        if os.name == "posix":
            os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _usual_encoding(raw: bytes, where: str) -> str:
    # With no chunk to judge by, the first that fits wins. Judged, some UTF-8 passes for cp1252.
    usual = ["utf_8", "utf_16", "cp1252"]
    best = charset_normalizer.from_bytes(raw, steps=1, chunk_size=0, cp_isolation=usual).best()
    if best is None:
        raise FileError(where, "it is not text in UTF-8, UTF-16 or Windows-1252; name its encoding")
    return best.encoding


@contextmanager
def _reading(where: str, encoding: str = "") -> Iterator[None]:
    try:
        "".encode(encoding or "ascii")
    except LookupError as error:
        raise FileError(where, f"there is no encoding {encoding!r}") from error
    try:
        yield
    except OSError as error:
        raise FileError(where, f"it cannot be read: {error.strerror}") from error
    except UnicodeError as error:
        raise FileError(where, f"it cannot be read as {encoding}; name its encoding") from error
