"""The plausibility of single configurations, which is a product over any network's valuations.

Scaled to sum to 1 it is the plausibility transform (Cobb and Shenoy, 2006). It is positive just
where a configuration is possible, so one batch propagation says which records are.
"""

import numpy as np

from workbench.engine.exact.batch.answers import AnswerNetwork
from workbench.engine.exact.batch.propagation import BayesianNetwork
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.random_sets import contour_of
from workbench.engine.network.variable import Variable


def contour_network(compiled: CompiledNetwork) -> AnswerNetwork:
    """Return tables of plausibilities, whose rows need not sum to 1.

    Each relation is the table of one more variable, which has a single state.
    """
    variables = list(compiled.variables)
    parents: list[tuple[int, ...]] = [()] * len(variables)
    tables = [np.ones(each.size) for each in variables]
    for table in compiled.tables:
        at = compiled.number[table.variable.name]
        parents[at], tables[at] = compiled.domain(table.parents), contour_of(table)
    mark = "?" * max(map(len, compiled.number))
    for relation in compiled.relations:
        variables.append(Variable(f"{mark}{len(variables)}", ("holds",)))
        parents.append(compiled.domain(relation.scope))
        tables.append(contour_of(relation)[..., np.newaxis])
    bayesian = BayesianNetwork(parents, tables)
    return AnswerNetwork(tuple(variables), [each.singletons for each in variables], bayesian)
