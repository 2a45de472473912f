"""The classifier's hot loops. They stand apart so that importing the rest does not load numba."""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import inlined, kernel

# How many cases one pass of vector instructions compares with a query.
RUN = 256


@inlined
def _measure(root: Floats, case: Floats, queries: Floats, along: Floats, squares: Floats) -> None:
    """Fill `squares` with each query's D² from a case. `along` is scratch space."""
    squares[:] = 0.0
    for axis in range(len(case)):
        along[:] = 0.0
        for feature in range(axis + 1):
            factor, at = root[axis, feature], case[feature]
            for query in range(len(squares)):
                along[query] += factor * (queries[feature, query] - at)
        for query in range(len(squares)):
            squares[query] += along[query] ** 2


@kernel
def add_evidence(
    cases: Floats,
    trust: Floats,
    labels: Ints,
    starts: Ints,
    sets: Ints,
    shares: Floats,
    shapes: Ints,
    whitening: Floats,
    deviations: Floats,
    slopes: Floats,
    caps: Floats,
    queries: Floats,
    selves: Ints,
    weights: Floats,
) -> None:
    """Add each case's weight of evidence, −log(1 − mass), to `weights[query, set, setting]`.

    A setting's mass is 1 − a · D², kept from 0 to a cap: `slopes` has each one's a, and `caps`
    its cap. `queries` has a row for each feature. Case i's covariance has the
    triangular inverse root `whitening[shapes[i]]` and the standard deviations
    `deviations[shapes[i]]`. The case `selves[query]` is left out. Case i's weight is multiplied by
    `trust[i]`, and shared out by row `labels[i]` of the sparse matrix `starts`, `sets`, `shares`.
    """
    features, count = queries.shape
    low, high = np.empty(features), np.empty(features)
    for feature in range(features):
        low[feature], high[feature] = queries[feature].min(), queries[feature].max()
    reach, most = 1 / slopes.min(), -np.log1p(-caps)
    radius, log_slopes = math.sqrt(reach), np.log(slopes)
    squares, along = np.empty(count), np.empty(count)
    for case in range(len(cases)):
        shape, far = shapes[case], False
        for feature in range(features):
            at, margin = cases[case, feature], radius * deviations[shape, feature]
            far |= (at + margin < low[feature]) | (at - margin > high[feature])
        if far:
            continue
        _measure(whitening[shape], cases[case], queries, along, squares)
        for query in range(count):
            if squares[query] < reach and selves[query] != case:
                log_square = math.log(squares[query] + 1e-300)
                for focal in range(starts[labels[case]], starts[labels[case] + 1]):
                    by_setting, share = weights[query, sets[focal]], trust[case] * shares[focal]
                    for index in range(len(slopes)):
                        weight = min(max(-log_square - log_slopes[index], 0.0), most[index])
                        by_setting[index] += share * weight


@kernel
def keep_nearest(
    runs: NDArray[np.float32],
    order: Ints,
    city_block: bool,
    queries: NDArray[np.float32],
    selves: Ints,
    best: NDArray[np.float32],
    found: Ints,
) -> None:
    """Keep each query's least sums in order in `best`. `runs` is by run, feature and case."""
    sums, last = np.empty(RUN, np.float32), best.shape[1] - 1
    for run in range(len(runs)):
        for query in range(len(queries)):
            sums[:] = 0
            for feature in range(queries.shape[1]):
                at = queries[query, feature]
                for case in range(RUN):
                    apart = abs(runs[run, feature, case] - at)
                    sums[case] += apart if city_block else apart * apart
            edge, nearer = best[query, last], False
            for case in range(RUN):
                nearer |= sums[case] < edge
            for case in range(RUN if nearer else 0):
                if sums[case] < edge and order[run * RUN + case] != selves[query]:
                    place = last
                    while place and best[query, place - 1] > sums[case]:
                        best[query, place] = best[query, place - 1]
                        found[query, place] = found[query, place - 1]
                        place -= 1
                    best[query, place], found[query, place] = sums[case], order[run * RUN + case]
                    edge = best[query, last]
