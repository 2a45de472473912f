"""The parts into which each record cuts a network, and the one that bears on a target.

A cell that holds one state slices every valuation on its variable, and so parts them. Only the
unknown variables that stay joined to the target matter, with the cells around them. The rest
multiplies every mass by one number, which is not 0 if the record is possible.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Ints
from workbench.engine.exact.batch.propagation import Records
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.prediction.cases import cells_of
from workbench.engine.records.dataset import GAP, Dataset


class Groups(NamedTuple):
    """Records that say the same of the target. `firsts` has one of each group.

    A group's row of `joined` flags its unknown variables, and of `used` its valuations.
    """

    firsts: Ints
    group_of: Ints
    joined: Bools
    used: Bools


class Parts(NamedTuple):
    """Groups of valuations that unknown variables join, each in one of the `rows`.

    They have `sizes` valuations, which `valuations` lists one part after another. `known` flags,
    for each valuation, the rows in which it matters and has no unknown variable.
    """

    rows: Ints
    sizes: Ints
    valuations: Ints
    known: Bools


def _open(compiled: CompiledNetwork, data: Dataset, targets: list[str]) -> tuple[Bools, Bools]:
    """Flag the records in which each variable is unknown, and in which each valuation matters."""
    cells = [cells_of(data, each.name) for each in compiled.variables]
    unknown = np.array([np.take([m.bit_count() != 1 for m in sets], at) for sets, at in cells])
    needed = np.array(
        [
            np.take([mask not in (GAP, variable.whole) for mask in sets], codes)
            for variable, (sets, codes) in zip(compiled.variables, cells, strict=True)
        ]
    )
    related = [at for each in compiled.relations for at in compiled.domain(each.scope)]
    needed[[*map(compiled.number.__getitem__, targets), *related]] = True
    # A table with no finding at or below its variable says nothing of its parents.
    for table in reversed(compiled.tables):
        needed[list(compiled.domain(table.parents))] |= needed[compiled.number[table.variable.name]]
    live = np.ones((len(compiled.valuations), len(data)), np.bool_)
    live[: len(compiled.tables)] = needed[
        [compiled.number[t.variable.name] for t in compiled.tables]
    ]
    return unknown, live


def parts_of(compiled: CompiledNetwork, data: Dataset) -> Parts:
    """Split each record into parts, whose plausibilities multiply to its own."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    unknown, live = _open(compiled, data, [])
    domains = (compiled.domain(each.scope) for each in compiled.valuations)
    pairs = [(at, variable) for at, domain in enumerate(domains) for variable in domain]
    valuations, variables = np.array(pairs, np.intp).reshape(-1, 2).T
    # One graph for all the records, whose nodes are their valuations and then their variables.
    pair, row = np.nonzero(live[valuations] & unknown[variables])
    ends = valuations[pair] * len(data) + row, live.size + variables[pair] * len(data) + row
    graph = coo_array((np.ones(len(row), np.bool_), ends), (live.size + unknown.size,) * 2)
    labels = connected_components(graph, directed=False)[1]
    joined = np.zeros(live.size, np.bool_)
    joined[ends[0]] = True
    nodes = np.flatnonzero(joined)
    nodes = nodes[np.argsort(labels[nodes], kind="stable")]
    _, firsts, sizes = np.unique(labels[nodes], return_index=True, return_counts=True)
    known = live & ~joined.reshape(live.shape)
    return Parts(nodes[firsts] % len(data), sizes, nodes // len(data), known)


def groups_of(compiled: CompiledNetwork, data: Dataset, target: str) -> Groups:
    """Group records, in which the target is a gap, by the cells that bear on it."""
    unknown, live = _open(compiled, data, [target])
    cells = [cells_of(data, each.name) for each in compiled.variables]
    domains = [list(compiled.domain(each.scope)) for each in compiled.valuations]
    near, used, reached = np.zeros_like(unknown), np.zeros_like(live), -1
    near[compiled.number[target]] = True
    while reached < (reached := int(used.sum())):
        for at in (*range(len(domains)), *reversed(range(len(domains)))):
            used[at] = live[at] & (near[domains[at]] & unknown[domains[at]]).any(axis=0)
            near[domains[at]] |= used[at]
    keys = [
        np.where(near[at], codes.astype(np.int32) + 1, 0) for at, (_, codes) in enumerate(cells)
    ]
    keys += list(np.packbits(used, axis=0))
    firsts, group_of = distinct_rows(keys)
    return Groups(firsts, group_of, (near & unknown)[:, firsts].T, used[:, firsts].T)


def distinct_rows(columns: list[Ints]) -> tuple[Ints, Ints]:
    """Return the first of each kind of row, and each row's kind."""
    room = [np.empty((int(each.max()) + 1, 0)) for each in columns]
    group_of = Records.merged(room, columns).group_of
    return np.unique(group_of, return_index=True)[1], group_of
