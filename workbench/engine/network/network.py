"""The network: everything that is saved."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Self, TypeAlias

from workbench.engine import limits
from workbench.engine.arguments import check_fields
from workbench.engine.errors import ModelError, look_up
from workbench.engine.formatting import counted
from workbench.engine.network.answers import answers_of, check_answers
from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.fit_options import FitOptions
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, Variable
from workbench.engine.notebook import Displayable

Point: TypeAlias = tuple[float, float]
Arc: TypeAlias = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Caption:
    """How a variable or a relation is shown. It has no bearing on any result.

    A `colour` is written `#rrggbb`. A `compact` card has no bars, a `pinned` variable heads the
    window's list, and `group` names the group that a variable is in.
    """

    position: Point | None = None
    label: str = ""
    description: str = ""
    colour: str = ""
    compact: bool = False
    pinned: bool = False
    group: str = ""

    def __post_init__(self) -> None:
        check_fields(self)
        _check_colour(self.colour)


@dataclass(frozen=True, slots=True)
class Group:
    """How some variables are shown together. `folded`, they are one card at `position`.

    A group may lie `within` another.
    """

    position: Point | None = None
    colour: str = ""
    folded: bool = False
    within: str = ""

    def __post_init__(self) -> None:
        check_fields(self)
        _check_colour(self.colour)


def _check_colour(colour: str) -> None:
    if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ModelError("colour", f"it must be written as #rrggbb; found {colour[:20]!r}")


@dataclass(frozen=True, slots=True)
class Note:
    """Free text on the canvas.

    Parameters
    ----------
    text
        What it says.
    position
        Its (x, y).

    Raises
    ------
    ModelError
        If the text is no text, or the position is not two numbers.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.Network(notes=[wb.Note("Draft", (0, 40))]).notes[0].position
    (0, 40)
    """

    text: str
    position: Point

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, slots=True)
class Step:
    """How a scenario is shown as a step of the model's lesson.

    `tab` is the title of a tab in the workspace. With `hide_results` the results, and the
    `answer`, wait until they are revealed.
    """

    workspace: str = "network"
    highlight: tuple[str, ...] = ()
    hide_results: bool = False
    answer: str = ""
    tab: str = ""

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, slots=True)
class Scenario:
    """Findings saved under a name.

    Parameters
    ----------
    name
        Its name, which no other scenario of the network has.
    findings
        `Finding`, `RuleFinding` and `MassFinding` objects.
    description
        Text for people.
    step
        How it is shown in the model's lesson, which the window edits. Scenarios without one are
        not in the lesson.

    Raises
    ------
    ModelError
        If a finding is not one of those objects.

    Examples
    --------
    >>> import workbench as wb
    >>> wet = wb.Scenario("Wet", [wb.Finding("Rain", "yes")])
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))], scenarios=[wet])
    >>> wb.infer(net, net.scenarios[0].findings)["Rain"].bel("yes")
    1.0
    """

    name: str
    findings: tuple[AnyFinding, ...]
    description: str = ""
    step: Step | None = None

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, slots=True)
class Training:
    """What a fitted network remembers of its data.

    `open_arcs` are those whose direction independence alone did not settle.
    """

    records: float
    fingerprint: str
    open_arcs: tuple[Arc, ...] = ()
    options: FitOptions | None = None


_PLAIN = Caption()


@dataclass(frozen=True, slots=True)
class Network(Displayable):
    """Variables, at most one table for each, and any number of relations.

    Its joint belief function is the Dempster combination of the tables and relations.
    An edit returns a new network, and shares the tuples that it leaves alone.

    Parameters
    ----------
    variables
        Its variables, in the order in which results list them.
    tables
        The tables, whose parents are the arcs. A variable with no table is wholly unknown.
    relations
        Mass functions on any of the variables.
    name, description
        Text for people.
    captions, relation_captions, notes, groups
        The drawing, which changes no result.
    scenarios
        Saved lists of findings.
    training
        What `fit` or `learn` remembers of the records and options.

    Methods
    -------
    variable(name), table(name), parents(name)
        Return a variable, its table, or its parents.
    arcs
        A list of (parent, child) names.

    Raises
    ------
    ModelError
        If a name is used twice, a table does not fit the variables, or the arcs make a cycle.

    References
    ----------
    Shenoy and Shafer, "Axioms for probability and belief-function propagation", 1990.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> wb.Network([rain, grass], [wb.Table.vacuous(grass, [rain])]).arcs
    [('Rain', 'Grass')]
    """

    variables: tuple[Variable, ...] = ()
    tables: tuple[Table, ...] = ()
    relations: tuple[Relation, ...] = ()
    name: str = ""
    description: str = ""
    captions: Mapping[str, Caption] = field(default_factory=dict, hash=False)
    relation_captions: Mapping[str, Caption] = field(default_factory=dict, hash=False)
    notes: tuple[Note, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    training: Training | None = None
    groups: Mapping[str, Group] = field(default_factory=dict, hash=False)

    by_name: Mapping[str, Variable] = field(init=False, compare=False, repr=False)
    table_by_name: Mapping[str, Table] = field(init=False, compare=False, repr=False)
    parents_first: Scope = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_fields(self)
        limits.check_limit(len(self.variables), limits.VARIABLES, "variables", where="network")
        _refuse_repeats((v.name for v in self.variables), "another variable has this name")
        _refuse_repeats((t.variable.name for t in self.tables), "this variable has two tables")
        _refuse_repeats((r.name for r in self.relations), "another relation has this name")
        object.__setattr__(self, "by_name", {each.name: each for each in self.variables})
        object.__setattr__(self, "table_by_name", {t.variable.name: t for t in self.tables})
        for table in self.tables:
            self._check_scope(table.scope, f"table of {table.variable.name}")
        for relation in self.relations:
            self._check_scope(relation.scope, f"relation {relation.name}")
        object.__setattr__(self, "parents_first", self._sorted_parents_first())
        self._check_annotations()
        if by_answer := [table for table in self.tables if table.kind == "by_answer"]:
            answers = answers_of(self.parents_first, self.table_by_name)
            for table in by_answer:
                check_answers(table, answers)

    def annotated(self, **changes: object) -> Self:
        """Return a copy with other captions, groups, notes or scenarios.

        Unlike `replace`, it does not check the variables, tables and relations again.
        """
        assert changes.keys() <= {"captions", "relation_captions", "notes", "groups", "scenarios"}
        made = copy(self)
        for name, value in changes.items():
            object.__setattr__(made, name, value)
            check_fields(made, name)
        made._check_annotations()
        return made

    def variable(self, name: str) -> Variable:
        """Return the variable called `name`."""
        return look_up(name, self.by_name, where=self.name or "network")

    def table(self, name: str) -> Table:
        """Return a variable's table, which is vacuous if it has none."""
        variable = self.variable(name)
        return self.table_by_name.get(name) or Table.vacuous(variable)

    def parents(self, name: str) -> Scope:
        """Return a variable's parents."""
        table = self.table_by_name.get(self.variable(name).name)
        return table.parents if table else ()

    def caption(self, name: str) -> Caption:
        """Return how a variable is shown. One that is not there has a blank caption."""
        if not isinstance(name, str):
            self.variable(name)
        return self.captions.get(name) or _PLAIN

    def groups_around(self, group: str) -> list[str]:
        """Return a group and those that it lies within, the innermost first."""
        around: dict[str, None] = {}
        while group in self.groups:
            if group in around:
                raise ModelError(f"group {group}", "it lies within itself")
            around[group], group = None, self.groups[group].within
        return list(around)

    def members(self, groups: Iterable[str]) -> list[str]:
        """Return the variables in some groups, and in the groups within them."""
        wanted = set(groups)
        inside = {each for each in self.groups if wanted.intersection(self.groups_around(each))}
        return (
            [name for name in self.by_name if self.caption(name).group in inside] if inside else []
        )

    @property
    def arcs(self) -> list[Arc]:
        """Each parent's name with its child's."""
        return [(p.name, table.variable.name) for table in self.tables for p in table.parents]

    @property
    def lesson(self) -> tuple[Scenario, ...]:
        """The scenarios that are steps."""
        return tuple(each for each in self.scenarios if each.step)

    @property
    def fit_options(self) -> FitOptions:
        """The options that the tables were fitted with, or else the defaults for their kind."""
        if self.training and (options := self.training.options):
            return replace(options, hidden=tuple(n for n in options.hidden if n in self.by_name))
        by_set = any(table.kind == "by_set" for table in self.tables)
        return FitOptions(tables="by_set" if by_set else "by_answer")

    def __repr__(self) -> str:
        sizes = {"variable": self.variables, "arc": self.arcs, "relation": self.relations}
        summary = ", ".join(counted(len(part), thing) for thing, part in sizes.items())
        return f"<Network {self.name!r}: {summary}>"

    def _check_scope(self, scope: Scope, where: str) -> None:
        for variable in scope:
            known = look_up(variable.name, self.by_name, where=where)
            if known is not variable and known != variable:
                raise ModelError(where, f"its states of {variable.name} are not the network's")

    def _check_annotations(self) -> None:
        _refuse_repeats((s.name for s in self.scenarios), "another scenario has this name")
        for name, group in self.groups.items():
            if group.within:
                look_up(group.within, self.groups, where=f"group {name}", kind="group")
                self.groups_around(name)

    def _sorted_parents_first(self) -> Scope:
        graph: dict[str, Iterable[str]] = dict.fromkeys(self.by_name, ())
        graph |= {t.variable.name: [parent.name for parent in t.parents] for t in self.tables}
        try:
            return tuple(self.by_name[name] for name in TopologicalSorter(graph).static_order())
        except CycleError as cycle:
            raise ModelError(" → ".join(cycle.args[1]), "these arcs make a cycle") from None


def _refuse_repeats(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ModelError(name, what)
