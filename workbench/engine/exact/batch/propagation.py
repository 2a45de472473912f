"""Probabilities, expected counts, posteriors and completions of many records at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import accumulate
from math import prod
from typing import NamedTuple, Self

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import LimitError
from workbench.engine.exact.batch.kernels import ANYTHING, SEVERAL, Layout, eliminate, merge_equal
from workbench.engine.progress import Progress, portion, silent

MOST_CELLS = 1 << 24
_DRAWS_AT_ONCE = 1 << 20


class BayesianNetwork(NamedTuple):
    """Variables by number. `tables[v]` has an axis for each of `parents[v]`, then one for v."""

    parents: Sequence[tuple[int, ...]]
    tables: Sequence[Floats]


@dataclass(frozen=True, eq=False)
class Records:
    """Distinct records. Record r weighs v's answers by `likelihoods[v][codes[r, v]]`.

    `weights` says how often each occurs, and `group_of` which one each original record became.
    """

    likelihoods: Sequence[Floats]
    codes: Ints
    weights: Floats
    group_of: Ints

    @cached_property
    def meanings(self) -> Ints:
        """What each code of each variable says, kept for the many rounds of EM."""
        return _meanings(self.likelihoods)

    @classmethod
    def merged(
        cls, likelihoods: Sequence[Floats], columns: Sequence[Ints], weights: Floats | None = None
    ) -> Self:
        """Merge the equal records among `columns`, which hold one variable's codes each."""
        small = max(map(len, likelihoods)) <= 256
        stacked = np.array(columns, np.uint8 if small else np.int32)
        hashes = np.zeros(stacked.shape[1], np.int64)
        for column in stacked:
            hashes += column
            hashes *= 0x2545F4914F6CDD1D
        codes = np.ascontiguousarray(stacked.T)
        firsts, group_of = merge_equal(codes, hashes >> 24)
        totals = np.bincount(group_of, weights, len(firsts)).astype(np.float64)
        return cls(likelihoods, codes.take(firsts, axis=0), totals, group_of)


class Propagated(NamedTuple):
    """`log_probabilities` and each of `posteriors` have a row for each original record.

    An impossible record has −∞ and posteriors of NaN, and adds nothing to `counts`.
    """

    log_probabilities: Floats
    counts: list[Floats]
    posteriors: dict[int, Floats]


def propagate(
    network: BayesianNetwork,
    records: Records,
    *,
    counts: bool = False,
    posteriors: Iterable[int] = (),
    barren: bool = False,
    most_cells: int = MOST_CELLS,
    skip_wide: bool = False,
    progress: Progress = silent,
) -> Propagated:
    """Return each record's log probability and, as asked, expected counts and posteriors.

    The counts are shaped like the tables. They leave out a record's gaps that have nothing
    recorded or asked for below them, since those say nothing of their tables. A record that needs
    over `most_cells` cells raises `LimitError`, or with `skip_wide` gets NaN and is not counted.
    With `barren` no gap is left out, which tables need if their rows do not sum to 1.
    """
    run = _Run(network, records, most_cells, skip_wide=skip_wide)
    asked, sizes = list(dict.fromkeys(posteriors)), run.layout.sizes.tolist()
    starts = [0, *accumulate(sizes[v] for v in asked)]
    run.wanted[:] = barren
    run.wanted[asked], run.posterior_at[asked] = True, starts[:-1]
    found = np.zeros((len(records.codes), starts[-1]))
    sums = np.zeros(len(run.logs) if counts or asked else 0)
    weights = records.weights if counts else np.ones(len(found))
    # A record that counts for nothing still has posteriors.
    weights = np.maximum(weights, 1e-200) if asked else weights
    logs = run.over(records.codes, progress, weights=weights, counts=sums, posteriors=found)
    found /= weights[:, np.newaxis]
    found[~np.isfinite(logs)] = np.nan
    tables = zip(network.tables, run.layout.tables.tolist(), strict=True) if counts else ()
    return Propagated(
        logs[records.group_of],
        [sums[at : at + table.size].reshape(table.shape).copy() for table, at in tables],
        {v: found[records.group_of, starts[at] : starts[at + 1]] for at, v in enumerate(asked)},
    )


def complete(
    network: BayesianNetwork,
    records: Records,
    seed: int | np.random.Generator | None,
    *,
    barren: bool = True,
    most_cells: int = MOST_CELLS,
    skip_wide: bool = False,
    progress: Progress = silent,
) -> Ints:
    """Draw each original record's answers given its cells, as an array of records × variables.

    A record that is impossible, or skipped as in `propagate`, has −1 throughout. Without `barren`,
    so has a gap with nothing recorded below it.
    """
    run = _Run(network, records, most_cells, skip_wide=skip_wide)
    run.wanted[:] = barren
    generator, total = np.random.default_rng(seed), len(records.group_of)
    drawn = np.full((total, len(run.wanted)), -1, np.int32)
    step = _DRAWS_AT_ONCE // len(run.wanted) + 1
    for start in range(0, total, step):
        codes = records.codes[records.group_of[start : start + step]]
        part = portion(progress, start / total, (start + len(codes)) / total)
        run.over(codes, part, uniforms=generator.random(codes.shape), drawn=drawn[start:])
    return drawn


class _Run:
    """A network laid out for the kernel."""

    def __init__(
        self,
        network: BayesianNetwork,
        records: Records,
        most_cells: int,
        *,
        skip_wide: bool,
    ) -> None:
        self.layout, likelihoods = _layout(network, records), records.likelihoods
        self.logs = np.empty(self.layout.free + most_cells)
        given = self.logs[: self.layout.free]
        np.concatenate([each.ravel() for each in (*network.tables, *likelihoods)], out=given)
        with np.errstate(divide="ignore"):
            np.log(given, out=given)
        self.wanted = np.zeros(len(likelihoods), np.bool_)
        self.posterior_at = np.full(len(likelihoods), -1)
        self._places, self._skip_wide = np.empty(most_cells, np.int64), skip_wide

    def over(
        self,
        codes: Ints,
        progress: Progress,
        *,
        weights: Floats = np.empty(0),  # noqa: B008
        counts: Floats = np.empty(0),  # noqa: B008
        posteriors: Floats = np.empty((0, 0)),  # noqa: B008
        uniforms: Floats = np.empty((0, 0)),  # noqa: B008
        drawn: Ints = np.empty((0, 0), np.int32),  # noqa: B008
    ) -> Floats:
        """Fill the arrays that are given, and return the records' log probabilities."""
        found, done = np.empty(len(codes)), 0
        given = self.layout, self.logs, self._places, codes, weights, self.wanted
        results = found, counts, self.posterior_at, posteriors, uniforms, drawn
        while done < len(codes):
            progress(done / len(codes), "Propagating records")
            start, done = done, eliminate(*given, *results, done)
            if not self._skip_wide and np.isnan(found[start:done]).any():
                raise LimitError(
                    "network",
                    "its loops tie too many of a record's unknown variables together: "
                    f"that takes over {len(self._places):,} cells",
                )
        return found


def _layout(network: BayesianNetwork, records: Records) -> Layout:
    (parents, tables), likelihoods = network, records.likelihoods
    order = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    starts = [0, *accumulate(each.size for each in (*tables, *likelihoods))]
    return Layout(
        sizes=np.array([table.shape[-1] for table in tables]),
        children_first=np.array(order[::-1]),
        families=np.array([0, *accumulate(table.ndim for table in tables)]),
        members=np.array([each for v, above in enumerate(parents) for each in (*above, v)]),
        strides=np.array([prod(t.shape[at + 1 :]) for t in tables for at in range(t.ndim)]),
        tables=np.array(starts[: len(tables)]),
        first_code=np.array([0, *accumulate(map(len, likelihoods))]),
        meanings=records.meanings,
        likelihoods=np.array(starts[len(tables) : -1]),
        free=starts[-1],
    )


def _meanings(likelihoods: Sequence[Floats]) -> Ints:
    """Return the answer that each row makes certain, or else whether it says anything."""
    heights, widths = zip(*(each.shape for each in likelihoods), strict=True)
    cells, lengths = np.concatenate(likelihoods, axis=None), np.repeat(widths, heights)
    starts = lengths.cumsum() - lengths
    sums, least, most = (f.reduceat(cells, starts) for f in (np.add, np.minimum, np.maximum))
    places = np.add.reduceat(
        (np.arange(len(cells)) - starts.repeat(lengths)) * (cells == 1), starts
    )
    unknown = np.where((least == 1) & (most == 1), ANYTHING, SEVERAL)
    return np.where((sums == 1) & (most == 1), places, unknown)
