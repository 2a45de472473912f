"""Whether gaps go with another column's answers, and so leave a biased part of the records."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.learning.counts.chi_squared import ChiSquared
from workbench.engine.learning.counts.kernels import pearson
from workbench.engine.learning.counts.strata import Strata
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset


def dependent_gaps(data: Dataset, level: float, progress: Progress) -> Iterator[tuple[str, str]]:
    """Yield each column whose gaps depend on another, with that other.

    This is the calibrated test of independence, with Bonferroni's correction.
    """
    strata = Strata(Dataset(data.columns, (), data.counts), list(data.by_name))
    names, everyone, spreads = strata.names, strata.everyone[np.newaxis], np.empty(1)
    gapped = [v for v in range(len(names)) if (strata.known(v) != everyone).any()]
    for done, v in enumerate(gapped):
        progress(done / len(gapped), "Testing where the gaps are")
        marks = np.array([[strata.known(v), strata.everyone & ~strata.known(v)]])
        for other, name in enumerate(names):
            sides = marks, strata.classes(other), strata.known(other)
            test = ChiSquared.matching(*pearson(everyone, *sides, strata.weights, spreads)[:3])
            if test.p_value * len(gapped) * len(names) < level:
                yield names[v], name
                break
