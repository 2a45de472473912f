"""Variables, and the joint frames of several."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import TypeAlias, cast

from workbench.engine.arrays import Array
from workbench.engine.beliefs.mass import check_frame
from workbench.engine.beliefs.sets import SetLike, format_set, full_mask, mask_of
from workbench.engine.beliefs.state_names import Name, as_frame
from workbench.engine.errors import ModelError


@lru_cache(maxsize=256)
def singleton_masks(size: int) -> tuple[int, ...]:
    """Return the mask of each of `size` states."""
    return tuple(1 << index for index in range(size))


@dataclass(frozen=True, slots=True, init=False)
class Variable:
    """A question whose possible answers, its states, exclude one another.

    Parameters
    ----------
    name
        Its name, which no other variable of the network has.
    states
        The names of its states. Together they are its frame.

    Raises
    ------
    ModelError
        If the name is empty, there is no state, or a state is listed twice.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.Variable("Grass", ("wet", "damp", "dry")).size
    3
    """

    name: str
    states: tuple[str, ...]

    def __init__(self, name: str, states: Iterable[Name]) -> None:
        if not isinstance(name, str) or not name.strip():
            raise ModelError("variable", "it needs a name")
        if not isinstance(states, Iterable):
            raise ModelError(name, f"its states must be a list of names, not {states!r}")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "states", as_frame(states))
        check_frame(self.states, where=self.name)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.states)

    @property
    def whole(self) -> int:
        """The mask of the whole frame."""
        return full_mask(len(self.states))

    @property
    def singletons(self) -> tuple[int, ...]:
        """The mask of each state."""
        return singleton_masks(len(self.states))

    def mask(self, states: SetLike) -> int:
        """Return the mask of some states, given by name or as typed text."""
        return mask_of(states, self.states, where=self.name)

    def text(self, mask: int) -> str:
        """Return a set as people type it."""
        return format_set(mask, self.states)


# Some variables in order. Their configurations are numbered with the last varying fastest.
Scope: TypeAlias = tuple[Variable, ...]


def shape_of(scope: Sequence[Variable]) -> tuple[int, ...]:
    """Return each variable's number of states."""
    return tuple(len(variable.states) for variable in scope)


def configuration_count(scope: Sequence[Variable]) -> int:
    """Return the size of the joint frame."""
    return prod(shape_of(scope))


def aligned(array: Array, own: Sequence[Variable], scope: Scope) -> Array:
    """Give an array on the variables `own` the axes of `scope`, of length 1 for the others."""
    ordered = array.transpose([own.index(each) for each in scope if each in own])
    return cast(Array, ordered.reshape([each.size if each in own else 1 for each in scope]))


def scope_name(scope: Scope) -> str:
    """Return the name under which a result lists the marginal of `scope`."""
    return " × ".join(variable.name for variable in scope)


def joint_frame(scope: Scope) -> tuple[str, ...]:
    """Return the name of each configuration, such as `(yes, wet)`."""
    if len(scope) == 1:
        return scope[0].states
    quoted = [[repr(s) if "," in s or "'" in s else s for s in each.states] for each in scope]
    return tuple(f"({', '.join(states)})" for states in product(*quoted))
