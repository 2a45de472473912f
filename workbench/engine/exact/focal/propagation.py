"""Exact propagation of any valuations, as focal lists."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from workbench.engine.arrays import CANCELLED
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError
from workbench.engine.exact.commonality.boxes import as_relation
from workbench.engine.exact.focal.budget import Budget, Receipt
from workbench.engine.exact.focal.focal_list import Axes, FocalList
from workbench.engine.exact.focal.valuation import Conditional, FocalValuation
from workbench.engine.exact.method import Reader, check_range, log_of_total, normalized
from workbench.engine.jointree.elimination import Domain
from workbench.engine.jointree.schedule import Schedule
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import Focal, Pooled
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, configuration_count, joint_frame, scope_name
from workbench.engine.progress import Progress, silent
from workbench.engine.results import Marginal

_NOTHING = FocalValuation()


class FocalMethod:
    """Propagation to the marginals of `targets`, within `memory`, and `effort` in each direction.

    The leaves are each variable's findings, then the targets, then the valuations.
    """

    def __init__(self, compiled: CompiledNetwork, targets: Sequence[Scope], memory: int) -> None:
        self.effort, self._memory = 0.0, memory
        self._compiled, self._signed = compiled, compiled.signed
        self._valuations = compiled.valuations
        leaves: list[Domain] = [(at,) for at in range(len(compiled.variables))]
        self._targets: dict[int, Scope] = {}
        for scope in targets:
            domain = compiled.domain(scope)
            self._targets[domain[0] if len(domain) == 1 else len(leaves)] = scope
            leaves += [domain] if len(domain) > 1 else []
        self._first_valuation = len(leaves)
        leaves += [compiled.domain(valuation.scope) for valuation in self._valuations]
        self._sizes = [variable.size for variable in compiled.variables]
        self.schedule = Schedule(leaves, self._sizes, self._targets, whole_cliques=True)
        self._slots = [_NOTHING] * len(self.schedule.domains)
        # What each slot was last made from, and at what cost. The same inputs are not redone.
        self._sources: dict[int, tuple[FocalValuation, FocalValuation]] = {}
        self._receipts: dict[int, Receipt] = {}
        # For each slot whose step was refused: its inputs, its effort and memory, and why.
        self._refused: dict[int, tuple[tuple[FocalValuation, ...], float, int, str]] = {}
        self._findings: dict[str, Focal] | None = None
        self._bare: list[FocalValuation] = []
        self._budget = Budget(0, memory // 2)

    @cached_property
    def is_tree_like(self) -> bool:
        """Whether no clique is wider than a leaf, nor any message than one variable."""
        domains = self.schedule.domains
        return all(
            len(clique.separator) <= 1
            and any(len(domains[leaf]) == len(clique.variables) for leaf in clique.leaves)
            for clique in self.schedule.cliques[:-1]
        )

    @property
    def memory_held(self) -> int:
        """Roughly the bytes of the kept messages."""
        return sum(receipt.memory for receipt in self._receipts.copy().values())

    @property
    def longest_list(self) -> int:
        """The most focal sets in any message of the last propagation."""
        return max((len(each.masses) for slot in self._slots for each in slot.lists), default=1)

    def log_total(self, findings: Pooled, progress: Progress) -> float:
        with self._reporting_to(progress):
            self._run(findings, self.schedule.inward)
            return self._log_total() + findings.log_scale

    def marginals(self, findings: Pooled, progress: Progress) -> Reader:
        with self._reporting_to(progress):
            self._run(findings, len(self.schedule.steps))
            check_range(self.schedule, self._log_total(), self._log_scale)
            slots, outside, found = self._slots, self.schedule.outside, {}
            for leaf, scope in self._targets.items():
                everything = slots[leaf].combine(slots[outside[leaf]], self._budget)
                found[scope_name(scope)] = self._marginal(everything, scope)
        return found.__getitem__

    def message(self, slot: int, scope: Scope) -> Marginal:
        """Return what a slot holds after the last propagation, normalized."""
        return self._marginal(self._slots[slot], scope)

    def _log_total(self) -> float:
        total = self._slots[self.schedule.total].listed((), self._budget)
        return log_of_total(float(total.masses.sum()), total.log_scale)

    def _log_scale(self, slot: int) -> float:
        return sum(each.log_scale for each in self._slots[slot].lists)

    def _marginal(self, valuation: FocalValuation, scope: Scope) -> Marginal:
        masses = valuation.listed(self._axes(scope), self._budget).by_mask()
        if self._signed:
            masses = {mask: mass for mask, mass in masses.items() if abs(mass) > CANCELLED}
        return normalized(joint_frame(scope), masses)

    @contextmanager
    def _reporting_to(self, progress: Progress) -> Iterator[None]:
        """Start a new budget. A kept plan must not keep its caller alive, through `progress`."""
        self._budget = Budget(self.effort, self._memory // 2, progress)
        try:
            yield
        finally:
            self._budget.progress = silent

    def _run(self, findings: Pooled, end: int) -> None:
        self._enter(findings)
        budget, slots = self._budget, self._slots
        for at, (out, left, right) in enumerate(self.schedule.steps[:end].tolist()):
            if at == self.schedule.inward:
                budget.effort = self.effort
            inputs = slots[left], slots[right]
            if self._sources.get(out) == inputs:
                budget.settle(self._receipts[out])
                continue
            budget.fraction = at / len(self.schedule.steps)
            slots[out] = self._step(out, inputs)
            self._sources[out], self._receipts[out] = inputs, budget.settle()

    def _step(self, out: int, inputs: tuple[FocalValuation, FocalValuation]) -> FocalValuation:
        """Combine and marginalize. A step that was refused is not tried again with no more."""
        budget, sizes = self._budget, self._sizes
        tried, effort, memory, why = self._refused.get(out, ((), 0, 0, ""))
        if tried == inputs and budget.effort <= effort and budget.memory <= memory:
            raise LimitError("network", why)
        keep = frozenset([(each, sizes[each]) for each in self.schedule.domains[out]])
        try:
            return inputs[0].combine(inputs[1], budget).marginalize(keep, budget)
        except LimitError as refusal:
            self._refused[out] = inputs, budget.effort, budget.memory, refusal.what
            raise

    def _enter(self, findings: Pooled) -> None:
        if self._findings is None:
            self._bare = [*map(self._valuation, self._valuations)]
            self._slots[self._first_valuation : self.schedule.unit] = self._bare
            self._findings, self._receipts[self.schedule.unit] = {}, self._budget.settle()
        else:
            self._budget.settle(self._receipts[self.schedule.unit])
        before, now, thinned = self._findings, findings.by_name, set[int]()
        for name in before.keys() | now.keys():
            if before.get(name) != (finding := now.get(name)):
                at = self._compiled.number[name]
                scope = self._compiled.variables[at : at + 1]
                self._slots[at] = _NOTHING if finding is None else self._local(scope, finding)
                if 1 in (len(before.get(name, ())), len(finding or ())):
                    thinned.update(self._valuations_on[name])
        for at in thinned:
            self._slots[self._first_valuation + at] = self._thinned(at, now)
        self._findings = dict(now)

    def _thinned(self, at: int, findings: Mapping[str, Focal]) -> FocalValuation:
        """Return a valuation with the certain findings on it, which may be counted many times."""
        lists = self._bare[at].lists
        for variable in self._valuations[at].scope:
            if len(finding := findings.get(variable.name, ())) == 1:
                lists += self._local((variable,), ((finding[0][0], 1.0),)).lists
        return FocalValuation(lists, self._bare[at].conditionals)

    @cached_property
    def _valuations_on(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, valuation in enumerate(self._valuations):
            for variable in valuation.scope:
                places[variable.name].append(at)
        return places

    def _axes(self, scope: Scope) -> Axes:
        return tuple([(self._compiled.number[each.name], each.size) for each in scope])

    def _local(self, scope: Scope, focal: Focal) -> FocalValuation:
        members = membership([mask for mask, _ in focal], scope[0].size)
        return FocalValuation((FocalList.of(self._axes(scope), members, [m for _, m in focal]),))

    def _valuation(self, valuation: Table | Relation) -> FocalValuation:
        scope = valuation.scope
        if isinstance(valuation, Table):
            if not valuation.parents:
                return self._local(scope, tuple(valuation.row(0).items()))
            if valuation.kind == "by_state":
                return FocalValuation(conditionals=(Conditional(self._axes(scope), valuation),))
            self._budget.spend(valuation.masses.size * (20_000 + configuration_count(scope)))
            valuation = as_relation(valuation)
        self._budget.reserve(len(valuation.focal) * configuration_count(scope))
        members = np.array([focal.members(scope).ravel() for focal, _ in valuation.focal])
        masses = [mass for _, mass in valuation.focal]
        return FocalValuation((FocalList.of(self._axes(scope), members, masses),))
