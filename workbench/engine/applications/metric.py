"""How far a query is from a learning case: scaled features, and a covariance for each place."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.progress import Progress, portion

_ANCHORS = 1_000
_NEIGHBOURS = 150
# The share of each covariance that is made spherical: few neighbours estimate it poorly.
_SHRINKAGE = 0.7
_CELLS = 1 << 21
_FARTHEST = 1e100


class LocalMetric:
    """Squared Mahalanobis distances, on features whose 5th percentile is 0 and 95th is 1.

    A case's neighbourhood is the nearer half of the cases, 150 at most. Beyond 1,000 cases,
    covariances are estimated within a sample, and each case takes its nearest one.
    """

    def __init__(self, values: Floats, random: np.random.Generator, progress: Progress) -> None:
        count, features = values.shape
        self._low, high = np.percentile(values, [5, 95], axis=0)
        # A feature that is nearly constant falls back on its range; a constant one is ignored.
        spans = np.where(high > self._low, high - self._low, np.ptp(values, axis=0))
        self._spans = np.where(spans > 0, spans, np.inf)
        self.cases = self.scaled(values)
        most = min(_ANCHORS, 8 * _CELLS // features**2)
        self._anchors = self.cases[random.permutation(count)[:most]]
        self.whitening = np.empty((len(self._anchors), features, features))
        self.deviations = np.empty((len(self._anchors), features))
        for at, anchor in enumerate(self._anchors):
            progress(at / most / 2, "Estimating covariances")
            covariance = self._covariance_near(anchor)
            self.whitening[at] = np.linalg.inv(np.linalg.cholesky(covariance))
            self.deviations[at] = np.sqrt(covariance.diagonal())
        self.shapes = nearest(self.cases, self._anchors, portion(progress, 0.5, 1))

    def scaled(self, values: Floats) -> Floats:
        """Return features on the common scale."""
        return np.ascontiguousarray(
            ((values - self._low) / self._spans).clip(-_FARTHEST, _FARTHEST)
        )

    def typical_squares(self, shares: Floats) -> Floats:
        """Return the squared distances within which these shares of the pairs of cases lie."""
        others = self._anchors[: _CELLS // len(self._anchors) // self.cases.shape[1] + 2]
        pairs = zip(self._anchors, self.whitening, strict=True)
        squares = np.array([(((others - at) @ root.T) ** 2).sum(axis=1) for at, root in pairs])
        apart = squares[squares > 0]
        return np.quantile(apart, shares) if len(apart) else np.ones(len(shares))

    def _covariance_near(self, anchor: Floats) -> Floats:
        squares = ((self._anchors - anchor) ** 2).sum(axis=1)
        count = min(len(squares), max(5, min(len(squares) // 2, _NEIGHBOURS)))
        # Equal cases say nothing of the spread, so the neighbourhood reaches past them.
        edge = max(
            np.partition(squares, count - 1)[count - 1],
            squares.min(where=squares > 0, initial=np.inf),
        )
        near = self._anchors[squares <= edge]
        near = near - near.mean(axis=0)
        covariance = near.T @ near / len(near)
        sphere = (covariance.diagonal().mean() or 1.0) * np.eye(len(anchor))
        shrunk: Floats = (1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere
        return shrunk


def nearest(points: Floats, among: Floats, progress: Progress, selves: Ints | None = None) -> Ints:
    """Return the index of the row of `among` that is nearest to each point.

    A point may not take the row that `selves` gives it, where that is not −1.
    """
    found, halves = np.empty(len(points), np.int64), (among**2).sum(axis=1) / 2
    step = _CELLS // 8 // len(among) + 1
    for start in range(0, len(points), step):
        progress(start / len(points), "Finding the nearest cases")
        closeness = points[start : start + step] @ among.T
        closeness -= halves
        if selves is not None:
            (rows,) = np.nonzero(selves[start : start + step] >= 0)
            closeness[rows, selves[start + rows]] = -np.inf
        found[start : start + step] = closeness.argmax(axis=1)
    return found


def neighbourly_blocks(points: Floats, size: int) -> Iterator[Ints]:
    """Yield the points' indices in blocks of at most `size` that lie close together."""
    waiting = [np.arange(len(points))] if len(points) else []
    while waiting:
        block = waiting.pop()
        if len(block) <= size:
            yield block
        else:
            widest = np.ptp(points[block], axis=0).argmax()
            waiting += np.array_split(block[np.argsort(points[block, widest])], 2)
