"""A plan: the ways of reaching some marginals, priced, with whatever each has prepared."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from workbench.engine.errors import LimitError
from workbench.engine.inference.boxes import is_box
from workbench.engine.inference.commonality import BoxNetwork, CommonalityWay
from workbench.engine.inference.evidence import NO_FINDINGS
from workbench.engine.inference.focal_way import FocalWay
from workbench.engine.inference.knowledge import Knowledge, title_of
from workbench.engine.inference.sampled import SampledWay
from workbench.engine.inference.way import ExactWay
from workbench.engine.network.variable import Scope, scope_name
from workbench.engine.progress import Progress

T = TypeVar("T")

# Efforts are counted, in about nanoseconds, so that every machine makes the same choice.
GLANCE = 1e7
INSTANT = 2e7
TRIAL = 6e7
LONG = 3e9
_VARIABLES_IN_A_TRIAL = 200


class Plan:
    """The marginals of `targets` from `knowledge`, within `memory` bytes.

    Commonality tables have a price that is known beforehand. The price of focal lists
    depends on how many sets coincide, so they are tried on a budget, each step being
    priced from the lists at hand. Sampling takes what is left.
    """

    def __init__(self, knowledge: Knowledge, targets: Sequence[Scope], memory: int) -> None:
        self.knowledge, self.targets, self._memory = knowledge, targets, memory
        self.names = dict.fromkeys(map(scope_name, targets))
        self.refusals: dict[str, str] = {}
        self.chosen = ""
        # For each effort that was tried, the prior total or why it was out of reach.
        self._log_priors: dict[float, float | str] = {}

    @cached_property
    def boxes(self) -> BoxNetwork | None:
        """The network of commonality tables, if there is one and it fits."""
        knowledge = self.knowledge
        try:
            for each in knowledge.valuations:
                if not is_box(each, knowledge):
                    raise LimitError("network", f"the {title_of(each)} has sets that are not boxes")
            joint = self.targets[0] if self.targets and len(self.targets[0]) > 1 else ()
            boxes = BoxNetwork(knowledge, joint)
            if boxes.memory > self._memory:
                raise LimitError("network", f"its tables need {boxes.memory / 2**20:,.0f} MB")
        except LimitError as refusal:
            self.refusals["commonality tables"] = refusal.what
            return None
        return boxes

    @cached_property
    def box_effort(self) -> float:
        """The price of commonality tables: infinite if they cannot be used."""
        return self.boxes.schedule.work if self.boxes else math.inf

    @cached_property
    def focal(self) -> FocalWay:
        """Propagation of focal lists."""
        return FocalWay(self.knowledge, self.targets, self._memory)

    @cached_property
    def sampled(self) -> SampledWay:
        """Inference by sampling."""
        return SampledWay(self.knowledge, self._memory)

    @cached_property
    def _commonality(self) -> CommonalityWay:
        assert self.boxes
        return CommonalityWay(self.boxes)

    @property
    def memory_held(self) -> int:
        """Roughly the bytes that the prepared ways hold."""
        ways = (vars(self).get(name) for name in ("_commonality", "focal", "sampled"))
        return sum(way.memory_held for way in ways if way)

    def exactly(self, work: Callable[[ExactWay], T], effort: float) -> T:
        """Do `work` in the cheapest exact way, or raise `LimitError` if none is within `effort`."""
        price = self.box_effort
        if price > INSTANT and not self._is_bayesian:
            try:
                return self._by_focal_lists(work, min(effort, price))
            except LimitError as refusal:
                self.refusals["focal lists"] = refusal.what
                if price == math.inf:
                    raise
        if price > max(effort, LONG) or price == math.inf:
            refusal_text = self.refusals.get("commonality tables", "its tables are too large")
            raise LimitError("network", refusal_text)
        self.chosen = "commonality tables"
        return work(self._commonality)

    def log_prior(self, effort: float, progress: Progress) -> float:
        """Return the logarithm of the total mass without findings."""
        if effort != TRIAL and not self.knowledge.relations:
            # Tables alone total 1, but for the rounding in their rows, which only a trial follows.
            return 0.0
        known = self._log_priors
        if effort not in known:
            try:
                known[effort] = self.exactly(lambda w: w.log_total(NO_FINDINGS, progress), effort)
            except LimitError as refusal:
                known[effort] = refusal.what
        if isinstance(outcome := known[effort], str):
            raise LimitError("network", outcome)
        return outcome

    @cached_property
    def _is_bayesian(self) -> bool:
        """Whether focal lists would only be slower tables."""
        return not self.knowledge.relations and self.knowledge.is_precise(self.knowledge.variables)

    def _by_focal_lists(self, work: Callable[[ExactWay], T], effort: float) -> T:
        if self.focal.is_tree_like and self.box_effort == math.inf:
            effort = max(effort, LONG)
        more = min(effort, TRIAL) * len(self.knowledge.variables) / _VARIABLES_IN_A_TRIAL
        self.focal.effort = effort + more
        done = work(self.focal)
        self.chosen = "focal lists"
        return done
