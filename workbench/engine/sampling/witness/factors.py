"""A network and its findings as random sets, laid out in flat arrays for the kernels.

A table, a relation and an uncertain finding are each a factor. It has a row for each
configuration of its `given` variables, and a column for each focal set. A set is made of
cells, the configurations of the factor's other variables. A certain finding is no factor:
it only takes states away.
"""

from collections.abc import Iterable, Sequence
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Floats, Indices
from workbench.engine.beliefs.sets import indices_of, membership
from workbench.engine.errors import LimitError
from workbench.engine.exact.commonality.boxes import as_relation
from workbench.engine.jointree.elimination import Domain, elimination_tree
from workbench.engine.network.compiled import CompiledNetwork, is_signed
from workbench.engine.network.evidence import focal_of
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope


class Layout(NamedTuple):
    """The variables, then the factors and after them the targets, each as runs of flat arrays.

    Run i of an array `x` is from `x_starts[i]` to `x_starts[i + 1]`. A factor's `scopes` run has
    its given variables up to `own_starts`. Variables are summed out in `order`, and `turns` is
    its inverse. Factors are multiplied in the order `mixed`.
    """

    state_starts: Indices
    order: Indices
    turns: Indices
    scopes: Indices
    scope_starts: Indices
    own_starts: Indices
    row_starts: Indices
    columns: Indices
    cells: Indices
    masses: Floats
    mass_starts: Indices
    share_starts: Indices
    target_starts: Indices
    mixed: Indices


class Factor(NamedTuple):
    """`members[column, cell]` says which cells a set has. Nothing rejects a `barren` factor."""

    given: Domain
    own: Domain
    masses: Floats
    members: Bools
    barren: bool


class Factors:
    """The factors of `compiled` under `evidence`, and the room that their propagation needs.

    Variable v is left `counts[v]` states, which start its run of `states`.
    """

    def __init__(
        self,
        compiled: CompiledNetwork,
        evidence: Sequence[Relation],
        targets: Sequence[Scope],
        memory: int,
    ) -> None:
        compiled = compiled.part(frozenset(compiled.number), evidence)
        self._compiled, self._allowed = compiled, [each.whole for each in compiled.variables]
        self.factors = self._factors()
        self.targets = [compiled.domain(scope) for scope in targets]
        self.sizes = [variable.size for variable in compiled.variables]
        self.counts = np.array([mask.bit_count() for mask in self._allowed], np.int64)
        runs = zip(self._allowed, self.sizes, strict=True)
        self.states = _flat([*indices_of(mask), *[0] * size][:size] for mask, size in runs)
        domains = [*(each.given + each.own for each in self.factors), *self.targets]
        order, self.widest, self.room = _elimination(domains, self.counts.tolist())
        if 8 * (self.room + self.widest) > memory // 2:
            raise LimitError("network", "its loops make tables too large to draw witnesses from")
        self.layout = self._layout(domains, order)

    def _factors(self) -> list[Factor]:
        compiled, relations = self._compiled, []
        for each in compiled.relations:
            if len(each.scope) == 1 and len(each.focal) == 1:
                self._allowed[compiled.number[each.scope[0].name]] &= focal_of(each)[0][0]
            else:
                relations.append(each)
        relations += [as_relation(table) for table in compiled.tables if is_signed(table)]
        tables = [table for table in compiled.tables if not is_signed(table)]
        tied = [
            variable.name for each in (*compiled.relations, *relations) for variable in each.scope
        ]
        above = compiled.ancestry(tied)
        drawn = {table.variable.name for table in tables}
        vacuous = [Table.vacuous(each) for each in compiled.variables if each.name not in drawn]
        return [
            *map(self._of_relation, relations),
            *(
                self._of_table(each, each.variable.name not in above)
                for each in (*vacuous, *tables)
            ),
        ]

    def _of_table(self, table: Table, barren: bool) -> Factor:
        *given, child = self._compiled.domain(table.scope)
        members = membership([s & self._allowed[child] for s in table.sets], table.variable.size)
        return Factor(tuple(given), (child,), table.masses, members, barren)

    def _of_relation(self, relation: Relation) -> Factor:
        return Factor((), self._compiled.domain(relation.scope), *RandomSets.of(relation), False)

    def _layout(self, domains: Sequence[Domain], order: list[int]) -> Layout:
        factors, scope_starts = self.factors, _starts(map(len, domains))
        given = [len(each.given) for each in factors] + [0] * len(self.targets)
        return Layout(
            state_starts=_starts(self.sizes),
            order=np.array(order, np.int64),
            turns=np.argsort(order).astype(np.int64),
            scopes=_flat(domains),
            scope_starts=scope_starts,
            own_starts=scope_starts[:-1] + np.array(given, np.int64),
            row_starts=_starts(len(each.masses) for each in factors),
            columns=np.array([len(each.members) for each in factors], np.int64),
            cells=np.array([each.members.shape[1] for each in factors], np.int64),
            masses=np.concatenate([np.zeros(0), *(each.masses.ravel() for each in factors)]),
            mass_starts=_starts(each.masses.size for each in factors),
            share_starts=_starts(each.members.size for each in factors),
            target_starts=_starts(prod([self.sizes[v] for v in each]) for each in self.targets),
            # Hundreds of findings for one state in a row would take its rivals below the
            # smallest float, before those that speak for the rivals had their turn.
            mixed=np.array(Random(0).sample(range(len(factors)), len(factors)), np.int64),
        )


def _elimination(domains: Sequence[Domain], counts: list[int]) -> tuple[list[int], int, int]:
    """Return an order of all the variables, the cells of the widest table, and those of all."""
    open_domains = [tuple([v for v in domain if counts[v] > 1]) for domain in domains]
    tree = elimination_tree(open_domains, counts)
    order, cells = tree.order.tolist(), [1, *tree.cells[: len(domains)].tolist()]
    for variable, message in zip(order, tree.cells[len(domains) : -1].tolist(), strict=True):
        cells += [message * counts[variable], message, message]
    return [*order, *sorted(set(range(len(counts))).difference(order))], max(cells), sum(cells)


def _starts(lengths: Iterable[int]) -> Indices:
    return np.array([0, *lengths], np.int64).cumsum()


def _flat(runs: Iterable[Iterable[int]]) -> Indices:
    return np.array([each for run in runs for each in run], np.int64)
