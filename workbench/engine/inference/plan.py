"""A plan: the methods of reaching some marginals, priced, with whatever each has prepared."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from workbench.engine.errors import LimitError
from workbench.engine.exact.commonality.boxes import is_box
from workbench.engine.exact.commonality.propagation import BoxNetwork, CommonalityMethod
from workbench.engine.exact.focal.propagation import FocalMethod
from workbench.engine.exact.method import ExactMethod
from workbench.engine.network.compiled import CompiledNetwork, title_of
from workbench.engine.network.evidence import NO_FINDINGS
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.sampling.counts import is_wide
from workbench.engine.sampling.plain import KeptDraws

T = TypeVar("T")

# Efforts are counted, in about nanoseconds, so that every machine makes the same choice.
GLANCE = 1e7  # For an attempt that will probably fail.
INSTANT = 2e7  # Commonality tables that cost no more are used without trying focal lists.
TRIAL = 6e7  # For the first attempt at focal lists.
LONG = 3e9  # The most that an exact answer gets, unless it was asked for.
# A trial's effort is doubled for a network of this size.
_VARIABLES_IN_A_TRIAL = 200


class Plan:
    """The marginals of `targets` from `compiled`, within `memory` bytes.

    Commonality tables have a price that is known beforehand. The price of focal lists
    depends on how many sets coincide, so they are tried on a budget, each step being
    priced from the lists at hand. Sampling takes what is left.
    """

    def __init__(self, compiled: CompiledNetwork, targets: Sequence[Scope], memory: int) -> None:
        self.compiled, self.targets, self._memory = compiled, targets, memory
        self.refusals: dict[str, str] = {}
        self.chosen = ""
        # For each effort that was tried, the prior total or why it was out of reach.
        self._log_priors: dict[float, float | str] = {}

    @cached_property
    def boxes(self) -> BoxNetwork | None:
        """The network of commonality tables, if there is one and it fits."""
        compiled = self.compiled
        try:
            for each in compiled.tables:
                if not is_box(each, compiled):
                    raise LimitError("network", f"the {title_of(each)} has sets that are not boxes")
            joint = self.targets[0] if self.targets and len(self.targets[0]) > 1 else ()
            boxes = BoxNetwork(compiled, joint)
            if boxes.memory > self._memory:
                raise LimitError("network", f"its tables need {boxes.memory / 2**20:,.0f} MB")
        except LimitError as refusal:
            self.refusals["commonality tables"] = refusal.what
            return None
        return boxes

    @cached_property
    def box_effort(self) -> float:
        """The price of commonality tables: infinite if they cannot be used."""
        if not self.boxes:
            return math.inf
        # Focal lists go first on relations that are not boxes, as small ones suit them better.
        return self.boxes.work + INSTANT * any(knot.relations for knot in self.boxes.knots)

    @cached_property
    def focal(self) -> FocalMethod:
        """Propagation of focal lists."""
        return FocalMethod(self.compiled, self.targets, self._memory)

    @cached_property
    def kept_draws(self) -> KeptDraws:
        """Plain draws, which serve any findings."""
        return KeptDraws(self.compiled, self._memory)

    @cached_property
    def _commonality(self) -> CommonalityMethod:
        assert self.boxes
        return CommonalityMethod(self.boxes)

    @property
    def memory_held(self) -> int:
        """Roughly the bytes that the prepared methods hold."""
        methods = (vars(self).get(name) for name in ("_commonality", "focal", "kept_draws"))
        return sum(method.memory_held for method in methods if method)

    def exactly(self, work: Callable[[ExactMethod], T], effort: float) -> T:
        """Do `work` by the cheapest exact method within `effort`, or raise `LimitError`."""
        price = self.box_effort
        if price > INSTANT and not self.is_bayesian:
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
        if effort != TRIAL and not self.compiled.relations:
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
    def is_bayesian(self) -> bool:
        """Whether it has no relation and only precise parents, so that focal lists gain nothing."""
        compiled = self.compiled
        parents = tuple(parent for table in compiled.tables for parent in table.parents)
        return not compiled.relations and compiled.is_precise(parents)

    def _by_focal_lists(self, work: Callable[[ExactMethod], T], effort: float) -> T:
        if self.focal.is_tree_like and self.box_effort == math.inf and not is_wide(self.targets):
            effort = max(effort, LONG)
        more = min(effort, TRIAL) * len(self.compiled.variables) / _VARIABLES_IN_A_TRIAL
        self.focal.effort = effort + more
        done = work(self.focal)
        self.chosen = "focal lists"
        return done
