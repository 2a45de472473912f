"""One set of draws that answers every variant of a network: common random numbers.

Every row of every table is drawn, a bit to a draw. Boolean propagation then brings to each
table what all the others allow. So one propagation says, for each table at once, what the same
draws would give if that table alone had drawn something else.
"""

from collections.abc import Callable, Mapping, Sequence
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
# Errors come from resampling the batches.
_BATCHES, REPLICATES = 32, 48
# Estimated nanoseconds: the usual effort of a batch, and that of drawing one cell 64 times.
_BATCH_EFFORT, _CELL_EFFORT = 1.1e7, 45
_MOST_WORDS = 256
# Batches are made up to this many times as long, to leave enough draws under the findings.
_MOST_STRETCH = 3
_FEWEST_SURVIVORS, _ENOUGH_SURVIVORS = 400, 30_000
# What no draw shows may still have the weight of this many: the rule of three.
_UNSEEN_DRAWS = 3
_FEWEST_SHOWING = 20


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

    A channel is the draws under one more certain finding. The first channel adds none. Then
    comes one for each row of `parts`, which divide the configurations of `scope` among them.
    With `prior`, a last channel leaves all the findings out.
    """

    def __init__(
        self,
        network: Network,
        evidence: Sequence[Relation],
        scope: Scope,
        parts: Bools,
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
        self._parts, self._prior = parts, prior
        # Without relations no draw is empty before the findings, so that needs no propagation.
        self._findings = range(len(self.leaves) - len(evidence), len(self.leaves))
        self._solved = np.vstack([parts, *[parts.any(axis=0)] * bool(prior and network.relations)])
        scopes = [scope, *(each.scope for each in self.valuations)]
        self._rests = not targets
        self._projector = Projector(scopes, [(), *targets], rests=self._rests)
        self._room = self._projector.room()
        cells = sum(leaf.masses.size + len(leaf.masses) * 2 for leaf in self.leaves)
        effort = _CELL_EFFORT * cells + self._projector.work * (len(parts) + 1 + prior) / 3
        self._words = int(np.clip(_BATCH_EFFORT / effort, 4, _MOST_WORDS))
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
        choices = [_choices(leaf, (variants or {}).get(at)) for at, leaf in enumerate(self.leaves)]
        pilot = _survivors(self._batch(choices, self._words, rng))
        stretch = np.clip(_ENOUGH_SURVIVORS / _BATCHES / (pilot + 1), 1, _MOST_STRETCH)
        for number in range(1, _BATCHES + 1):
            progress(number / _BATCHES, "Sampling")
            batch = self._batch(choices, round(stretch * self._words), rng)
            self.survivors += _survivors(batch)
            if (self.survivors + _UNSEEN_DRAWS) * _BATCHES / number < _FEWEST_SURVIVORS:
                raise LimitError("network", "its findings are too unlikely to sample them")
            sums.append(tally(batch))
        weights = rng.multinomial(len(sums), np.full(len(sums), 1 / len(sums)), REPLICATES + 1)
        weights[0] = 1
        return np.tensordot(weights.astype(np.float64), np.array(sums, np.float64), 1)

    def _batch(self, choices: Sequence[Choices], words: int, rng: np.random.Generator) -> Batch:
        solved, parts = len(self._solved), len(self._parts)
        drawn, varied, cells = [], [], [np.repeat(self._solved.T * ALL, words, axis=1)]
        for at, (leaf, own) in enumerate(zip(self.leaves, choices, strict=True)):
            rows, width = len(leaf.masses), leaf.members.shape[1]
            bits = every_row(own, words, rng).reshape(rows, -1, 1, words)
            drawn.append(bits[:, :width])
            varied.append(bits[:, width:])
            cells.append(np.repeat(drawn[-1], solved, axis=2).reshape(rows * width, -1))
            if at in self._findings:
                cells[-1][:, parts * words :] = ALL
        results = self._projector.project(cells, room=self._room)
        channels = np.full((sum(map(len, results)), 1 + parts + self._prior, words), ALL)
        channels[:, 1 : 1 + solved] = np.concatenate(results).reshape(-1, solved, words)
        channels[:, 0] = either(channels[:, 1 : 1 + parts], 1)
        found = np.split(channels, np.cumsum([*map(len, results[:-1])]))
        first = len(cells) * self._rests
        pairs = zip(found[1:first], drawn, strict=False)
        rests = [rest.reshape(*own.shape[:2], -1, words) for rest, own in pairs]
        return Batch(drawn, varied, rests, found[first:])


def _survivors(batch: Batch) -> int:
    return int(ones(batch.targets[0][0, 0]))


def ones(bits: Words) -> Floats:
    """Count the draws along the last axis."""
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int32), np.float64)


def either(bits: Words, axis: int | tuple[int, ...]) -> Words:
    """Return the draws that have any bit along some axes."""
    return np.asarray(np.bitwise_or.reduce(bits, axis=axis))


def totals(alive: Words) -> Floats:
    """Count the draws that prove a statement, allow it and survive, then any further channel's.

    The parts are the configurations in which the statement holds, and then the others.
    """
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
