"""One set of draws that answers every variant of a network: common random numbers.

Every row of every table is drawn, a bit to a draw. Boolean propagation then brings to each
table what all the others allow. So one propagation says, for each table at once, what the same
draws would give if that table alone had drawn something else.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Words
from workbench.engine.errors import LimitError
from workbench.engine.network.compiled import CompiledNetwork, is_signed
from workbench.engine.network.network import Network
from workbench.engine.network.random_sets import RandomSets
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.records.projection import Projector
from workbench.engine.records.random_cells import Choices
from workbench.engine.sampling.drawing import every_row

# Maps a valuation's sets to new ones. For each new set it gives the old set that it comes from,
# the share of that set's mass which it takes, and its members.
Variant: TypeAlias = Callable[[Bools], tuple[Ints, Floats, Bools]]

ALL = ~np.uint64(0)
BATCHES = 32
_REPLICATES = 48
# Estimated nanoseconds: the budget for `BATCHES` batches, and one cell's cost for 64 draws.
_ROUND_EFFORT, _CELL_EFFORT = 3.5e8, 45
_MOST_ROUNDS, _MOST_WORDS = 3, 256
_FEWEST_SURVIVORS, _ENOUGH_SURVIVORS = 400, 30_000
_UNSEEN_DRAWS, _FEWEST_SHOWING = 3, 20


class Batch(NamedTuple):
    """Bits by leaf, each shaped (rows, cells, channels or 1, words); then those of the targets.

    `rests` is what everything but the leaf allows. `varied` is what it drew under its variant.
    """

    drawn: list[Words]
    varied: list[Words]
    rests: list[Words]
    targets: list[Words]


class CommonDraws:
    """Draws from a network and its `evidence`, which are its last `leaves`.

    Each channel adds one more certain finding, a row of `channels` on `scope`. The first must
    allow everything. With `prior`, a last channel leaves all the findings out.
    """

    def __init__(
        self,
        network: Network,
        evidence: Sequence[Relation],
        scope: Scope,
        channels: Bools,
        *,
        targets: Sequence[Scope] = (),
        prior: bool = False,
    ) -> None:
        compiled = CompiledNetwork.of(network)
        if compiled.signed or any(map(is_signed, evidence)):
            raise LimitError("network", "its signed masses rule out sampling them")
        drawn = {table.variable for table in compiled.tables}
        silent = [network.table(each.name) for each in network.variables if each not in drawn]
        self.tables = [*compiled.tables, *(each for each in silent if each.kind == "by_state")]
        self.valuations: list[Table | Relation] = [*self.tables, *network.relations, *evidence]
        self.leaves = [*map(RandomSets.of, self.valuations)]
        self._unheard = range(len(self.leaves) - len(evidence) * prior, len(self.leaves))
        self._channels = np.vstack([channels, channels[:1]]) if prior else channels
        scopes = [scope, *(each.scope for each in self.valuations)]
        self._rests = not targets
        self._projector = Projector(scopes, [(), *targets], rests=self._rests)
        cells = sum(leaf.masses.size + len(leaf.masses) * 2 for leaf in self.leaves)
        effort = _CELL_EFFORT * cells + self._projector.work * len(self._channels) / 3
        self._words = int(np.clip(_ROUND_EFFORT / BATCHES / effort, 4, _MOST_WORDS))
        self.survivors = 0

    @property
    def unseen(self) -> float:
        """How far a share of the surviving draws can be off when none of them shows it."""
        return _UNSEEN_DRAWS / self.survivors

    def count(
        self,
        tally: Callable[[Batch], Floats],
        seed: int,
        progress: Progress,
        variants: Mapping[int, Variant] | None = None,
    ) -> Floats:
        """Return the sum of `tally` over all the draws, then over each of some resamplings.

        Raises `LimitError` if the findings leave too few draws.
        """
        rng, sums = np.random.default_rng([seed, 3]), list[Floats]()
        for number, batch in enumerate(self._batches(variants or {}, rng), 1):
            progress(min(number / BATCHES, 1), "Sampling")
            self.survivors += int(ones(batch.targets[0][0, 0]))
            sums.append(tally(batch))
            foreseen = (self.survivors + _UNSEEN_DRAWS) * BATCHES * _MOST_ROUNDS / number
            if foreseen < _FEWEST_SURVIVORS:
                raise LimitError("network", "its findings are too unlikely to sample them")
            is_last = self.survivors >= _ENOUGH_SURVIVORS or number == BATCHES * _MOST_ROUNDS
            if is_last and not number % BATCHES:
                break
        weights = rng.multinomial(len(sums), np.full(len(sums), 1 / len(sums)), _REPLICATES + 1)
        weights[0] = 1
        return np.tensordot(weights.astype(np.float64), np.array(sums, np.float64), 1)

    def _batches(
        self, variants: Mapping[int, Variant], rng: np.random.Generator
    ) -> Iterator[Batch]:
        words, channels = self._words, len(self._channels)
        choices = [_choices(leaf, variants.get(at)) for at, leaf in enumerate(self.leaves)]
        asked = np.repeat(self._channels.T * ALL, words, axis=1)
        while True:
            drawn, varied, cells = [], [], [asked]
            for at, (leaf, own) in enumerate(zip(self.leaves, choices, strict=True)):
                rows, width = len(leaf.masses), leaf.members.shape[1]
                bits = every_row(own, words, rng).reshape(rows, -1, 1, words)
                drawn.append(bits[:, :width])
                varied.append(bits[:, width:])
                cells.append(np.repeat(drawn[-1], channels, axis=2).reshape(rows * width, -1))
                if at in self._unheard:
                    cells[-1][:, -words:] = ALL
            found = [each.reshape(-1, channels, words) for each in self._projector.project(cells)]
            first = len(cells) * self._rests
            pairs = zip(found[1:first], drawn, strict=False)
            rests = [rest.reshape(*own.shape[:2], channels, words) for rest, own in pairs]
            yield Batch(drawn, varied, rests, found[first:])


def ones(bits: Words) -> Floats:
    """Count the draws along the last axis."""
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int32), np.float64)


def either(bits: Words, axis: int | tuple[int, ...]) -> Words:
    """Return the draws that have any bit along some axes."""
    return np.asarray(np.bitwise_or.reduce(bits, axis=axis))


def statement_channels(holds: Bools) -> Bools:
    """Return the channels from which `totals` finds Bel and Pl."""
    return np.array([np.ones_like(holds), holds, ~holds])


def totals(alive: Words) -> Floats:
    """Count the draws that prove a statement, allow it and survive, then any further channel's."""
    counts = ones(alive)
    surviving = counts[..., 0].copy()
    counts[..., 0], counts[..., 2] = surviving - counts[..., 2], surviving
    return counts


def check_seen(base: Floats) -> None:
    """Refuse `totals` of a statement that too few draws allow, or doubt, to show how it moves."""
    bel, pl, surviving = base[:3]
    if min(pl, surviving - bel) < _FEWEST_SHOWING:
        raise LimitError("network", "its target is too near to certain to sample them")


def _choices(leaf: RandomSets, variant: Variant | None) -> Choices:
    if not variant:
        return Choices.of(leaf.masses, leaf.members)
    origins, shares, members = variant(leaf.members)
    return Choices.of(leaf.masses[:, origins] * shares, np.hstack([leaf.members[origins], members]))
