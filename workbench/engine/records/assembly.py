"""Turning cells that merely restrict the records into a dataset whose cells are exact."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.engine.arrays import Words
from workbench.engine.network.variable import Scope, Variable
from workbench.engine.progress import Progress
from workbench.engine.records.bits import column_from_bits, word_count
from workbench.engine.records.dataset import Column, Dataset, JointColumn
from workbench.engine.records.selection import beyond_box

_ADDING = 0.7  # The share of the time that goes by before the last block is in.


def needed_joint(joint: JointColumn, columns: Mapping[Variable, Column]) -> list[JointColumn]:
    """Return a joint column cut down to the ordinary ones, or nothing if it says no more."""
    own = [columns[variable] for variable in joint.scope if variable in columns]
    bits, narrower = beyond_box(joint, own, len(next(iter(columns.values())).codes))
    return [JointColumn(joint.scope, bits)] if narrower.any() else []


class Assembly:
    """Gathers blocks of records into one dataset of `records`, holding each bit only once."""

    def __init__(self, variables: Scope, records: int, progress: Progress) -> None:
        self._progress = progress
        self.variables, self.records, self.gathered = variables, records, 0
        self._states = [self._blank(variable.size) for variable in variables]
        self._joints: list[tuple[Scope, Words]] = []

    def add(self, states: Sequence[Words], joints: Sequence[JointColumn], records: int) -> None:
        """Append a block: each variable's exact states, and the same joint columns each time."""
        if not self.gathered:
            self._joints = [(joint.scope, self._blank(len(joint.bits))) for joint in joints]
        wholes = [*self._states, *(bits for _, bits in self._joints)]
        word, shift = divmod(self.gathered, 64)
        for whole, block in zip(wholes, [*states, *(each.bits for each in joints)], strict=True):
            self._progress(_ADDING * self.gathered / self.records, "Drawing records")
            tail = whole[:, word:]
            if not shift:
                tail[:, : block.shape[1]] = block
            else:
                tail[:, : block.shape[1]] |= block << np.uint64(shift)
                spill = tail[:, 1 : block.shape[1] + 1]
                spill |= block[:, : spill.shape[1]] >> np.uint64(64 - shift)
        self.gathered += records

    def dataset(self) -> Dataset:
        """Return all the records, letting go of each block of bits once it is used."""
        columns: dict[Variable, Column] = {}
        joints: list[JointColumn] = []
        parts = len(self._states) + len(self._joints)
        for at in range(parts):
            self._progress(_ADDING + (1 - _ADDING) * at / parts, "Gathering records")
            if self._states:
                variable, bits = self.variables[at], self._states.pop(0)
                columns[variable] = column_from_bits(variable, bits, self.records)
            else:
                joints += needed_joint(JointColumn(*self._joints.pop(0)), columns)
        return Dataset(tuple(columns.values()), tuple(joints))

    def _blank(self, cells: int) -> Words:
        return np.zeros((cells, word_count(self.records)), np.uint64)
