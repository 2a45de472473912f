"""How one variable's sets carry over when its name or its states change."""

from dataclasses import dataclass
from functools import cached_property

from workbench.engine.beliefs.sets import indices_of
from workbench.engine.errors import ModelError
from workbench.engine.network.variable import Scope, Variable


@dataclass(frozen=True)
class Recoding:
    """`origins[i]` is the position in `old` of state i of `new`, or None for an added state."""

    old: Variable
    new: Variable
    origins: tuple[int | None, ...]

    def __post_init__(self) -> None:
        kept = [origin for origin in self.origins if origin is not None]
        known = set(kept) & set(range(self.old.size))
        if len(self.origins) != self.new.size or len(known) < len(kept):
            raise ModelError(self.old.name, "each state must be new, or one of the old ones once")

    @cached_property
    def positions(self) -> dict[int, int]:
        """The new position of each old state that is kept."""
        return {origin: at for at, origin in enumerate(self.origins) if origin is not None}

    @property
    def only_renames(self) -> bool:
        """Whether every state stays where it was, so that no mask changes."""
        return self.origins == tuple(range(self.old.size))

    @property
    def keeps_all(self) -> bool:
        """Whether no state is added or removed."""
        return len(self.positions) == self.old.size == self.new.size

    def survivors(self, mask: int) -> int:
        """Return what is left of a set of old states, which may be nothing."""
        return sum(1 << self.positions[at] for at in indices_of(mask) if at in self.positions)

    def image(self, mask: int) -> int:
        """Return `survivors`, but ignorance stays ignorance: it takes in the added states."""
        return self.new.whole if mask == self.old.whole else self.survivors(mask)

    def source(self, mask: int) -> int:
        """Return the old states behind a new set. An added state could be any of them."""
        origins = (self.origins[at] for at in indices_of(mask))
        source = 0
        for origin in origins:
            source |= self.old.whole if origin is None else 1 << origin
        return source

    def scope(self, scope: Scope) -> Scope:
        """Return `scope` with the new variable in the old one's place."""
        return tuple(self.new if each.name == self.old.name else each for each in scope)
