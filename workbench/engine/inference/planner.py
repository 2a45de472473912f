"""The plans for one network, kept from one query to the next."""

from collections import OrderedDict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property

from workbench.engine.exact.fault_tree.circuit import is_fault_tree
from workbench.engine.exact.fault_tree.solver import FaultTree
from workbench.engine.inference.plan import INSTANT, Plan
from workbench.engine.inference.query import ParsedFinding, Query
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.evidence import NO_FINDINGS, Pooled, pool
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.variable import Scope, scope_name

_KEPT_PLANS = 64


class Planner:
    """A network, compiled, with the plan for all of it and the latest plans for some of it."""

    def __init__(self, network: Network, memory: int) -> None:
        self.network, self.memory = network, memory
        self._every_variable = [(each,) for each in network.variables]
        self._plans: OrderedDict[Hashable, Plan] = OrderedDict()
        self._parts: dict[frozenset[str], Planner] = {}

    @property
    def memory_held(self) -> int:
        """Roughly the bytes that the kept plans hold."""
        made = vars(self).get("whole"), vars(self).get("fault_tree")
        kept = [*made, *self._plans.copy().values(), *self._parts.copy().values()]
        return sum(each.memory_held for each in kept if each)

    @cached_property
    def compiled(self) -> CompiledNetwork:
        """The network as every method but the fault tree's takes it."""
        return CompiledNetwork.of(self.network, simplify=True)

    @cached_property
    def whole(self) -> Plan:
        """The plan for every variable's marginal."""
        return Plan(self.compiled, self._every_variable, self.memory)

    @cached_property
    def fault_tree(self) -> FaultTree | None:
        """The network as a fault tree, if it is mostly one."""
        return FaultTree(self.network, self.memory) if is_fault_tree(self.network) else None

    def in_fault_tree(self, query: Query) -> tuple[Pooled, list[str]]:
        """Return a query's findings, and the wanted variables that the fault tree can answer."""
        if query.is_joint or not (tree := self.fault_tree):
            return NO_FINDINGS, []
        local = [each.local for each in query.parsed if each.local and each.local[0] in tree.names]
        if len(local) < len(query.parsed):
            return NO_FINDINGS, []
        return pool(local), [name for name in self.names(query) if name in tree.names]

    def targets(self, query: Query) -> Sequence[Scope]:
        """Return the scopes whose marginals a query wants."""
        return self._every_variable if query.targets is None else query.targets

    def names(self, query: Query) -> Collection[str]:
        """Return the names of the marginals that a query wants."""
        targets = query.targets
        return self.network.by_name if targets is None else dict.fromkeys(map(scope_name, targets))

    def part(self, names: frozenset[str]) -> "Planner":
        """Return the planner of some variables that no arc or relation joins to the others."""
        if names not in self._parts:
            network = self.network
            part = Network(
                tuple(each for each in network.variables if each.name in names),
                tuple(each for each in network.tables if each.variable.name in names),
                tuple(each for each in network.relations if each.scope[0].name in names),
            )
            self._parts[names] = Planner(part, self.memory)
        return self._parts[names]

    def given(self, states: Mapping[str, int]) -> "Planner":
        """Return a planner that serves only while some precise variables are in these states."""
        if not states:
            return self
        planner = Planner(self.network, self.memory)
        planner.compiled = self.compiled.given(states)
        return planner

    def prepare(
        self, query: Query, also: Sequence[ParsedFinding] = ()
    ) -> tuple[Plan, Plan, Pooled]:
        """Return the plan, the one that has the prior total, and the findings to enter.

        Findings on several variables become relations of the plan, and so do those on the
        variables of a joint query.
        """
        targets, joint = query.targets, query.is_joint
        tied = {each.name for scope in targets or () for each in scope} if joint else ()
        findings = pool([f.local for f in query.parsed if f.local and f.local[0] not in tied])
        relations = tuple([f.relation for f in query.parsed if not f.local or f.local[0] in tied])
        if not relations and not joint and (targets is None or self.whole.box_effort <= INSTANT):
            return self.whole, self.whole, findings
        names = self.bearing(targets, [*query.parsed, *also])
        plan = self.plan(names, targets, relations)
        return plan, self.plan(names, (), ()) if relations else plan, findings

    def bearing(
        self, targets: Sequence[Scope] | None, parsed: Sequence[ParsedFinding]
    ) -> frozenset[str]:
        """Return the variables that matter to some targets and findings."""
        if targets is None:
            return frozenset(self.compiled.number)
        scopes = [*targets, *(each.relation.scope for each in parsed)]
        return self.compiled.bearing_on(variable.name for scope in scopes for variable in scope)

    def plan(
        self, names: frozenset[str], targets: tuple[Scope, ...] | None, more: tuple[Relation, ...]
    ) -> Plan:
        """Return the plan on some variables, with `more` relations. It is kept."""
        if targets is None and not more and names == self.compiled.number.keys():
            return self.whole
        key = names, targets, more
        if key not in self._plans:
            if self.memory_held > self.memory // 4:
                self._plans.clear()
                self._parts.clear()
                vars(self).pop("whole", None)
            compiled = self.compiled.part(names, more)
            everything = [scope for scope in self._every_variable if scope[0].name in names]
            self._plans[key] = Plan(
                compiled, everything if targets is None else targets, self.memory
            )
            if len(self._plans) > _KEPT_PLANS:
                self._plans.popitem(last=False)
        self._plans.move_to_end(key)
        return self._plans[key]
