"""Sum-product propagation over the states that are left to each variable, and drawing with it.

One routine serves the guide, where most states are left, and each draw, where few are. A
variable with one state left drops out, which cuts the loops through it. Each of the others
has a bucket (Dechter, 1999) that multiplies the tables in which it is the first to go.

Random numbers are hashed from the seed, the draw and the row, so a row's number does not
depend on what else was drawn.
"""

from math import inf, log, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Bools, Floats, Indices, Words
from workbench.engine.kernels import ONE, inlined, kernel
from workbench.engine.records.bits import GOLDEN_GAMMA
from workbench.engine.records.random_cells import split_mix
from workbench.engine.sampling.witness.factors import Factors, Layout

# A row of `Bench.tables`: where its cells and its axes are, and the next table in its bucket.
_CELLS, _AXES, _END, _NEXT = range(4)
# A row of `Bench.buckets`: its first table, where its product is, and the product's length.
_FIRST, _PRODUCT, _LENGTH = range(3)
_MOST_AXES = 32
# A cell of the room, and about as much again that is touched in the other arrays.
CELL_BYTES = 24


class Bench(NamedTuple):
    """The room that one propagation works in.

    `tables` has the factors, the targets, and then each variable's message. A table's first
    axis is its fastest, and a bucket's own variable is its first axis. After `outward`, the
    targets' possible cells and their shares are in `found` and `found_shares`.
    """

    counts: Indices
    states: Indices
    tables: Indices
    buckets: Indices
    axes: Indices
    strides: Indices
    offsets: NDArray[np.uint32]
    own_offsets: NDArray[np.uint32]
    room: Floats
    spare: Floats
    found: Indices
    found_shares: Floats
    work: Indices

    @classmethod
    def for_factors(cls, factors: Factors, memory: int) -> "Bench":
        """Make the room for these factors, or as much of it as `memory` allows."""
        room = (
            factors.cells
            + int(min(factors.room, memory // CELL_BYTES))
            + max(factors.sizes, default=1)
        )
        layout, variables = factors.layout, len(factors.sizes)
        found = int(layout.target_starts[-1])
        return cls(
            factors.counts.copy(),
            factors.states.copy(),
            np.zeros((len(layout.own_starts) + variables, 4), np.int64),
            np.zeros((variables, 3), np.int64),
            np.zeros(len(layout.scopes) + (_MOST_AXES + 1) * variables, np.int64),
            np.zeros(variables, np.int64),
            np.empty(room, np.uint32),
            np.empty(room, np.uint32),
            np.empty(room),
            np.empty(room),
            np.empty(found, np.int64),
            np.empty(found),
            np.zeros(1, np.int64),
        )


@kernel
def _uniform(key: np.uint64, place: int) -> float:
    return (_hashed(key, place) >> np.uint64(11)) * 2.0**-53


@kernel
def _hashed(key: np.uint64, place: int) -> np.uint64:
    return split_mix(key + (np.uint64(place) + ONE) * GOLDEN_GAMMA)


@inlined
def _list_left(layout: Layout, bench: Bench, start: int, end: int, out: NDArray[np.uint32]) -> int:
    """List the configurations that are left to a run of `scopes`, and return how many."""
    length, stride = 1, 1
    out[0] = 0
    for at in range(end - 1, start - 1, -1):
        variable = layout.scopes[at]
        first = layout.state_starts[variable]
        for place in range(bench.counts[variable] - 1, -1, -1):
            step = stride * bench.states[first + place]
            for each in range(length):
                out[place * length + each] = out[each] + step
        length *= bench.counts[variable]
        stride *= layout.state_starts[variable + 1] - first
    return length


@inlined
def _list_cells(bench: Bench, table: int, message: int) -> int:
    """List a table's cell for each cell of a bucket, and return the table's length."""
    axes, strides, offsets, tables = bench.axes, bench.strides, bench.offsets, bench.tables
    size = 1
    for at in range(tables[table, _AXES], tables[table, _END]):
        strides[axes[at]] = size
        size *= bench.counts[axes[at]]
    length = 1
    offsets[0] = 0
    for at in range(tables[message, _AXES] - 1, tables[message, _END]):
        stride, longer = strides[axes[at]], length * bench.counts[axes[at]]
        strides[axes[at]] = 0
        for each in range(np.uint64(length), np.uint64(longer)):
            offsets[each] = offsets[each - np.uint64(length)] + stride
        length = longer
    return size


@inlined
def _file(layout: Layout, bench: Bench, table: int, cells: int, start: int, end: int) -> None:
    """Put a table in the bucket of whichever of its axes goes first."""
    first = bench.axes[start]
    for at in range(start + 1, end):
        if layout.turns[bench.axes[at]] < layout.turns[first]:
            first = bench.axes[at]
    bench.tables[table, _CELLS], bench.tables[table, _NEXT] = cells, bench.buckets[first, _FIRST]
    bench.tables[table, _AXES], bench.tables[table, _END] = start, end
    bench.buckets[first, _FIRST] = table


@inlined
def _times(total: float, log_scale: float, factor: float) -> tuple[float, float]:
    """Multiply a scaled number. A logarithm is slow, so it is taken only when needed."""
    total *= factor
    return (total, log_scale) if 1e-9 < total < 1e9 else (1.0, log_scale + log(total))


@kernel
def inward(layout: Layout, bench: Bench, values: Floats, rows: Indices) -> float:
    """Return the logarithm of the sum, over what is left, of the factors' products.

    The cells of a factor's row start at `values[rows[row]]`. NaN means too little room.
    """
    log_total, top, first_axis = _fill_buckets(layout, bench, values, rows)
    total = 1.0
    for variable in layout.order:
        count, message = bench.counts[variable], len(layout.own_starts) + variable
        if count == 1:
            continue
        length, end = _join_axes(bench, variable, first_axis)
        if top + length + length // count > len(bench.room):
            return nan
        bench.tables[message, _AXES], bench.tables[message, _END] = first_axis + 1, end
        bench.buckets[variable, _PRODUCT], bench.buckets[variable, _LENGTH] = top, length
        summed, log_scale = _multiply(layout, bench, variable)
        if summed == 0.0:
            return -inf
        total, log_total = _times(total, log_total + log_scale, summed)
        for cell in range(length // count):
            own = 0.0
            for state in range(count):
                own += bench.room[np.uint64(top + cell * count + state)]
            bench.room[top + length + cell] = own / summed
        if end > first_axis + 1:
            _file(layout, bench, message, top + length, first_axis + 1, end)
        top, first_axis = top + length + length // count, end
    return log_total + log(total)


@kernel
def _fill_buckets(
    layout: Layout, bench: Bench, values: Floats, rows: Indices
) -> tuple[float, int, int]:
    """File what is left of each factor and target.

    Return the log product of the factors that are single numbers, and the room and axes used.
    """
    total, log_total, top, end_axis, factors = 1.0, 0.0, 0, 0, len(layout.columns)
    for variable in range(len(bench.counts)):
        bench.buckets[variable, _FIRST] = -1
    for turn in range(len(layout.own_starts)):
        table = layout.mixed[turn] if turn < factors else turn
        start, end = layout.scope_starts[table], layout.scope_starts[table + 1]
        first_axis, bench.tables[table, _CELLS] = end_axis, -1
        for at in range(end - 1, start - 1, -1):
            bench.axes[end_axis] = layout.scopes[at]
            end_axis += bench.counts[layout.scopes[at]] > 1
        if end_axis > first_axis:
            _file(layout, bench, table, top, first_axis, end_axis)
        if table >= factors:
            continue
        reached = _list_left(layout, bench, start, layout.own_starts[table], bench.offsets)
        cells = _list_left(layout, bench, layout.own_starts[table], end, bench.own_offsets)
        for row in range(reached):
            base = rows[layout.row_starts[table] + bench.offsets[row]]
            for cell in range(cells):
                bench.room[top + row * cells + cell] = values[base + bench.own_offsets[cell]]
        if end_axis > first_axis:
            top += reached * cells
        else:
            total, log_total = _times(total, log_total, bench.room[top])
    return log_total + log(total), top, end_axis


@inlined
def _join_axes(bench: Bench, variable: int, first_axis: int) -> tuple[int, int]:
    """List a bucket's axes, and return the number of its cells and the end of the list."""
    # The strides are all 0 between uses, so they can mark the axes that were met.
    axes, met, tables = bench.axes, bench.strides, bench.tables
    axes[first_axis], met[variable] = variable, 1
    length, end, table = bench.counts[variable], first_axis + 1, bench.buckets[variable, _FIRST]
    while table >= 0:
        for at in range(tables[table, _AXES], tables[table, _END]):
            if not met[axes[at]]:
                axes[end], met[axes[at]] = axes[at], 1
                length = min(length * bench.counts[axes[at]], 1 << _MOST_AXES)
                end += 1
        table = tables[table, _NEXT]
    for at in range(first_axis, end):
        met[axes[at]] = 0
    return length, end


@inlined
def _multiply(layout: Layout, bench: Bench, variable: int) -> tuple[float, float]:
    """Make a bucket's product, and return its sum and the log of the factor taken out of it."""
    room, offsets, messages = bench.room, bench.offsets, len(layout.own_starts)
    product, length = bench.buckets[variable, _PRODUCT], bench.buckets[variable, _LENGTH]
    table, summed, log_scale = bench.buckets[variable, _FIRST], 1.0, 0.0
    for cell in range(length):
        room[np.uint64(product + cell)] = 1.0
    while table >= 0 and summed:
        if not len(layout.columns) <= table < messages:
            _list_cells(bench, table, messages + variable)
            source, scale = bench.tables[table, _CELLS], 1.0
            if not 1e-9 < summed < 1e9:
                scale, log_scale = 1 / summed, log_scale + log(summed)
            summed = 0.0
            for cell in range(length):
                at = np.uint64(product + cell)
                room[at] *= room[np.uint64(source + offsets[np.uint64(cell)])] * scale
                summed += room[at]
            bench.work[0] += length + 16
        table = bench.tables[table, _NEXT]
    return summed, log_scale


@kernel
def outward(layout: Layout, bench: Bench) -> int:
    """After `inward`, find the targets' possible cells with their shares. Return how many."""
    factors, messages, found = len(layout.columns), len(layout.own_starts), 0
    bench.spare[0] = 1.0
    for target in range(factors, messages):
        if bench.tables[target, _CELLS] < 0:
            found = _note(layout, bench, target, found)
    for turn in range(len(bench.counts) - 1, -1, -1):
        variable = layout.order[turn]
        if bench.counts[variable] == 1:
            continue
        _take_reply(bench, variable)
        table = bench.buckets[variable, _FIRST]
        while table >= 0:
            if table >= messages:
                # The reply takes the message's place.
                for at in range(_project(bench, variable, table, messages + variable)):
                    bench.room[bench.tables[table, _CELLS] + at] = bench.spare[at]
            elif table >= factors:
                _project(bench, variable, table, messages + variable)
                found = _note(layout, bench, table, found)
            table = bench.tables[table, _NEXT]
    return found


@inlined
def _take_reply(bench: Bench, variable: int) -> None:
    """Scale a bucket's product, so that it sums to the shares of its message's cells."""
    room, count = bench.room, bench.counts[variable]
    product, length = bench.buckets[variable, _PRODUCT], bench.buckets[variable, _LENGTH]
    for cell in range(length // count):
        first, summed = product + cell * count, 0.0
        for state in range(count):
            summed += room[np.uint64(first + state)]
        for state in range(count if summed else 0):
            at = np.uint64(first + state)
            room[at] = room[at] / summed * room[np.uint64(product + length + cell)]


@inlined
def _project(bench: Bench, variable: int, table: int, message: int) -> int:
    """Sum a bucket's product to a table's axes, in `spare`, and return the number of sums."""
    size, product = _list_cells(bench, table, message), bench.buckets[variable, _PRODUCT]
    for at in range(size):
        bench.spare[at] = 0.0
    for cell in range(bench.buckets[variable, _LENGTH]):
        bench.spare[bench.offsets[np.uint64(cell)]] += bench.room[np.uint64(product + cell)]
    return size


@inlined
def _note(layout: Layout, bench: Bench, target: int, found: int) -> int:
    """Add a target's cells that have a share in `spare` to those found, and return how many."""
    start, end = layout.scope_starts[target], layout.scope_starts[target + 1]
    first, more = layout.target_starts[target - len(layout.columns)], 0
    for at in range(_list_left(layout, bench, start, end, bench.offsets)):
        bench.found[found + more] = first + bench.offsets[at]
        bench.found_shares[found + more] = bench.spare[at]
        more += bench.spare[at] > 0
    return found + more


@kernel
def draw_witnesses(
    layout: Layout, bench: Bench, seed: int, draws: Indices, witnesses: NDArray[np.uint16]
) -> None:
    """After `inward`, draw a configuration into each of the rows `draws` of `witnesses`."""
    counts, tables, room = bench.counts, bench.tables, bench.room
    places = np.zeros(len(counts), np.int64)
    for draw in draws:
        key = _hashed(np.uint64(seed), draw)
        for turn in range(len(counts) - 1, -1, -1):
            variable, place = layout.order[turn], 0
            count = counts[variable]
            if count > 1:
                message = len(layout.own_starts) + variable
                cell, stride, summed = bench.buckets[variable, _PRODUCT], count, 0.0
                for at in range(tables[message, _AXES], tables[message, _END]):
                    cell += stride * places[bench.axes[at]]
                    stride *= counts[bench.axes[at]]
                for state in range(count):
                    summed += room[cell + state]
                luck, passed = summed * _uniform(key, variable), 0.0
                for state in range(count - 1):
                    passed += room[cell + state]
                    place += passed <= luck
            places[variable] = place
            witnesses[draw, variable] = bench.states[layout.state_starts[variable] + place]


@kernel
def _draw_sets(
    layout: Layout,
    bench: Bench,
    shares: Floats,
    witness: NDArray[np.uint16],
    key: np.uint64,
    rows: Indices,
    used: Indices,
) -> bool:
    """Draw a set in each row that is reached, and take away the states that none of them has.

    The witness passes through the first `len(used)` factors, and `used` gets its share in each.
    Return whether the signs of the masses multiply to minus.
    """
    masses, offsets, states, negative = layout.masses, bench.offsets, bench.states, False
    for factor in range(len(layout.columns)):
        columns, cells, sets = (
            layout.columns[factor],
            layout.cells[factor],
            layout.share_starts[factor],
        )
        start, own, end = (
            layout.scope_starts[factor],
            layout.own_starts[factor],
            layout.scope_starts[factor + 1],
        )
        own_row, own_cell = (
            _place_of(layout, witness, start, own),
            _place_of(layout, witness, own, end),
        )
        first_row, reached = (
            layout.row_starts[factor],
            _list_left(layout, bench, start, own, offsets),
        )
        for at in range(reached):
            row = np.int64(offsets[at])
            mass, column, passed = layout.mass_starts[factor] + row * columns, 0, 0.0
            luck = _uniform(key, first_row + row)
            if row == own_row and factor < len(used):
                for each in range(columns):
                    passed += abs(masses[mass + each]) * shares[sets + each * cells + own_cell]
                luck, passed = luck * passed, 0.0
                for each in range(columns - 1):
                    passed += abs(masses[mass + each]) * shares[sets + each * cells + own_cell]
                    column += passed <= luck
                used[factor] = sets + column * cells + own_cell
                negative ^= masses[mass + column] < 0
            else:
                for each in range(columns):
                    passed += masses[mass + each]
                luck, passed = luck * passed, 0.0
                for each in range(columns - 1):
                    passed += masses[mass + each]
                    column += passed <= luck
            rows[first_row + row] = sets + column * cells
        if end == own + 1:
            variable, kept = layout.scopes[own], 0
            first = layout.state_starts[variable]
            for place in range(first, first + bench.counts[variable]):
                state, at = states[place], 0
                while at < reached and not shares[rows[first_row + offsets[at]] + state]:
                    at += 1
                states[first + kept] = state
                kept += at < reached
            bench.counts[variable] = kept
        bench.work[0] += reached * columns // 2
    return negative


@inlined
def _place_of(layout: Layout, witness: NDArray[np.uint16], start: int, end: int) -> int:
    """Return the witness's place among the configurations of a run of `scopes`."""
    place = 0
    for at in range(start, end):
        variable = layout.scopes[at]
        size = layout.state_starts[variable + 1] - layout.state_starts[variable]
        place = place * size + np.int64(witness[variable])
    return place


@kernel
def complete(
    layout: Layout,
    bench: Bench,
    allowed: tuple[Indices, Indices],
    shares: Floats,
    boosts: Floats,
    witnesses: NDArray[np.uint16],
    seed: int,
    out: tuple[Words, Floats, Floats, Bools, Indices],
) -> None:
    """Draw a random set around each witness, starting from the `allowed` counts and states.

    For each draw, `out` gets the targets' bits, log W, the sum of the targets' cells' `boosts`
    times their shares of W, its sign, and the shares that its witness used. A draw
    with too little room gets NaN, and is the last.
    """
    bits, log_sums, boosted, negative, used = out
    rows = np.zeros(layout.row_starts[-1], np.int64)
    for draw in range(len(witnesses)):
        for at in range(len(bench.counts)):
            bench.counts[at] = allowed[0][at]
        for at in range(len(bench.states)):
            bench.states[at] = allowed[1][at]
        key, noted = _hashed(np.uint64(seed), draw), used[draw % len(used)]
        negative[draw] = _draw_sets(layout, bench, shares, witnesses[draw], key, rows, noted)
        log_sums[draw] = inward(layout, bench, shares, rows)
        if np.isnan(log_sums[draw]):
            return
        for at in range(outward(layout, bench)):
            bits[draw >> 6, bench.found[at]] |= ONE << np.uint64(draw & 63)
            boosted[draw] += boosts[bench.found[at]] * bench.found_shares[at]
