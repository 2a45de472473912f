import math
from itertools import product
from random import Random

import pytest

import workbench as wb
from tests.engine.beliefs.random_masses import by_definition, meeting, random_source
from workbench.engine.applications import group_conflict, grouping
from workbench.engine.applications.clustering import two_way_splits


def supports(states, masses, frame=("a", "b", "c")):
    pairs = zip(states, masses, strict=True)
    return [wb.MassFunction(frame, {state: mass, "*": 1 - mass}) for state, mass in pairs]


TABLE_6 = supports("aabb", [0.7, 0.8, 0.6, 0.9])


def test_table_7():
    found = [[round(c, 2) for c in (*s.conflicts, s.conflict_sum)] for s in two_way_splits(TABLE_6)]
    assert found == [
        [0.90, 0.90],
        [0.56, 0, 0.56],
        [0.85, 0, 0.85],
        [0.67, 0, 0.67],
        [0.77, 0, 0.77],
        [0, 0, 0],
        [0.42, 0.72, 1.14],
        [0.63, 0.48, 1.11],
    ]


def test_the_number_of_groups_follows_the_tolerance():
    found = wb.cluster_sources(TABLE_6)
    assert (found.groups, found.events, found.exact) == ([[0, 1], [2, 3]], ["a", "b"], True)
    assert [len(wb.cluster_sources(TABLE_6, tolerance=t).groups) for t in (0, 0.9, 0.91, 1)] == [
        2,
        2,
        1,
        1,
    ]
    assert len(wb.cluster_sources(TABLE_6, groups=4).groups) == 4


@pytest.mark.parametrize("seed", range(3))
def test_small_groupings_are_the_best_of_all(seed):
    sources = [random_source(Random(10 * seed + at), 5, 2, ignorance=True) for at in range(5)]

    def weight(labels):
        groups = (
            [s for s, at in zip(sources, labels, strict=True) if at == g] for g in set(labels)
        )
        return -sum(math.log1p(-by_definition(g, meeting).get(frozenset(), 0)) for g in groups)

    for size, found in enumerate(wb.cluster_sources(sources, groups=1).curve, 1):
        splits = (each for each in product(range(size), repeat=5) if len(set(each)) == size)
        assert found.weight == pytest.approx(min(map(weight, splits)), abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_the_local_search_finds_what_the_exact_one_does(seed, monkeypatch):
    random = Random(seed)
    sources = supports(random.choices("abc", k=11), [random.uniform(0.2, 0.9) for _ in range(11)])
    exact = [each.weight for each in wb.cluster_sources(sources, groups=2).curve]
    monkeypatch.setattr(grouping, "EXACT_SOURCES", 0)
    searched = wb.cluster_sources(sources, groups=2)
    assert not searched.exact
    assert [each.weight for each in searched.curve] == pytest.approx(exact)


@pytest.mark.parametrize(("size", "cells"), [(8, 0), (8, grouping.CELLS), (70, grouping.CELLS)])
def test_planted_events_are_found_despite_strays(size, cells, monkeypatch):
    monkeypatch.setattr(grouping, "CELLS", cells)
    random, frame, sources = Random(1), [str(at) for at in range(size)], []
    for at in range(200):
        state = frame[at % 5] if at % 33 else random.choice(frame[5:])
        wider = (state, *random.sample(frame, 3)) if at < 24 else "*"
        mass = random.uniform(0.5, 0.9)
        sources.append(
            wb.MassFunction(frame, {(state,): mass, wider: 0.05, tuple(frame): 0.95 - mass})
        )
    groups = wb.cluster_sources(sources).groups
    kinds = sorted(sorted({at % 5 for at in group if at % 33}) for group in groups)
    assert kinds == [[0], [1], [2], [3], [4]]


@pytest.mark.parametrize("size", [6, 70])
def test_a_conflict_with_too_many_sets_to_list_is_sampled(size, monkeypatch):
    sources = [random_source(Random(at), size, 2, ignorance=True) for at in range(8)]
    exact = wb.cluster_sources(sources, groups=1)
    monkeypatch.setattr(group_conflict, "LISTED_SETS", 1)
    sampled = wb.cluster_sources(sources, groups=1)
    assert exact.standard_error == 0 < sampled.standard_error < 0.02
    assert sampled.weight == pytest.approx(exact.weight, abs=4 * sampled.standard_error)


def test_far_too_many_events_are_refused_early():
    frame, steps = [str(at) for at in range(200)], []
    with pytest.raises(wb.LimitError, match="over 100 groups"):
        wb.cluster_sources(
            supports(frame, [0.9] * 200, frame), progress=lambda _, step: steps.append(step)
        )
    assert "Trying 30 groups" not in steps


def test_probabilities_that_agree_are_one_group():
    leaning = wb.MassFunction(["a", "b"], {"a": 0.7, "b": 0.3})
    assert len(wb.cluster_sources([leaning] * 30).groups) == 1


def test_certain_sources_conflict_without_limit():
    found = wb.cluster_sources(supports("abc" * 6, [1.0] * 18))
    assert [each.weight for each in found.curve[:3]] == [math.inf, math.inf, 0]
    assert found.events == ["a", "b", "c"]


@pytest.mark.parametrize(
    "options", [{"groups": 5}, {"groups": 0}, {"groups": 1.5}, {"tolerance": 2}]
)
def test_impossible_requests_are_refused(options):
    with pytest.raises(wb.ModelError, match="must be"):
        wb.cluster_sources(TABLE_6, **options)
