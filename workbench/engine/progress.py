"""The one callback through which long work reports progress and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

# Called with the fraction done and a few words on the step, about every 50 ms of work.
# It raises `CancelledError` to stop the work.
Progress: TypeAlias = Callable[[float, str], None]


def silent(fraction: float, step: str) -> None:
    """Report nothing and never cancel."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a step that fills `start` to `end` of the whole."""
    return lambda fraction, step: progress(start + fraction * (end - start), step)
