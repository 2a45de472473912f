"""The counts of a family's answers."""

from collections.abc import Sequence
from math import prod

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.records.dataset import GAP, Column, Dataset


def held_sets(column: Column, weights: Floats | None = None) -> list[int]:
    """Return the sets that some record holds."""
    counts = np.bincount(column.codes, weights, len(column.sets)).tolist()
    return [mask for mask, count in zip(column.sets, counts, strict=True) if count and mask != GAP]


def family_counts(data: Dataset, names: Sequence[str], answers: Sequence[Sequence[int]]) -> Floats:
    """Count the records whose cells are all among the `answers`, with an axis for each name."""
    shape = [len(each) for each in answers]
    if any(name not in data.by_name for name in names):
        return np.zeros(shape)
    cells, end = np.zeros(len(data), np.int64), prod(shape)
    for column, sets in zip(map(data.column, names), answers, strict=True):
        # Any other cell sends its record past the end, whatever the later cells hold.
        places = {mask: place for place, mask in enumerate(sets)}
        cells *= len(sets)
        cells += np.array([places.get(mask, end) for mask in column.sets])[column.codes]
    counts = np.bincount(np.minimum(cells, end), data.counts, end + 1)[:-1]
    return counts.reshape(shape).astype(np.float64)
