"""Mass functions on one frame."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from workbench.engine import limits
from workbench.engine.arrays import Floats, Words
from workbench.engine.beliefs.sets import (
    SetLike,
    format_set,
    full_mask,
    indices_of,
    mask_of,
    membership,
    states_of,
)
from workbench.engine.beliefs.state_names import Name, as_frame
from workbench.engine.errors import ModelError
from workbench.engine.notebook import Displayable

SUM_TOLERANCE = 1e-6
TABLE_STATES = 26
WORD_STATES = 64
_ROUNDING = 1e-15
# With more focal sets than this, numpy sums over them faster than a loop does.
_FEW_SETS = 200


def check_frame(states: Sequence[str], *, where: str) -> None:
    """Refuse a frame that is empty, too large, or has a blank or repeated state."""
    if not states:
        raise ModelError(where, "it needs at least one state")
    limits.check_limit(len(states), limits.STATES, "states", where=where)
    for state in states:
        if not isinstance(state, str) or not state.strip():
            raise ModelError(where, f"a state needs a name, not {state!r}")
    for state, count in Counter(states).items():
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


class MassFunction(Displayable):
    """An immutable assignment of mass to sets of a frame's states.

    Mass on the empty set is conflict, as in Smets's transferable belief model.

    Parameters
    ----------
    frame
        The states, in order.
    masses
        `{set: mass}`, summing to 1. A set is a collection of states or text such as `"a|b"`, and
        `"*"` is the whole frame.
    signed
        Allow negative masses, as in a pseudo-belief function.

    Methods
    -------
    mass(states), bel(states), pl(states), q(states), b(states)
        One set's mass, belief, plausibility, commonality and implicability.
    mass_table(), bel_table(), pl_table(), q_table(), b_table()
        The same for every subset, in an array whose index has bit i for state i.
    betp()
        The pignistic probability of each state.
    focal_sets()
        Each set that has mass, with its mass.
    frame, conflict, is_pseudo
        The states, the mass on the empty set, and whether a mass is negative.

    Raises
    ------
    ModelError
        If a state is unknown, a mass is negative, or the masses do not sum to 1.

    References
    ----------
    Shafer, *A Mathematical Theory of Evidence*, 1976.

    Examples
    --------
    >>> import workbench as wb
    >>> m = wb.MassFunction(["a", "b", "c"], {"a": 0.6, "a|b": 0.4})
    >>> m.bel("a"), m.pl("b")
    (0.6, 0.4)
    """

    __slots__ = ("_arrays", "_frame", "_masks", "_packed", "_values")
    _arrays: tuple[Words, Floats]
    _frame: tuple[str, ...]
    _masks: Sequence[int]
    _packed: tuple[Words, Floats]
    _values: Sequence[float]

    def __init__(
        self, frame: Iterable[Name], masses: Mapping[Any, float], *, signed: bool = False
    ) -> None:
        where = "mass function"
        if not (isinstance(frame, Iterable) and hasattr(masses, "items")):
            raise ModelError(where, "give a list of states, and a mapping from sets to masses")
        self._frame = as_frame([frame] if isinstance(frame, str) else frame)
        check_frame(self._frame, where=where)
        check_masses([mass for _, mass in masses.items()], where=where, signed=signed)
        self._masks, self._values = _merged(
            (mask_of(states, self._frame, where=where), float(mass))
            for states, mass in masses.items()
        )

    @classmethod
    def unchecked(
        cls, frame: tuple[str, ...], masks: Sequence[int], values: Sequence[float]
    ) -> Self:
        """Wrap a result of the engine's own: distinct masks and their masses, zeros allowed."""
        made = object.__new__(cls)
        made._frame, made._masks, made._values = frame, masks, values
        return made

    @classmethod
    def from_masks(cls, frame: tuple[str, ...], masses: Iterable[tuple[int, float]]) -> Self:
        """Wrap masks and masses of the engine's own. Equal masks add up."""
        return cls.unchecked(frame, *_merged(masses))

    @property
    def frame(self) -> tuple[str, ...]:
        """The states, in order."""
        return self._frame

    @property
    def is_pseudo(self) -> bool:
        """Whether some mass is negative, which makes this a pseudo-belief function."""
        return min(self._values) < 0

    @property
    def conflict(self) -> float:
        """m(∅): the mass on the empty set."""
        return self.mass(())

    @property
    def is_void(self) -> bool:
        """Whether all the mass is on the empty set."""
        return not any(mask for mask, _ in self.items())

    @property
    def set_count(self) -> int:
        """The number of sets that are stored, a few of which may have no mass."""
        return len(self._masks)

    def items(self) -> Iterator[tuple[int, float]]:
        """Yield the mask and mass of each focal set."""
        return compress(zip(self._masks, self._values, strict=True), self._values)

    def focal_sets(self) -> dict[frozenset[str], float]:
        """Return each set that has mass, with its mass."""
        return {frozenset(states_of(mask, self._frame)): mass for mask, mass in self.items()}

    def mass(self, states: SetLike) -> float:
        """m(A): the mass on exactly this set."""
        wanted = mask_of(states, self._frame, where="set")
        return self._values[self._masks.index(wanted)] if wanted in self._masks else 0.0

    # The next methods are read for every variable after every finding: hence the bare loops.

    def bel(self, states: SetLike) -> float:
        """Bel(A): the mass on the non-empty subsets of A."""
        outside = ~mask_of(states, self._frame, where="set")
        if len(self._masks) > _FEW_SETS:
            return self._sum(lambda met, _: ~met.any(axis=0), outside)
        total, values = 0.0, self._values
        for at, mask in enumerate(self._masks):
            if mask and not mask & outside:
                total += values[at]
        return total

    def pl(self, states: SetLike) -> float:
        """Pl(A): the mass on the sets that meet A."""
        wanted = mask_of(states, self._frame, where="set")
        if len(self._masks) > _FEW_SETS:
            return self._sum(lambda met, _: met.any(axis=0), wanted)
        total, values = 0.0, self._values
        for at, mask in enumerate(self._masks):
            if mask & wanted:
                total += values[at]
        return total

    def betp(self) -> dict[str, float]:
        """The pignistic probability: each mass shared equally among its states."""
        frame, values = self._frame, self._values
        shares = dict.fromkeys(frame, 0.0)
        total = 0.0
        for at, mask in enumerate(self._masks):
            if mask:
                total += values[at]
                share = values[at] / mask.bit_count()
                while mask:
                    last = mask.bit_length() - 1
                    shares[frame[last]] += share
                    mask ^= 1 << last
        if abs(total - 1) < _ROUNDING:
            return shares
        if not total:
            raise ModelError("pignistic probability", "all the mass is on the empty set")
        return {state: share / total for state, share in shares.items()}

    def q(self, states: SetLike) -> float:
        """Q(A), the commonality: the mass on the supersets of A."""
        wanted = mask_of(states, self._frame, where="set")
        if wanted and len(self._masks) > _FEW_SETS:
            return self._sum(lambda met, own: (met == own).all(axis=0), wanted)
        return math.fsum([mass for mask, mass in self.items() if mask & wanted == wanted])

    def b(self, states: SetLike) -> float:
        """b(A), the implicability: the mass on the subsets of A, the empty one included."""
        return self.bel(states) + self.conflict

    def _sum(self, counts: Callable[[Words, Words], ArrayLike], mask: int) -> float:
        """Sum the masses of the non-empty sets that count.

        `counts` gets their intersections with `mask`, and `mask` itself. Both have a row for each
        word of the frame, and the first has a column for each set.
        """
        size = len(self._frame)
        if not hasattr(self, "_packed"):
            masks = [each for each in self._masks if each]
            self._packed = _words(masks, size), np.array([*compress(self._values, self._masks)])
        (words, values), own = self._packed, _words([mask & full_mask(size)], size)
        return float(np.einsum("i,i", np.asarray(counts(words & own, own)), values))

    def state_beliefs(self) -> Floats:
        """Return the belief of each state, in the frame's order."""
        beliefs = np.zeros(len(self._frame))
        for mask, mass in self.items():
            if mask.bit_count() == 1:
                beliefs[mask.bit_length() - 1] = mass
        return beliefs

    def contour(self) -> Floats:
        """Return the plausibility of each state, in the frame's order."""
        size = len(self._frame)
        # A joint marginal's sets are too many and too wide to spell out at once.
        shares, step = np.zeros(size), (1 << 20) // size + 1
        for at in range(0, len(self._masks), step):
            shares += self._values[at : at + step] @ membership(self._masks[at : at + step], size)
        return shares

    def mass_table(self) -> Floats:
        """Return m of every subset, by bit mask: state i is bit i."""
        size = len(self._frame)
        limits.check_limit(size, TABLE_STATES, "states", where="table of all subsets")
        masks, values = self.arrays()
        table = np.zeros(1 << size)
        table[masks.view(np.int64)] = values
        return table

    def bel_table(self) -> Floats:
        """Return Bel of every subset, by bit mask."""
        table = self.mass_table()
        table[0] = 0.0
        return _subset_sums(table)

    def b_table(self) -> Floats:
        """Return b of every subset, by bit mask."""
        return _subset_sums(self.mass_table())

    def pl_table(self) -> Floats:
        """Return Pl of every subset, by bit mask."""
        beliefs = self.bel_table()
        plausibilities: Floats = beliefs[-1] - beliefs[::-1]
        return plausibilities

    def q_table(self) -> Floats:
        """Return Q of every subset, by bit mask."""
        return _subset_sums(self.mass_table()[::-1].copy())[::-1]

    def arrays(self) -> tuple[Words, Floats]:
        """Return the masks and their masses as arrays. The frame must fit in a word."""
        if not hasattr(self, "_arrays"):
            self._arrays = np.array(self._masks, np.uint64), np.array(self._values, float)
        return self._arrays

    def moved(
        self, image: Callable[[int], int], frame: tuple[str, ...] | None = None
    ) -> "MassFunction":
        """Move each mass to the `image` of its mask, in this frame or another."""
        pairs = ((image(mask), mass) for mask, mass in self.items())
        return MassFunction.from_masks(frame or self._frame, pairs)

    def extended(self, frame: tuple[str, ...]) -> "MassFunction":
        """Return the same masses on a frame that has these states, in any order, and maybe more."""
        bits = [mask_of([state], frame, where="frame") for state in self._frame]
        return self.moved(lambda mask: sum(bits[at] for at in indices_of(mask)), frame)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MassFunction):
            return NotImplemented
        return self._frame == other._frame and dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash((self._frame, frozenset(self.items())))

    def __repr__(self) -> str:
        masses = {format_set(mask, self._frame): mass for mask, mass in self.items()}
        return f"MassFunction({list(self._frame)}, {masses})"


class PackedMass(MassFunction):
    """A large result that stays in arrays until somebody asks for its sets one by one."""

    __slots__ = ()

    def __init__(self, frame: tuple[str, ...], masks: Words, values: Floats) -> None:
        self._frame, self._arrays = frame, (masks, values)

    @property
    def set_count(self) -> int:
        return len(self._arrays[0])

    def __getattr__(self, name: str) -> object:
        if name not in ("_masks", "_values"):
            raise AttributeError(name)
        self._masks, self._values = (array.tolist() for array in self._arrays)
        return getattr(self, name)


def _merged(masses: Iterable[tuple[int, float]]) -> tuple[tuple[int, ...], tuple[float, ...]]:
    merged: dict[int, float] = {}
    for mask, mass in masses:
        merged[mask] = merged.get(mask, 0.0) + mass
    return tuple(merged), tuple(merged.values())


def _words(masks: Sequence[int], size: int) -> Words:
    width = -(-size // WORD_STATES)
    raw = b"".join(mask.to_bytes(8 * width, "little") for mask in masks)
    return np.frombuffer(raw, np.uint64).reshape(-1, width).T.copy()


def _subset_sums(table: Floats) -> Floats:
    from workbench.engine.beliefs.dense import add_subsets

    add_subsets(table, 1.0)
    return table


def listed_sources(sources: Iterable[MassFunction]) -> list[MassFunction]:
    """Return `sources` as a list of at least one mass function."""
    listed = [] if isinstance(sources, MassFunction) else list(sources)
    if not listed:
        raise ModelError("sources", "a list of at least one mass function is needed")
    for number, source in enumerate(listed, 1):
        if not isinstance(source, MassFunction):
            raise ModelError(f"source {number}", f"{source!r} is not a mass function")
    return listed


def on_one_frame(sources: Iterable[MassFunction]) -> list[MassFunction]:
    """Return `sources` with their states in the first one's order; refuse other frames."""
    listed = listed_sources(sources)
    frame = listed[0]._frame
    for index, source in enumerate(listed):
        if source._frame != frame:
            if odd := sorted(set(source._frame) ^ set(frame)):
                raise ModelError(
                    f"source {index + 1}",
                    f"its frame is not the first source's: only one of them has {odd[0]!r}",
                )
            listed[index] = source.extended(frame)
    return listed
