"""A target's marginal in one record, from the valuations around it and nothing else."""

from collections import defaultdict
from contextlib import suppress

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats
from workbench.engine.errors import LimitError
from workbench.engine.exact.focal.propagation import FocalMethod
from workbench.engine.inference.plan import LONG
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import NO_FINDINGS
from workbench.engine.network.random_sets import contour_of
from workbench.engine.network.relation import Box, Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, Variable, shape_of
from workbench.engine.prediction.cases import cells_of
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal
from workbench.engine.sampling.marginals import Run
from workbench.engine.sampling.witness.draws import WitnessDraws

_LOG_OF_HARDLY_ANY = -40.0


def from_own_blanket(
    compiled: CompiledNetwork,
    data: Dataset,
    row: int,
    used: Bools,
    target: Variable,
    seed: int,
    progress: Progress,
) -> Marginal:
    """Answer a possible record from its `used` valuations: exactly, or by witness sampling."""
    valuations = [each for each, flag in zip(compiled.valuations, used, strict=True) if flag]
    cells = {v: cells_of(data, v.name) for each in valuations for v in each.scope}
    part = _blanket_network(valuations, {v: sets[at[row]] for v, (sets, at) in cells.items()})
    draws = WitnessDraws(part, (), [(target,)], seed, limits.MEMORY_BYTES)
    run = Run(draws, [(target,)], draws.blocks(progress), signed=False, hurried=True)
    with suppress(LimitError):
        # The known cells cut many loops, so an exact answer may take less than the draws.
        exact = FocalMethod(part, [(target,)], limits.MEMORY_BYTES)
        exact.effort = min(run.left / 4, LONG)
        exact.log_total(NO_FINDINGS, progress)
        return exact.marginals(NO_FINDINGS, progress)(target.name)
    return run.finish(limits.SAMPLING_SECONDS * 1e9, progress, None)[target.name]


def _blanket_network(used: list[Table | Relation], masks: dict[Variable, int]) -> CompiledNetwork:
    """Return the valuations under a record's cells, with its known children merged.

    A known child only lets each row of its table survive or not, apart from the other rows. So
    those that have the same unknown parents are one child, with the product of their chances.
    """
    known = {v: mask.bit_length() - 1 for v, mask in masks.items() if mask.bit_count() == 1}
    tables, logs = [], defaultdict[Scope, Floats](lambda: np.zeros(1))
    for table in (each for each in used if isinstance(each, Table)):
        unknown = tuple(v for v in table.parents if v not in known)
        rows = tuple(known.get(v, slice(None)) for v in table.parents)
        if table.variable not in known:
            masses = table.masses.reshape(*shape_of(table.parents), -1)[rows]
            tables.append(
                Table.by_state(
                    table.variable, unknown, table.sets, masses.reshape(-1, len(table.sets))
                )
            )
            continue
        chances = contour_of(table)[*rows, known[table.variable]]
        with np.errstate(divide="ignore"):
            logs[unknown] = logs[unknown] + np.log(chances.ravel().clip(max=1))
    masks, mark = dict(masks), "?" * max(len(v.name) for v in masks)
    for parents, own in logs.items():
        # When hardly any row survives, only the ratios matter, and these must not underflow.
        chances = np.exp(own - min(own.max() - _LOG_OF_HARDLY_ANY, 0))
        masks[child := Variable(f"{mark}{len(masks)}", ("survives", "fails"))] = 1
        tables.append(Table.by_state(child, parents, (1, 2), np.c_[chances, 1 - chances]))
    relations = [each for each in used if isinstance(each, Relation)]
    scopes = [each.scope for each in tables] + [each.scope for each in relations]
    variables = tuple(dict.fromkeys(v for scope in scopes for v in scope))
    relations += [Relation(v.name, (v,), ((Box((masks[v],)), 1.0),)) for v in variables if masks[v]]
    return CompiledNetwork(variables, tables, relations)
