"""Conditional belief tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from math import prod
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from workbench.engine import limits
from workbench.engine.arguments import check_fields, checked, checked_on_failure
from workbench.engine.arrays import Floats, read_only
from workbench.engine.beliefs.mass import SUM_TOLERANCE, MassFunction, check_masses
from workbench.engine.errors import ModelError, item_at
from workbench.engine.network.gate import Gate
from workbench.engine.network.variable import Scope, Variable, configuration_count
from workbench.engine.notebook import Displayable

Kind: TypeAlias = Literal["by_state", "by_set", "by_answer"]


def check_table_size(variable: str, rows: int, columns: int) -> None:
    """Refuse a table that is too large. Call it before making the table's array."""
    limits.check_limit(rows * columns, limits.TABLE_CELLS, "cells", where=f"table of {variable}")


def tidied(masses: Floats) -> Floats:
    """Round to 15 significant digits, so that 0.1 + 0.2 is 0.3 and tiny masses keep theirs."""
    places = 14 - np.floor(np.log10(abs(masses).clip(1e-30)))
    # Powers of ten are exact up to 10²², and a smaller mass is left as it is.
    scale = 10.0 ** places.clip(0, 22)
    return np.where(places <= 22, np.rint(masses * scale) / scale, masses)


def columns_of(sets: Sequence[int], masses: Floats, wanted: Sequence[int]) -> Floats:
    """Return the columns of the `wanted` sets, with zeros for any that `sets` lacks."""
    position = {mask: at for at, mask in enumerate(sets)}
    columns = masses.take([position.get(mask, 0) for mask in wanted], axis=1)
    for at, mask in enumerate(wanted):
        if mask not in position:
            columns[:, at] = 0
    return columns


@dataclass(frozen=True, slots=True, eq=False)
class Table(Displayable):
    """A conditional belief table: a mass function on `variable` for each case of its parents.

    `Table.from_rows` is the usual way to make one. In the fields, a set of states is a mask: an
    integer in which state i is bit i. A gate's table makes its `masses` only when they are asked
    for, and a wide one refuses. A copy of it with any field replaced is a plain table.

    Parameters
    ----------
    variable, parents
        The child, and its parents in order.
    kind
        "by_state", "by_answer" or "by_set".
    cases
        For each parent, the sets that have rows. By state, these are its states in order. By
        answer, they are the sets that its own table draws. By set, they include the whole frame and
        are closed under intersection.
    sets
        The child's sets that have columns.
    masses
        An array of rows × sets. The rows run through every combination of the parents' cases, the
        last parent fastest.
    support
        For a fitted table, the number of records behind each row.

    Methods
    -------
    from_rows(variable, parents, rows)
        Make a table by state from `{parents' states: {set: mass}}`. A row left out is unknown.
    by_state(variable, parents, sets, masses)
        Make a table by state from masks and an array.
    vacuous(variable, parents=())
        Make a table that says nothing.
    row(row)
        Return one row as a `MassFunction`.

    Raises
    ------
    ModelError
        If a row is no mass function, or the masses do not fit the cases and sets.

    References
    ----------
    Smets, "Belief functions: the disjunctive rule of combination and the generalized Bayesian
    theorem", 1993.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> table = wb.Table.from_rows(grass, [rain], {("yes",): {"wet": 0.9, "*": 0.1}})
    >>> table.row(0).bel("wet"), table.row(1).bel("wet")
    (0.9, 0.0)
    """

    variable: Variable
    parents: Scope
    kind: Kind
    cases: tuple[tuple[int, ...], ...]
    sets: tuple[int, ...]
    masses: Floats = field(repr=False)
    support: Floats | None = None
    gate: Gate | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        check_fields(self, "variable", "parents", "kind", "cases", "sets")
        if len(self.cases) != len(self.parents):
            raise ModelError(self._where, "it needs cases for each of its parents")
        object.__setattr__(self, "cases", tuple(map(tuple, self.cases)))
        check_table_size(self.variable.name, self.row_count, len(self.sets))
        for name in ("masses",) if self.support is None else ("masses", "support"):
            try:
                numbers = np.array(getattr(self, name), np.float64, order="C")
            except (TypeError, ValueError):
                raise ModelError(f"Table, {name}", "it must be an array of numbers") from None
            object.__setattr__(self, name, read_only(numbers))
        if len({each.name for each in self.scope}) < len(self.scope):
            raise ModelError(self._where, "a variable is listed twice among it and its parents")
        for parent, cases in zip(self.parents, self.cases, strict=True):
            self._check_cases(parent, cases)
        self._check_masses()

    @classmethod
    @checked_on_failure
    def by_state(
        cls,
        variable: Variable,
        parents: Sequence[Variable],
        sets: Sequence[int],
        masses: Floats,
        support: Floats | None = None,
    ) -> Self:
        """Make a table with a row for each combination of the parents' states."""
        cases = tuple(parent.singletons for parent in parents)
        return cls(variable, tuple(parents), "by_state", cases, tuple(sets), masses, support)

    @classmethod
    def unchecked(
        cls, variable: Variable, parents: Scope, sets: tuple[int, ...], masses: Floats
    ) -> Self:
        """Wrap a `by_state` table that its maker has checked, with `masses` in C order."""
        made = cls._without_masses(variable, parents, sets, None)
        object.__setattr__(made, "masses", read_only(masses))
        return made

    @classmethod
    def of_gate(cls, variable: Variable, parents: Sequence[Variable], gate: Gate) -> Self:
        """Make the table of a gate, of any width."""
        scope = tuple(parents)
        gate.check(variable, scope)
        return cls._without_masses(variable, scope, gate.sets(variable, scope), gate)

    @classmethod
    def _without_masses(
        cls, variable: Variable, parents: Scope, sets: tuple[int, ...], gate: Gate | None
    ) -> Self:
        made, put = object.__new__(cls), object.__setattr__
        put(made, "variable", variable)
        put(made, "parents", parents)
        put(made, "kind", "by_state")
        put(made, "cases", tuple([parent.singletons for parent in parents]))
        put(made, "sets", sets)
        put(made, "support", None)
        put(made, "gate", gate)
        return made

    if not TYPE_CHECKING:  # A type checker would take it to allow any attribute.

        def __getattr__(self, name: str) -> Floats:
            if name != "masses":
                raise AttributeError(f"a table has no attribute {name!r}")
            check_table_size(self.variable.name, self.row_count, len(self.sets))
            masses = tidied(self.gate.masses(self.variable, self.parents, self.sets))
            object.__setattr__(self, "masses", read_only(masses))
            return masses

    def __reduce__(self) -> tuple[object, ...]:
        if self.gate:
            return Table.of_gate, (self.variable, self.parents, self.gate)
        family = self.variable, self.parents, self.kind, self.cases
        return Table, (*family, self.sets, self.masses, self.support)

    @classmethod
    @checked_on_failure
    def vacuous(cls, variable: Variable, parents: Sequence[Variable] = ()) -> Self:
        """Make a table that says nothing."""
        rows = configuration_count(parents)
        check_table_size(variable.name, rows, 1)
        return cls.by_state(variable, parents, [variable.whole], np.ones((rows, 1)))

    @classmethod
    @checked
    def from_rows(
        cls,
        variable: Variable,
        parents: Sequence[Variable],
        rows: Mapping[Any, Mapping[Any, float]],
    ) -> Self:
        """Make a `by_state` table from `{parents' states: {set: mass}}`.

        A row that is left out is vacuous.
        """
        columns: dict[int, dict[int, float]] = {}
        blank = cls.vacuous(variable, parents)
        unlisted = set(range(blank.row_count))
        for given, masses in rows.items():
            case = given if isinstance(given, tuple) else (given,)
            if len(case) != len(parents):
                raise ModelError(blank._where, f"the row {given!r} needs a state for each parent")
            row = blank.row_of([p.mask([state]) for p, state in zip(parents, case, strict=True)])
            unlisted.discard(row)
            check_masses(list(masses.values()), where=blank.describe_row(row))
            for states, mass in masses.items():
                cells = columns.setdefault(variable.mask(states), {})
                cells[row] = cells.get(row, 0.0) + mass
        for row in unlisted:
            columns.setdefault(variable.whole, {})[row] = 1.0
        check_table_size(variable.name, blank.row_count, len(columns))
        grid = np.zeros((blank.row_count, len(columns)))
        for column, cells in enumerate(columns.values()):
            grid[list(cells), column] = list(cells.values())
        return cls.by_state(variable, parents, list(columns), grid)

    @property
    def scope(self) -> Scope:
        """The parents, then the child."""
        return (*self.parents, self.variable)

    @property
    def row_count(self) -> int:
        """The number of rows."""
        return prod(map(len, self.cases))

    @property
    def drawn_sets(self) -> tuple[int, ...]:
        """The sets that have mass in some row."""
        if self.gate or self.masses[0].all():
            return self.sets
        return tuple(self.sets[at] for at in np.flatnonzero(self.masses.any(axis=0)))

    def columns(self, wanted: Sequence[int]) -> Floats:
        """Return the masses on the `wanted` sets, with zeros for any that the table lacks."""
        return columns_of(self.sets, self.masses, wanted)

    def givens(self) -> Iterator[tuple[int, ...]]:
        """Yield each row's mask for each parent."""
        return product(*self.cases)

    def given(self, row: int) -> tuple[int, ...]:
        """Return one row's mask for each parent."""
        masks = []
        for cases in reversed(self.cases):
            row, index = divmod(row, len(cases))
            masks.append(cases[index])
        return tuple(reversed(masks))

    def row_of(self, given: Sequence[int]) -> int:
        """Return the row for these listed cases of the parents."""
        row = 0
        for cases, mask in zip(self.cases, given, strict=True):
            row = row * len(cases) + cases.index(mask)
        return row

    def row(self, row: int) -> MassFunction:
        """Return one row as a mass function on the child."""
        item_at(row, range(len(self.masses)), where=self._where, kind="row")
        return MassFunction.unchecked(self.variable.states, self.sets, self.masses[row].tolist())

    def describe_row(self, row: int) -> str:
        """Name a row for a message."""
        pairs = zip(self.parents, self.given(row), strict=True)
        given = ", ".join(f"{parent.name}={parent.text(mask)}" for parent, mask in pairs)
        return f"{self._where}, row {given}" if given else self._where

    @property
    def _where(self) -> str:
        return f"table of {self.variable.name}"

    def _check_cases(self, parent: Variable, cases: tuple[int, ...]) -> None:
        if self.kind == "by_state":
            if cases != parent.singletons:
                raise ModelError(self._where, f"it needs one case for each state of {parent.name}")
            return
        listed = set(cases)
        if len(listed) < len(cases) or not all(0 < mask <= parent.whole for mask in cases):
            raise ModelError(self._where, f"a set of {parent.name} is empty or listed twice")
        if self.kind == "by_answer":
            if not cases:
                raise ModelError(self._where, f"it needs rows for the answers of {parent.name}")
            return
        # A single state meets any set in itself or in nothing.
        wide = [mask for mask in cases if mask.bit_count() > 1]
        needed = {parent.whole} | {one & other for one, other in combinations(wide, 2)}
        if missing := needed - listed - {0}:
            raise ModelError(
                self._where,
                f"it needs rows for {parent.name}={parent.text(max(missing))}, because a parent's "
                "sets must include unknown (*) and every intersection of two of them",
            )

    def _check_masses(self) -> None:
        whole, sets = self.variable.whole, self.sets
        if len(set(sets)) < len(sets) or not all(0 < mask <= whole for mask in sets):
            raise ModelError(self._where, "one of its sets is empty or listed twice")
        if self.masses.shape != (self.row_count, len(sets)):
            raise ModelError(self._where, f"it needs {self.row_count} rows of {len(sets)} masses")
        if self.support is not None and self.support.shape != (self.row_count,):
            raise ModelError(self._where, "it needs one count of records for each row")
        misses = abs(self.masses.sum(axis=1) - 1)
        if misses.max() <= SUM_TOLERANCE and self.masses.min() >= 0:
            return
        sound = (misses <= SUM_TOLERANCE) & (self.masses >= 0).all(axis=1)
        for row in np.flatnonzero(~sound):
            check_masses(self.masses[row].tolist(), where=self.describe_row(int(row)))

    def _content(self) -> tuple[object, ...]:
        if self.gate:
            return self.scope, self.gate
        support = None if self.support is None else self.support.tobytes()
        columns = {mask: self.masses[:, at].tobytes() for at, mask in enumerate(self.sets)}
        return self.scope, self.kind, self.cases, columns, support

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self is other or self._content() == other._content())

    def __hash__(self) -> int:
        return hash((self.scope, self.kind))
