"""Drawing one focal set for each record from tables' rows and from relations."""

from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field

import numpy as np

from workbench.engine.arrays import Words
from workbench.engine.beliefs.sets import membership
from workbench.engine.exact.commonality.boxes import as_relation
from workbench.engine.network.compiled import boxes_of, is_signed
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.records.bits import everyone
from workbench.engine.records.dataset import JointColumn
from workbench.engine.records.random_cells import Choices


def block_size(cells: int, effort: float = 1.0) -> int:
    """Return how many records to draw at a time, to stay within about 30 MB and 50 ms."""
    return 64 * int(np.clip(min(4e6 / (cells + 1), 8e5 / (effort + 1)), 1, 1024))


def every_row(choices: Choices, words: int, rng: np.random.Generator) -> Words:
    """Draw a set in every row, 64 times for each word. Return a row of bits for each cell."""
    draws = np.full((len(choices.chances), words), ~np.uint64(0))
    return choices.draw(draws[0], [draws], rng, by_row=True)


@dataclass(slots=True)
class Draft:
    """A block of records being drawn. Some may be empty, and no cell is yet a projection.

    `allowed` has, for each variable met so far, the states that its own cells leave.
    `negative` marks the records that drew an odd number of negative masses.
    """

    records: int
    allowed: dict[Variable, Words] = field(default_factory=dict)
    joints: list[JointColumn] = field(default_factory=list)
    present: Words = field(init=False)
    negative: Words = field(init=False)

    def __post_init__(self) -> None:
        self.present = everyone(self.records)
        self.negative = np.zeros_like(self.present)

    def states(self, variable: Variable) -> Words:
        """Return the states that are left to a variable."""
        if variable in self.allowed:
            return self.allowed[variable]
        return np.tile(self.present, (variable.size, 1))

    def restrict(self, variable: Variable, bits: Words) -> None:
        """Intersect a variable's cells with more."""
        self.allowed[variable] = self.allowed[variable] & bits if variable in self.allowed else bits

    def copy(self) -> "Draft":
        """Return a draft that can be restricted further without changing this one."""
        other = Draft(self.records, dict(self.allowed), list(self.joints))
        other.present, other.negative = self.present, self.negative
        return other

    @property
    def cells(self) -> list[JointColumn]:
        """Everything that the records are the intersection of."""
        own = [JointColumn((variable,), bits) for variable, bits in self.allowed.items()]
        return [JointColumn((), self.present[np.newaxis]), *own, *self.joints]


class _TableDraw:
    """Draws from a `by_state` table. With precise parents, the result is a box."""

    def __init__(self, table: Table, precise_parents: bool) -> None:
        self.table, self.is_box = table, precise_parents
        self._choices = Choices.of(*RandomSets.of(table))
        self.cells = table.variable.size * (1 if precise_parents else 1 + table.row_count)
        reached = min(table.row_count, 64) if precise_parents else table.row_count
        self.effort = 2 * table.row_count + 12 * reached * len(table.sets)

    def apply(self, draft: Draft, rng: np.random.Generator) -> None:
        """Intersect the records with a draw."""
        table = self.table
        parents = [*map(draft.states, table.parents)]
        drawn = self._choices.draw(draft.present, parents, rng, by_row=not self.is_box)
        if not self.is_box:
            draft.joints.append(JointColumn(table.scope, drawn))
            drawn = np.bitwise_or.reduce(drawn.reshape(table.row_count, -1, drawn.shape[1]))
        draft.restrict(table.variable, drawn)


class _RelationDraw:
    def __init__(self, relation: Relation) -> None:
        self._scope, boxes = relation.scope, boxes_of(relation)
        self._is_box = boxes is not None
        if boxes:
            sides = zip(
                self._scope, zip(*(box.masks for box, _ in boxes), strict=True), strict=True
            )
            parts = [membership(masks, variable.size) for variable, masks in sides]
        else:
            parts = [RandomSets.of(relation).members]
        masses = np.array([[mass for _, mass in relation.focal]], np.float64)
        self._choices = Choices.of(abs(masses), np.hstack([*parts, masses.T < 0]))
        self.cells = self._choices.width
        self.effort = 12 * masses.size + len(self._choices.cells)

    def apply(self, draft: Draft, rng: np.random.Generator) -> None:
        drawn = self._choices.draw(draft.present, [], rng, by_row=False)
        draft.negative = draft.negative ^ drawn[-1]
        if not self._is_box:
            draft.joints.append(JointColumn(self._scope, drawn[:-1]))
            return
        start = 0
        for variable in self._scope:
            draft.restrict(variable, drawn[start : start + variable.size])
            start += variable.size


class Drawer:
    """Draws from each valuation in proportion to its absolute masses, and intersects.

    `tables` have parents first. A `precise` variable gets its single state from these
    valuations, or has it already in the draft.
    """

    def __init__(
        self,
        tables: Iterable[Table],
        relations: Sequence[Relation],
        precise: AbstractSet[str],
    ) -> None:
        self._draws: list[_TableDraw | _RelationDraw] = [*map(_RelationDraw, relations)]
        for table in tables:
            if is_signed(table):
                self._draws.append(_RelationDraw(as_relation(table)))
            else:
                fixed = all(parent.name in precise for parent in table.parents)
                self._draws.append(_TableDraw(table, fixed))

    @property
    def cells(self) -> int:
        """The bits that one record takes."""
        return sum(draw.cells for draw in self._draws)

    @property
    def rejects(self) -> bool:
        """Whether a record can come out empty. `by_state` tables alone never make one."""
        return any(isinstance(draw, _RelationDraw) for draw in self._draws)

    @property
    def effort(self) -> int:
        """The cost of 64 records, in about nanoseconds."""
        return sum(draw.effort for draw in self._draws)

    def draw(self, draft: Draft, rng: np.random.Generator) -> Draft:
        """Return `draft` intersected with a draw from every valuation."""
        draft = draft.copy()
        for each in self._draws:
            each.apply(draft, rng)
        return draft
