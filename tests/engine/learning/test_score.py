"""The score search, and what the default makes of other people's records."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product
from math import lgamma, prod

import networkx as nx
import numpy as np
import pytest

import workbench as wb
from tests.engine.learning.records import noisy, precise, skeleton
from tests.reference import reference
from workbench.engine.learning.adoption import ties
from workbench.engine.learning.structure import evidence
from workbench.engine.learning.structure.families import ARC_COST
from workbench.engine.records.dataset import Column


def plain_evidence(codes, weights, members):
    counts, shares = Counter(), [np.bincount(own, weights) / weights.sum() for own in codes]
    for cell, weight in zip(codes[list(members)].T.tolist(), weights, strict=True):
        counts[tuple(cell)] += weight
    total = 0
    for cell, count in counts.items():
        prior = evidence.PRIOR_RECORDS * prod(map(np.take, [shares[v] for v in members], cell))
        total += lgamma(prior + count) - lgamma(prior)
    return total


@pytest.mark.parametrize("records", [700, 20_000])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_familys_score_is_the_dirichlet_formula(records, is_weighted):
    random = np.random.default_rng(0)
    codes = np.array([random.binomial(size, 0.4, records) for size in (1, 2, 3, 4)])
    weights = random.uniform(0, 3, records) if is_weighted else np.ones(records)
    answers = evidence.answers_of(codes, weights if is_weighted else np.empty(0))
    memo = evidence.new_memo(answers)
    for given in ([], [0], [2, 0], [0]):
        found = np.empty(2)
        evidence.scores_with(answers, memo, 1, np.array(given, np.int64), np.array([3, 4]), found)
        expected = [
            plain_evidence(codes, weights, [*each, 1]) - plain_evidence(codes, weights, each)
            for each in ([*given, 3], given)
        ]
        assert found == pytest.approx(expected, abs=1e-6, rel=0)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_reaches_the_best_score_of_all_dags(seed):
    data = wb.sample(wb.random_network(4, kind="precise", arcs=4, seed=seed), 400, seed=seed)
    codes, places = np.array([each.codes for each in data.columns]), list(data.by_name)
    subsets = (each for size in range(5) for each in combinations(range(4), size))
    of = {frozenset(each): plain_evidence(codes, np.ones(400), each) for each in subsets}

    def score(arcs):
        families = [frozenset(a for a, b in arcs if b == child) for child in range(4)]
        total = sum(of[parents | {child}] - of[parents] for child, parents in enumerate(families))
        return total - ARC_COST * len(arcs)

    best = max(
        score([arc for arc, kept in zip(combinations(order, 2), keeps, strict=True) if kept])
        for order in permutations(range(4))
        for keeps in product((False, True), repeat=6)
    )
    arcs = wb.learn(data, method="score").network.arcs
    assert score([tuple(map(places.index, arc)) for arc in arcs]) == pytest.approx(best)


@pytest.mark.parametrize(
    "name", ["records/car.arff", "records/credit.g.arff", "data/breast.cancer.arff"]
)
def test_one_unknown_cell_changes_no_arc(name):
    data = wb.read_data(reference(name))
    arcs = wb.learn(data).network.arcs
    for at, column in enumerate(data.columns[:7]):
        codes = column.codes.copy()
        codes[40 * at] = len(column.sets)
        starred = Column(column.variable, (*column.sets, column.variable.whole), codes)
        columns = tuple(starred if each is column else each for each in data.columns)
        assert wb.learn(replace(data, columns=columns)).network.arcs == arcs


@pytest.mark.parametrize("name", ["starwars_ratings.csv", "masculinity_answers.csv"])
def test_a_survey_gives_a_belief_function_that_answers_exactly(name):
    data = wb.read_data(reference(f"records/{name}"))
    learned = wb.learn(data)
    assert len(learned.network.arcs) >= len(data.columns) / 2
    result = wb.infer(
        learned.network, [wb.Finding(v.name, v.states[:1]) for v in data.variables[:3]]
    )
    assert result.method == "exact"
    for variable in data.variables:
        marginal = result[variable.name]
        assert all(0 <= marginal.bel(s) <= marginal.pl(s) <= 1 + 1e-9 for s in variable.states)


def test_the_tests_give_the_edges_and_the_score_the_arcs():
    true = wb.load(reference("belief/box_tree_15x3.dsnet"))
    data = wb.sample(true, 50_000, seed=1)
    learned, scored = wb.learn(data), wb.learn(data, method="score")
    assert skeleton(learned.edges) == skeleton(ties(true)) < skeleton(learned.network.arcs)
    assert learned.network.arcs == scored.network.arcs
    extra = learned.reason(*(skeleton(learned.network.arcs) - skeleton(ties(true))).pop())
    assert (extra.verdict, extra.test.p_value > 0.01) == ("Kept by the score alone", True)


def test_a_pair_with_no_arc_has_its_separating_set():
    random = np.random.default_rng(0)
    a = random.integers(2, size=2_000)
    b = noisy(random, a)
    apart = wb.learn(precise(A=a, B=b, C=noisy(random, b))).reason("A", "C")
    assert (apart.verdict, apart.test.given) == ("Separated", ("B",))


@pytest.mark.parametrize("method", ["auto", "score", "pc", "fci"])
def test_no_opinion_is_shown_to_cause_gender(method):
    learned = wb.learn(wb.read_data(reference("records/flying-etiquette.csv")), method=method)
    marks = [edge.mark for edge in learned.edges if "Gender" in edge[:2]]
    assert marks
    assert "-->" not in marks


@pytest.mark.parametrize("name", ["alarm", "child"])
def test_settled_directions_are_true(name):
    true = wb.load(reference(f"bayesian/{name}.bif"))
    learned = wb.learn(wb.sample(true, 5_000, seed=2))
    settled = {edge[:2] for edge in learned.edges if edge.mark == "-->"}
    assert len(settled) >= len(true.arcs) / 3
    assert settled <= set(true.arcs)


def test_a_column_that_is_mostly_blank_keeps_its_place():
    random = np.random.default_rng(0)
    a, b = random.integers(2, size=(2, 5_000))
    c = noisy(random, a + b, size=3)
    blank = random.random(5_000) < np.where(a, 0.9, 0.6)
    learned = wb.learn(precise(A=a, B=b, C=np.where(blank, -1, c), D=noisy(random, b)))
    assert set(learned.network.arcs) == {("A", "C"), ("B", "C"), ("B", "D")}


@pytest.mark.parametrize("seed", range(10))
def test_random_constraints_hold(seed):
    random = np.random.default_rng(seed)
    data = wb.sample(wb.random_network(8, kind="precise", arcs=12, seed=seed), 2_000, seed=seed)
    names = random.permutation(list(data.by_name)).tolist()
    pairs = random.permutation(list(combinations(names, 2))).tolist()
    required, forbidden = {tuple(pairs[0]), tuple(pairs[1])}, set(map(tuple, pairs[2:8]))
    arcs = wb.learn(
        data, required=required, forbidden=forbidden, tiers=[names[:2], names[-2:]], max_parents=2
    ).network.arcs
    assert required <= set(arcs)
    assert not set(arcs) & {*forbidden, *product(names[-2:], names[:2])}
    assert max(degree for _, degree in nx.DiGraph(arcs).in_degree) <= 2


def test_a_score_refuses_joint_columns():
    with pytest.raises(wb.DataError, match="joint columns"):
        wb.learn(wb.sample(wb.random_network(4, seed=1), 200, seed=1), method="score")
