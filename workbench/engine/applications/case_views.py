"""The ways of scaling features and measuring distance that the calibrated formula weighs."""

import numpy as np
from scipy.sparse import csr_array

from workbench.engine.applications.case_features import Points, tamed
from workbench.engine.applications.case_labels import TIE, Labels
from workbench.engine.applications.metric import class_scatters
from workbench.engine.applications.neighbours import Neighbours
from workbench.engine.arrays import Floats, Ints

METRICS = ("ranks", "relevance", "discriminant")
NEIGHBOURS = (3, 8, 20, 50)
# The metric behind each row of `Views.components`.
COMPONENTS = (*(name for name in METRICS for _ in NEIGHBOURS), "centres")

_SHARPENINGS = 6
# How much a direction counts in which the classes do not differ.
_SOFTENING = 0.05
# A class gets no weight from its centre where its log odds trail the best by this much.
_CENTRE_REACH = 3
_QUANTILES = 1_000


class Ranks:
    """City-block distance between the numbers' ranks, which skew and outliers leave alone."""

    def __init__(self, cases: Points, numeric: int, order: Ints) -> None:
        self._sorted = np.sort(cases.places[order[:_QUANTILES], :numeric].T)
        self.neighbours = Neighbours(self.of(cases.places), order, city_block=True)

    def of(self, places: Floats) -> Floats:
        """Return the places with each number's rank, from 0 to 1, in its stead."""
        ranked = places.copy()
        for at, known in enumerate(self._sorted):
            below = known.searchsorted(places[:, at] - TIE)
            ranked[:, at] = (below + known.searchsorted(places[:, at] + TIE)) / (2 * len(known))
        return ranked


class Views:
    """The metrics and the classes' centres, fitted to the `training` cases.

    `importance` has each column's part in telling the classes apart.
    """

    def __init__(
        self, cases: Points, labels: Labels, ranks: Ranks, training: Ints, order: Ints
    ) -> None:
        self._labels, self._ranks, places = labels, ranks, tamed(cases.places)
        # With no training case, one case of any class leaves every direction alike.
        points = places[training] if len(training) else places[:1]
        plausible = labels.plausible(training) if len(training) else np.ones((1, 1))
        (self._named,) = np.nonzero(plausible.any(axis=0))
        self._centre = points.mean(axis=0)
        sizes, means, between, within = class_scatters(
            points - self._centre, plausible[:, self._named], _SHARPENINGS
        )
        self._pulls = np.linalg.solve(within, means.T)
        self._offsets = np.log(sizes) - (means * self._pulls.T).sum(axis=1) / 2
        variances = (between + within).diagonal()
        telling = between.diagonal() / within.diagonal() + TIE
        self.importance = telling / telling.sum()
        self._stretch = np.sqrt(between.diagonal() / variances**2 + TIE)
        whitening = np.linalg.inv(np.linalg.cholesky(within))
        ratios, axes = np.linalg.eigh(whitening @ between @ whitening.T)
        self._axes = whitening.T @ axes * np.sqrt(ratios / (1 + ratios) + _SOFTENING)
        self._relevant = Neighbours(places * self._stretch, order, city_block=True)
        self._discriminant = Neighbours(places @ self._axes, order, city_block=False)
        self._trust = cases.known @ self.importance + TIE

    def components(self, queries: Points, selves: Ints) -> Floats:
        """Return weights of evidence by component, query and focal set, before their strengths.

        A gap takes away its feature's part in telling the classes apart.
        """
        places, components = tamed(queries.places), []
        for neighbours, seen in (
            (self._ranks.neighbours, self._ranks.of(queries.places)),
            (self._relevant, places * self._stretch),
            (self._discriminant, places @ self._axes),
        ):
            distances, found = neighbours.nearest(seen, selves, max(NEIGHBOURS) + 1)
            components += [self._vote(distances, found, count) for count in NEIGHBOURS]
        components.append(self._centres(places))
        weights: Floats = np.array(components) * (queries.known @ self.importance)[:, None]
        return weights

    def _vote(self, distances: Floats, found: Ints, count: int) -> Floats:
        """Share one unit of weight among `count` neighbours and their ties, by 1 − (D / edge)²."""
        near = distances[:, : count + 1]
        edge = 1.001 * near.max(axis=1, keepdims=True, where=near < np.inf, initial=0) + TIE
        support = (1 - (distances / edge) ** 2).clip(0) * self._trust[found]
        support /= support.sum(axis=1, keepdims=True).clip(TIE**2)
        shares, starts = self._labels.shares, np.arange(len(found) + 1) * found.shape[1]
        cells = support.ravel(), self._labels.rows[found].ravel(), starts
        weights: Floats = (csr_array(cells, shape=(len(found), shares.shape[0])) @ shares).toarray()
        return weights

    def _centres(self, places: Floats) -> Floats:
        """Weigh each class by its log odds in linear discriminant analysis."""
        scores = (places - self._centre) @ self._pulls + self._offsets
        support = (1 + (scores - scores.max(axis=1, keepdims=True)) / _CENTRE_REACH).clip(0)
        weights = np.zeros((len(places), self._labels.shares.shape[1]))
        for at, own in zip(self._named, support.T, strict=True):
            focal = weights[:, self._labels.narrowest[at]]
            np.maximum(focal, own, out=focal)
        return weights
