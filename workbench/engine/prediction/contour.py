"""The plausibility of single configurations, which is a product over any network's valuations.

Scaled to sum to 1 it is the plausibility transform (Cobb and Shenoy, 2006). It is positive just
where a configuration is possible, so one batch propagation says which records are.
"""

import math

import numpy as np

from workbench.engine import limits
from workbench.engine.exact.batch.answers import AnswerNetwork
from workbench.engine.exact.batch.propagation import BayesianNetwork
from workbench.engine.inference.plan import Plan
from workbench.engine.network.chains import with_functions_chained
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import pool
from workbench.engine.network.random_sets import contour_of
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress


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


def log_total(contour: AnswerNetwork, progress: Progress) -> float:
    """Return the logarithm of the sum of every configuration's plausibility.

    Up to a factor, that is the chance that equally likely states pass a test for each table.
    """
    variables = [Variable(f"V{at}", each.states) for at, each in enumerate(contour.variables)]
    tables = [
        Table.by_state(v, (), v.singletons, np.full((1, v.size), 1 / v.size)) for v in variables
    ]
    log_factor, passed = sum(math.log(each.size) for each in variables), []
    for at, (parents, cells) in enumerate(zip(*contour.bayesian, strict=True)):
        progress(0.0, "Summing the plausibilities")
        test, largest = Variable(f"T{at}", ("passed", "failed")), max(cells.max(), 1.0)
        chances, scope = cells.ravel() / largest, tuple(variables[v] for v in (*parents, at))
        tables.append(Table.unchecked(test, scope, (1, 2), np.c_[chances, 1 - chances]))
        passed.append((test.name, ((1, 1.0),)))
        log_factor += math.log(largest)
    # No `Network` is made, as the tests double its size and may take it past the limits.
    tables = list(with_functions_chained(tables, ()))
    compiled = CompiledNetwork(tuple(each.variable for each in tables), tables, ())
    plan, findings = Plan(compiled, (), limits.MEMORY_BYTES), pool(passed)
    return log_factor + plan.exactly(lambda method: method.log_total(findings, progress), math.inf)
