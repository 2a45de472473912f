"""The methods that sample. Each raises `LimitError` where no draws can be trusted."""

import math
from contextlib import suppress
from functools import partial

from workbench.engine.errors import LimitError
from workbench.engine.exact.fault_tree.sampler import GateSampler
from workbench.engine.inference.exact_methods import propagation
from workbench.engine.inference.plan import GLANCE, Plan
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Found, Query
from workbench.engine.results import Preview
from workbench.engine.sampling.counts import is_wide
from workbench.engine.sampling.marginals import Run, best_run
from workbench.engine.sampling.plain import PlainDraws
from workbench.engine.sampling.witness.draws import WitnessDraws

# More findings than this are seldom likely together, so witnesses are tried first.
_FEW_FINDINGS = 8
# A larger guide takes too long for a first look.
_GLANCE_BYTES = 1 << 26


def sampling(planner: Planner, query: Query, patience: float = math.inf) -> list[Found]:
    """Sample, unless that promises to take more effort than `patience`."""
    starts = [partial(start, planner, query) for start in (_plain, _witnesses)]
    in_order = starts if len(query.parsed) <= _FEW_FINDINGS else starts[::-1]
    run = query.run = query.run or best_run(in_order, query.preview)
    if patience < math.inf and (run.left > patience or run.misses_states):
        return []
    result = run.finish(query.effort, query.progress, query.preview)
    how, plan = f"sampling, by {run.draws.how}", planner.prepare(query)[0]
    log_share, error = result.log_plausibility, result.log_plausibility_error
    effort = run.counts.effort
    return [Found(result, result.__getitem__, log_share, how, plan, "sampled", error, effort)]


def fault_tree_draws(planner: Planner, query: Query) -> list[Found]:
    """Draw from a fault tree's decision diagram, for the gates that it could not solve."""
    local, wanted = planner.in_fault_tree(query)
    if not wanted or not planner.fault_tree:
        return []
    sampler = GateSampler(planner.fault_tree, local, query.seed, query.progress)
    log_share, marginals = sampler.log_plausibility, sampler.marginals(wanted)
    how = "sampling, from a decision diagram of the fault tree"
    return [Found(wanted, marginals.__getitem__, min(log_share, 0), how, None, "sampled")]


def first_look(planner: Planner, query: Query, preview: Preview) -> None:
    """Preview a few draws, where the exact methods may take a while or fail."""
    if planner.fault_tree or planner.prepare(query)[0].box_effort < math.inf:
        return
    with suppress(LimitError):
        # The work is kept, so the first method has it for nothing.
        propagation(planner, query, GLANCE)
        return
    with suppress(LimitError):
        draws, targets = _witness_draws(planner, query, _GLANCE_BYTES), planner.targets(query)
        for block in draws.pilots(query.progress):
            run = Run(draws, targets, iter([block]), signed=planner.compiled.signed)
            if not run.doubt:
                preview(run.result())
                return


def _plain(planner: Planner, query: Query) -> Run:
    targets = planner.targets(query)
    draws = PlainDraws(_plan(planner, query).kept_draws, query.evidence, targets, query.seed)
    return Run(draws, targets, draws.blocks(query.progress), signed=planner.compiled.signed)


def _witnesses(planner: Planner, query: Query) -> Run:
    draws, signed = _witness_draws(planner, query, planner.memory), planner.compiled.signed
    blocks = draws.blocks(query.progress, rare_states=not is_wide(planner.targets(query)))
    return Run(draws, planner.targets(query), blocks, signed=signed)


def _witness_draws(planner: Planner, query: Query, memory: int) -> WitnessDraws:
    compiled, targets = _plan(planner, query).compiled, planner.targets(query)
    return WitnessDraws(compiled, query.evidence, targets, query.seed, memory)


def _plan(planner: Planner, query: Query) -> Plan:
    return planner.plan(planner.bearing(query.targets, query.parsed), None, ())
