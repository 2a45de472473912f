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
def _smooth(rows: Floats, parents: Ints, prior: float) -> None:  # noqa: C901
    """Turn rows of counts into masses, in place. `parents` are the parents' sizes.

    A row's prior is the mean of what each of its parents says of the child alone. As in
    Kneser–Ney smoothing, an answer that is seen in many rows is likelier in a new one than
    one that is seen often in a single row. So a cell of n records counts as log(1 + n), which is
    what a hierarchical Dirichlet process expects (Teh, 2006).
    """
    count, answers = rows.shape
    # A row for each answer of each parent, and a last one for all the records.
    alone, starts = np.zeros((parents.sum() + 1, answers)), parents.cumsum() - parents
    for row in range(count):
        for answer in range(answers):
            if rows[row, answer]:
                damped, rest = math.log1p(rows[row, answer]), row
                alone[-1, answer] += damped
                # The row itself is all that an only parent says.
                for parent in range(len(parents) - 1, -1 if len(parents) > 1 else 0, -1):
                    rest, given = divmod(rest, parents[parent])
                    alone[starts[parent] + given, answer] += damped
    for answer in range(answers):
        alone[-1, answer] += 1
    _normalise(alone[-1:])
    for row in range(len(alone) - 1):
        for answer in range(answers):
            alone[row, answer] += alone[-1, answer]
    _normalise(alone[:-1])
    # The rows' priors, built up one parent at a time from the last.
    means, done = np.zeros((count, answers)), 1
    for answer in range(0 if len(parents) else answers):
        means[0, answer] = alone[-1, answer]
    for parent in range(len(parents) - 1, -1, -1):
        for given in range(parents[parent] - 1, -1, -1):
            for row in range(done):
                for answer in range(answers):
                    own = alone[starts[parent] + given, answer] / len(parents)
                    means[given * done + row, answer] = means[row, answer] + own
        done *= parents[parent]
    for row in range(count):
        for answer in range(answers):
            rows[row, answer] += prior * means[row, answer]
    _normalise(rows)


@borrowing
def _normalise(rows: Floats) -> None:
    for row in range(len(rows)):
        total = 0.0
        for answer in range(rows.shape[1]):
            total += rows[row, answer]
        for answer in range(rows.shape[1]):
            rows[row, answer] /= total


def with_caution(rows: Floats, support: Floats, caution: float) -> Floats:
    """Move s/(n+s) of each row that rests on n records to the last column, the whole frame."""
    moved = caution / (support + caution)
    cautious = rows * (1 - moved)
    cautious[..., -1:] += moved
    return cautious
