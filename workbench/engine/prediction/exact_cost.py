"""Whether many records can each be solved exactly in good time."""

from contextlib import suppress
from functools import cached_property

from workbench.engine import limits
from workbench.engine.errors import LimitError
from workbench.engine.inference.exact_methods import fault_tree
from workbench.engine.inference.plan import TRIAL
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Query
from workbench.engine.network.evidence import NO_FINDINGS
from workbench.engine.network.network import Network
from workbench.engine.progress import silent

# Estimated nanoseconds of a call of `infer`, for each variable, besides the propagation.
_CALL_EFFORT = 4e4


class ExactCost:
    """Judges a network's exact answers by the one with no findings."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # The largest effort in which no exact answer was found.
        self._too_little = 0.0

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._network, limits.MEMORY_BYTES)

    def is_affordable(self, count: int, budget: float) -> bool:
        """Whether `count` exact answers take no more effort than `budget`."""
        effort = min(budget / count - _CALL_EFFORT * len(self._network.variables), TRIAL)
        query = Query((), None, "auto", 0, silent)
        if effort > self._too_little:
            with suppress(LimitError):
                if fault_tree(self._planner, query):
                    return True
                plan = self._planner.prepare(query)[0]
                if plan.box_effort > effort:
                    plan.focal.effort = effort
                    plan.focal.log_total(NO_FINDINGS, silent)
                return True
            self._too_little = effort
        return False
