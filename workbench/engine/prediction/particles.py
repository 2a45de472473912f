"""A particle filter along the join tree of one record after another, 64 particles to a word.

A particle is a draw of one focal set from each row of each valuation. A factor has a row of bits
for each configuration of its unknown variables, which says what each particle allows. Combination
is AND, summing out is OR, and a particle that allows nothing has died. Copies of survivors replace
the dead, so the work grows with the size of the network, and not with how unlikely the record is.

The particles form independent islands, whose spread gives the standard errors.

Lindsten and others, "Divide-and-conquer with sequential Monte Carlo", 2017.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.engine.arrays import Bools, Floats, Indices, Words
from workbench.engine.jointree.elimination import MOST_NEIGHBOURS, fill_tree
from workbench.engine.kernels import bit_count, kernel
from workbench.engine.records.bits import GOLDEN_GAMMA
from workbench.engine.records.random_cells import split_mix

# Unknown variables, and the row of bits for each of their configurations.
Factor: TypeAlias = tuple[Indices, Indices]

# Word w of a row belongs to island w % ISLANDS.
ISLANDS = 32
# The row of a configuration that no draw could allow, and the row that every particle allows.
IMPOSSIBLE, EVERYONE = -1, 0
NO_TARGET = UNDECIDED = -1

# A set is at most as likely to survive what follows as its configurations are together. So if this
# many particles allow each configuration, none that would matter later is lost by resampling.
_WELL_COVERED = 128
_FEW_ALIVE, _MOST_COPYINGS = 0.6, 8
_MOST_CELLS = 1 << 20
# Estimated nanoseconds: of a word in a row, of a step, and of one call.
_WORD_EFFORT, _STEP_EFFORT, _EFFORT_AT_ONCE = 0.15, 1500.0, 2e7


class Questions(NamedTuple):
    """Sets of valuations, each under the cells of one record.

    Question q has the valuations `asked[firsts[q]:firsts[q + 1]]`. Valuation v's scope is
    `members[scopes[v]:scopes[v + 1]]`, and its cells start at `first_cell[v]`. With
    c = `codes[records[q], variable]`, a cell allows `states[sets[c]:sets[c + 1]]`.
    """

    firsts: Indices
    asked: Indices
    records: Indices
    codes: Indices
    sets: Indices
    states: Indices
    scopes: Indices
    members: Indices
    strides: Indices
    first_cell: Indices
    target: int


class Sums(NamedTuple):
    """What each question's islands have given so far.

    An island gives its estimate Z of the record's plausibility, and then Z times each Bel, Pl
    and BetP of the target. For each such y, `moments[q]` has Σy, ΣyZ and Σy², in units of
    exp(`log_scales[q]`). `possible` flags the target's states, or without one the record.

    From `copyings[first_step[q]]` on, each step has the times that it copies survivors. The first
    block decides that for all, since islands that decide together are not independent.
    """

    moments: Floats
    log_scales: Floats
    survivors: Floats
    efforts: Floats
    possible: Bools
    first_step: Indices
    copyings: Indices


@kernel
def filter_particles(
    questions: Questions,
    chosen: Indices,
    most_efforts: Floats,
    rows: Indices,
    bits: Words,
    first_free: int,
    seed: int,
    sums: Sums,
) -> int:
    """Add to the sums of the first few `chosen` questions, and return how many that was.

    `bits[rows[cell]]` has the draws of a cell, and `bits[first_free:]` is room to work in. A
    question that needs more room, or more than its `most_efforts`, gets an infinite effort.
    """
    free = _free_rows(first_free, len(bits))
    local = np.full(questions.codes.shape[1], -1)
    spent, state = 0.0, np.array([seed], np.uint64)
    for done, q in enumerate(chosen):
        if spent > _EFFORT_AT_ONCE:
            return done
        factors, sizes, target = _sliced(questions, q, rows, local)
        parents, cells = _tree(factors, sizes, target)
        effort = np.inf
        if cells * bits.shape[1] * _WORD_EFFORT < most_efforts[q]:
            logs, own = np.zeros(ISLANDS), sums.copyings[sums.first_step[q] :]
            last, effort = _collect(factors, parents, sizes, target, bits, free, logs, own, state)
            if effort < np.inf:
                _count(bits, last, logs, sums, q)
                _release(last, free, first_free)
            else:
                free = _free_rows(first_free, len(bits))
        sums.efforts[q] += effort
        spent += min(effort, _EFFORT_AT_ONCE)
    return len(chosen)


@kernel
def _sliced(
    questions: Questions, q: int, rows: Indices, local: Indices
) -> tuple[list[Factor], Indices, int]:
    """Return a question's factors, the sizes of its unknown variables, and the target's place."""
    codes, sets, states = questions.codes[questions.records[q]], questions.sets, questions.states
    unknown, factors = [0 for _ in range(0)], [(local, local) for _ in range(0)]
    for valuation in questions.asked[questions.firsts[q] : questions.firsts[q + 1]]:
        start, end = questions.scopes[valuation], questions.scopes[valuation + 1]
        axes, width, count = np.empty(end - start, np.int64), 0, 1
        for variable in questions.members[start:end]:
            count *= sets[codes[variable] + 1] - sets[codes[variable]]
        cells, filled = np.full(count, questions.first_cell[valuation]), 1
        for at in range(start, end):
            variable = questions.members[at]
            allowed = states[sets[codes[variable]] : sets[codes[variable] + 1]]
            if len(allowed) > 1 or variable == questions.target:
                if local[variable] < 0:
                    local[variable] = len(unknown)
                    unknown.append(variable)
                axes[width] = local[variable]
                width += 1
            for place in range(len(allowed) - 1, -1, -1):
                for cell in range(filled):
                    cells[place * filled + cell] = (
                        cells[cell] + allowed[place] * questions.strides[at]
                    )
            filled *= len(allowed)
        for cell in range(count):
            cells[cell] = rows[cells[cell]]
        factors.append((axes[:width], cells))
    target = NO_TARGET if questions.target == NO_TARGET else local[questions.target]
    sizes = np.empty(len(unknown), np.int64)
    for at, variable in enumerate(unknown):
        sizes[at], local[variable] = sets[codes[variable] + 1] - sets[codes[variable]], -1
    return factors, sizes, target


@kernel
def _tree(factors: list[Factor], sizes: Indices, target: int) -> tuple[Indices, float]:
    """Return each node's parent in a join tree that is rooted at the target, and its cells."""
    nodes, length = len(factors) + len(sizes) + 1, MOST_NEIGHBOURS * len(sizes)
    for own, _ in factors:
        length += len(own)
    axes, starts = np.empty(length, np.int64), np.zeros(nodes + 1, np.int64)
    for leaf, (own, _) in enumerate(factors):
        starts[leaf + 1] = starts[leaf] + len(own)
        for at in range(len(own)):
            axes[starts[leaf] + at] = own[at]
    order, parents = np.empty_like(sizes), np.empty(nodes, np.int64)
    used = np.arange(len(sizes))
    cells = fill_tree(order, axes, starts, np.empty_like(parents), parents, used, sizes, np.inf)
    for at in range(len(order) if cells < np.inf else 0):
        if order[at] == target:
            node, above = len(factors) + at, nodes - 1
            while node != nodes - 1:
                parents[node], above, node = above, node, parents[node]
    return parents, cells


@kernel
def _collect(
    factors: list[Factor],
    parents: Indices,
    sizes: Indices,
    target: int,
    bits: Words,
    free: Indices,
    logs: Floats,
    copyings: Indices,
    state: Words,
) -> tuple[Indices, float]:
    """Combine the factors up the tree. Return the root's rows, and the effort.

    `logs` gains the logarithm of each island's weight.
    """
    root, first_free = len(parents) - 1, len(bits) - free[0]
    # A variable is summed out when one factor alone holds it, which the target never is.
    holders, waiting = np.zeros_like(sizes), np.zeros_like(parents)
    for axes, _ in factors:
        for variable in axes:
            holders[variable] += 1 + (variable == target)
    for node in range(root):
        waiting[parents[node]] += 1
    while len(factors) <= root:
        factors.append((sizes[:0], np.full(1, EVERYONE)))
    ends, begun = np.flatnonzero(waiting == 0), np.zeros(len(parents), np.bool_)
    effort, apart = 0.0, len(ends)
    for end in ends:
        node = int(end)
        while not waiting[node] and node != root:
            parent = parents[node]
            left, right, is_needed = factors[parent], factors[node], begun[parent]
            for variable in right[0]:
                is_needed |= holders[variable] == 1
            factors[parent], apart = right, apart - begun[parent]
            if is_needed:
                factors[parent], passes = _combine(left, right, holders, sizes, bits, free)
                if passes < 0:
                    return sizes, np.inf
                _release(left[1], free, first_free)
                _release(right[1], free, first_free)
                if apart > 1 and copyings[node]:
                    rows = factors[parent][1]
                    copyings[node] = _resample(bits, rows, logs, copyings[node], state)
                    passes += len(rows) * (1 + 2 * copyings[node])
                effort += _STEP_EFFORT + passes * bits.shape[1] * _WORD_EFFORT
            waiting[parent] -= 1
            begun[parent], node = True, parent
    return factors[root][1], effort


@kernel
def _free_rows(first: int, end: int) -> Indices:
    """Return a stack of the rows from `first` to `end`, with its height in front."""
    free = np.arange(end, first - 1, -1)
    free[0] = end - first
    return free


@kernel
def _release(rows: Indices, free: Indices, first_free: int) -> None:
    for row in rows:
        if row >= first_free:
            free[0] += 1
            free[free[0]] = row


@kernel
def _combine(
    left: Factor, right: Factor, holders: Indices, sizes: Indices, bits: Words, free: Indices
) -> tuple[Factor, int]:
    """Return two factors' combination, and the passes over rows, or −1 if there is no room."""
    both, width = np.concatenate((left[0], right[0])), len(left[0])
    for variable in right[0]:
        if variable in left[0]:
            holders[variable] -= 1
        else:
            both[width] = variable
            width += 1
    both, kept, count, cells = both[:width], np.empty(width, np.int64), 1, 1.0
    width = 0
    for variable in both:
        cells *= sizes[variable]
        if holders[variable] > 1:
            kept[width], width, count = variable, width + 1, count * sizes[variable]
    if cells > _MOST_CELLS or count > free[0]:
        return left, -1
    kept, rows, passes = kept[:width], np.full(count, IMPOSSIBLE), 0
    ones, others = _places(left[0], both, sizes), _places(right[0], both, sizes)
    for cell, place in enumerate(_places(kept, both, sizes)):
        one, other = left[1][ones[cell]], right[1][others[cell]]
        if IMPOSSIBLE in (one, other):
            continue
        passes += 1
        if rows[place] == IMPOSSIBLE:
            rows[place] = to = free[free[0]]
            free[0] -= 1
            for word in range(bits.shape[1]):
                bits[to, word] = bits[one, word] & bits[other, word]
        else:
            to = rows[place]
            for word in range(bits.shape[1]):
                bits[to, word] |= bits[one, word] & bits[other, word]
    return (kept, rows), passes


@kernel
def _places(axes: Indices, among: Indices, sizes: Indices) -> Indices:
    """Return the configuration of `axes` in each of `among`. The first axis changes fastest."""
    count = 1
    for variable in among:
        count *= sizes[variable]
    places, filled = np.zeros(count, np.int64), 1
    for variable in among:
        stride, step = 0, 1
        for axis in axes:
            stride, step = step if axis == variable else stride, step * sizes[axis]
        for cell in range(filled, filled * sizes[variable]):
            places[cell] = places[cell - filled] + stride
        filled *= sizes[variable]
    return places


@kernel
def _is_well_covered(row: Words) -> bool:
    covered = 0
    for word in row:
        covered += bit_count(word)
        if covered >= _WELL_COVERED:
            return True
    return False


@kernel
def _resample(bits: Words, rows: Indices, logs: Floats, times: int, state: Words) -> int:
    """Copy survivors over the dead some `times`, or as often as helps and is safe. Return that."""
    words, alive = bits.shape[1], np.zeros(bits.shape[1], np.uint64)
    for row in rows:
        if row != IMPOSSIBLE:
            if times == UNDECIDED and not _is_well_covered(bits[row]):
                return 0
            for word in range(words):
                alive[word] |= bits[row, word]
    before = after = _by_island(alive, alive)
    taken, spare, rounds = np.empty_like(alive), np.empty_like(alive), 0
    while rounds < times or (
        times == UNDECIDED and rounds < _MOST_COPYINGS and 0 < after.sum() < _FEW_ALIVE * 64 * words
    ):
        # Each dead particle looks at one other of its island, all at the same random distance.
        state[0] += GOLDEN_GAMMA
        chance = int(np.int64(split_mix(state[0]) >> np.uint64(1)))
        shift, turn = ISLANDS * (chance // 63 % (words // ISLANDS)), 1 + chance % 63
        _rotate(alive, shift, turn, taken)
        for word in range(words):
            taken[word] &= ~alive[word]
            alive[word] |= taken[word]
        for row in rows:
            if row != IMPOSSIBLE:
                _rotate(bits[row], shift, turn, spare)
                for word in range(words):
                    bits[row, word] |= spare[word] & taken[word]
        after, rounds = _by_island(alive, alive), rounds + 1
    for island in range(ISLANDS if rounds else 0):
        logs[island] += np.log(before[island] / max(after[island], 1))
    return rounds


@kernel
def _rotate(row: Words, shift: int, turn: int, rotated: Words) -> None:
    """Move the words round by `shift`, and each word's bits by `turn`."""
    up, down, cut = np.uint64(turn), np.uint64(64 - turn), len(row) - shift
    for old, new in ((row[shift:], rotated[:cut]), (row[:shift], rotated[cut:])):
        for word in range(len(old)):
            new[word] = (old[word] << up) | (old[word] >> down)


@kernel
def _by_island(one: Words, other: Words) -> Indices:
    """Count the particles that are in both rows."""
    counts = np.zeros(ISLANDS, np.int64)
    for start in range(0, len(one), ISLANDS):
        ones, others = one[start:], other[start:]
        for island in range(ISLANDS):
            counts[island] += bit_count(ones[island] & others[island])
    return counts


@kernel
def _measures(bits: Words, rows: Indices, states: int) -> Floats:
    """Return each island's survivors, and its sums of Bel, Pl and BetP for each of the `states`."""
    words = bits.shape[1]
    # Row k has the particles that allow more than k configurations.
    above, largest = np.zeros((len(rows) + 1, words), np.uint64), 0
    for row in rows:
        for size in range(largest if row != IMPOSSIBLE else -1, -1, -1):
            fewer = above[size - 1] if size else bits[EVERYONE]
            for word in range(words):
                above[size, word] |= fewer[word] & bits[row, word]
        largest += above[largest].any()
    values, sized = np.zeros((1 + 3 * states, ISLANDS)), np.empty(words, np.uint64)
    for size in range(largest):
        for word in range(words):
            sized[word] = above[size, word] & ~above[size + 1, word]
        for island, count in enumerate(_by_island(sized, sized)):
            values[0, island] += count
        for at in range(states):
            if rows[at] != IMPOSSIBLE:
                for island, count in enumerate(_by_island(sized, bits[rows[at]])):
                    values[1 + at, island] += count * (size == 0)
                    values[1 + states + at, island] += count
                    values[1 + 2 * states + at, island] += count / (size + 1)
    return values


@kernel
def _count(bits: Words, rows: Indices, logs: Floats, sums: Sums, q: int) -> None:
    """Add the islands' estimates from the root's `rows` to the sums of a question."""
    words, values = bits.shape[1], _measures(bits, rows, sums.moments.shape[2] // 3)
    for at, row in enumerate(rows):
        sums.possible[q, at] = row != IMPOSSIBLE
    if not sums.survivors[q]:
        sums.log_scales[q] = logs.max()
    sums.survivors[q] += values[0].sum()
    for island in range(ISLANDS):
        weight = np.exp(logs[island] - sums.log_scales[q]) / (64 * words // ISLANDS)
        total = weight * values[0, island]
        for at in range(len(values)):
            value = weight * values[at, island]
            sums.moments[q, 0, at] += value
            sums.moments[q, 1, at] += value * total
            sums.moments[q, 2, at] += value * value
