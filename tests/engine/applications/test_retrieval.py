from itertools import compress, permutations, product
from math import dist, prod
from random import Random

import numpy as np
import pytest

import workbench as wb
from workbench.engine.applications.citations import both_ways
from workbench.engine.applications.reachability import redraw_causes
from workbench.engine.applications.search import Search


def reached_from(starts, links):
    reached = set(starts)
    while more := {head for tail, head in links if tail in reached} - reached:
        reached |= more
    return reached


def by_brute_force(priors, links, reliability):
    supports, chances = dict.fromkeys(priors, 0.0), [*priors.values(), *[reliability] * len(links)]
    for holds in product((0, 1), repeat=len(chances)):
        chance = prod(p if held else 1 - p for p, held in zip(chances, holds, strict=True))
        for name in reached_from(compress(priors, holds), [*compress(links, holds[len(priors) :])]):
            supports[name] += chance
    return supports


def cyclic_graph(seed):
    random = Random(seed)
    priors = {name: random.choice([0, 0.1, random.random(), random.random()]) for name in "abcde"}
    return priors, sorted(
        {*random.sample(list(permutations("abcde", 2)), 4), *zip("abc", "bca", strict=True)}
    )


@pytest.mark.parametrize("seed", range(4))
def test_both_methods_equal_brute_force(seed):
    priors, links = cyclic_graph(seed)
    expected = by_brute_force(priors, links, 0.4)
    exact = wb.document_support(priors, links, reliability=0.4)
    sampled = wb.document_support(priors, links, reliability=0.4, method="sampled")
    assert (exact.method, exact.standard_error) == ("exact", 0)
    assert 0 < sampled.standard_error <= 0.002
    for name, support in expected.items():
        assert exact[name].support == pytest.approx(support, abs=1e-12)
        assert abs(sampled[name].support - support) <= 4 * sampled[name].standard_error + 1e-12


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_certain_links_carry_a_prior_whole_and_repeats_count_once(method):
    links = [("a", "b"), ("b", "c"), ("c", "c"), ("a", "b")]
    assert wb.document_support({"a": 1}, links, reliability=1, method=method)["c"].support == 1
    half = wb.document_support({"a": 1}, links, reliability=0.5, method=method)["b"].support
    assert half == pytest.approx(0.5, abs=0.01)


def test_many_cycles_are_sampled():
    names = [str(at) for at in range(30)]
    assert wb.document_support({"0": 0.5}, permutations(names, 2)).method == "sampled"


def test_a_graph_too_tangled_for_exact_support_is_soon_sampled():
    squares = [(row, column) for row in range(6) for column in range(6)]
    links = [(str(a), str(b)) for a, b in permutations(squares, 2) if dist(a, b) == 1]
    assert wb.document_support(dict.fromkeys(map(str, squares), 0.1), links).method == "sampled"


def test_a_cause_is_dropped_exactly_when_its_document_keeps_an_argument():
    random = np.random.default_rng(1)
    causes = [(t, h) for h in range(12) for t in (-1, *random.choice(12, 3).tolist()) if t != h]
    tails, heads = np.array(causes).T.copy()
    starts, proofs = np.searchsorted(heads, np.arange(13)), np.flatnonzero(tails < 0)
    holds, expected = np.ones(len(causes), bool), [True] * len(causes)
    for _ in range(30):
        wanted = random.random(len(causes)) < np.where(tails < 0, 0.05, 0.5)
        redraw_causes(starts, tails, wanted, holds, proofs)
        for at, (_, head) in enumerate(causes):
            expected[at] = wanted[at]
            expected[at] |= head not in reached_from([-1], [*compress(causes, expected)])
        assert holds.tolist() == expected


def test_arguments_leave_out_the_cycle():
    links = [("D4", "D3"), ("D3", "D5"), ("D5", "D4")]
    ranking = wb.document_support({"D3": 0.9, "D4": 0.1, "D5": 0.5}, links, reliability=0.5)
    strongest, complete = ranking.arguments("D4")
    found = [(str(each), each.probability) for each in strongest]
    assert found == [("D5 → D4", 0.25), ("D3 → D5 → D4", 0.225), ("D4", 0.1)]
    assert complete and not ranking.arguments("D4", most=2).complete


def test_a_link_can_change_the_ranking():
    ranking = wb.document_support({"a": 0.9, "b": 0.2, "c": 0.1}, [("a", "c")])
    assert [(d.name, d.old_rank, d.new_rank) for d in ranking.values()] == [
        ("a", 1, 1),
        ("c", 3, 2),
        ("b", 2, 3),
    ]
    assert ranking.most_helped == "c"


def test_fitting_recovers_a_planted_model_despite_cycles():
    random, names, curve = Random(1), [str(at) for at in range(150)], wb.RankCurve(1.0, -1.2)
    links, judged = both_ways({tuple(sorted(random.sample(names, 2))) for _ in range(150)}), []
    for _ in range(250):
        ranks = dict(zip(random.sample(names, 150), range(1, 151), strict=True))
        own = [name for name, prior in curve.priors(ranks).items() if random.random() < prior]
        held = [link for link in sorted(links) if random.random() < 0.3]
        judged.append(wb.Judged(ranks, sorted(reached_from(own, held))))
    ranking, fitted = Search(ranks, True, links, judged).reranked(method="sampled")
    assert ranking.reliability == pytest.approx(0.3, abs=0.02)
    assert (fitted.intercept, fitted.slope) == (
        pytest.approx(1, abs=0.25),
        pytest.approx(-1.2, abs=0.08),
    )
    assert wb.fit_relevance(judged[:5], links, reliability=0.1).reliability == 0.1


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: wb.document_support({}, []), "at least one"),
        (lambda: wb.document_support({"a": 2}, []), "document a"),
        (lambda: wb.document_support({"a": 1}, ["ab"]), "link 1"),
        (lambda: wb.document_support({"a": 1}, [], method="fast"), "method"),
        (lambda: wb.document_support({"a": 1}, [], standard_error=0), "standard error"),
        (lambda: wb.document_support({"a": 1}, [])["b"], "no document 'b'"),
        (lambda: wb.RankCurve().priors({"a": 0}), "ranks start at 1"),
        (lambda: wb.RankCurve(float("nan"), 1), "finite"),
        (lambda: wb.fit_relevance([({"a": 1}, [])], []), "must be relevant"),
        (lambda: wb.fit_relevance([({"a": 1}, ["a"])], []), "λ cannot be fitted"),
    ],
)
def test_mistakes_are_named(work, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        work()
