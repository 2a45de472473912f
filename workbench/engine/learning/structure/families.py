"""Each variable's best parents among those before it, and its best place in the order.

An order is given by `ranks`, a number for each variable.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.kernels import borrowing, inlined
from workbench.engine.learning.structure.evidence import Memo, score_with, slot_of
from workbench.engine.learning.structure.partitions import Answers

# The log odds against any one arc, since among many pairs some fit by chance.
ARC_COST = 5.0
# Equivalent networks differ in score by rounding alone, which must not count as a gain.
LEAST_GAIN = 1e-4


class Choices(NamedTuple):
    """The parents that the search may give each variable.

    Variable v considers `near[starts[v]:starts[v + 1]]`, and each of those considers v.
    `allowed` and `required` are by `[child, parent]`. A child's table has `room` for so many
    rows, and a parent multiplies them by its `cases`. `parents` and `extras` are room to work in.
    """

    starts: Ints
    near: Ints
    allowed: Bools
    required: Bools
    cases: Floats
    room: Floats
    max_parents: int
    parents: Ints
    extras: Ints


@borrowing
def best_family(
    answers: Answers, memo: Memo, choices: Choices, ranks: Floats, child: int
) -> tuple[float, int]:
    """Add the best earlier parent while one helps, then drop those that no longer do.

    Return the score and the number of parents, which are the first of `choices.parents`.
    """
    starts, near, allowed, required, cases, room, max_parents, parents, extras = choices
    count = left = 0
    rows, nothing = 1.0, len(ranks)
    for each in near[starts[child] : starts[child + 1]]:
        if required[child, each]:
            parents[count], count, rows = each, count + 1, rows * cases[each]
        elif allowed[child, each] and ranks[each] < ranks[child]:
            extras[left], left = each, left + 1
    fixed, score = count, score_with(answers, memo, child, parents[:count], nothing)
    while count < max_parents:
        fitting, chosen, best = 0, -1, score + ARC_COST
        for each in extras[:left]:
            if rows * cases[each] <= room[child]:
                more = score_with(answers, memo, child, parents[:count], each)
                if more > best + LEAST_GAIN:
                    best, chosen = more, fitting
                extras[fitting], fitting = each, fitting + 1
        if chosen < 0:
            break
        parents[count], count, score = extras[chosen], count + 1, best
        rows, left = rows * cases[extras[chosen]], fitting - 1
        extras[chosen] = extras[left]
    place = fixed
    while place < count and count - fixed > 1:
        parents[place], parents[count - 1] = parents[count - 1], parents[place]
        without = score_with(answers, memo, child, parents[: count - 2], parents[count - 2])
        if without + ARC_COST > score:
            score, count, place = without, count - 1, fixed
        else:
            parents[place], parents[count - 1] = parents[count - 1], parents[place]
            place += 1
    return score - ARC_COST * count, count


@inlined
def _best_score(answers: Answers, memo: Memo, choices: Choices, ranks: Floats, child: int) -> float:
    keys, slots, values, _ = memo
    key = keys[len(ranks) + 1 + child]
    for each in choices.near[choices.starts[child] : choices.starts[child + 1]]:
        key ^= keys[each] * np.uint64(ranks[each] < ranks[child])
    at = slot_of(slots, key)
    if slots[at] != key:
        score = best_family(answers, memo, choices, ranks, child)[0]
        at = slot_of(slots, key)
        slots[at], values[at] = key, score
    return float(values[at])


@borrowing
def total_score(answers: Answers, memo: Memo, choices: Choices, ranks: Floats) -> float:
    """Return the sum of the variables' best scores."""
    total = 0.0
    for child in range(len(ranks)):
        total += _best_score(answers, memo, choices, ranks, child)
    return total


@borrowing
def move(answers: Answers, memo: Memo, choices: Choices, ranks: Floats, variables: Ints) -> bool:
    """Move each of `variables` to its best place in turn, and say whether that gained anything."""
    gained, required = False, choices.required
    for variable in variables:
        near = choices.near[choices.starts[variable] : choices.starts[variable + 1]]
        start = chosen = ranks[variable]
        best = 0.0
        # Step past one variable at a time, each way. Only those in `near` change a score.
        for way in (-1.0, 1.0):
            gain, own = 0.0, _best_score(answers, memo, choices, ranks, variable)
            while True:
                passed, nearest = variable, np.inf
                for each in near:
                    if 0 < way * (ranks[each] - ranks[variable]) < nearest:
                        passed, nearest = each, way * (ranks[each] - ranks[variable])
                if passed == variable or required[variable, passed] or required[passed, variable]:
                    break
                gain -= own + _best_score(answers, memo, choices, ranks, passed)
                ranks[variable] = ranks[passed] + way / 2
                own = _best_score(answers, memo, choices, ranks, variable)
                gain += own + _best_score(answers, memo, choices, ranks, passed)
                if gain > best + LEAST_GAIN:
                    best, chosen = gain, ranks[variable]
            ranks[variable] = start
        if chosen != start:
            # The ranks stay whole numbers, so that a half always lies between two.
            gained = True
            for each in range(len(ranks)):
                ranks[each] += int(ranks[each] > chosen) - int(ranks[each] > start)
            ranks[variable] = np.ceil(chosen) - (chosen > start)
    return gained
