"""Mass functions on one frame."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, Self

from workbench.engine import limits
from workbench.engine.beliefs.sets import SetLike, format_set, indices_of, mask_of, states_of
from workbench.engine.errors import ModelError

SUM_TOLERANCE = 1e-6


def check_frame(states: Sequence[str], *, where: str) -> None:
    """Refuse a frame that is empty, too large, or has a blank or repeated state."""
    if not states:
        raise ModelError(where, "it needs at least one state")
    limits.check_limit(len(states), limits.STATES, "states", where=where)
    for state, count in Counter(states).items():
        if not isinstance(state, str) or not state.strip():
            raise ModelError(where, f"a state needs a name in text, not {state!r}")
        if count > 1:
            raise ModelError(where, f"state {state!r} is listed twice")


def check_masses(masses: Sequence[float], *, where: str, signed: bool = False) -> None:
    """Refuse masses that are not numbers, are negative, or do not sum to 1."""
    for mass in masses:
        if isinstance(mass, bool) or not isinstance(mass, Real) or not math.isfinite(mass):
            raise ModelError(where, f"a mass must be a finite number, not {mass!r}")
        if mass < 0 and not signed:
            raise ModelError(where, f"the mass {mass:g} is negative")
    total = sum(masses)
    if not abs(total - 1) <= SUM_TOLERANCE + 1e-12:
        raise ModelError(where, f"the masses sum to {total:.10g}, not 1")


class MassFunction:
    """An immutable assignment of mass to sets of a frame's states.

    >>> m = MassFunction(["a", "b", "c"], {("a",): 0.6, ("a", "b"): 0.4})
    >>> m.bel({"a"}), m.pl({"b"})
    (0.6, 0.4)

    Mass on the empty set is conflict, as in Smets's transferable belief model.
    """

    __slots__ = ("_frame", "_masks", "_values")
    _frame: tuple[str, ...]
    _masks: Sequence[int]
    _values: Sequence[float]

    def __init__(
        self, frame: Iterable[str], masses: Mapping[Any, float], *, signed: bool = False
    ) -> None:
        where = "mass function"
        self._frame = (frame,) if isinstance(frame, str) else tuple(frame)
        check_frame(self._frame, where=where)
        check_masses(list(masses.values()), where=where, signed=signed)
        merged: dict[int, float] = {}
        for states, mass in masses.items():
            mask = mask_of(states, self._frame, where=where)
            merged[mask] = merged.get(mask, 0.0) + float(mass)
        self._masks, self._values = tuple(merged), tuple(merged.values())

    @classmethod
    def unchecked(
        cls, frame: tuple[str, ...], masks: Sequence[int], values: Sequence[float]
    ) -> Self:
        """Wrap a result of the engine's own: distinct masks and their masses, zeros allowed."""
        made = object.__new__(cls)
        made._frame, made._masks, made._values = frame, masks, values
        return made

    @property
    def frame(self) -> tuple[str, ...]:
        """The states, in order."""
        return self._frame

    @property
    def is_pseudo(self) -> bool:
        """Whether some mass is negative, which makes this a pseudo-belief function."""
        return min(self._values) < 0

    def items(self) -> Iterator[tuple[int, float]]:
        """Yield the mask and mass of each focal set."""
        return (pair for pair in zip(self._masks, self._values, strict=True) if pair[1])

    def focal_sets(self) -> dict[frozenset[str], float]:
        """Return each set that has mass, with its mass."""
        return {frozenset(states_of(mask, self._frame)): mass for mask, mass in self.items()}

    def mass(self, states: SetLike) -> float:
        """m(A): the mass on exactly this set."""
        wanted = self._mask(states)
        return math.fsum([mass for mask, mass in self.items() if mask == wanted])

    def bel(self, states: SetLike) -> float:
        """Bel(A): the mass on the non-empty subsets of A."""
        outside = ~self._mask(states)
        return math.fsum([mass for mask, mass in self.items() if mask and not mask & outside])

    def pl(self, states: SetLike) -> float:
        """Pl(A): the mass on the sets that meet A."""
        wanted = self._mask(states)
        return math.fsum([mass for mask, mass in self.items() if mask & wanted])

    def q(self, states: SetLike) -> float:
        """Q(A), the commonality: the mass on the supersets of A."""
        wanted = self._mask(states)
        return math.fsum([mass for mask, mass in self.items() if mask & wanted == wanted])

    def betp(self) -> dict[str, float]:
        """The pignistic probability: each mass shared equally among its states."""
        shares = [0.0] * len(self._frame)
        for mask, mass in self.items():
            for index in indices_of(mask):
                shares[index] += mass / mask.bit_count()
        total = sum(shares)
        if not total:
            raise ModelError("pignistic probability", "all the mass is on the empty set")
        return {state: share / total for state, share in zip(self._frame, shares, strict=True)}

    def extended(self, frame: tuple[str, ...]) -> "MassFunction":
        """Return the same masses on a frame that has these states, in any order, and maybe more."""
        bits = [mask_of([state], frame, where="frame") for state in self._frame]
        masks = [sum(bits[index] for index in indices_of(mask)) for mask in self._masks]
        return MassFunction.unchecked(frame, masks, self._values)

    def _mask(self, states: SetLike) -> int:
        return mask_of(states, self._frame, where="set")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MassFunction):
            return NotImplemented
        return self._frame == other._frame and dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash((self._frame, frozenset(self.items())))

    def __repr__(self) -> str:
        masses = {format_set(mask, self._frame): mass for mask, mass in self.items()}
        return f"{type(self).__name__}({list(self._frame)}, {masses})"


def on_one_frame(sources: Iterable[MassFunction]) -> list[MassFunction]:
    """Return `sources` with their states in the first one's order; refuse other frames."""
    listed = list(sources)
    if not listed:
        raise ModelError("sources", "at least one is needed")
    for index, source in enumerate(listed):
        if not isinstance(source, MassFunction):
            raise ModelError(f"source {index + 1}", f"{source!r} is not a mass function")
        frame = listed[0]._frame
        if source._frame != frame:
            if odd := sorted(set(source._frame) ^ set(frame)):
                raise ModelError(
                    f"source {index + 1}",
                    f"its frame is not the first source's: only one of them has {odd[0]!r}",
                )
            listed[index] = source.extended(frame)
    return listed
