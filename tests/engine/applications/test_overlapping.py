from itertools import permutations
from random import Random

import pytest

import workbench as wb
from tests.engine.beliefs.random_masses import random_source
from workbench.engine.applications.overlapping import fusion_of

FIRST = wb.MassFunction(["A", "B"], {"A": 0.6, "B": 0.1, "*": 0.3})
SECOND = wb.MassFunction(["B", "C"], {"B": 0.7, "C": 0.2, "*": 0.1})


def sensor(seed, states):
    drawn = random_source(Random(seed), len(states), 4)
    return wb.MassFunction.from_masks(tuple(states), drawn.items())


def test_table_5():
    fused, sets = wb.fuse_overlapping([FIRST, SECOND]), ["A", "B", "C", "A|B", "A|C", "B|C", "*"]
    assert [fused.mass(each) for each in sets] == pytest.approx(
        [0, 0.07, 0, 0.21, 0.68, 0.01, 0.03]
    )
    assert [fused.pl(each) for each in sets] == pytest.approx([0.92, 0.32, 0.72, 1, 0.93, 1, 1])
    assert fused.betp() == pytest.approx({"A": 0.455, "B": 0.19, "C": 0.355})


@pytest.mark.parametrize("seed", range(10))
def test_on_the_shared_states_it_is_the_conjunctive_rule(seed):
    sensors = [sensor(seed, "abcd"), sensor(seed + 50, "bcde")]
    fused = wb.fuse_overlapping(sensors)
    seen = [wb.condition(each.extended(fused.frame), "b|c|d", normalize=False) for each in sensors]
    expected = wb.combine(seen, "conjunctive").focal_sets()
    assert wb.condition(fused, "b|c|d", normalize=False).focal_sets() == pytest.approx(expected)


def test_identical_frames_combine_as_usual():
    sensors = [sensor(1, "abc"), sensor(2, "cab")]
    expected = wb.combine(sensors).focal_sets()
    assert wb.fuse_overlapping(sensors, normalize=True).focal_sets() == pytest.approx(expected)


def test_disjoint_frames_give_unions():
    fused = wb.fuse_overlapping([FIRST, wb.MassFunction(["X", "Y"], {"X": 0.5, "Y": 0.5})])
    assert (fused.mass("A|X"), fused.conflict) == (pytest.approx(0.3), 0)


def test_mass_with_a_zero_denominator_is_kept_and_reported():
    fusion = fusion_of(
        [wb.MassFunction(["A", "B"], {"B": 1}), wb.MassFunction(["B", "C"], {"C": 1})]
    )
    assert (fusion.mass.mass("C"), fusion.unmatched) == (1, 1)


def test_the_order_of_the_sensors_has_no_effect():
    sensors = [sensor(seed, states) for seed, states in enumerate(["abc", "bcd", "dea", "cba"])]
    expected = wb.fuse_overlapping(sensors).focal_sets()
    assert sum(expected.values()) == pytest.approx(1)
    for order in permutations(sensors):
        assert wb.fuse_overlapping(order).focal_sets() == pytest.approx(expected)
