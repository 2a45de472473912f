"""Relations: mass functions over any variables."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Self, TypeAlias

import numpy as np

from workbench.engine import limits
from workbench.engine.arguments import check_fields, checked
from workbench.engine.arrays import Bools
from workbench.engine.beliefs.mass import check_masses
from workbench.engine.beliefs.sets import masks_from, membership
from workbench.engine.errors import ModelError
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.variable import Scope, configuration_count, shape_of


@dataclass(frozen=True, slots=True)
class Box:
    """A product of sets: one mask for each variable of the scope."""

    masks: tuple[int, ...]

    @classmethod
    def whole(cls, scope: Scope) -> Self:
        """The box that rules nothing out."""
        return cls(tuple(variable.whole for variable in scope))

    def members(self, scope: Scope) -> Bools:
        """Say which configurations belong, in an array with an axis for each variable."""
        inside = np.ones((), np.bool_)
        for mask, variable in zip(self.masks, scope, strict=True):
            inside = np.logical_and.outer(inside, membership([mask], variable.size)[0])
        return inside


@dataclass(frozen=True, slots=True)
class Tuples:
    """Listed configurations: each has a state's position for each variable of the scope."""

    configurations: tuple[tuple[int, ...], ...]

    def members(self, scope: Scope) -> Bools:
        """Say which configurations belong, in an array with an axis for each variable."""
        inside = np.zeros(shape_of(scope), np.bool_)
        if self.configurations:
            inside[tuple(zip(*self.configurations, strict=True))] = True
        return inside


FocalSet: TypeAlias = Box | Tuples | Rule


def as_box(focal: FocalSet, scope: Scope) -> Box | None:
    """Return the same set as a box, if it is one."""
    if isinstance(focal, Box):
        return focal
    if isinstance(focal, Tuples):
        used = [set(states) for states in zip(*focal.configurations, strict=True)]
        if prod(map(len, used)) != len(set(focal.configurations)):
            return None
        return Box(tuple(sum(1 << int(state) for state in states) for states in used))
    inside = focal.members(scope)
    axes = range(len(scope))
    sides = [inside.any(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    if np.prod([side.sum() for side in sides]) != inside.sum():
        return None
    return Box(tuple(masks_from(np.atleast_2d(side))[0] for side in sides))


def _fits(focal: FocalSet, scope: Scope) -> bool:
    """Whether a box or some tuples name states of the scope's variables, and only those."""
    if isinstance(focal, Rule):
        return True
    if isinstance(focal, Box):
        rows, ends = [focal.masks], [variable.whole + 1 for variable in scope]
    else:
        rows, ends = list(focal.configurations), list(shape_of(scope))
    columns = zip(zip(*rows, strict=True), ends, strict=False)
    same_length = all(len(row) == len(scope) for row in rows)
    return same_length and all(min(each) >= 0 and max(each) < end for each, end in columns)


@dataclass(frozen=True, slots=True)
class Relation:
    """Masses on sets of configurations of `scope`. Equal sets add up.

    The engine also takes each finding as a relation, named by the finding's text.

    Parameters
    ----------
    name
        Its name, which no other relation of the network has.
    scope
        The variables that it ties together.
    focal
        Pairs of a focal set and its mass.
    signed
        Allow negative masses.

    Methods
    -------
    from_rules(name, scope, rules)
        Make a relation from `{rule: mass}`. The mass left over is unknown.

    Raises
    ------
    ModelError
        If a rule is mistaken or allows no configuration, or the masses sum to over 1.

    Examples
    --------
    >>> import workbench as wb
    >>> rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry"))
    >>> rule = wb.Relation.from_rules("Rule", (rain, grass), {"if Rain then Grass == wet": 0.8})
    >>> wb.infer(wb.Network([rain, grass], relations=[rule]), "Grass=dry")["Rain"].bel("no")
    0.8
    """

    name: str
    scope: Scope
    focal: tuple[tuple[FocalSet, float], ...]
    signed: bool = False

    def __post_init__(self) -> None:
        check_fields(self)
        where = f"relation {self.name}"
        if not self.name.strip():
            raise ModelError("relation", "it needs a name")
        if not self.scope or len({each.name for each in self.scope}) < len(self.scope):
            raise ModelError(where, "its scope needs at least one variable, and none twice")
        check_masses([mass for _, mass in self.focal], where=where, signed=self.signed)
        for number, (focal, _) in enumerate(self.focal, 1):
            if not _fits(focal, self.scope):
                raise ModelError(f"{where}, focal set {number}", "it does not fit the scope")
            if self._is_empty(focal, where):
                raise ModelError(f"{where}, focal set {number}", "it allows no configuration")

    @classmethod
    def unchecked(cls, name: str, scope: Scope, focal: tuple[tuple[FocalSet, float], ...]) -> Self:
        """Wrap sets and masses that their maker has checked, none negative."""
        made = object.__new__(cls)
        for field, value in (("name", name), ("scope", scope), ("focal", focal), ("signed", False)):
            object.__setattr__(made, field, value)
        return made

    @classmethod
    @checked
    def from_rules(cls, name: str, scope: Scope, rules: Mapping[str, float]) -> Self:
        """Make a relation from `{rule: mass}`. The mass left over goes to the whole frame."""
        focal: list[tuple[FocalSet, float]] = [(Rule(text), mass) for text, mass in rules.items()]
        if (rest := round(1 - sum(rules.values()), 15)) > 0:
            focal.append((Box.whole(scope), rest))
        return cls(name, tuple(scope), tuple(focal))

    def _is_empty(self, focal: FocalSet, where: str) -> bool:
        if isinstance(focal, Box):
            return not all(focal.masks)
        cells = configuration_count(self.scope)
        limits.check_limit(cells, limits.TABLE_CELLS, "configurations", where=where)
        if isinstance(focal, Tuples):
            return not focal.configurations
        return not focal.members(self.scope).any()
