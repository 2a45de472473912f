"""The tables around a target, fitted to predict it."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.learning.parameters.discriminative.cells import Cells, Family
from workbench.engine.learning.parameters.discriminative.normalising import (
    host_of,
    normalised,
    spread,
)
from workbench.engine.learning.parameters.discriminative.terms import Term, Terms
from workbench.engine.learning.parameters.discriminative.weighting import best_weights
from workbench.engine.learning.parameters.priors import marginal
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset

ByName: TypeAlias = Mapping[str, Floats]

# The weights are few, so a sample settles them. It holds at most so many records and numbers.
_MOST_RECORDS = 8_000
_MOST_NUMBERS = 20_000_000


def weighted_rows(
    network: Network,
    data: Dataset,
    target: str,
    *,
    prior: float,
    counts: ByName,
    rows: ByName,
    fixed: Collection[str],
    progress: Progress,
) -> dict[str, Floats]:
    """Return new `rows` for the target and for those of its children that can be weighted.

    `counts` and `rows` are each family's by the ordinary fit. The `fixed` variables keep theirs.
    """
    names = sorted(data.by_name)
    place = {name: at for at, name in enumerate(names)}
    cells, aim = Cells.of(data, names), place[target]
    around = {
        name: tuple(place[each.name] for each in network.table(name).scope)
        for name in (variable.name for variable in network.parents_first)
        if target in (scope := {each.name for each in network.table(name).scope})
        and scope <= place.keys()
    }
    if target not in around:
        return {}
    weighted = [around.pop(target)]
    for name, family in list(around.items()):
        if name not in fixed and host_of(family[:-1], weighted) is not None:
            weighted.append(around.pop(name))
    numbers = 3 * len(weighted) * int(cells.sizes[aim])
    sample = cells.sample(min(_MOST_RECORDS, _MOST_NUMBERS // numbers + 1), aim)
    others = np.zeros((len(sample.weights), cells.sizes[aim]))
    for name, family in around.items():
        table = np.moveaxis(np.log(rows[name].clip(1e-9)), family.index(aim), -1)
        others += sample.rows_of(table, [v for v in family if v != aim])

    kinds = _terms(Terms(cells, sample, aim, prior), weighted, portion(progress, 0, 0.4))
    truth, report = sample.codes[aim], portion(progress, 0.4, 0.7)
    weights = best_weights(kinds, others, truth, sample.weights, report)
    logs = [np.zeros(cells.shape(family)) for family in weighted]
    for term, weight in zip((each for kind in kinds for each in kind), weights, strict=True):
        for members, values in term.logs.items():
            home = host_of(members, weighted) or 0
            logs[home] += weight * spread(values, (*members, aim), weighted[home])

    fitted = [(counts[names[family[-1]]], rows[names[family[-1]]]) for family in weighted]
    own = _whole_counts(weighted, fitted, prior)
    for at in range(1, len(logs)):
        logs[at] += np.log(marginal(own[at]))
    made = normalised(weighted, logs, own, portion(progress, 0.7, 1))
    return {names[family[-1]]: table for family, table in zip(weighted, made, strict=True)}


def _whole_counts(
    families: Sequence[Family], fitted: Sequence[tuple[Floats, Floats]], prior: float
) -> list[Floats]:
    """Add to each family's counts the gaps that EM leaves out, shared as its rows say."""
    whole = [fitted[0][0] + prior / fitted[0][0].size]
    for family, (counts, rows) in zip(families[1:], fitted[1:], strict=True):
        at = host_of(family[:-1], families) or 0
        axes = [families[at].index(v) for v in family[:-1]]
        totals = np.moveaxis(whole[at], axes, range(len(axes)))
        totals = totals.reshape(*counts.shape[:-1], -1).sum(axis=-1)
        filled = counts + (totals - counts.sum(axis=-1)).clip(0)[..., np.newaxis] * rows
        whole.append(filled * (whole[0].sum() / filled.sum()))
    return whole


def _terms(terms: Terms, families: Sequence[Family], progress: Progress) -> list[list[Term]]:
    """Return the terms by kind. Each parent of the target gives a term of its own."""
    *parents, target = families[0]
    singles = [(parent,) for parent in parents]
    groups = [*singles, *(tuple(v for v in family if v != target) for family in families[1:])]
    alone, together, blanks = [], [], []
    for done, group in enumerate(groups):
        progress(0.7 * done / len(groups), "Leaving out each record")
        first, *more = terms.counted(group)
        alone.append(first)
        together += more
        blanks += terms.blanks(group[-1])
    regressors = list(dict.fromkeys([*(group[-1:] for group in groups), *groups]))
    regression = [terms.regression(regressors)] if groups else []
    return [[terms.shares()], alone, together, blanks, regression]
