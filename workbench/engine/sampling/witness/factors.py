"""A network and its findings as random sets, laid out in flat arrays for the kernels.

A table, a relation and an uncertain finding are each a factor. It has a row for each
configuration of its `given` variables, and a column for each focal set. A set is made of
cells, the configurations of the factor's other variables. A certain finding is no factor:
it only takes states away.
"""

from collections.abc import Iterable, Sequence
from math import inf, prod
from random import Random
from typing import NamedTuple, Self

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
    """Some factors and targets, and the room that propagating all their states needs.

    Variable v is left the `counts[v]` states of `allowed[v]`, which start its run of `states`.
    """

    def __init__(
        self, factors: list[Factor], targets: list[Domain], sizes: list[int], allowed: list[int]
    ) -> None:
        self.factors, self.targets, self.sizes, self.allowed = factors, targets, sizes, allowed
        self.counts = np.array([mask.bit_count() for mask in allowed], np.int64)
        runs = zip(allowed, sizes, strict=True)
        self.states = _flat([*indices_of(mask), *[0] * size][:size] for mask, size in runs)
        counts, domains = self.counts.tolist(), [*(f.given + f.own for f in factors), *targets]
        # The cells of the factors and targets themselves, and of the tables that sums make.
        self.cells = sum(prod([counts[v] for v in each]) for each in domains)
        order, self.room = _elimination(domains, counts)
        self.layout = self._layout(domains, order)

    @classmethod
    def of(
        cls, compiled: CompiledNetwork, evidence: Sequence[Relation], targets: Sequence[Scope]
    ) -> Self:
        """Return the factors of `compiled` under `evidence`: parents first, and the barren last."""
        compiled = compiled.part(frozenset(compiled.number), evidence)
        allowed, relations = [each.whole for each in compiled.variables], []
        for each in compiled.relations:
            if len(each.scope) == 1 and len(each.focal) == 1:
                allowed[compiled.number[each.scope[0].name]] &= focal_of(each)[0][0]
            else:
                relations.append(each)
        relations += [as_relation(table) for table in compiled.tables if is_signed(table)]
        factors = [
            Factor((), compiled.domain(r.scope), *RandomSets.of(r), False) for r in relations
        ]
        tables = [table for table in compiled.tables if not is_signed(table)]
        drawn = {table.variable.name for table in tables}
        vacuous = [Table.vacuous(each) for each in compiled.variables if each.name not in drawn]
        above = compiled.ancestry(
            v.name for r in (*compiled.relations, *relations) for v in r.scope
        )
        for table in (*vacuous, *tables):
            *given, child = compiled.domain(table.scope)
            members = membership([s & allowed[child] for s in table.sets], table.variable.size)
            barren = table.variable.name not in above
            factors.append(Factor(tuple(given), (child,), table.masses, members, barren))
        factors.sort(key=lambda each: each.barren)
        sizes = [variable.size for variable in compiled.variables]
        return cls(factors, [*map(compiled.domain, targets)], sizes, allowed)

    def without_barren(self) -> "Factors":
        """Return only the factors that the findings bear on, with no targets."""
        barren = {each.own[0] for each in self.factors if each.barren}
        allowed = [1 if v in barren else mask for v, mask in enumerate(self.allowed)]
        return Factors([each for each in self.factors if not each.barren], [], self.sizes, allowed)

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


def _elimination(domains: Sequence[Domain], counts: list[int]) -> tuple[list[int], float]:
    """Return an order of all the variables, and the cells of its tables: infinite if hopeless."""
    open_domains = [tuple([v for v in domain if counts[v] > 1]) for domain in domains]
    try:
        tree = elimination_tree(open_domains, counts)
    except LimitError:
        # One draw may still leave few enough states. Children go first.
        order, room = [*reversed(dict.fromkeys(v for each in open_domains for v in each))], inf
    else:
        order, messages = tree.order.tolist(), tree.cells[len(domains) : -1].tolist()
        room = sum(each * (counts[v] + 1) for v, each in zip(order, messages, strict=True))
    return [*order, *sorted(set(range(len(counts))).difference(order))], room


def _starts(lengths: Iterable[int]) -> Indices:
    return np.array([0, *lengths], np.int64).cumsum()


def _flat(runs: Iterable[Iterable[int]]) -> Indices:
    return np.array([each for run in runs for each in run], np.int64)
