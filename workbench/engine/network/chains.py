"""Gates as chains of small tables, for the methods that work on rows.

A gate can be read a parent at a time: a hidden variable remembers only what still matters of
those read so far. An OR of 1,000 inputs becomes 1,000 tables of four rows, with the same joint.
So can a table whose every row is certain, as it is a function of its parents.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints
from workbench.engine.network.answers import answers_of
from workbench.engine.network.gate import Gate, active_flags
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, Variable

FEW_ROWS = 16
_FEW_PARENTS = 4
_MOST_HIDDEN_STATES = 32


def chains_of(network: Network, most_rows: int = FEW_ROWS) -> dict[str, list[Table]]:
    """Return tables that mean the same as each gate: hidden variables' first, and its own last.

    A gate is left out if it has at most `most_rows` rows, and they say all that it does. They
    do not where it acts by chance under a parent that can be unknown: a table draws each of its
    rows apart, and a gate draws once for each cause.
    """
    gates = [(table, table.gate) for table in network.tables if table.gate]
    by_chance = {t.variable.name for t, gate in gates if gate.is_noisy or gate.ignorance}
    if by_chance:
        by_chance -= answers_of(network.parents_first, network.table_by_name).keys()
    return {
        table.variable.name: _gate_chain(table, gate, network.by_name)
        for table, gate in gates
        if table.row_count > most_rows or table.variable.name in by_chance
    }


def unfolded(network: Network) -> Network:
    """Return a network that means the same, and whose every table can be read by its rows."""
    return with_chains(network, chains_of(network))


def with_chains(network: Network, chains: Mapping[str, list[Table]]) -> Network:
    """Put chains in the place of their gates. Hidden variables come after the network's own."""
    if not chains:
        return network
    tables = [each for table in network.tables for each in chains.get(table.variable.name, [table])]
    hidden = [each.variable for each in tables if each.variable.name not in network.by_name]
    return replace(network, variables=(*network.variables, *hidden), tables=tuple(tables))


def with_functions_chained(tables: Iterable[Table], taken: Collection[str]) -> Iterator[Table]:
    """Yield some tables, with a chain for each wide one whose every row is certain."""
    for table in tables:
        is_wide = len(table.parents) > _FEW_PARENTS and table.kind == "by_state"
        if is_wide and np.count_nonzero(table.masses) == table.row_count:
            yield from _function_chain(table, taken)
        else:
            yield table


class _Chain:
    """The tables that stand for one table. No hidden variable has a name that is `taken`."""

    def __init__(self, child: Variable, taken: Collection[str]) -> None:
        self._child, self._tables = child, list[Table]()
        self._names = (name for at in count(1) if (name := f"{child.name} part {at}") not in taken)

    def add(self, parents: Scope, masses: Floats, *, with_unknown: bool = False) -> Variable:
        """Add a hidden variable, with a state for each column of `masses`, and return it."""
        size = masses.shape[1] - with_unknown
        hidden = Variable(next(self._names), tuple([f"s{at}" for at in range(size)]))
        sets = (*hidden.singletons, hidden.whole) if with_unknown else hidden.singletons
        self._tables.append(Table.unchecked(hidden, parents, sets, np.ascontiguousarray(masses)))
        return hidden

    def end(self, parents: Scope, sets: tuple[int, ...], places: Ints) -> list[Table]:
        """Return all the tables. The last gives the child the set `sets[places[row]]`."""
        masses = np.zeros((len(places), len(sets)))
        masses[np.arange(len(places)), places] = 1
        return [*self._tables, Table.unchecked(self._child, parents, sets, masses)]


def _function_chain(table: Table, taken: Collection[str]) -> list[Table]:
    # From the last parent back: cases that lead to the same outcomes share a hidden state.
    moves: list[Ints] = [table.masses.argmax(axis=1)]
    for parent in reversed(table.parents[2:]):
        rows = moves.pop().view(f"V{8 * parent.size}")
        distinct, shared = np.unique(rows, return_inverse=True)
        if len(distinct) > _MOST_HIDDEN_STATES:
            return [table]
        moves += [distinct.view(np.int64), shared]
    chain, scope = _Chain(table.variable, taken), table.parents[:2]
    for parent in table.parents[2:]:
        move = moves.pop()
        scope = chain.add(scope, np.eye(move.max() + 1)[move]), parent
    return chain.end(scope, table.sets, moves.pop())


def _gate_chain(table: Table, gate: Gate, taken: Collection[str]) -> list[Table]:
    child, chain = table.variable, _Chain(table.variable, taken)
    read = _read_causes if gate.is_noisy else _read_counts
    last, places = read(table, gate, chain)
    outputs = [gate.outputs[place] for place in places]
    if gate.ignorance:
        last += (chain.add((), np.array([[1 - gate.ignorance, gate.ignorance]])),)
        outputs = [mask for output in outputs for mask in (output, child.whole)]
    sets = tuple(mask for mask in table.sets if mask in outputs)
    return chain.end(last, sets, np.array([sets.index(mask) for mask in outputs]))


def _read_counts(table: Table, gate: Gate, chain: _Chain) -> tuple[Scope, Ints]:
    """Remember the number of active parents, as far as it can still matter."""
    width, k = len(table.parents), gate.threshold
    cells = 2 * width * min(k, width + 1 - k) ** 2
    limits.check_limit(cells, limits.TABLE_CELLS, "cells", where=f"gate {table.variable.name}")
    scope: Scope = ()
    counts = np.zeros(1, np.int64)
    for at, (parent, own) in enumerate(zip(table.parents, gate.inputs, strict=True)):
        if at > 1:
            hopeless = k - 1 - (width - at)
            kept = counts % 2 if gate.kind == "xor" else counts.clip(hopeless, k)
            least = kept.min()
            counts = np.arange(least, kept.max() + 1)
            scope = (chain.add(scope, np.eye(len(counts))[kept - least]),)
        scope += (parent,)
        counts = np.add.outer(counts, active_flags(parent, own)).ravel()
    return scope, gate.output_at(counts)


def _read_causes(table: Table, gate: Gate, chain: _Chain) -> tuple[Scope, Ints]:
    """Give each cause a variable for its effect, and remember the gravest so far."""
    levels = np.arange(len(gate.outputs))
    graver = np.minimum.outer(levels, levels).ravel()
    scope: Scope = ()
    givens = [(), *((parent,) for parent in table.parents)]
    for given, cause in zip(givens, gate.causes(table.parents), strict=True):
        if len(scope) == 2:
            scope = (chain.add(scope, np.eye(len(levels))[graver]),)
        vague = bool(cause[:, -1].any()) and len(levels) > 1
        scope += (chain.add(given, cause if vague else cause[:, :-1], with_unknown=vague),)
    return scope, graver
