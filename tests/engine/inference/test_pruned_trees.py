"""Bayesian networks whose whole join tree is too large, against sums over their roots' states."""

from itertools import combinations

import numpy as np
import pytest

import workbench as wb

ROOTS = [wb.Variable(f"R{at}", tuple("abcd")) for at in range(24)]
RANDOM = np.random.default_rng(1)
PRIORS = RANDOM.dirichlet(np.ones(4), len(ROOTS))
# Every two roots have a child, which is "on" with these chances.
ON = {pair: RANDOM.uniform(0.1, 0.9, (4, 4)) for pair in combinations(range(len(ROOTS)), 2)}
ON[0, 1][0] = 0


def child(first, second):
    return wb.Variable(f"C{first}_{second}", ("on", "off"))


@pytest.fixture(scope="module")
def network():
    tables = [
        wb.Table.by_state(root, [], root.singletons, [prior])
        for root, prior in zip(ROOTS, PRIORS, strict=True)
    ]
    for (first, second), on in ON.items():
        rows = np.column_stack([on.ravel(), 1 - on.ravel()])
        parents = ROOTS[first], ROOTS[second]
        tables.append(wb.Table.by_state(child(first, second), parents, (1, 2), rows))
    return wb.Network([table.variable for table in tables], tables)


def test_each_marginal_needs_only_its_own_and_the_findings_ancestors(network):
    result = wb.infer(network, ["C0_1=on", "R1=a|b@0.75"])
    joint = np.outer(PRIORS[0], PRIORS[1] * [1, 1, 0.25, 0.25]) * ON[0, 1]
    assert result.method == "exact"
    assert 1 - result.conflict == pytest.approx(joint.sum())
    first = joint.sum(axis=1) / joint.sum()
    assert result["R0"].contour() == pytest.approx(first)
    for other in range(2, len(ROOTS)):
        expected = first @ ON[0, other] @ PRIORS[other]
        assert result[f"C0_{other}"].bel("on") == pytest.approx(expected)


def test_observed_variables_open_the_loops_through_them(network):
    states = {at: at % 4 for at in range(2, len(ROOTS))}
    findings = [f"R{at}={'abcd'[state]}" for at, state in states.items()]
    findings += [f"{child(*pair).name}=on" for pair in ON]
    weights = [PRIORS[0].copy(), PRIORS[1].copy()]
    log_rest = sum(np.log(PRIORS[at, state]) for at, state in states.items())
    for (first, second), on in ON.items():
        if first in states:
            log_rest += np.log(on[states[first], states[second]])
        elif second in states:
            weights[first] *= on[:, states[second]]
    joint = np.outer(*weights) * ON[0, 1]

    result = wb.infer(network, findings, method="exact")
    assert result.log_plausibility == pytest.approx(log_rest + np.log(joint.sum()))
    assert result["R1"].contour() == pytest.approx(joint.sum(axis=0) / joint.sum())
    assert result["R5"].bel("b") == 1
    pair = wb.joint_marginal(network, ["R0", "R1"], findings, method="exact")
    assert pair.contour() == pytest.approx(joint.ravel() / joint.sum())


def test_only_the_findings_at_odds_are_named(network):
    with pytest.raises(wb.TotalConflictError) as error:
        wb.infer(network, ["R0=a", "R7=b", "C0_1=on"])
    assert error.value.findings == ("R0=a", "C0_1=on")
