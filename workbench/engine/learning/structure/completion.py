"""Records with their gaps filled in, so that all scores rest on the same records.

The filled cells serve the score alone. Tests and tables never see them.
"""

from math import prod

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats, Ints, Words
from workbench.engine.learning.structure.partial_graph import Parents, children_in
from workbench.engine.progress import Progress
from workbench.engine.records.bits import GOLDEN_GAMMA
from workbench.engine.records.random_cells import random_word

_SWEEPS = 5
# The first sweeps count only whole families, since the first guesses carry no dependence.
_SWEEPS_ON_RECORDED = 3
_MOST_ADDED_CELLS = 20_000_000


class Completion:
    """Draws each gap given the rest of its record, by Gibbs sampling."""

    def __init__(self, codes: Ints, weights: Floats) -> None:
        if len(weights):
            # A row that stands for many records is split, so that they can be filled differently.
            most = 1 + _MOST_ADDED_CELLS // codes.size
            copies = np.where((codes < 0).any(axis=0), np.clip(np.ceil(weights), 1, most), 1)
            repeats = copies.astype(np.int64)
            codes, weights = np.repeat(codes, repeats, axis=1), np.repeat(weights / copies, repeats)
        self.weights, self._codes = weights, codes.copy()
        self._counts = weights if len(weights) else np.ones(codes.shape[1])
        self._recorded, self._streams = codes >= 0, _streams(codes)
        self._gaps = [np.flatnonzero(~own) for own in self._recorded]
        self._shares = []
        for own, recorded in zip(codes, self._recorded, strict=True):
            counts = np.bincount(own[recorded], self._counts[recorded], 1) + 1e-9
            self._shares.append(counts / counts.sum())

    def drawn(self, parents: Parents, progress: Progress) -> Ints:
        """Return the codes with their gaps filled afresh, from a network with these arcs."""
        for variable, shares in enumerate(self._shares):
            self._draw(variable, shares[:, np.newaxis])
        codes, children = self._codes, children_in(parents)
        families = [[*sorted(its_parents), child] for child, its_parents in enumerate(parents)]
        gapped = [variable for variable, rows in enumerate(self._gaps) if len(rows)]
        tables: dict[int, Floats] = {}
        for sweep in range(_SWEEPS):
            if sweep >= _SWEEPS_ON_RECORDED:
                tables.clear()
            for done, variable in enumerate(gapped):
                progress((sweep + done / len(gapped)) / _SWEEPS, "Filling gaps for the score")
                rows, every = self._gaps[variable], np.arange(len(self._shares[variable]))
                odds = np.zeros((len(every), len(rows)))
                for child in sorted({variable, *children[variable]}):
                    family = families[child]
                    if child not in tables:
                        tables[child] = self._log_table(family, sweep)
                    cells = (every[:, None] if v == variable else codes[v, rows] for v in family)
                    odds += tables[child][tuple(cells)]
                self._draw(variable, np.exp(odds - odds.max(axis=0)))
        return codes

    def _draw(self, variable: int, odds: Floats) -> None:
        rows, bounds = self._gaps[variable], odds.cumsum(axis=0)
        self._streams[rows] = drawn = random_word(self._streams[rows] + GOLDEN_GAMMA)
        self._codes[variable, rows] = (bounds[:-1] < drawn / 2.0**64 * bounds[-1]).sum(axis=0)

    def _log_table(self, family: list[int], sweep: int) -> Floats:
        shape, weights = [len(self._shares[each]) for each in family], self._counts
        limits.check_limit(prod(shape), limits.TABLE_CELLS, "cells", where="the required arcs")
        if sweep < _SWEEPS_ON_RECORDED:
            weights = weights * self._recorded[family].all(axis=0)
        cells = np.ravel_multi_index(tuple(self._codes[family]), shape)
        counts = np.bincount(cells, weights, prod(shape))
        smoothed = counts.reshape(shape) + self._shares[family[-1]]
        return np.asarray(np.log(smoothed / smoothed.sum(axis=-1, keepdims=True)))


def _streams(codes: Ints) -> Words:
    """Seed each record's draws by its own cells, so that no other record or order affects them."""
    seeds = np.zeros(codes.shape[1], np.uint64)
    for own in codes:
        seeds = random_word(seeds + own.astype(np.uint64) + GOLDEN_GAMMA)
    order = np.argsort(seeds)
    repeat = np.arange(len(seeds)) - np.searchsorted(seeds[order], seeds[order])
    seeds[order] += repeat.astype(np.uint64)
    return seeds
