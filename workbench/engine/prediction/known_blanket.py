"""The target's belief in closed form, where every cell around it holds one state.

The target's own table draws a set A. The rows of its children's tables are independent, so each
state t survives them apart, with the chance w(t) that is the product of their plausibilities. That
is Smets's generalised Bayesian theorem, and the 2^n sets that it makes need not be listed:

    Pl(t)   ∝ w(t) Σ m(A)
    Bel(t)  ∝ w(t) Σ m(A) Π (1 − w(u))
    BetP(t) ∝ w(t) Σ m(A) ∫₀¹ Π (1 − x w(u)) dx

The sums are over the sets A that hold t, and the products over their other states u.
"""

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.beliefs.sets import indices_of
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.random_sets import contour_of
from workbench.engine.network.variable import Variable, shape_of
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import known_states
from workbench.engine.records.dataset import Dataset


def from_known_blanket(
    compiled: CompiledNetwork, data: Dataset, target: Variable, used: Bools
) -> Beliefs:
    """Answer possible records, each of whose `used` tables has no other unknown than the target."""

    def states(variable: Variable) -> Ints:
        return known_states(data, variable)[:, np.newaxis]

    own_sets: tuple[int, ...] = (target.whole,)
    masses, logs = np.ones((1, 1)), np.zeros((len(data), target.size))
    for at, table in enumerate(compiled.tables):
        if table.variable == target:
            rows = table.masses.reshape(*shape_of(table.parents), -1)
            own_sets = table.sets
            masses = rows[tuple(map(states, table.parents))].reshape(-1, len(own_sets))
        elif target in table.parents:
            places = (np.arange(v.size) if v == target else states(v) for v in table.scope)
            chances = contour_of(table)[*places].clip(max=1)
            with np.errstate(divide="ignore"):
                logs += np.where(used[:, at, np.newaxis], np.log(chances), 0.0)

    survival, (bel, pl, betp) = np.exp(logs), np.zeros((3, *logs.shape))
    for mask, mass in zip(own_sets, masses.T, strict=True):
        inside, mass = indices_of(mask), mass[:, np.newaxis]
        pl[:, inside] += mass
        bel[:, inside] += mass * _others(1 - survival[:, inside])
        # The integrand is a polynomial, for which this many points are exact.
        points, weights = np.polynomial.legendre.leggauss(len(inside) // 2 + 1)
        for x, weight in zip((points + 1) / 2, weights / 2, strict=True):
            betp[:, inside] += weight * mass * _others(1 - x * survival[:, inside])
    logs[pl == 0] = -np.inf
    scale = np.exp(logs - logs.max(axis=1, keepdims=True))
    scale /= (scale * betp).sum(axis=1, keepdims=True)
    return Beliefs(bel * scale, pl * scale, betp * scale, np.zeros(len(data)))


def _others(factors: Floats) -> Floats:
    """Return for each cell the product of the others in its row, dividing by none."""
    products = np.ones_like(factors)
    products[:, 1:] = factors[:, :-1].cumprod(axis=1)
    products[:, :-1] *= factors[:, :0:-1].cumprod(axis=1)[:, ::-1]
    return products
