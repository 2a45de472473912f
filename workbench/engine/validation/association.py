"""The test of one link: do two variables go together in the records as they do in the model?

It is the likelihood-ratio test that two tables have the same odds ratios, whatever their margins,
so a wrong marginal does not count against all of its variable's links. The model's table weighs
as many records as it rests on. With a model in which the two are independent, it is the G test.

Agresti, "Categorical Data Analysis", 3rd edition, 2013, section 9.2.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import inlined, kernel

# An exact model's table is tested as a sample this many times as large as the data.
_EXACT = 1e15
_MOST_ROUNDS, _CLOSE_ENOUGH = 300, 0.005
# Half the second difference of the deviance at a count of 0.
_CURVATURE = 2 * math.log(2)
_LEAST_LOG, _STEPS_PER_LOG, _STEPS = -12, 16, 256


def _mean_deviances() -> Floats:
    """Return a Poisson count's mean deviance, for expectations from e^−12 to e^4."""
    expected = np.exp(_LEAST_LOG + (np.arange(_STEPS) + 0.5) / _STEPS_PER_LOG)[:, np.newaxis]
    counts = np.arange(1.0, 150.0)
    chances = np.exp(counts * np.log(expected) - expected - np.cumsum(np.log(counts)))
    means: Floats = 2 * (chances * counts * np.log(counts / expected)).sum(axis=1)
    return means


_MEAN_DEVIANCES = _mean_deviances()


class Associations(NamedTuple):
    """Matrices with an entry for each two variables.

    `chance` is the deviance that chance alone gives. In a sparse table it is not the usual
    (r − 1)(c − 1), so it also takes that number's place in `freedom`.
    """

    deviance: Floats
    chance: Floats
    freedom: Floats
    records: Floats


def associations(
    starts: Ints, seen: Floats, model: Floats | None = None, noise: Floats | None = None
) -> Associations:
    """Test each block of `seen` against that of `model`, or without one against independence.

    `noise` is, for each pair, the number of records over the number that the model rests on.
    """
    size = len(starts) - 1
    found = np.zeros((4, size, size))
    found[2] = 1.0
    ratios = np.zeros((size, size)) if noise is None else noise
    _compare_blocks(starts, seen, np.ones_like(seen) if model is None else model, ratios, found)
    return Associations(*found)


@inlined
def _mean_deviance(expected: float, both: float, free: float) -> float:
    """Return a cell's mean deviance, given that it holds `both` records in the two tables.

    The margins leave it the share `free` of its variance. In a large cell that share is the mean.
    One that is mostly empty is a Poisson count, and the other table's count adds to its deviance.
    """
    step = (math.log(expected) - _LEAST_LOG) * _STEPS_PER_LOG
    mean = 1.0 if step >= _STEPS else 0.0 if step < 0 else float(_MEAN_DEVIANCES[int(step)])
    emptiness = math.exp(-_CURVATURE * expected)
    other = expected / both * (1 + 1 / max(both, 1.0))
    return mean - (1 - emptiness) * (1 - free) + emptiness * other


@kernel
def _compare_blocks(  # noqa: C901
    starts: Ints, seen: Floats, model: Floats, noise: Floats, found: Floats
) -> None:
    # Each answer has its margin in both tables, and its factor of the odds.
    counted, modelled = np.zeros(len(seen)), np.zeros(len(seen))
    odds = np.zeros(len(seen))
    for x in range(len(starts) - 1):
        for y in range(x + 1, len(starts) - 1):
            sides = (starts[x], starts[x + 1]), (starts[y], starts[y + 1])
            # Keep the answers that both tables have. The others are the marginals' concern.
            for side in range(2):
                for i in range(*sides[side]):
                    odds[i] = 1.0
            rows = columns = 0
            records = mass = 0.0
            for turn in range(6):
                side = turn % 2
                rows, columns, records, mass = columns, 0, 0.0, 0.0
                for i in range(*sides[side]):
                    counted[i] = modelled[i] = 0.0
                    for j in range(*sides[1 - side]):
                        counted[i] += seen[i, j] * odds[i] * odds[j]
                        modelled[i] += model[i, j] * odds[i] * odds[j]
                    odds[i] = 1.0 if counted[i] > 0 and modelled[i] > 0 else 0.0
                    columns += int(odds[i])
                    records, mass = records + counted[i] * odds[i], mass + modelled[i] * odds[i]
            if rows < 2 or columns < 2:
                continue
            ratio = max(noise[x, y], 1 / _EXACT)
            weight = records / ratio / mass
            for i in range(*sides[0]):
                odds[i] *= ratio

            # Iterative proportional fitting of each cell's odds of data against model.
            for turn in range(2 * _MOST_ROUNDS):
                side, misfit = turn % 2, 0.0
                for i in range(*sides[side]):
                    if odds[i] > 0:
                        ours = theirs = 0.0
                        for j in range(*sides[1 - side]):
                            if odds[j] > 0:
                                share = (seen[i, j] + weight * model[i, j]) / (
                                    1 + odds[i] * odds[j]
                                )
                                ours, theirs = ours + share * odds[i] * odds[j], theirs + share
                        misfit = max(misfit, abs(ours - counted[i]))
                        odds[i] *= counted[i] / ours * theirs / (weight * modelled[i])
                if turn and misfit < _CLOSE_ENOUGH:
                    break

            deviance = chance = 0.0
            for i in range(*sides[0]):
                for j in range(*sides[1]):
                    both, count = seen[i, j] + weight * model[i, j], seen[i, j]
                    if odds[i] * odds[j] > 0 and both > 0:
                        theirs = both / (1 + odds[i] * odds[j])
                        ours = theirs * odds[i] * odds[j]
                        if count > 0:
                            deviance += 2 * count * math.log(count / ours)
                        if ours - count > -theirs and model[i, j] > 0:
                            deviance += (
                                2 * weight * model[i, j] * math.log1p((ours - count) / theirs)
                            )
                        free = max(1 - ours / counted[i], 0.0) * max(1 - ours / counted[j], 0.0)
                        chance += _mean_deviance(min(ours, theirs), both, free)
            freedom = max(chance, min((rows - 1) * (columns - 1), 2))
            for at, value in enumerate((max(deviance, 0.0), max(chance, 0.0), freedom, records)):
                found[at, x, y] = found[at, y, x] = value
