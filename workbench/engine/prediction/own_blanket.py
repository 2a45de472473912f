"""One part of one record on its own: the marginal of a target in it, or its plausibility."""

from collections import defaultdict
from contextlib import suppress

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats, Ints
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
from workbench.engine.prediction.shared_draws import LOG_ERROR
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal
from workbench.engine.sampling.counts import Counts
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
    part, _ = _network_of(compiled, data, row, np.flatnonzero(used))
    draws = WitnessDraws(part, (), [(target,)], seed, limits.MEMORY_BYTES)
    run = Run(draws, [(target,)], draws.blocks(progress), signed=False, hurried=True)
    with suppress(LimitError):
        # The known cells cut many loops, so an exact answer may take less than the draws.
        exact = FocalMethod(part, [(target,)], limits.MEMORY_BYTES)
        exact.effort = min(run.left / 4, LONG)
        exact.log_total(NO_FINDINGS, progress)
        return exact.marginals(NO_FINDINGS, progress)(target.name)
    return run.finish(limits.SAMPLING_SECONDS * 1e9, progress, None)[target.name]


def own_log_plausibility(
    compiled: CompiledNetwork, data: Dataset, row: int, asked: Ints, seed: int, progress: Progress
) -> tuple[float, float]:
    """Return the log plausibility of a record's part, and its variance, by witness sampling."""
    part, log_factor = _network_of(compiled, data, row, asked)
    counts = Counts([])
    for block in WitnessDraws(part, (), [], seed, limits.MEMORY_BYTES).blocks(progress):
        counts.add(block)
        if counts.effort > LONG or (not counts.doubt and counts.log_total[1] <= LOG_ERROR):
            break
    if counts.doubt:
        raise LimitError("network", counts.doubt)
    log_total, error = counts.log_total
    return log_total + log_factor, error**2


def _network_of(
    compiled: CompiledNetwork, data: Dataset, row: int, asked: Ints
) -> tuple[CompiledNetwork, float]:
    """Return some valuations under a record's cells, and the log of a factor left out of them.

    A known child only lets each row of its table survive or not, apart from the other rows. So
    those that have the same unknown parents are one child, with the product of their chances.
    """
    valuations = compiled.valuations
    used = [valuations[at] for at in asked.tolist()]
    cells = {v: cells_of(data, v.name) for each in used for v in each.scope}
    masks = {v: sets[codes[row]] for v, (sets, codes) in cells.items()}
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
    log_factor, mark = 0.0, "?" * max(len(v.name) for v in masks)
    for parents, own in logs.items():
        if own.max() == -np.inf:
            raise LimitError("network", "no configuration is possible under these findings")
        # When hardly any row survives, only the ratios matter, and these must not underflow.
        left_out = min(own.max() - _LOG_OF_HARDLY_ANY, 0)
        chances, log_factor = np.exp(own - left_out), log_factor + left_out
        masks[child := Variable(f"{mark}{len(masks)}", ("survives", "fails"))] = 1
        tables.append(Table.by_state(child, parents, (1, 2), np.c_[chances, 1 - chances]))
    relations = [each for each in used if isinstance(each, Relation)]
    scopes = [each.scope for each in tables] + [each.scope for each in relations]
    variables = tuple(dict.fromkeys(v for scope in scopes for v in scope))
    relations += [Relation(v.name, (v,), ((Box((masks[v],)), 1.0),)) for v in variables if masks[v]]
    return CompiledNetwork(variables, tables, relations), log_factor
