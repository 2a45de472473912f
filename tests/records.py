"""Small datasets for tests, and what their records are when spelled out in full."""

from itertools import pairwise, product

import numpy as np

from workbench.engine.beliefs.sets import states_of
from workbench.engine.network.variable import Variable
from workbench.engine.records.alignment import column_of
from workbench.engine.records.bits import pack, unpack
from workbench.engine.records.dataset import Dataset, JointColumn


def dataset(counts=None, **columns):
    """Make records from `name=(states, cells)`, where a cell is typed text, or "" for a gap."""
    made = []
    for name, (states, cells) in columns.items():
        variable = Variable(name, tuple(states))
        made.append(column_of(variable, [variable.mask(c) for c in cells], np.arange(len(cells))))
    return Dataset(tuple(made), counts=None if counts is None else np.array(counts, float))


def cells(data, name):
    """Return a column's cells, each as its states joined by bars. A gap is ""."""
    column = data.column(name)
    return ["|".join(states_of(column.sets[c], column.variable.states)) for c in column.codes]


def linked(variables, records, seed=0):
    """Return random records over a chain of variables, with a joint column for each link."""
    rng = np.random.default_rng(seed)
    links = []
    for one, other in pairwise(variables):
        allowed = rng.random((one.size, other.size, records)) < 0.3
        allowed[0, 0] = True
        allowed[..., ::5] = True
        links.append(JointColumn((one, other), pack(allowed.reshape(-1, records))))
    anything = [column_of(v, [v.whole], np.zeros(records, int)) for v in variables]
    spelled = tuples(Dataset(tuple(anything), tuple(links)))
    columns = [
        column_of(v, [v.mask({case[at] for case in each}) for each in spelled], np.arange(records))
        for at, v in enumerate(variables)
    ]
    return Dataset(tuple(columns), tuple(links))


def tuples(data, names=None):
    """Return each record as the set of its configurations on some variables, by brute force."""
    names = list(names or data.by_name)
    variables = list(dict.fromkeys([*data.variables, *(v for j in data.joints for v in j.scope)]))
    joints = [(joint.scope, unpack(joint.bits, len(data))) for joint in data.joints]
    records = [set() for _ in range(len(data))]
    for case in product(*(range(each.size) for each in variables)):
        state = dict(zip(variables, case, strict=True))
        allowed = np.ones(len(data), bool)
        for column in data.columns:
            holds = [not mask or bool(mask >> state[column.variable] & 1) for mask in column.sets]
            allowed &= np.array(holds)[column.codes]
        for scope, flags in joints:
            allowed &= flags[
                np.ravel_multi_index([state[v] for v in scope], [v.size for v in scope])
            ]
        named = {each.name: each.states[at] for each, at in state.items()}
        for record in np.flatnonzero(allowed):
            records[record].add(tuple(named[name] for name in names))
    return records
