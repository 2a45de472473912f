import math
from random import Random

import pytest

import workbench as wb
from tests.engine.beliefs.random_masses import random_source
from workbench.engine.beliefs import measures

SOURCE = wb.MassFunction(["a", "b", "c"], {"a": 0.5, "a|b": 0.25, "*": 0.25})


def test_contextual_discounting_doubts_only_within_the_context():
    doubted = wb.discount_contextually(SOURCE, {"c": 0.6})
    expected = {"a": 0.3, "ac": 0.2, "ab": 0.15, "abc": 0.35}
    assert doubted.focal_sets() == pytest.approx({frozenset(k): v for k, v in expected.items()})
    everywhere = wb.discount_contextually(SOURCE, {"*": 0.6}).focal_sets()
    assert everywhere == pytest.approx(wb.discount(SOURCE, 0.6).focal_sets())


def test_coarsening_undoes_refining():
    fine = wb.refine(SOURCE, {"a": "x|y", "c": {"z"}})
    assert (fine.frame, fine.mass("x|y|b")) == (("x", "y", "b", "z"), 0.25)
    assert wb.coarsen(fine, {"c": "z", "a": ["x", "y"]}) == SOURCE


def test_coarsening_takes_the_smallest_set_that_holds_each():
    assert wb.coarsen(SOURCE, {"rest": "b|c"}).mass("*") == 0.5


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: wb.discount(SOURCE, 1.2), "from 0 to 1"),
        (lambda: wb.discount(SOURCE, math.nan), "from 0 to 1"),
        (lambda: wb.condition(wb.condition(SOURCE, "a"), "b"), "b has no plausibility"),
        (lambda: wb.refine(SOURCE, {"a": "b|x"}), "listed twice"),
        (lambda: wb.coarsen(SOURCE, {"x": "a|b", "y": "b"}), "no other group"),
        (lambda: wb.generalised_bayes({"a": 0, "b": 0}), "impossible"),
        (lambda: wb.decide(SOURCE, {}), "at least one act"),
        (lambda: wb.decide(SOURCE, {"go": {"a": 1, "b": 2}}), "'c' needs a finite number"),
    ],
)
def test_mistakes_are_named(work, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        work()


def test_the_canonical_weights_rebuild_their_source():
    source = random_source(Random(3), 70, 6, ignorance=True)
    parts = [
        wb.MassFunction(source.frame, {states: 1 - weight, "*": weight}, signed=True)
        for states, weight in wb.canonical_weights(source).items()
    ]
    assert wb.jousselme_distance(wb.combine(parts), source) < 1e-6


def test_measures_match_their_formulas():
    assert wb.nonspecificity(SOURCE) == pytest.approx(0.25 + 0.25 * math.log2(3))
    shares = {"a": 4 / 7, "b": 2 / 7, "c": 1 / 7}
    assert wb.plausibility_probability(SOURCE) == pytest.approx(shares)
    shannon = -sum(share * math.log2(share) for share in shares.values())
    assert wb.entropy(SOURCE) == pytest.approx(shannon + wb.nonspecificity(SOURCE))
    assert measures.deng_entropy(SOURCE) == pytest.approx(1.5 + 0.25 * math.log2(21))
    assert measures.pignistic_entropy(wb.MassFunction(list("abcd"), {"*": 1})) == 2


def test_the_criteria_part_on_ellsbergs_urn():
    urn = wb.MassFunction(["red", "black", "yellow"], {"red": 1 / 3, "black|yellow": 2 / 3})
    bets = {colour: {each: 90 * (each == colour) for each in urn.frame} for colour in urn.frame[:2]}
    decision = wb.decide(urn, {**bets, "leave": dict.fromkeys(urn.frame, 10)})
    assert (decision.lower["black"], decision.pignistic["black"], decision.upper["black"]) == (
        0,
        30,
        60,
    )
    assert decision.best == {
        "pignistic": ("red", "black"),
        "lower": ("red",),
        "upper": ("black",),
        "interval_dominance": ("red", "black"),
    }
