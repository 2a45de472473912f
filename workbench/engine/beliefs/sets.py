"""Sets of states: as bit masks, in which state i is bit i, and as people type them."""

import json
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools
from workbench.engine.beliefs.state_names import Name, name_of, state_by_value
from workbench.engine.errors import ModelError, suggestion

WHOLE_FRAME = "*"
EMPTY_SET = "∅"

# A state, a collection of states, or typed text such as "wet|damp". Never a string's letters.
SetLike: TypeAlias = Name | Iterable[Name]


def full_mask(size: int) -> int:
    """Return the mask of a whole frame of `size` states."""
    return (1 << size) - 1


def indices_of(mask: int) -> list[int]:
    """Return the positions of the states in `mask`, in order."""
    indices = []
    while mask:
        lowest = mask & -mask
        indices.append(lowest.bit_length() - 1)
        mask ^= lowest
    return indices


def states_of(mask: int, frame: Sequence[str]) -> tuple[str, ...]:
    """Return the names of the states in `mask`, in the frame's order."""
    return tuple(frame[index] for index in indices_of(mask))


def set_order(mask: int) -> tuple[int, str]:
    """Sort key for showing sets: smaller first, then in the frame's order."""
    # The digits from the first state on, with a member before a non-member.
    return mask.bit_count(), f"{mask:b}"[::-1].replace("0", "2")


def membership(masks: Sequence[int], size: int) -> Bools:
    """Return a row for each mask that says which of the `size` states it holds."""
    width = (size + 7) // 8
    raw = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    bits = np.unpackbits(raw.reshape(-1, width), axis=1, count=size, bitorder="little")
    return bits.view(np.bool_)


def masks_from(members: Bools) -> list[int]:
    """Return the mask of each row of `members`: the inverse of `membership`."""
    packed = np.packbits(members, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def intersection_closure(
    masks: Iterable[int], size: int, limit: int = limits.TABLE_CELLS
) -> tuple[int, ...]:
    """Return `masks` with the whole frame and every non-empty intersection, smaller sets first."""
    closed = {full_mask(size)}
    for mask in masks:
        if mask not in closed:
            closed |= {mask & other for other in closed}
            limits.check_limit(len(closed), limit, "sets", where="intersections of the focal sets")
    return tuple(sorted(closed - {0}, key=set_order))


def split_set(text: str, separator: str = "|") -> list[str]:
    """Return the names in `a|b`, `{a, b}` or `["a", "b"]`. A bare comma separates nothing."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        try:
            names = json.loads(text, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            names = [None]
        if all(isinstance(name, str) for name in names):
            return list(names)
    if text.startswith("{") and text.endswith("}"):
        text, separator = text[1:-1], ","
    return [name.strip() for name in text.split(separator)] if text.strip() else []


def mask_of(states: SetLike, frame: Sequence[str], *, where: str) -> int:
    """Return the mask of a set. Text that equals a state's name is that state."""
    if isinstance(states, str):
        for text in (states, states.strip()):
            if text in frame:
                return 1 << frame.index(text)
        if states.strip() == WHOLE_FRAME:
            return full_mask(len(frame))
        states = split_set(states)
    mask = 0
    for state in states if isinstance(states, Iterable) else [states]:
        name = state if type(state) is str else name_of(state)
        try:
            mask |= 1 << frame.index(name)
        except ValueError:
            mask |= 1 << frame.index(_valued(name, frame, where))
    return mask


def _valued(name: str, frame: Sequence[str], where: str) -> str:
    if state := state_by_value(name, frame):
        return state
    known = ", ".join(frame[:8]) + (", …" if len(frame) > 8 else "")
    hint = suggestion(name, frame) or f"; the states are {known}"
    raise ModelError(where, f"there is no state {name!r}{hint}")


def show_set(mask: int, frame: Sequence[str]) -> str:
    """Return a set for reading rather than typing: the empty one is ∅."""
    return format_set(mask, frame) if mask else EMPTY_SET


def format_set(mask: int, frame: Sequence[str]) -> str:
    """Return the shortest text that `mask_of` reads back as `mask`."""
    names = list(states_of(mask, frame))
    if len(names) == 1:
        return names[0]
    if len(names) == len(frame) and WHOLE_FRAME not in frame:
        return WHOLE_FRAME
    text = "|".join(names)
    if names and text not in frame and split_set(text) == names:
        return text
    text = json.dumps(names, ensure_ascii=False)
    while text in frame:
        text = f"[ {text[1:]}"
    return text
