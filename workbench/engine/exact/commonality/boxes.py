"""Valuations whose focal sets are boxes, as tables of commonalities.

Boxes are closed under intersection and projection. In commonalities their combination is
a pointwise product, and summing a variable out is a weighted sum along its axis.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.engine.arrays import CANCELLED, Floats
from workbench.engine.beliefs.sets import masks_from
from workbench.engine.network.compiled import CompiledNetwork, boxes_of, is_signed, used_sets
from workbench.engine.network.lattice import (
    AxisLattice,
    closure_of,
    lattice_of,
    masses_from,
    precise_lattice,
)
from workbench.engine.network.relation import Box, Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable


def is_box(valuation: Table | Relation, compiled: CompiledNetwork) -> bool:
    """Whether only boxes are left of a valuation once the precise variables have a state."""
    if isinstance(valuation, Table):
        return valuation.kind == "by_set" or compiled.is_precise(valuation.parents)
    imprecise = sum(variable.name not in compiled.precise for variable in valuation.scope)
    return imprecise <= 1 or boxes_of(valuation) is not None


def lattices_of(compiled: CompiledNetwork) -> list[AxisLattice]:
    """Return the sets that each variable needs. All the valuations must be boxes."""
    occurring: dict[str, set[int]] = {
        name: set() for name in compiled.number if name not in compiled.precise
    }
    alone: dict[str, Table] = {}
    if occurring:
        for variable, masks in _sets_in(compiled):
            occurring.get(variable.name, set()).update(masks)
        uses = Counter(v.name for valuation in compiled.valuations for v in valuation.scope)
        tables = (each for each in compiled.tables if each.kind == "by_state")
        alone = {each.variable.name: each for each in tables if uses[each.variable.name] == 1}

    def lattice(variable: Variable) -> AxisLattice:
        if variable.name not in occurring:
            return precise_lattice(variable.size)
        if variable.name in alone:
            return AxisLattice(used_sets(alone[variable.name]), variable.size, alone=True)
        return closure_of(occurring[variable.name], variable.size)

    return [*map(lattice, compiled.variables)]


def commonalities(valuation: Table | Relation, lattices: Sequence[AxisLattice]) -> Floats:
    """Return a box valuation's commonalities, flat, with the last of its lattices fastest."""
    if isinstance(valuation, Table):
        return _table_commonalities(valuation, lattices).ravel()
    table = np.zeros([len(lattice.sets) for lattice in lattices])
    loose = next((at for at, lattice in enumerate(lattices) if not lattice.precise), 0)
    for focal, mass in valuation.focal:
        if isinstance(focal, Box):
            pairs = zip(lattices, focal.masks, strict=True)
            table[np.ix_(*(lattice.within([mask])[0] for lattice, mask in pairs))] += mass
        else:
            members = focal.members(valuation.scope).swapaxes(loose, -1)
            table += mass * lattices[loose].within_members(members).swapaxes(loose, -1)
    table = table.ravel()
    return np.where(abs(table) > CANCELLED, table, 0.0) if is_signed(valuation) else table


def signed_masses(table: Table) -> Floats:
    """Return the mass of each box `given(row) × sets[column]` of a `by_set` table.

    They are the pseudo-belief function that Kłopotek calls an apriorical conditional.
    """
    pairs = zip(table.parents, table.cases, strict=True)
    lattices = [lattice_of(cases, parent.size) for parent, cases in pairs]
    rows = table.masses.reshape(*map(len, table.cases), -1)
    return masses_from(rows, lattices).reshape(table.masses.shape)


def as_relation(table: Table) -> Relation:
    """Return a `by_set` table as the signed relation that it equals."""
    masses = signed_masses(table)
    masses /= masses.sum()
    focal = tuple(
        (Box((*table.given(row), table.sets[column])), float(masses[row, column]))
        for row, column in np.argwhere(masses).tolist()
    )
    return Relation(f"table of {table.variable.name}", table.scope, focal, signed=True)


def _table_commonalities(table: Table, lattices: Sequence[AxisLattice]) -> Floats:
    child = lattices[-1]
    if child.holds_masses and table.sets == child.sets:
        rows = table.masses
    elif child.holds_masses and not child.precise:
        rows = table.columns(child.sets)
    else:
        rows = table.masses @ child.within(table.sets)
    if table.kind == "by_state":
        return rows
    rows = rows.reshape(*map(len, table.cases), -1)
    pairs = zip(lattices[:-1], table.cases, strict=True)
    return rows[np.ix_(*(lattice.smallest_holding(cases) for lattice, cases in pairs))]


def _sets_in(compiled: CompiledNetwork) -> Iterator[tuple[Variable, Sequence[int]]]:
    for table in compiled.tables:
        yield table.variable, used_sets(table)
        yield from zip(table.parents, table.cases, strict=True)
    for relation in compiled.relations:
        for at, variable in enumerate(relation.scope):
            if variable.name in compiled.precise:
                continue
            for focal, _ in relation.focal:
                if isinstance(focal, Box):
                    yield variable, [focal.masks[at]]
                else:
                    slices = focal.members(relation.scope).swapaxes(at, -1)
                    yield variable, masks_from(np.unique(slices.reshape(-1, variable.size), axis=0))
