"""The guide: the Bayesian network that witnesses are drawn from, and the shares that shape it.

Each focal set S has a share φ(S), and the guide gives a state the sum of m(S) φ(S) over the
sets that hold it. Any positive shares give right answers. Good ones give even weights.
"""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Floats, Indices
from workbench.engine.sampling.witness.factors import Factors
from workbench.engine.sampling.witness.kernels import Bench, draw_witnesses, inward, outward

# A set's share moves as if this many more draws of average weight had used it.
_PRIOR_DRAWS = 30
# Shares are fitted to this root of the weights, so that no one draw sways them. The step then
# undoes most of the root.
_ROOT, _STEP = 4, 3


class Guide:
    """The shares of all the `factors`, and the guide of the first of them, the `guided`."""

    def __init__(self, factors: Factors, guided: Factors, memory: int) -> None:
        self._factors, self._bench = guided, Bench.for_factors(guided, memory)
        each_factor = factors.factors
        columns, cells = factors.layout.columns, factors.layout.cells
        self._members = np.concatenate([each.members.ravel() for each in each_factor])
        self._column_of = np.repeat(np.arange(columns.sum()), np.repeat(cells, columns))
        sizes = np.bincount(self._column_of, self._members).clip(1)
        barren = np.repeat([each.barren for each in each_factor], columns)
        # Where nothing can reject a set, its states' shares sum to 1, and the weights never vary.
        self._column_shares = sizes ** np.where(barren, -1.0, -0.5)
        # A factor's single states keep equal shares, so they are fitted as one group.
        factor_of = np.repeat(np.arange(len(columns)), columns)
        groups = np.where(sizes > 1, len(columns) + np.arange(len(sizes)), factor_of)
        self._groups, self._fixed = groups, barren
        lengths = np.repeat(guided.layout.cells, np.diff(guided.layout.row_starts))
        self._rows = lengths.cumsum() - lengths
        # As of the last `propagate` with no cell observed.
        self.log_total = -math.inf
        self._fill()

    @property
    def work(self) -> int:
        """The cells that were multiplied so far."""
        return int(self._bench.work[0])

    def fit(self, used: Indices, log_weights: Floats) -> None:
        """Raise the shares of sets whose draws were heavy: a step of the cross-entropy method."""
        groups, size = self._groups[self._column_of[used]], int(self._groups.max()) + 1
        weights = np.exp((log_weights - log_weights.max()) / _ROOT)
        each_use = np.repeat(weights / weights.mean(), used.shape[1])
        weighed, plain = (np.bincount(groups.ravel(), w, size) for w in (each_use, None))
        steps = ((weighed + _PRIOR_DRAWS) / (plain + _PRIOR_DRAWS)) ** _STEP
        self._column_shares *= np.where(self._fixed, 1.0, steps[self._groups])
        self._fill()

    def propagate(self, cell: int | None = None) -> float:
        """Return the logarithm of the total, with one of the targets' cells observed or none."""
        factors, bench = self._factors, self._bench
        if not factors.counts.all():
            return -math.inf
        bench.counts[:], bench.states[:] = factors.counts, factors.states
        if cell is not None:
            target = int(np.searchsorted(factors.layout.target_starts, cell, "right")) - 1
            place = cell - int(factors.layout.target_starts[target])
            for variable in reversed(factors.targets[target]):
                place, state = divmod(place, factors.sizes[variable])
                bench.counts[variable] = 1
                bench.states[factors.layout.state_starts[variable]] = state
        log_total = inward(factors.layout, bench, self._values, self._rows)
        if cell is None:
            self.log_total = log_total
        return log_total

    def chances(self) -> Floats:
        """After `propagate`, return the chance of each of the targets' cells."""
        found, chances = (
            outward(self._factors.layout, self._bench),
            np.zeros(len(self._bench.found)),
        )
        chances[self._bench.found[:found]] = self._bench.found_shares[:found]
        return chances

    def draw(self, seed: int, draws: Indices, witnesses: NDArray[np.uint16]) -> None:
        """After `propagate`, draw a witness into each of the rows `draws`."""
        draw_witnesses(self._factors.layout, self._bench, seed, draws, witnesses)

    def _fill(self) -> None:
        self.shares = self._members * self._column_shares[self._column_of]
        runs = np.split(self.shares, self._factors.layout.share_starts[1:])
        pairs = zip(self._factors.factors, runs, strict=False)
        tables = [abs(each.masses) @ run.reshape(each.members.shape) for each, run in pairs]
        self._values = np.concatenate([np.zeros(0), *(table.ravel() for table in tables)])
