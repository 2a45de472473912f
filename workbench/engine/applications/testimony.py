"""The classifier's hot loop: what every learning case says about a few nearby queries."""

import math

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import kernel


@kernel
def add_testimony(
    cases: Floats,
    labels: Ints,
    shapes: Ints,
    whitening: Floats,
    deviations: Floats,
    slopes: Floats,
    caps: Floats,
    queries: Floats,
    selves: Ints,
    weights: Floats,
) -> None:
    """Add each case's weight of evidence, −log(1 − mass), to `weights[query, label, setting]`.

    A setting's mass is 1 − a · D², kept from 0 to a cap: `slopes` has each one's a, and `caps`
    its cap. `queries` has a row for each feature. Case i's covariance has the
    triangular inverse root `whitening[shapes[i]]` and the standard deviations
    `deviations[shapes[i]]`. The case `selves[query]` is left out.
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
                heard = weights[query, labels[case]]
                for index in range(len(slopes)):
                    heard[index] += min(max(-log_square - log_slopes[index], 0.0), most[index])
