"""The BDe score, from the evidence of sets of variables.

The evidence of a set is the log probability of its columns under a Dirichlet prior of a few
records in which the variables are independent. A family's score is the evidence of the child
with its parents, less that of the parents (Heckerman, Geiger and Chickering, 1995). A rare
answer gets a share of the prior as small as its own, so it leaves the others' score alone.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints, Words
from workbench.engine.kernels import borrowing, inlined
from workbench.engine.learning.structure.partitions import (
    Answers,
    Partitions,
    evidence_with,
    new_partitions,
    partition_by,
)
from workbench.engine.records.bits import pack

PRIOR_RECORDS = 32.0
_SLOTS_PER_VARIABLE = 8_192
_PROBES = 16
_SORTING_VARIABLES = 16


class Memo(NamedTuple):
    """Numbers that were worked out before, by the exclusive or of their variables' `keys`.

    The number for the key in `slots[at]` is `values[at]`. The two lie side by side in memory.
    """

    keys: Words
    slots: Words
    values: Floats
    partitions: Partitions


def answers_of(codes: Ints, weights: Floats) -> Answers:
    """Prepare `codes[variable, record]` for scoring.

    The records are sorted, so that those of one cell lie in few words.
    """
    codes = np.concatenate([codes, np.zeros_like(codes[:1])], dtype=np.uint8, casting="unsafe")
    order = np.lexsort(codes[np.argsort(codes.max(axis=1), kind="stable")[-_SORTING_VARIABLES:]])
    codes, weights = codes.take(order, axis=1), weights[order] if len(weights) else weights
    counts = [np.bincount(row, weights if len(weights) else None) for row in codes]
    numbers = np.arange(256, dtype=np.uint8)[:, np.newaxis]
    bits = [pack(row == numbers[: len(each)]) for row, each in zip(codes, counts, strict=True)]
    starts = np.cumsum([0, *map(len, counts)])
    shares = np.concatenate(counts) / counts[-1][0]
    return Answers(weights, starts, np.concatenate(bits), shares)


def new_memo(answers: Answers) -> Memo:
    """Return an empty memo.

    Its keys are for each variable, the constant, each variable as a child, the empty set, and
    last for no variable.
    """
    variables = len(answers.starts) - 2
    keys = np.random.default_rng(0).integers(1, 1 << 64, 2 * variables + 3, np.uint64)
    keys[[variables, -1]] = 0
    slots = 1 << min(variables * _SLOTS_PER_VARIABLE, 1 << 22).bit_length()
    table = np.zeros(2 * slots + 1, np.uint64)
    partitions = new_partitions(answers, PRIOR_RECORDS)
    return Memo(keys, table[:-1], table[1:].view(np.float64), partitions)


@inlined
def slot_of(slots: Words, key: np.uint64) -> int:
    """Return the slot that holds `key`, or else one to put it in."""
    at = int(np.int64(key) & (len(slots) - 2))
    for _ in range(_PROBES):
        if slots[at] == key or not slots[at]:
            break
        at = (at + 2) & (len(slots) - 2)
    return at


@inlined
def score_with(answers: Answers, memo: Memo, child: int, parents: Ints, extra: int) -> float:
    """Return the child's score with one `extra` beside its `parents`."""
    keys, slots, values, partitions = memo
    key, score = keys[-2] ^ keys[extra], 0.0
    for parent in parents:
        key ^= keys[parent]
    # The evidence with the child, less that without it.
    for last in (-1, child):
        key ^= keys[last]
        at = slot_of(slots, key)
        if slots[at] != key:
            row = partition_by(answers, partitions, keys, parents, last)
            slots[at], values[at] = key, evidence_with(answers, partitions, row, extra)
        score = values[at] - score
    return score


@borrowing
def scores_with(
    answers: Answers, memo: Memo, child: int, parents: Ints, extras: Ints, scores: Floats
) -> None:
    """Write the child's score with each one of `extras` beside its `parents`."""
    for place in range(len(extras)):
        scores[place] = score_with(answers, memo, child, parents, extras[place])
