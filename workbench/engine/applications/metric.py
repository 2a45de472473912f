"""How far a query is from a learning case: covariances within and between classes."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.applications.case_labels import Labels
from workbench.engine.applications.neighbours import closest
from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.progress import Progress, portion

_ANCHORS = 1_000
_NEIGHBOURS = 150
_LEAST_SHRINKAGE = 0.02
# How much a direction counts in which the classes do not differ: Hastie and Tibshirani's ε.
_SOFTENING = 0.5
_SHARPENINGS = 2
_CELLS = 1 << 21


class LocalMetric:
    """Squared Mahalanobis distances, with a covariance for each place.

    A case's neighbourhood is the nearer four fifths of the cases, 150 at most. Beyond 1,000
    cases, covariances are estimated within a sample, and each case takes its nearest one.
    """

    def __init__(
        self, cases: Floats, labels: Labels, random: np.random.Generator, progress: Progress
    ) -> None:
        count, features = cases.shape
        most = min(_ANCHORS, 8 * _CELLS // features**2)
        sample = random.permutation(count)[:most]
        self._anchors, possible = cases[sample], labels.plausible(sample)
        self.whitening = np.empty((len(self._anchors), features, features))
        self.deviations = np.empty((len(self._anchors), features))
        for at, anchor in enumerate(self._anchors):
            progress(at / most / 2, "Estimating covariances")
            near = self._neighbours(anchor)
            covariance = _discriminant_covariance(self._anchors[near], possible[near])
            self.whitening[at] = np.linalg.inv(np.linalg.cholesky(covariance))
            self.deviations[at] = np.sqrt(covariance.diagonal())
        self.shapes = closest(cases, self._anchors, np.full(count, -1), portion(progress, 0.5, 1))

    def typical_squares(self, shares: Floats) -> Floats:
        """Return the squared distances within which these shares of the pairs of cases lie."""
        others = self._anchors[: _CELLS // len(self._anchors) // self._anchors.shape[1] + 2]
        pairs = zip(self._anchors, self.whitening, strict=True)
        squares = np.array([(((others - at) @ root.T) ** 2).sum(axis=1) for at, root in pairs])
        apart = squares[squares > 0]
        return np.quantile(apart, shares) if len(apart) else np.ones(len(shares))

    def _neighbours(self, anchor: Floats) -> Bools:
        squares = ((self._anchors - anchor) ** 2).sum(axis=1)
        count = min(len(squares), max(5, min(4 * len(squares) // 5, _NEIGHBOURS)))
        # Equal cases say nothing of the spread, so the neighbourhood reaches past them.
        edge = max(
            np.partition(squares, count - 1)[count - 1],
            squares.min(where=squares > 0, initial=np.inf),
        )
        near: Bools = squares <= edge
        return near


def _discriminant_covariance(points: Floats, plausible: Floats) -> Floats:
    """Return the covariance within classes, narrowed in the directions that tell them apart.

    Reference: Hastie and Tibshirani, "Discriminant adaptive nearest neighbor
    classification" (1996).
    """
    centred, named = points - points.mean(axis=0), plausible[:, plausible.any(axis=0)]
    *_, between, within = class_scatters(centred, named, _SHARPENINGS)
    narrowed: Floats = within @ np.linalg.solve(between + _SOFTENING * within, within)
    return narrowed


def class_scatters(
    points: Floats, plausible: Floats, sharpenings: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the classes' shares and means, and the covariances between and within classes.

    The points are centred. Each counts towards the classes by their plausibilities at first,
    and then, as in EM, more towards those that it lies near.
    """
    possible = plausible > 0
    sizes, means, between, within = _scatters(points, plausible)
    for _ in range(0 if possible.sum() == len(points) else sharpenings):
        pulls = np.linalg.solve(within, means.T)
        scores = np.where(possible, points @ pulls - (means * pulls.T).sum(axis=1) / 2, -np.inf)
        odds = plausible * (np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-9)
        sizes, means, between, within = _scatters(points, odds)
    return sizes, means, between, within


def _scatters(points: Floats, odds: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    shares = odds / odds.sum(axis=1, keepdims=True)
    means = shares.T @ points / shares.sum(axis=0)[:, None]
    total, between = points.T @ points / len(points), means.T * shares.mean(axis=0) @ means
    # Classes that do not vary at all would leave nothing to divide by.
    least = 1e-3 * (total.diagonal().mean() or 1.0) * np.eye(len(total))
    return shares.mean(axis=0), means, between, _shrunk(total - between + least, len(points))


def _shrunk(covariance: Floats, count: int) -> Floats:
    """Move a covariance towards a sphere, as far as `count` points cannot tell it from one.

    Reference: Chen, Wiesel, Eldar and Hero's oracle approximating shrinkage (2010).
    """
    features, variance = len(covariance), covariance.diagonal().mean()
    sphere = variance * np.eye(features)
    noise = ((covariance**2).mean() + variance**2) / (count + 1)
    signal = ((covariance - sphere) ** 2).mean()
    share = max(noise / max(signal, noise), _LEAST_SHRINKAGE)
    shrunk: Floats = (1 - share) * covariance + share * sphere
    return shrunk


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
