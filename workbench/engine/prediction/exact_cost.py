"""Whether many records can each be solved exactly in good time."""

from contextlib import suppress
from functools import cached_property

from workbench.engine import limits
from workbench.engine.errors import LimitError
from workbench.engine.inference.exact_methods import fault_tree, propagation
from workbench.engine.inference.plan import TRIAL
from workbench.engine.inference.planner import Planner
from workbench.engine.inference.query import Query
from workbench.engine.network.network import Network
from workbench.engine.progress import silent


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
        effort, query = min(budget / count, TRIAL), Query((), None, "auto", 0, silent)
        if effort > self._too_little:
            with suppress(LimitError):
                return bool(
                    fault_tree(self._planner, query) or propagation(self._planner, query, effort)
                )
            self._too_little = effort
        return False
