"""Samples agree with their models under findings, after a trip through a file."""

import random
from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.brute_force import largest_gap
from tests.reference import reference

IMPROPER = ["small_by_set", "small_mixed"]
PROPER = sorted({path.stem for path in reference("belief").glob("*.dsnet")} - {*IMPROPER})
# Many seeded comparisons are made here, so chance gets a narrow margin.
ALPHA = 0.001


def load(name):
    return wb.load(reference(f"belief/{name}.dsnet"))


def through_csv(network, folder, records=4000):
    path = folder / "sample.csv"
    wb.write_data(wb.sample(network, records, seed=1), path)
    return wb.read_data(path, model=network)


def scenarios(network):
    """Yield no findings, a hard one, two uncertain ones, and both kinds together."""
    prior, chance = wb.infer(network), random.Random(0)

    def likely(reliability):
        variable = chance.choice(network.variables)
        states = [s for s in variable.states if prior[variable.name].pl({s}) > 0.1]
        return wb.Finding(variable.name, (chance.choice(states),), reliability)

    yield from ([], [likely(1.0)], [likely(0.9), likely(0.6)], [likely(1.0), likely(0.7)])


def assert_agrees(network, data):
    for findings in scenarios(network):
        comparison = wb.compare(network, data, findings, alpha=ALPHA)
        assert comparison.agrees, (findings, comparison.disagreeing)
        assert comparison.variables.keys() == network.by_name.keys()
        assert comparison.data.conflict == pytest.approx(comparison.model.conflict, abs=0.03)


@pytest.mark.parametrize("name", PROPER)
def test_a_sample_agrees_with_its_model(name, tmp_path):
    network = load(name)
    assert_agrees(network, through_csv(network, tmp_path))


def as_by_set_tables(tree):
    """Factor a tree of box relations exactly, by passing commonalities up from the leaves."""
    sets = np.arange(1, 8)
    holds = (sets[:, None] & sets) == sets[:, None]
    signs = np.array([(-1) ** (int(each).bit_count() + 1) for each in sets])
    below = {variable: np.ones(7) for variable in tree.variables}
    tables = []

    def add_table(child, parents, commonalities):
        totals = commonalities @ signs
        masses = np.linalg.solve(holds, (commonalities / totals[:, None]).T).T.clip(0)
        cases = (tuple(sets.tolist()),) * len(parents)
        tables.append(wb.Table(child, parents, "by_set", cases, tuple(sets.tolist()), masses))
        return totals

    for relation in reversed(tree.relations):
        parent, child = relation.scope
        commonalities = sum(
            mass * np.outer(*(holds[:, mask - 1] for mask in box.masks))
            for box, mass in relation.focal
        )
        below[parent] *= add_table(child, (parent,), commonalities * below[child])
    add_table(tree.variables[0], (), below[tree.variables[0]][None])
    return wb.Network(tree.variables, tuple(tables))


def test_a_sample_of_exact_by_set_tables_agrees_with_them_and_their_source(tmp_path):
    tree = load("box_tree_15x3")
    derived = as_by_set_tables(tree)
    for findings in scenarios(tree):
        expected, found = wb.infer(tree, findings), wb.infer(derived, findings)
        assert max(largest_gap(found[n], dict(expected[n].items())) for n in found) < 1e-9
    data = through_csv(derived, tmp_path, 20_000)
    assert_agrees(derived, data)
    assert_agrees(tree, data)


def test_a_by_set_table_below_by_state_rows_is_not_sampled_as_if_its_parent_were_vacuous(tmp_path):
    network = load("set_below_state")
    found = wb.infer(through_csv(network, tmp_path, 40_000), "Y=a")["Z"]
    assert [found.mass(each) for each in "ab*"] == pytest.approx([0.8, 0.1, 0.1], abs=0.01)


def fitted_tree(records):
    tree = load("box_tree_15x3")
    fitted = wb.fit(as_by_set_tables(tree), wb.sample(tree, records, seed=2))
    return replace(fitted, training=None)


@pytest.mark.parametrize("source", [*IMPROPER, 200, 5000])
def test_an_improper_joint_is_sampled_to_its_marginals_or_refused(source):
    network = load(source) if source in IMPROPER else fitted_tree(source)
    try:
        data = wb.sample(network, 50_000, seed=3)
    except wb.WorkbenchError as refusal:
        assert "negative" in str(refusal)
        return
    for each in wb.compare(network, data).variables.values():
        assert (
            largest_gap(each.model, dict(each.data.items())) < 0.01 + 3 * each.data.standard_error
        )
