"""Numbers, points and strings as other tools spell them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network.network import Point


def numbers(words: Sequence[str], *, where: str) -> Floats:
    """Return some words as numbers."""
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError as error:
        raise ModelError(where, f"{str(error).partition(': ')[2][:40]} is not a number") from None


def numbers_in(text: str, *, where: str) -> Floats:
    """Return the numbers of a list, however it is nested or separated."""
    if spaced := _spaced(text).replace("\n", " ").strip():
        # If numpy's parser refuses a word, `numbers` says which.
        with suppress(ValueError):
            return np.loadtxt([spaced], comments=None, ndmin=1)
    return numbers(spaced.split(), where=where)


def words_in(text: str) -> list[str]:
    """Return the words of a list, however it is nested or separated."""
    return _spaced(text).split()


def _spaced(text: str) -> str:
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def point_in(text: str) -> Point | None:
    """Return the point `(x, y)`, or the centre of `left top right bottom`, if there is one."""
    try:
        values = [float(word) for word in words_in(text)]
    except ValueError:
        return None
    if len(values) == 4:
        values = [(values[0] + values[2]) / 2, (values[1] + values[3]) / 2]
    return (values[0], values[1]) if len(values) == 2 and math.isfinite(sum(values)) else None


def unescaped(text: str) -> str:
    """Resolve the backslash escapes of a string."""
    if "\\" not in text:
        return text
    meanings = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
    return re.sub(r"\\(.)", lambda escape: meanings.get(escape[1], escape[0]), text)
