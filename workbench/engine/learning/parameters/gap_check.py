"""Whether gaps go with another column's answers, and so leave a biased part of the records."""

import numpy as np
from scipy.special import chdtrc, xlogy

from workbench.engine.arrays import Floats
from workbench.engine.learning.counts.kernels import tabulate
from workbench.engine.learning.counts.strata import Strata
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import GAP, Dataset


def dependent_gaps(data: Dataset, level: float, progress: Progress) -> dict[str, str]:
    """Return each column whose gaps depend on another, with the one that shows it most plainly.

    The `level` holds for all the pairs together, by Bonferroni's correction.
    """
    gapped = [v for v, column in enumerate(data.columns) if GAP in column.sets]
    if not gapped:
        return {}
    strata = Strata(Dataset(data.columns, (), data.counts), list(data.by_name))
    recorded, names = np.array([strata.known(v) for v in gapped]), strata.names
    sides = np.concatenate([recorded, strata.everyone & ~recorded])
    p_values = np.empty((len(gapped), len(names)))
    for other in range(len(names)):
        progress(other / len(names), "Testing where the gaps are")
        counts = tabulate(sides, strata.classes(other), strata.known(other), strata.weights)
        p_values[:, other] = _g_tests(counts.reshape(2, len(gapped), -1))
    found = zip(gapped, p_values * p_values.size, strict=True)
    return {names[v]: names[own.argmin()] for v, own in found if own.min() < level}


def _g_tests(tables: Floats) -> Floats:
    """Return the p-value of each table `tables[:, t]`, by the G test with Williams's correction.

    With few gaps, Pearson's smallest p-values are far too small.
    """
    rows, columns = tables.sum(axis=2), tables.sum(axis=0).T
    n, answers = rows.sum(axis=0), np.count_nonzero(columns, axis=0)
    cells = xlogy(tables, tables).sum(axis=(0, 2)) + xlogy(n, n)
    g = 2 * (cells - sum(xlogy(each, each).sum(axis=0) for each in (rows, columns)))
    testable, freedom = rows.all(axis=0) & (answers > 1), np.maximum(answers - 1, 1)
    across, down = (n * ((each > 0) / each.clip(1)).sum(axis=0) - 1 for each in (rows, columns))
    correction = 1 + (across * down).clip(0) / (6 * n.clip(1) * freedom)
    return np.where(testable, chdtrc(freedom, g.clip(0) / correction), 1.0)
