import pytest

import workbench as wb
from workbench.engine.learning.generator import random_network


@pytest.mark.parametrize("kind", ["by_state", "by_set", "precise"])
def test_the_network_is_as_asked_and_repeatable(kind):
    network = random_network(12, 4, kind=kind, arcs=20, max_parents=3, seed=1)
    assert network == random_network(12, 4, kind=kind, arcs=20, max_parents=3, seed=1)
    assert (len(network.variables), len(network.arcs)) == (12, 20)
    assert max(len(table.parents) for table in network.tables) <= 3
    assert {table.kind for table in network.tables} == {kind.replace("precise", "by_state")}
    assert (max(s.bit_count() for t in network.tables for s in t.sets) == 1) == (kind == "precise")


@pytest.mark.parametrize("seed", range(5))
def test_by_set_networks_are_proper(seed):
    network = random_network(4, 2, kind="by_set", arcs=5, ignorance=0.1 * seed, seed=seed)
    joint = wb.joint_marginal(network, list(network.by_name))
    assert min(mass for _, mass in joint.items()) > -1e-12


@pytest.mark.parametrize(
    "options",
    [{"variables": 0}, {"arcs": 99}, {"kind": "x"}, {"ignorance": 1}, {"variables": 10**6}],
)
def test_impossible_requests_are_refused(options):
    with pytest.raises(wb.WorkbenchError, match="random network"):
        random_network(**options)
