"""The test of one marginal: could these records have come from these masses?

It is Pearson's test of the focal sets' counts. Sets that are expected fewer than five
times are pooled, and what is too rare even then gets an exact test of its own, so that
records which the model rules out are never lost in a large cell.
"""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.results import Marginal

LEAST_EXPECTED = 5.0
LEAST_RECORDS = 30.0
# Where both tests apply, the rarest sets get this share of the significance level.
_RARE_SHARE = 0.05
# Corrections for many comparisons lean on the far tail, where small counts make Pearson's
# p-values half of what they should be. There the likelihood ratio has to concur.
_FAR_TAIL = 0.01


class Agreement(NamedTuple):
    """A test's p-value, and whether the records were enough for agreement to mean anything."""

    p_value: float
    enough: bool


class _Cells(NamedTuple):
    """Groups of focal sets: their masses, and the variance that chance gives a unit of each."""

    model: Floats
    data: Floats
    model_noise: Floats
    data_noise: Floats

    @property
    def noise(self) -> Floats:
        return self.model_noise + self.data_noise

    @property
    def expected(self) -> Floats:
        return self.model / self.noise

    def joined(self, order: Ints, starts: Sequence[int] | Ints) -> "_Cells":
        """Put the cells in `order`, and merge each run from one of `starts` to the next."""
        ways = np.add, np.add, np.maximum, np.maximum
        return _Cells(
            *(way.reduceat(each[order], starts) for way, each in zip(ways, self, strict=True))
        )


def agreement(model: Marginal, data: Marginal, fit_ratio: float = 0.0) -> Agreement:
    """Test the data's counts against the model's masses.

    `fit_ratio` is the number of records over the number that the model was fitted to,
    or 0 if the model owes nothing to other records.
    """
    cells = _cells(model, data, fit_ratio)
    pools, common = _pooled(_lumped(cells) if model.squared_shares else cells)
    p_value = _pearson(_Cells(*(each[:common] for each in pools))) if common > 1 else 1.0
    if pools.data[common:].any():
        excess = _excess(*(each[common] for each in pools))
        p_value = min(p_value, excess / (_RARE_SHARE if common > 1 else 1.0))
    all_but_certain = max(mass for _, mass in model.items()) >= 1 - LEAST_EXPECTED / LEAST_RECORDS
    testable = common > 1 or all_but_certain
    return Agreement(p_value, testable and data.effective_records >= LEAST_RECORDS)


def share_p_value(expected: float, seen: float, records: float) -> float:
    """Return the two-sided binomial p-value of a share of some records."""
    from scipy.special import betainc

    expected, count, rest = min(expected, 1.0), seen * records, (1 - seen) * records
    at_least = betainc(count, rest + 1, expected) if count > 0 else 1.0
    at_most = betainc(rest, count + 1, 1 - expected) if rest > 0 else 1.0
    return min(2 * float(at_least), 2 * float(at_most), 1.0)


def holm(p_values: Sequence[float] | Floats, share: float = 1.0) -> Floats:
    """Correct p-values by Holm's step-down method, for tests that get a `share` of the level."""
    order = np.argsort(p_values)
    steps = np.asarray(p_values, np.float64)[order] * np.arange(len(order), 0, -1) / share
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1.0)
    return adjusted


def _cells(model: Marginal, data: Marginal, fit_ratio: float) -> _Cells:
    expected = {mask: mass for mask, mass in model.items() if mass > 0}
    masks = list(expected | dict(data.items()))
    # No record weighs more than 1, which bounds the noise of a set that none holds.
    observed, data_noise = _masses_and_noises(data, masks, 1 / data.records)
    masses, model_noise = _masses_and_noises(model, masks, 1 / model.effective_records)
    shares = np.maximum(masses, 0) / sum(expected.values())
    return _Cells(shares, observed, model_noise + fit_ratio * data_noise, data_noise)


def _masses_and_noises(
    marginal: Marginal, masks: list[int], unseen: float
) -> tuple[Floats, Floats]:
    """A counted set's noise is 1/n, with a smaller n where its records weigh more than most.

    An uncertain finding gives a rare state few but heavy records, which (Σw)²/Σw² overlooks.
    """
    masses, squares = (
        np.fromiter(map(each.get, masks, repeat(0.0)), float, len(masks))
        for each in (dict(marginal.items()), marginal.squared_shares)
    )
    counted, noises = (squares > 0) & (masses != 0), np.full(len(masks), unseen)
    noises[counted] = (squares[counted] / abs(masses[counted])).clip(1 / marginal.effective_records)
    return masses, noises


def _lumped(cells: _Cells) -> _Cells:
    """Merge the sets that are rare in a sampled model's draws and the records together.

    Among very many sets, chance alone puts many records in those that no draw holds.
    """
    shares = (cells.model * cells.data_noise + cells.data * cells.model_noise) / cells.noise
    rare = shares / cells.noise < LEAST_EXPECTED
    return cells.joined(np.argsort(rare, kind="stable"), np.arange((~rare).sum() + rare.any()))


def _pooled(cells: _Cells) -> tuple[_Cells, int]:
    """Return pools, and how many are expected often enough. One more may hold what is left over."""
    order = np.argsort(-cells.expected, kind="stable")
    starts, mass, model_noise, data_noise = [0], 0.0, 0.0, 0.0
    for end, (own, _, of_model, of_data) in enumerate(np.array(cells).T[order].tolist(), 1):
        mass += own
        model_noise, data_noise = max(model_noise, of_model), max(data_noise, of_data)
        if mass / (model_noise + data_noise) >= LEAST_EXPECTED:
            starts.append(end)
            mass = model_noise = data_noise = 0.0
    return cells.joined(order, [at for at in starts if at < len(order)]), len(starts) - 1


def _pearson(cells: _Cells) -> float:
    from scipy.special import chdtrc, xlogy

    seen, freedom = cells.data / cells.noise, len(cells.data) - 1
    if not seen.any():
        return 1.0
    expected = cells.expected * (seen.sum() / cells.expected.sum())
    p_value = float(chdtrc(freedom, ((seen - expected) ** 2 / expected).sum()))
    if p_value >= _FAR_TAIL:
        return p_value
    ratio = 2 * np.sum(xlogy(seen, seen / expected))
    return min(max(p_value, float(chdtrc(freedom, ratio))), _FAR_TAIL)


def _excess(model: float, data: float, model_noise: float, data_noise: float) -> float:
    """Return the chance of at least as many records as a rare cell holds."""
    from scipy.special import betainc, gammainc

    seen = data / data_noise
    if not model_noise:
        return float(gammainc(seen, model / data_noise))
    # The model's mass is itself a count, so ask how the two counts share their sum.
    return float(betainc(seen, model / model_noise + 1, model_noise / (model_noise + data_noise)))
