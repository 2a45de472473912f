"""The classifier's hot loop: what every learning case says about a few nearby queries."""

import math

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import kernel

# No case is trusted beyond 99%, or two equal cases with disjoint labels would conflict totally.
LEAST_DOUBT = 0.01


@kernel
def add_testimony(
    cases: Floats,
    labels: Ints,
    shapes: Ints,
    whitening: Floats,
    deviations: Floats,
    slopes: Floats,
    queries: Floats,
    selves: Ints,
    weights: Floats,
) -> None:
    """Add −log min(a · D², 1) to `weights[query, label, index of a]`, for each a in `slopes`.

    `slopes` ascend, and `queries` has a row for each feature. Case i's covariance has the
    triangular inverse root `whitening[shapes[i]]` and the standard deviations
    `deviations[shapes[i]]`. The case `selves[query]` is left out.
    """
    features, count = queries.shape
    low, high = np.empty(features), np.empty(features)
    for feature in range(features):
        low[feature], high[feature] = queries[feature].min(), queries[feature].max()
    reach, most = 1 / slopes[0], -math.log(LEAST_DOUBT)
    radius, log_slopes = math.sqrt(reach), np.log(slopes)
    squares, along = np.empty(count), np.empty(count)
    for case in range(len(cases)):
        shape, far = shapes[case], False
        for feature in range(features):
            at, margin = cases[case, feature], radius * deviations[shape, feature]
            far |= (at + margin < low[feature]) | (at - margin > high[feature])
        if far:
            continue
        squares[:] = 0.0
        for axis in range(features):
            along[:] = 0.0
            for feature in range(axis + 1):
                factor, at = whitening[shape, axis, feature], cases[case, feature]
                for query in range(count):
                    along[query] += factor * (queries[feature, query] - at)
            for query in range(count):
                squares[query] += along[query] ** 2
        for query in range(count):
            if squares[query] < reach and selves[query] != case:
                log_square = math.log(squares[query] + 1e-300)
                for index in range(len(slopes)):
                    weight = min(max(-log_square - log_slopes[index], 0.0), most)
                    weights[query, labels[case], index] += weight
