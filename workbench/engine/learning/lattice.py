"""How the sets of one frame lie inside one another."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership


def containment(inner: Sequence[int], outer: Sequence[int]) -> Floats:
    """Return 1 at [i, j] where `outer[j]` holds all of `inner[i]`, and 0 elsewhere."""
    size = max(*inner, *outer).bit_length()
    strays = membership(inner, size).astype(np.float32) @ ~membership(outer, size).T
    return np.asarray(strays == 0, np.float64)
