"""A target's marginal for many records, from one stream of draws of the network.

Each record slices the draws by its cells, and keeps only the valuations that bear on the target.
So a draw is lost only to the few cells around the target, however unlikely the whole record is.
A record that would still lose nearly all its draws gets no answer here.
"""

from collections.abc import Mapping
from itertools import count

import numpy as np

from workbench.engine.arrays import Bools, Ints, Words
from workbench.engine.beliefs.sets import indices_of, membership
from workbench.engine.errors import LimitError
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.variable import Scope, Variable, configuration_count, shape_of
from workbench.engine.prediction.cases import cells_of
from workbench.engine.prediction.relevance import Groups
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import GAP, Dataset
from workbench.engine.records.projection import Projector
from workbench.engine.records.random_cells import Choices
from workbench.engine.records.tally import count as count_bits
from workbench.engine.records.tally import tally
from workbench.engine.results import Marginal
from workbench.engine.sampling.drawing import block_size, every_row

# This many surviving draws keep every standard error within 0.005.
_SURVIVORS = 10_000
# Estimated nanoseconds: `infer`'s time for a hard record, and the fixed cost of a block of draws.
_MOST_EFFORT, _BLOCK_EFFORT = 1e9, 2e5
_UNSEEN = 0.5


class _Question:
    """One group's slices of the draws, and the sets that its survivors gave so far."""

    def __init__(
        self, scopes: dict[int, Scope], masks: dict[Variable, int], target: Variable
    ) -> None:
        self.target, self.survivors = target, 0
        self.sets: dict[int, float] = {}
        self._slices: list[tuple[int, Ints]] = []
        left: list[Scope] = []
        for at, scope in scopes.items():
            # An unknown variable keeps all its states, and its own cell then takes some away.
            known = {v: masks[v].bit_length() - 1 for v in scope if masks[v].bit_count() == 1}
            grid = np.arange(configuration_count(scope)).reshape(shape_of(scope))
            self._slices.append((at, np.ravel(grid[*(known.get(v, slice(None)) for v in scope)])))
            left.append(tuple(v for v in scope if v not in known))
        unknown = dict.fromkeys(each for scope in left for each in scope)
        narrowed = [each for each in unknown if masks[each] not in (GAP, each.whole)]
        self._cells = [membership([masks[each]], each.size).T * ~np.uint64(0) for each in narrowed]
        self._projector = Projector([*left, *((each,) for each in narrowed)], [(target,)])

    def add(self, draws: Mapping[int, Words], words: int) -> None:
        """Count a block, which has the bits of each valuation."""
        cells = [draws[at][rows] for at, rows in self._slices]
        cells += [np.broadcast_to(each, (len(each), words)) for each in self._cells]
        (bits,) = self._projector.project(cells)
        alive = np.bitwise_or.reduce(bits)
        self.survivors += count_bits(alive)
        for mask, number in tally(bits, alive).items():
            self.sets[mask] = self.sets.get(mask, 0.0) + number

    def effort_left(self, blocks: int, words: int, drawing: float) -> float:
        """Return about the least that enough survivors will take, judging by the blocks so far."""
        left = blocks * (_SURVIVORS / (self.survivors + 3) - 1)
        return left * (words * (self._projector.work + drawing) + _BLOCK_EFFORT)

    def marginal(self, possible: Bools) -> Marginal:
        """Return the estimate. A possible state that no draw allowed counts as half a draw."""
        totals = dict(self.sets)
        seen = {at for mask in totals for at in indices_of(mask)}
        totals |= {1 << at: _UNSEEN for at in np.flatnonzero(possible).tolist() if at not in seen}
        return Marginal.counted(self.target.states, totals, totals, self.survivors)


def from_shared_draws(
    compiled: CompiledNetwork,
    data: Dataset,
    target: Variable,
    groups: Groups,
    possible: dict[int, Bools],
    seed: int,
    progress: Progress,
) -> dict[int, Marginal]:
    """Answer what can be of the groups in `possible`, which has the states that each can have."""
    valuations, cells = compiled.valuations, [cells_of(data, name) for name in compiled.number]
    questions: dict[int, _Question] = {}
    for group in possible:
        progress(0.0, "Preparing records")
        row, used = groups.firsts[group], np.flatnonzero(groups.used[group]).tolist()
        masks = {v: sets[at[row]] for v, (sets, at) in zip(compiled.variables, cells, strict=True)}
        try:
            questions[group] = _Question({at: valuations[at].scope for at in used}, masks, target)
        except LimitError:
            continue
    wanted = np.flatnonzero(groups.used[list(possible)].any(axis=0)).tolist()
    choices = {at: Choices.of(*RandomSets.of(valuations[at])) for at in wanted}
    words = block_size(sum(configuration_count(valuations[at].scope) for at in wanted)) // 64
    generator, found = np.random.default_rng(seed), {}
    for block in count(1):
        if not questions:
            break
        wanted = np.flatnonzero(groups.used[list(questions)].any(axis=0)).tolist()
        draws = {at: every_row(choices[at], words, generator) for at in wanted}
        drawing = 12 * sum(choices[at].chances.size for at in wanted) / len(questions)
        for group, question in list(questions.items()):
            progress(1 - len(questions) / len(possible), "Sampling")
            question.add(draws, words)
            if question.survivors >= _SURVIVORS:
                found[group] = questions.pop(group).marginal(possible[group])
            elif question.effort_left(block, words, drawing) > _MOST_EFFORT:
                del questions[group]
    return found
