"""Plain draws: records drawn without regard to the findings, which then reject some.

Signed masses are drawn by their size, and such a record counts as minus one. Nothing is
clipped, so the estimate is consistent.
"""

from collections.abc import Iterator, Sequence
from itertools import count as numbers

import numpy as np

from workbench.engine.errors import LimitError
from workbench.engine.exact.satisfiability import check_possible, possible_states
from workbench.engine.network.compiled import CompiledNetwork, with_boxes
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.records.projection import check_projection_size, projections, projector_for
from workbench.engine.records.tally import count
from workbench.engine.sampling.counts import Block, Counts
from workbench.engine.sampling.drawing import Draft, Drawer, block_size


class KeptDraws:
    """Blocks of draws from `compiled`, kept in part of `memory` for any later findings."""

    def __init__(self, compiled: CompiledNetwork, memory: int) -> None:
        self.compiled, self._memory = compiled, memory
        self.drawer = Drawer(compiled.tables, compiled.relations, compiled.precise)
        if 8 * self.drawer.cells > memory:
            raise LimitError("network", "its tables are too large to draw records from")
        self._seed = 0
        self._kept: list[tuple[Draft, int]] = []
        cells = self.drawer.draw(Draft(64), np.random.default_rng(0)).cells
        work = projector_for(cells, [(), *((each,) for each in compiled.variables)]).work
        # For one record, in about nanoseconds.
        self.effort = (self.drawer.effort + work / 2 + 100 * len(compiled.variables)) / 64
        self.block_size = block_size(self.drawer.cells, self.effort)

    @property
    def memory_held(self) -> int:
        """The bytes of the kept draws."""
        return len(self._kept) * self.block_size * self.drawer.cells // 8

    def block(self, seed: int, number: int) -> tuple[Draft, int]:
        """Return a block of draws, and the net number of them that are not empty."""
        if seed != self._seed:
            self._seed, self._kept = seed, []
        if number < len(self._kept):
            return self._kept[number]
        draft = self.drawer.draw(Draft(self.block_size), np.random.default_rng([seed, number, 0]))
        alive = projections(draft.cells, [()])[0][0] if self.drawer.rejects else draft.present
        made = draft, count(alive) - 2 * count(alive & draft.negative)
        if number == len(self._kept) and self.memory_held < self._memory // 16:
            self._kept.append(made)
        return made


class PlainDraws:
    """The kept draws, labelled with some findings."""

    how, rejects = "plain draws", True

    def __init__(
        self, kept: KeptDraws, evidence: Sequence[Relation], targets: Sequence[Scope], seed: int
    ) -> None:
        for scope in targets:
            check_projection_size(scope, kept.block_size)
        self._kept, self._evidence, self._targets, self._seed = kept, evidence, targets, seed
        self._possible: list[int] | None = None

    def blocks(self, progress: Progress) -> Iterator[Block]:
        kept, labeller = self._kept, Drawer((), [*map(with_boxes, self._evidence)], set())
        for number in numbers():
            draft, size = kept.block(self._seed, number)
            draft = labeller.draw(draft, np.random.default_rng([self._seed, number, 1]))
            if not number:
                projector = projector_for(draft.cells, [(), *self._targets])
                room = projector.room()
            (alive,), *bits = projector.project([each.bits for each in draft.cells], room=room)
            if not number and not alive.any():
                check_possible(kept.compiled, self._evidence, progress)
            effort = draft.records * kept.effort
            yield Block(bits, alive, draft.negative, None, draft.records, size, effort)

    def possible(self, counts: Counts) -> list[int]:
        if self._possible is None:
            self._possible = possible_states(
                self._kept.compiled, self._evidence, self._targets, counts.seen
            )
        return self._possible

    def log_plausibility(self, counts: Counts) -> tuple[float, float]:
        return counts.log_total
