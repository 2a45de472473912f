import math
import subprocess
import sys
from random import Random

import pytest

import workbench as wb
from tests.engine.beliefs.random_masses import random_source
from workbench.engine.beliefs.sets import format_set, intersection_closure, mask_of, states_of


@pytest.mark.parametrize(
    ("masses", "message"),
    [
        ({"a": 0.7, "b": 0.7}, "sum to 1.4"),
        ({"a": math.nan}, "finite"),
        ({"a": True}, "finite"),
        ({"a": 1.5, "b": -0.5}, "negative"),
        ({"ab": 1.0}, "no state 'ab'"),
    ],
)
def test_bad_masses_are_refused(masses, message):
    with pytest.raises(wb.ModelError, match=message):
        wb.MassFunction(["a", "b"], masses)


@pytest.mark.parametrize("frame", [[], ["a", "a"], ["a", " "], [1, 1.0], [None]])
def test_bad_frames_are_refused(frame):
    with pytest.raises(wb.ModelError, match="state"):
        wb.MassFunction(frame, {"*": 1})


def test_a_name_is_never_read_as_its_letters():
    source = wb.MassFunction(["cat", "c", "a", "t"], {"cat": 1.0})
    assert (source.bel("cat"), source.pl({"c", "a", "t"})) == (1, 0)


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_tables_and_single_sets_follow_the_definitions(size):
    source = wb.combine([random_source(Random(seed), size, 5) for seed in (1, 2)], "conjunctive")
    focal = source.focal_sets()
    counts = {
        "mass": lambda each, states: each == states,
        "bel": lambda each, states: each and each <= states,
        "b": lambda each, states: each <= states,
        "pl": lambda each, states: each & states,
        "q": lambda each, states: each >= states,
    }
    subsets = [frozenset(states_of(mask, source.frame)) for mask in range(1 << size)]
    for name, counted in counts.items():
        expected = [sum(m for each, m in focal.items() if counted(each, s)) for s in subsets]
        assert getattr(source, f"{name}_table")() == pytest.approx(expected)
        assert list(map(getattr(source, name), subsets)) == pytest.approx(expected)


def crowded_source(size, count, random):
    """Return a source with about `count` focal sets, the empty one among them."""
    frame = [f"s{at}" for at in range(size)]
    sets = {frozenset(random.sample(frame, random.randint(1, size))) for _ in range(count)}
    weights = {each: random.random() for each in sorted([*sets, frozenset()], key=sorted)}
    total = sum(weights.values())
    return wb.MassFunction(frame, {each: weight / total for each, weight in weights.items()})


@pytest.mark.parametrize("size", [12, 64, 70])
def test_a_source_with_many_focal_sets_follows_the_definitions(size):
    random = Random(size)
    source = crowded_source(size, 600, random)
    focal = source.focal_sets()
    for asked in [*random.sample(list(focal), 20), frozenset(), frozenset(source.frame)]:
        assert source.bel(asked) == pytest.approx(sum(focal[s] for s in focal if s and s <= asked))
        assert source.pl(asked) == pytest.approx(sum(focal[s] for s in focal if s & asked))
        assert source.q(asked) == pytest.approx(sum(focal[s] for s in focal if s >= asked))


def test_so_does_the_distance_between_two_such_sources():
    first, second = (crowded_source(14, 600, Random(seed)) for seed in (1, 2))
    ours, theirs = first.focal_sets(), second.focal_sets()
    gaps = {s: ours.get(s, 0) - theirs.get(s, 0) for s in {*ours, *theirs}}
    square = sum(
        x * y * (len(a & b) / len(a | b) if a or b else 1)
        for a, x in gaps.items()
        for b, y in gaps.items()
    )
    assert wb.jousselme_distance(first, second) == pytest.approx(math.sqrt(square / 2))


def test_a_wide_frame_answers_for_sets_but_has_no_table():
    frame = [str(at) for at in range(200)]
    source = wb.MassFunction(frame, {("0", "199"): 0.5, "150": 0.5})
    assert (source.betp()["199"], source.contour()[199], source.bel("150")) == (0.25, 0.5, 0.5)
    with pytest.raises(wb.LimitError):
        source.bel_table()


def test_conflict_alone_has_no_pignistic_probability():
    with pytest.raises(wb.ModelError, match="empty set"):
        wb.MassFunction(["a"], {(): 1.0}).betp()


def test_equal_masses_are_equal_and_print_as_they_are_typed():
    source = wb.MassFunction(["a", "b"], {"a": 0.5, ("b", "a"): 0.25, "*": 0.25, "b": 0.0})
    assert {source} == {eval(repr(source), {"MassFunction": wb.MassFunction})}


def test_odd_names_survive_as_text():
    frame = ("a", "b", "a|b", "*", "{a, b}", '["a", "b"]', " c")
    for mask in range(1 << len(frame)):
        assert mask_of(format_set(mask, frame), frame, where="") == mask


def test_a_closure_stops_at_its_limit():
    with pytest.raises(wb.LimitError):
        intersection_closure([(1 << 60) - 1 ^ 1 << at for at in range(60)], 60, 1000)


def test_small_work_does_not_import_the_compiler():
    work = "wb.combine([wb.MassFunction(['a'], {'a': 1})] * 2); assert 'numba' not in sys.modules"
    assert (
        subprocess.run([sys.executable, "-c", f"import sys, workbench as wb; {work}"]).returncode
        == 0
    )
