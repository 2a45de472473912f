"""Small datasets, written out by hand."""

import numpy as np

from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.records.dataset import Column, Dataset


def dataset(counts=None, size=None, **masks):
    """Each keyword is a column of masks, in which 0 is a gap."""
    columns = []
    for name, cells in masks.items():
        sets, codes = np.unique(cells, return_inverse=True)
        states = tuple(f"s{at}" for at in range(size or max(int(sets.max()).bit_length(), 1)))
        columns.append(
            Column(Variable(name, states), tuple(sets.tolist()), codes.astype(np.uint16))
        )
    return Dataset(tuple(columns), counts=None if counts is None else np.array(counts, float))


def precise(**states):
    """Each keyword is a column of states' numbers, in which −1 is a gap."""
    return dataset(**{n: np.where(np.less(s, 0), 0, 1 << np.abs(s)) for n, s in states.items()})


def noisy(random, states, share=0.15, size=2):
    """Return a copy of `states` with some drawn afresh."""
    fresh = random.integers(size, size=len(states))
    return np.where(random.random(len(states)) < share, fresh, states)


def drawn(data, **parents):
    """Return a network on the data's variables with these parents and vacuous tables."""
    by_name = data.by_name
    tables = (Table.vacuous(by_name[c], [by_name[p] for p in ps]) for c, ps in parents.items())
    return Network(data.variables, tuple(tables))


def skeleton(edges):
    return {frozenset(edge[:2]) for edge in edges}
