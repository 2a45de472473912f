"""A network's valuations, put in the simplest form that means the same."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from workbench.engine.network.answers import are_states, rows_by_state
from workbench.engine.network.chains import with_functions_chained
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Box, Relation, as_box
from workbench.engine.network.table import Table
from workbench.engine.network.twins import twinned_tables
from workbench.engine.network.variable import Scope, shape_of

_name_of = attrgetter("name")


class CompiledNetwork:
    """Variables, tables with parents first, and relations. No table is by answer.

    Vacuous tables are left out, and every focal set that is a box is a `Box`. A variable
    is `precise` if some valuation always gives it a single state; a `by_set` table with
    precise parents becomes the `by_state` table that it equals.
    """

    def __init__(
        self, variables: Scope, tables: Iterable[Table], relations: Iterable[Relation]
    ) -> None:
        self.variables = variables
        self.number = {variable.name: at for at, variable in enumerate(variables)}
        self.relations = tuple(map(with_boxes, relations))
        self.precise = {name for each in self.relations for name in _made_precise(each)}
        self.tables: list[Table] = []
        for table in tables:
            variable, draws_states = table.variable, table.sets == table.variable.singletons
            if not draws_states:
                if (used := used_sets(table)) == (variable.whole,):
                    continue
                draws_states = are_states(used)
            if table.kind == "by_set" and self.is_precise(table.parents):
                table = Table.by_state(variable, table.parents, table.sets, rows_by_state(table))
            if draws_states and (table.kind == "by_set" or self.is_precise(table.parents)):
                self.precise.add(variable.name)
            self.tables.append(table)

    @classmethod
    def of(cls, network: Network, *, simplify: bool = False) -> "CompiledNetwork":
        """Return all that a network knows.

        With `simplify`, wide tables that are functions become chains, and vacuous relations go.
        """
        tables, relations = list(twinned_tables(network)), network.relations
        if simplify:
            relations = tuple(each for each in relations if not _is_vacuous(each))
            taken = {*network.by_name, *(each.variable.name for each in tables)}
            tables = list(with_functions_chained(tables, taken))
        hidden = [each.variable for each in tables if each.variable.name not in network.by_name]
        return cls((*network.variables, *hidden), tables, relations)

    @property
    def valuations(self) -> list[Table | Relation]:
        """The tables, then the relations."""
        return [*self.tables, *self.relations]

    @property
    def signed(self) -> bool:
        """Whether some valuation may have negative masses."""
        return any(map(is_signed, self.valuations))

    def is_precise(self, scope: Scope) -> bool:
        """Whether every variable of `scope` is precise."""
        return self.precise.issuperset(map(_name_of, scope))

    def domain(self, scope: Scope) -> tuple[int, ...]:
        """Return the numbers of some variables."""
        return tuple([self.number[variable.name] for variable in scope])

    def ancestry(self, names: Iterable[str]) -> set[str]:
        """Return these variables with all their ancestors."""
        found = set(names)
        for table in reversed(self.tables):
            if table.variable.name in found:
                found.update(parent.name for parent in table.parents)
        return found

    def bearing_on(self, names: Iterable[str]) -> frozenset[str]:
        """Return the variables that matter to these. Any other table is vacuous on its parents."""
        related = [variable.name for relation in self.relations for variable in relation.scope]
        return frozenset(self.ancestry([*names, *related]))

    def part(self, names: frozenset[str], more: Sequence[Relation] = ()) -> "CompiledNetwork":
        """Return the knowledge about the variables `bearing_on` some, with `more` relations."""
        kept = [variable for variable in self.variables if variable.name in names]
        added = (variable for relation in more for variable in relation.scope)
        tables = (table for table in self.tables if table.variable.name in names)
        return CompiledNetwork(
            tuple(dict.fromkeys([*kept, *added])), tables, (*self.relations, *more)
        )

    def given(self, states: Mapping[str, int]) -> "CompiledNetwork":
        """Return it without the arcs from some precise variables, which are in these states."""
        tables = [_sliced(t, states) if t.kind == "by_state" else t for t in self.tables]
        return CompiledNetwork(self.variables, tables, self.relations)


def is_signed(valuation: Table | Relation) -> bool:
    """Whether a valuation may have negative masses."""
    if isinstance(valuation, Table):
        return valuation.kind == "by_set"
    return valuation.signed and any(mass < 0 for _, mass in valuation.focal)


def title_of(valuation: Table | Relation) -> str:
    """Name a valuation for a message."""
    if isinstance(valuation, Table):
        return f"table of {valuation.variable.name}"
    return f"relation {valuation.name}"


def boxes_of(relation: Relation) -> list[tuple[Box, float]] | None:
    """Return a relation's boxes and masses, if it has nothing else."""
    boxes = [(focal, mass) for focal, mass in relation.focal if isinstance(focal, Box)]
    return boxes if len(boxes) == len(relation.focal) else None


def with_boxes(relation: Relation) -> Relation:
    """Return the relation without its zero masses, and with a `Box` for each box."""
    focal = tuple((as_box(each, relation.scope) or each, m) for each, m in relation.focal if m)
    return relation if focal == relation.focal else replace(relation, focal=focal)


def _is_vacuous(relation: Relation) -> bool:
    return all(focal == Box.whole(relation.scope) for focal, mass in relation.focal if mass)


def _made_precise(relation: Relation) -> list[str]:
    boxes = boxes_of(relation)
    return [
        variable.name
        for at, variable in enumerate(relation.scope)
        if boxes and all(box.masks[at].bit_count() == 1 for box, _ in boxes)
    ]


def used_sets(table: Table) -> tuple[int, ...]:
    """Return a table's sets, less any of several states that has no mass in any row."""
    return table.sets if are_states(table.sets) else table.drawn_sets


def _sliced(table: Table, states: Mapping[str, int]) -> Table:
    kept = tuple([parent for parent in table.parents if parent.name not in states])
    if len(kept) == len(table.parents):
        return table
    rows = tuple([states.get(parent.name, slice(None)) for parent in table.parents])
    masses = table.masses.reshape(*shape_of(table.parents), -1)[rows].reshape(-1, len(table.sets))
    return Table.unchecked(table.variable, kept, table.sets, np.ascontiguousarray(masses))
