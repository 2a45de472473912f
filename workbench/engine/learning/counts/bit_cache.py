"""Arrays of bits that are kept for as long as there is room."""

from collections import OrderedDict
from collections.abc import Hashable

from workbench.engine.arrays import Words


class Store(OrderedDict[Hashable, Words]):
    """Forgets the arrays that were used longest ago, once it holds more than `room` bytes."""

    def __init__(self, room: int) -> None:
        super().__init__()
        self._room = room

    def recall(self, key: Hashable) -> Words | None:
        """Return the bits under a key, if they are still kept."""
        if (bits := self.get(key)) is not None:
            self.move_to_end(key)
        return bits

    def keep(self, key: Hashable, bits: Words) -> Words:
        """Store `bits` under a new key, and return them."""
        self._room -= bits.nbytes
        while self and self._room < 0:
            self._room += self.popitem(last=False)[1].nbytes
        self[key] = bits
        return bits
