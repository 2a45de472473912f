"""Inference by drawing records and labelling them with the findings.

Signed masses are drawn by their size, and such a record then counts as minus one. Nothing
is clipped, so the estimate is consistent, and its standard error allows for the signs.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import count as numbers

import numpy as np

from workbench.engine.arrays import Words
from workbench.engine.errors import LimitError
from workbench.engine.inference.knowledge import Knowledge, with_boxes
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope, joint_frame, scope_name
from workbench.engine.progress import Progress
from workbench.engine.records.drawing import Draft, Drawer, block_size
from workbench.engine.records.projection import check_projection_size, projections, projector_for
from workbench.engine.records.tally import count, tally
from workbench.engine.results import Marginal, Result

TARGET_ERROR = 0.002
# Drawing goes on past the usual effort until this error is reached, or the longest effort.
FAIR_ERROR = 0.01
USUAL_EFFORT = 1e9
LONGEST_EFFORT = 15e9
# With fewer records than this left, a standard error would itself be a guess.
_FEWEST_RECORDS = 50


class SampledWay:
    """Blocks of draws from `knowledge`, kept up to `memory` bytes for the next findings."""

    def __init__(self, knowledge: Knowledge, memory: int) -> None:
        self._memory = memory
        self._drawer = Drawer(knowledge.tables, knowledge.relations, knowledge.precise)
        if 8 * self._drawer.cells > memory:
            raise LimitError("network", "its tables are too large to draw records from")
        self._seed = 0
        self._kept: list[tuple[Draft, int]] = []
        cells = self._drawer.draw(Draft(64), np.random.default_rng(0)).cells
        work = projector_for(cells, [(variable,) for variable in knowledge.variables]).work
        # For one record, in about nanoseconds.
        self.effort = (self._drawer.effort + work / 2 + 100 * len(knowledge.variables)) / 64
        self._block = block_size(self._drawer.cells, self.effort)

    @property
    def memory_held(self) -> int:
        """The bytes of the kept draws."""
        return len(self._kept) * self._block * self._drawer.cells // 8

    def infer(
        self,
        evidence: Sequence[Relation],
        targets: Sequence[Scope],
        seed: int,
        effort: float,
        progress: Progress,
    ) -> Result:
        """Add records until the standard error is small enough or `effort` is spent."""
        for scope in targets:
            check_projection_size(scope, self._block)
        if seed != self._seed:
            self._seed, self._kept = seed, []
        labeller = Drawer((), [*map(with_boxes, evidence)], set())
        counts, before = _Counts(targets), 0
        for block in numbers():
            draft, possible = self._draft(block)
            before += possible
            counts.add(labeller.draw(draft, np.random.default_rng([seed, block, 1])))
            drawn, error = (block + 1) * self._block, counts.error()
            spent = drawn * self.effort
            goal = TARGET_ERROR if spent < USUAL_EFFORT else FAIR_ERROR
            hopeless = (
                spent > USUAL_EFFORT and (counts.worth + 3) * effort < _FEWEST_RECORDS * spent
            )
            if error <= goal or spent >= effort or hopeless:
                break
            progress(max(spent / effort, (goal / error) ** 2), "Sampling")
        if error == math.inf or before <= 0:
            raise LimitError("network", counts.why_too_few(drawn))
        marginals = counts.marginals()
        return Result(marginals, marginals.__getitem__, "sampled", math.log(counts.net / before))

    def _draft(self, block: int) -> tuple[Draft, int]:
        """Return a block of draws, and the net number of them that are not empty."""
        if block < len(self._kept):
            return self._kept[block]
        draft = self._drawer.draw(Draft(self._block), np.random.default_rng([self._seed, block, 0]))
        alive = projections(draft.cells, [()])[0][0] if self._drawer.rejects else draft.present
        made = draft, _net(alive, draft)
        if block == len(self._kept) and self.memory_held < self._memory // 16:
            self._kept.append(made)
        return made


def _net(alive: Words, draft: Draft) -> int:
    return count(alive) - 2 * count(alive & draft.negative)


class _Counts:
    """How often each target has had each set: net of signs, and in all."""

    def __init__(self, targets: Sequence[Scope]) -> None:
        self._targets, self.net, self._alive = targets, 0, 0
        self._frames = [joint_frame(scope) for scope in targets]
        self._sums = [
            (defaultdict[int, float](float), defaultdict[int, float](float)) for _ in targets
        ]

    @property
    def worth(self) -> float:
        """The number of unsigned records that would say as much."""
        return max(self.net, 0) ** 2 / max(self._alive, 1)

    def add(self, draft: Draft) -> None:
        (alive,), *projected = projections(draft.cells, [(), *self._targets])
        self.net += _net(alive, draft)
        self._alive += count(alive)
        for sign, records in ((1, alive & ~draft.negative), (-1, alive & draft.negative)):
            if records.any():
                for bits, (totals, squares) in zip(projected, self._sums, strict=True):
                    for mask, found in tally(bits, records).items():
                        totals[mask] += sign * found
                        squares[mask] += found

    def marginals(self) -> dict[str, Marginal]:
        return {
            scope_name(scope): Marginal.counted(frame, *sums, self._alive)
            for scope, frame, sums in zip(self._targets, self._frames, self._sums, strict=True)
        }

    def error(self) -> float:
        """The largest standard error, allowing for sets that are too rare to have been seen."""
        if self.worth < _FEWEST_RECORDS:
            return math.inf
        return max([3 / self.worth, *(each.standard_error for each in self.marginals().values())])

    def why_too_few(self, drawn: int) -> str:
        if self._alive >= _FEWEST_RECORDS:
            return "its signed masses cancel too much to be sampled"
        return f"only {self._alive} of {drawn:,} draws were not in conflict, too few to sample from"
