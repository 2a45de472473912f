"""From counts to masses."""

import math

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.kernels import borrowing, kernel


def smoothed(counts: Floats, prior: float) -> Floats:
    """Return the rows of `counts`, whose last axis is the child's, with `prior` records added."""
    if not prior:
        return with_prior(counts, 0.0, marginal(counts))
    rows = np.array(counts, np.float64, order="C")
    _smooth(rows.reshape(-1, rows.shape[-1]), np.array(rows.shape[:-1], np.int64), float(prior))
    return rows


def with_prior(counts: Floats, weight: Floats | float, means: Floats) -> Floats:
    """Add `weight` records to each row, spread as `means`. A row with none at all is its mean."""
    totals = counts.sum(axis=-1, keepdims=True) + weight
    rows = np.array(np.broadcast_to(means, counts.shape))
    np.divide(counts + weight * means, totals, out=rows, where=totals > 0)
    return rows


def marginal(counts: Floats) -> Floats:
    """Return the child's shares over all rows."""
    sums = counts.reshape(-1, counts.shape[-1]).sum(axis=0)
    return np.asarray(sums / sums.sum() if sums.any() else np.full(len(sums), 1 / len(sums)))


@kernel
def _smooth(rows: Floats, parents: Ints, prior: float) -> None:
    """Turn rows of counts into masses, in place. `parents` are the parents' sizes.

    A row's prior is the mean of what each of its parents says of the child alone. As in
    Kneser–Ney smoothing, an answer that is seen in many rows is likelier in a new one than
    one that is seen often in a single row. So a cell of n records counts as log(1 + n), which is
    what a hierarchical Dirichlet process expects (Teh, 2006).
    """
    count, answers = rows.shape
    # A row for each answer of each parent, and a last one for all the records.
    alone = np.zeros((parents.sum() + 1, answers))
    sources = np.full((count, max(len(parents), 1)), len(alone) - 1)
    for row in range(count):
        start, rest = 0, row
        for parent in range(len(parents) - 1, -1, -1):
            sources[row, parent] = start + rest % parents[parent]
            start, rest = start + parents[parent], rest // parents[parent]
        for answer in range(answers):
            if rows[row, answer]:
                damped = math.log1p(rows[row, answer])
                alone[-1, answer] += damped
                for parent in range(len(parents)):
                    alone[sources[row, parent], answer] += damped
    means = np.ones(answers)
    _add_prior(alone[-1], means, 1.0)
    for row in range(len(alone) - 1):
        if len(parents) == 1:  # The row itself is all that its only parent says.
            alone[row].fill(0)
        _add_prior(alone[row], alone[-1], 1.0)
    for row in range(count):
        means.fill(0)
        for source in sources[row]:
            for answer in range(answers):
                means[answer] += alone[source, answer]
        _add_prior(rows[row], means, prior / sources.shape[1])


@borrowing
def _add_prior(row: Floats, means: Floats, weight: float) -> None:
    total = 0.0
    for answer in range(len(row)):
        row[answer] += weight * means[answer]
        total += row[answer]
    for answer in range(len(row)):
        row[answer] /= total


def with_caution(rows: Floats, support: Floats, caution: float) -> Floats:
    """Move s/(n+s) of each row that rests on n records to the last column, the whole frame."""
    moved = caution / (support + caution)
    cautious = rows * (1 - moved)
    cautious[..., -1:] += moved
    return cautious
