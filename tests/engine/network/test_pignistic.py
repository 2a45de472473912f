from itertools import product

import numpy as np
import pytest

from workbench.engine.errors import ModelError
from workbench.engine.network.network import Network
from workbench.engine.network.pignistic import first_ignorance, pignistic_network
from workbench.engine.network.relation import Box, Relation, Tuples
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable, configuration_count

A, B, C, D = VARIABLES = tuple(Variable(name, ("x", "y", "z")) for name in "ABCD")


def joint(network):
    """The normalised product of every row's and relation's shares, one configuration at a time."""
    values = []
    for states in product(range(3), repeat=len(network.variables)):
        at, value = dict(zip(network.variables, states, strict=True)), 1.0
        for table in network.tables:
            row = table.row(table.row_of([1 << at[parent] for parent in table.parents]))
            value *= row.betp()[table.variable.states[at[table.variable]]]
        for relation in network.relations:
            here = tuple(at[variable] for variable in relation.scope)
            sets = [(focal.configurations, mass) for focal, mass in relation.focal]
            value *= sum(mass / len(members) for members, mass in sets if here in members)
        values.append(value)
    return np.array(values) / sum(values)


@pytest.mark.parametrize("seed", range(8))
def test_relations_become_tables_with_the_same_product(seed):
    rng = np.random.default_rng(seed)
    tables = [
        Table.by_state(
            child, parents, [1, 6, 7], rng.dirichlet([1] * 3, configuration_count(parents))
        )
        for child, parents in ((B, [A]), (D, [C, B]))
    ]
    pairs = list(product(range(3), repeat=2))
    relations = [
        Relation(
            f"R{number}",
            tuple(VARIABLES[at] for at in rng.permutation(3 + seed % 2)[:2]),
            tuple(
                (Tuples(tuple(pairs[at] for at in rng.permutation(9)[:size])), 0.5)
                for size in (2, 6)
            ),
        )
        for number in range(seed % 3)
    ]
    network = Network(VARIABLES, tables, relations)
    bayesian = pignistic_network(network)
    assert first_ignorance(network)
    assert first_ignorance(bayesian) == ""
    assert joint(bayesian) == pytest.approx(joint(network))


def test_a_by_set_table_uses_the_smallest_case_that_holds_each_state():
    rows = [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    table = Table(B, (A,), "by_set", ((7, 1, 3),), (1, 2, 6), rows)
    made = pignistic_network(Network((A, B), (table,))).table("B")
    assert made.masses.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0.5, 0.5]]


def test_what_has_no_approximation_is_refused():
    at_odds = [Relation(f"R{mask}", (A,), ((Box((mask,)), 1.0),)) for mask in (1, 2)]
    with pytest.raises(ModelError, match="nothing possible"):
        pignistic_network(Network((A,), relations=at_odds))
    signed = Relation("S", (A,), ((Box((1,)), -1.0), (Box((7,)), 2.0)), signed=True)
    with pytest.raises(ModelError, match="relation S: its negative masses"):
        pignistic_network(Network((A,), relations=[signed]))
