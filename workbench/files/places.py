"""Saying in which part of a file a mistake lies."""

from collections.abc import Iterator
from contextlib import contextmanager

from workbench.engine.errors import WorkbenchError


@contextmanager
def inside(where: str) -> Iterator[None]:
    """Put `where` before the place of any mistake that is raised."""
    try:
        yield
    except WorkbenchError as error:
        error.where = f"{where}, {error.where}"
        error.args = error.where, error.what
        raise
