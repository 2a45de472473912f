"""A target's marginal for many records, from one stream of draws of the network.

Each record slices the draws by its cells, and keeps only the valuations that bear on the target.
So a draw is lost only to the few cells around the target, however unlikely the whole record is.
A record that would still lose nearly all its draws is answered on its own.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import count

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.beliefs.sets import indices_of, membership
from workbench.engine.errors import LimitError
from workbench.engine.exact.focal.propagation import FocalMethod
from workbench.engine.inference.plan import LONG
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import NO_FINDINGS
from workbench.engine.network.random_sets import RandomSets, contour_of
from workbench.engine.network.relation import Box, Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, Variable, configuration_count, shape_of
from workbench.engine.prediction.cases import cells_of
from workbench.engine.prediction.relevance import Groups
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import GAP, Dataset
from workbench.engine.records.projection import Projector
from workbench.engine.records.random_cells import Choices
from workbench.engine.records.tally import count as count_bits
from workbench.engine.records.tally import tally
from workbench.engine.results import Marginal
from workbench.engine.sampling.drawing import block_size, every_row
from workbench.engine.sampling.marginals import Run
from workbench.engine.sampling.witness.draws import WitnessDraws

# This many surviving draws keep every standard error within 0.005.
_SURVIVORS = 10_000
# Estimated nanoseconds: of one valuation in a record's own witness draws, and of starting a block.
_WITNESS_EFFORT, _BLOCK_EFFORT = 4e6, 2e5
_UNSEEN = 0.5
_LOG_OF_HARDLY_ANY = -40.0


class _Question:
    """One group's slices of the draws, and the sets that its survivors gave so far."""

    def __init__(
        self, used: dict[int, Table | Relation], masks: dict[Variable, int], target: Variable
    ) -> None:
        self.target, self.survivors = target, 0
        self.sets: dict[int, float] = {}
        self._slices: list[tuple[int, Ints]] = []
        left: list[Scope] = []
        for at, valuation in used.items():
            scope = valuation.scope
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


def from_draws(
    compiled: CompiledNetwork,
    data: Dataset,
    target: Variable,
    groups: Groups,
    possible: dict[int, Bools],
    seed: int,
    progress: Progress,
) -> dict[int, Marginal]:
    """Answer what can be of the groups in `possible`, which has the states that each can have."""
    valuations, cells = compiled.valuations, {v: cells_of(data, v.name) for v in compiled.variables}

    def blanket(group: int) -> tuple[dict[int, Table | Relation], dict[Variable, int]]:
        used = {at: valuations[at] for at in np.flatnonzero(groups.used[group]).tolist()}
        near = {v: cells[v] for each in used.values() for v in each.scope}
        return used, {v: sets[codes[groups.firsts[group]]] for v, (sets, codes) in near.items()}

    questions: dict[int, _Question] = {}
    for group in possible:
        progress(0.0, "Preparing records")
        with suppress(LimitError):
            questions[group] = _Question(*blanket(group), target)
    wanted = np.flatnonzero(groups.used[list(possible)].any(axis=0)).tolist()
    choices = {at: Choices.of(*RandomSets.of(valuations[at])) for at in wanted}
    words = block_size(sum(configuration_count(valuations[at].scope) for at in wanted)) // 64
    generator, found = np.random.default_rng(seed), dict[int, Marginal]()
    for block in count(1):
        if not questions:
            break
        wanted = np.flatnonzero(groups.used[list(questions)].any(axis=0)).tolist()
        draws = {at: every_row(choices[at], words, generator) for at in wanted}
        drawing = 12 * sum(choices[at].chances.size for at in wanted) / len(questions)
        for group, question in list(questions.items()):
            progress(len(found) / len(possible), "Sampling")
            question.add(draws, words)
            if question.survivors >= _SURVIVORS:
                found[group] = questions.pop(group).marginal(possible[group])
            elif (
                question.effort_left(block, words, drawing)
                > _WITNESS_EFFORT * groups.used[group].sum()
            ):
                del questions[group]
    for group in sorted(possible.keys() - found.keys()):
        step = portion(progress, len(found) / len(possible), (len(found) + 1) / len(possible))
        with suppress(LimitError):
            found[group] = _alone(*blanket(group), target, seed, step)
    return found


def _alone(
    used: dict[int, Table | Relation],
    masks: dict[Variable, int],
    target: Variable,
    seed: int,
    progress: Progress,
) -> Marginal:
    part = _blanket_network(list(used.values()), masks)
    draws = WitnessDraws(part, (), [(target,)], seed, limits.MEMORY_BYTES)
    run = Run(draws, [(target,)], draws.blocks(progress), signed=False, hurried=True)
    with suppress(LimitError):
        # The known cells cut many loops, so an exact answer may take less than the draws.
        exact = FocalMethod(part, [(target,)], limits.MEMORY_BYTES)
        exact.effort = min(run.left / 4, LONG)
        exact.log_total(NO_FINDINGS, progress)
        return exact.marginals(NO_FINDINGS, progress)(target.name)
    return run.finish(limits.SAMPLING_SECONDS * 1e9, progress, None)[target.name]


def _blanket_network(used: list[Table | Relation], masks: dict[Variable, int]) -> CompiledNetwork:
    """Return the valuations under a record's cells, with its known children merged.

    A known child only lets each row of its table survive or not, apart from the other rows. So
    those that have the same unknown parents are one child, with the product of their chances.
    """
    known = {v: mask.bit_length() - 1 for v, mask in masks.items() if mask.bit_count() == 1}
    tables, logs = [], defaultdict[Scope, Floats](lambda: np.zeros(1))
    for table in (each for each in used if isinstance(each, Table)):
        unknown = tuple(v for v in table.parents if v not in known)
        rows = tuple(known.get(v, slice(None)) for v in table.parents)
        if table.variable not in known:
            masses = table.masses.reshape(*shape_of(table.parents), -1)[rows]
            tables.append(
                Table.by_state(
                    table.variable, unknown, table.sets, masses.reshape(-1, len(table.sets))
                )
            )
            continue
        chances = contour_of(table)[*rows, known[table.variable]]
        with np.errstate(divide="ignore"):
            logs[unknown] = logs[unknown] + np.log(chances.ravel().clip(max=1))
    masks, mark = dict(masks), "?" * max(len(v.name) for v in masks)
    for parents, own in logs.items():
        # When hardly any row survives, only the ratios matter, and these must not underflow.
        chances = np.exp(own - min(own.max() - _LOG_OF_HARDLY_ANY, 0))
        masks[child := Variable(f"{mark}{len(masks)}", ("survives", "fails"))] = 1
        tables.append(Table.by_state(child, parents, (1, 2), np.c_[chances, 1 - chances]))
    relations = [each for each in used if isinstance(each, Relation)]
    scopes = [each.scope for each in tables] + [each.scope for each in relations]
    variables = tuple(dict.fromkeys(v for scope in scopes for v in scope))
    relations += [Relation(v.name, (v,), ((Box((masks[v],)), 1.0),)) for v in variables if masks[v]]
    return CompiledNetwork(variables, tables, relations)
