"""The nearest cases, by comparing with them all: with many features, trees are slower."""

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Floats, Ints
from workbench.engine.progress import Progress

_CELLS_A_REPORT = 100_000_000
# No sum of squares may overflow in single precision.
_FARTHEST = 1e15


class Neighbours:
    """The cases at their `places`, under city-block distance or else Euclid's.

    Of equally near cases the first in `order` are taken, so a random one gives a fair sample.
    """

    def __init__(self, places: Floats, order: Ints, *, city_block: bool) -> None:
        from workbench.engine.applications.case_kernels import RUN

        self._order, self._city_block, features = order, city_block, places.shape[1]
        padded = np.full((len(order) + -len(order) % RUN, features), np.inf, np.float32)
        padded[: len(order)] = _single(places).take(order, axis=0)
        self._runs = padded.reshape(-1, RUN, features).swapaxes(1, 2).copy()

    def nearest(self, places: Floats, selves: Ints, count: int) -> tuple[Floats, Ints]:
        """Return the distances and indices of the `count` nearest cases but the queries' own.

        With too few cases, the last distances are infinite.
        """
        from workbench.engine.applications.case_kernels import keep_nearest

        sums = np.full((len(places), count), np.inf, np.float32)
        found = np.zeros(sums.shape, np.int64)
        keep_nearest(
            self._runs, self._order, self._city_block, _single(places), selves, sums, found
        )
        return (sums if self._city_block else np.sqrt(sums)).astype(float), found


def closest(places: Floats, among: Floats, selves: Ints, progress: Progress) -> Ints:
    """Return the row of `among` that is nearest to each place, other than its row in `selves`."""
    neighbours = Neighbours(among, np.arange(len(among)), city_block=False)
    found, step = np.empty(len(places), np.int64), _CELLS_A_REPORT // among.size + 1
    for start in range(0, len(places), step):
        progress(start / len(places), "Finding the nearest cases")
        rows = slice(start, start + step)
        found[rows] = neighbours.nearest(places[rows], selves[rows], 1)[1][:, 0]
    return found


def _single(places: Floats) -> NDArray[np.float32]:
    return np.ascontiguousarray(places.clip(-_FARTHEST, _FARTHEST), np.float32)
